"""Inside and forward probabilities on a growing chart (Stolcke 1995), all as logarithms.

A symbol's expectation at an origin is the weight of the text so far, times that of all that can
come once the symbol has been read. For a terminal, that is the probability of the prefix and it.
"""

import math
from typing import Any

import cython

from modelcc.forest.graph import Graph
from modelcc.forest.sums import log_totals
from modelcc.limits import Budget, Limits
from modelcc.predict.masses import Masses

if not cython.compiled:
    from math import exp, log
    from math import inf as INFINITY

    from modelcc.engine.chart import Chart
    from modelcc.memory import new_block
    from modelcc.predict.closures import Closure, log_add


_LEAST_LOG = -700  # A little below, a float underflows.


def _log(value: float) -> float:
    return math.log(value) if value > 0 else -math.inf


class Corners:
    """What the forward pass needs of a grammar. It never changes."""

    def __init__(self, masses: Masses) -> None:
        self.tables = masses.tables
        self.log_total = _log(masses.of_symbol(self.tables.terminal_count))
        self.empties, silent = _empty_sums(masses.language.program)
        self._find_onward(masses)
        self._find_owners()
        self.closure_arcs = [
            self._arcs(symbol, silent) for symbol in range(self.tables.symbol_count)
        ]

    def _find_onward(self, masses: Masses) -> None:
        tables, values = self.tables, masses.values.tolist()
        self._onward = new_block(cython.sizeof("double"))
        self.onward = cython.cast("double*", self._onward.reserve(len(tables.records)))
        for edge in range(len(tables.records)):
            target = tables.edges[edge].target
            rest = values[target] + values[target + masses.states]
            self.onward[edge] = _log(rest) - tables.edges[edge].cost

    def _find_owners(self) -> None:
        tables = self.tables
        self._owners = new_block(cython.sizeof("int"))
        self.owners = cython.cast("int*", self._owners.reserve(tables.state_count))
        for rule in range(len(tables.starts) - 1):
            for state in range(tables.starts[rule], tables.starts[rule + 1]):
                self.owners[cython.cast("int", state)] = tables.terminal_count + rule

    def _arcs(self, symbol: int, silent: dict[int, float]) -> list[tuple[int, float]]:
        """The rules that can start with a symbol, each with the weight of its doing so."""
        tables = self.tables
        weights: dict[int, float] = {}
        for index in range(tables.symbols[symbol].corners, tables.symbols[symbol + 1].corners):
            corner = tables.corners[index]
            weight = silent[tables.edges[corner.edge].source] + self.onward[corner.edge]
            weights[corner.owner] = log_add(weights.get(corner.owner, -INFINITY), weight)
        return [arc for arc in weights.items() if arc[1] > _LEAST_LOG]

    def closure(self, budget: Budget) -> Closure:
        """From the symbols that items wait for to all that they can start with."""
        closure = Closure(budget)
        for arcs in self.closure_arcs:
            for owner, weight in arcs:
                closure.add_arc(owner, weight)
            closure.end_vertex()
        closure.prepare()
        return closure


def _empty_sums(program: Any) -> tuple[list[float], dict[int, float]]:
    """The inside sums of the nodes that every chart starts with: by node, and by state."""
    store = program.empties
    sums = log_totals(Graph(store, range(store.node_count), Budget(Limits())))
    return sums, {state: sums[node] for state, node in program.silent_nodes.items()}


class Forward:
    """Follows one chart, which keeps all its links, set by set."""

    def __init__(self, corners: Corners, chart: Chart, budget: Budget) -> None:
        self.corners, self.store, self.waiting = corners, chart.store, chart.waiting
        self.tables, empties = self.store.tables, self.corners.empties
        self.left_corners, self.units = self.corners.closure(budget), Closure(budget)
        self._sums = new_block(cython.sizeof("Sum"))
        self._steps = new_block(cython.sizeof("double"))
        self._expectations = new_block(cython.sizeof("double"))
        self._values = new_block(cython.sizeof("double"))
        self.sums = cython.cast("Sum*", self._sums.reserve(len(empties)))
        for node in range(len(empties)):
            self.sums[node].inside = empties[node]
        size = self.tables.symbol_count
        self.expectations = cython.cast("double*", self._expectations.reserve(size))
        self.expectations[self.tables.terminal_count] = -self.corners.log_total
        self.step_count, self.origin_count = 0, 1

    def add_set(self, first: int, last: int) -> int:
        """Takes in the nodes of one set, with its tokens, and its origins."""
        store = self.store
        heads: dict[int, int] = {}
        self.sums = cython.cast("Sum*", self._sums.reserve(last))
        self._add_leo_steps()
        for node in range(first, last):
            if store.nodes[node].state < 0:
                self.sums[node].inside = -store.nodes[node].cost
            elif self._is_built_on(node):
                self.sums[node].next = heads.get(store.nodes[node].origin, -1)
                heads[store.nodes[node].origin] = node
        for origin in sorted(heads, reverse=True):
            self._add_origin_group(heads[origin], first)
        for node in range(first, last):
            if store.nodes[node].state >= 0 and not self._is_built_on(node):
                self.sums[node].inside = self._inside(node, first, False)
        for origin in range(self.origin_count, store.origin_count):
            self._expect(origin)
        self.origin_count = store.origin_count
        return 0

    def _add_leo_steps(self) -> int:
        """Each gets the weight of its chain from there to the top."""
        store = self.store
        self.steps = cython.cast("double*", self._steps.reserve(store.step_count))
        for step in range(self.step_count, store.step_count):
            found = store.steps[step]
            above = 0.0 if found.up < 0 else self.steps[found.up]
            cost = self.tables.edges[found.edge].cost
            self.steps[step] = above + self.sums[found.pred].inside - cost
        self.step_count = store.step_count
        return 0

    def _is_built_on(self, node: int) -> bool:
        """Whether other nodes of its own set can be."""
        state = self.store.nodes[node].state
        found = self.tables.states[state]
        return found.completes >= 0 or found.silent_edges < self.tables.states[state + 1].edges

    def _add_origin_group(self, head: int, first: int) -> int:
        """Nodes over one and the same text can depend on each other, even in a cycle."""
        node, count = head, 0
        while node >= 0:
            self.sums[node].local = count
            node, count = self.sums[node].next, count + 1
        self.values = cython.cast("double*", self._values.reserve(count))
        self.units.clear()
        node = head
        while node >= 0:
            self.values[self.sums[node].local] = self._inside(node, first, True)
            self.units.end_vertex()
            node = self.sums[node].next
        if self.units.count:
            self.units.prepare()
            self.units.solve(self.values)
        node = head
        while node >= 0:
            self.sums[node].inside = self.values[self.sums[node].local]
            node = self.sums[node].next
        return 0

    def _inside(self, node: int, first: int, has_units: bool) -> float:
        """With `has_units`, the links over the node's own text become arcs of `units` instead."""
        store, link, most, total = self.store, self.store.nodes[node].link, -INFINITY, 0.0
        while link >= 0:
            way = store.links[link]
            link, unit = way.next, -1
            is_silent = way.edge >= 0 and way.pred >= first
            if has_units and is_silent:
                unit = way.pred
            elif has_units and store.nodes[way.child].origin == store.nodes[node].origin:
                unit = way.child if store.nodes[way.child].state >= 0 else -1
            term = self.steps[way.pred] if way.edge < 0 else -self.tables.edges[way.edge].cost
            term += 0.0 if way.edge < 0 or unit == way.pred else self.sums[way.pred].inside
            term += 0.0 if unit == way.child else self.sums[way.child].inside
            if unit >= 0:
                self.units.add_arc(self.sums[unit].local, term)
            elif term > most:
                total, most = 1.0 + (total * exp(most - term) if total else 0.0), term
            elif term > most - 40:  # A smaller one would be lost in rounding.
                total += exp(term - most)
        return most + log(total) if total > 1 else most

    def _expect(self, origin: int) -> int:
        """`row` has each symbol's largest term, and behind those its sum as a multiple of that."""
        size = cython.cast("Py_ssize_t", self.tables.symbol_count)
        self.expectations = cython.cast("double*", self._expectations.reserve((origin + 1) * size))
        self.values = row = cython.cast("double*", self._values.reserve(2 * size))
        for symbol in range(size):
            row[symbol], row[size + symbol] = -INFINITY, 0.0
        shelves = self.waiting.shelves
        for index in range(shelves[origin].first, shelves[origin + 1].first):
            waiter = self.waiting.waiters[index]
            item, most = self.store.nodes[waiter.node], row[waiter.symbol]
            weight = self.expectation(item.origin, self.corners.owners[item.state])
            weight += self.sums[waiter.node].inside + self.corners.onward[waiter.edge]
            if weight > most:
                row[waiter.symbol] = weight
                row[size + waiter.symbol] = row[size + waiter.symbol] * exp(most - weight) + 1.0
            elif weight > most - 40:
                row[size + waiter.symbol] += exp(weight - most)
        for symbol in range(size):
            row[symbol] += log(row[size + symbol]) if row[size + symbol] > 1 else 0.0
        self.left_corners.solve(row)
        for symbol in range(size):
            self.expectations[origin * size + symbol] = row[symbol]
        return 0

    def expectation(self, origin: int, symbol: int) -> float:
        row = cython.cast("Py_ssize_t", origin) * self.tables.symbol_count
        return self.expectations[row + symbol]
