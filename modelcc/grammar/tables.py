"""A grammar flattened into C arrays, with what the engine needs to predict and to look ahead."""

import math
import struct
from bisect import bisect_right
from typing import Any

import cython

from modelcc.grammar import data
from modelcc.grammar.data import FINAL, START, Action, Grammar, LineBreak, Literal, Step

if not cython.compiled:
    from modelcc.components import unions_over_reachable
    from modelcc.memory import new_block


class Tables:
    """States and edges are numbered across all rules. `records[edge]` is the grammar's edge."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.terminal_count = len(grammar.terminals)
        self.symbol_count = self.terminal_count + len(grammar.rules)
        self.words = (self.symbol_count + 63) // 64
        self.starts = [0]
        for rule in grammar.rules:
            self.starts.append(self.starts[-1] + data.state_count(rule.edges))
        self.state_count = self.starts[-1]
        self._flatten()
        self._look_ahead(self._predict(self._find_corners()))

    def _flatten(self) -> None:
        self._edges = new_block(cython.sizeof("Edge"))
        self._states = new_block(cython.sizeof("State"))
        self._symbols = new_block(cython.sizeof("Symbol"))
        size = sum([len(rule.edges) for rule in self.grammar.rules])
        self.edges = cython.cast("Edge*", self._edges.zeroed(size))
        self.states = cython.cast("State*", self._states.zeroed(self.state_count + 1))
        self.symbols = cython.cast("Symbol*", self._symbols.zeroed(self.symbol_count + 1))
        self.records: list[data.Edge] = []
        self.constants: list[Any] = []
        costs = {
            key: -math.log(p) if p else math.inf for key, p in self.grammar.probabilities.items()
        }
        for number, rule in enumerate(self.grammar.rules):
            self._add_rule(number, rule, costs)
        self.states[self.state_count].edges = len(self.records)

    def _add_rule(self, number: int, rule: data.Rule, costs: dict[Any, float]) -> None:
        start, end = self.starts[number], self.starts[number + 1]
        groups: list[list[data.Edge]] = [[] for _ in range(2 * (end - start))]
        for record in rule.edges:
            groups[2 * record.source + (not record.consumes)].append(record)
        for index, group in enumerate(groups):
            state = cython.cast("int", start + index // 2)
            self.states[state].completes = -1
            self.states[state].silent_edges = len(self.records)
            if index % 2 == 0:
                self.states[state].edges = len(self.records)
            for record in group:
                cost = sum([costs.get(parameter, 0.0) for parameter in record.parameters])
                if cost < math.inf:  # A reading of probability 0 does not exist.
                    self._add_edge(len(self.records), record, start, cost)
        symbol = cython.cast("int", self.terminal_count + number)
        self.symbols[symbol].final = start + FINAL
        self.states[self.symbols[symbol].final].completes = symbol

    def _add_edge(self, number: int, record: data.Edge, start: int, cost: float) -> int:
        self.records.append(record)
        self.constants.append(record.value)
        self.edges[number].cost = cost
        self.edges[number].elements = record.action == Action.BUILD
        self.edges[number].source = start + record.source
        self.edges[number].target = start + record.target
        self.edges[number].symbol = -1
        if record.step == Step.TOKEN:
            self.edges[number].symbol = record.symbol
            terminal = self.grammar.terminals[record.symbol]
            self.edges[number].has_constant = isinstance(terminal, Literal)
        elif record.step <= Step.EMPTY:
            self.edges[number].symbol = self.terminal_count + record.symbol
        self.edges[number].gap = record.gap
        if record.step == Step.NOTHING and record.symbol:
            self.edges[number].guard, self.edges[number].gap = record.symbol, record.value
        self.edges[number].slot = record.slot
        self.edges[number].element = record.element
        self.edges[number].owner = record.owner
        self.edges[number].tail = record.tail
        self.edges[number].step = record.step
        self.edges[number].action = record.action
        self.edges[number].extends = record.extends
        return 0

    def transition(self, edge: int) -> tuple[int, int, float]:
        """An edge's source, target and weight."""
        found = self.edges[cython.cast("int", edge)]
        return found.source, found.target, math.exp(-found.cost)

    def rule_of(self, edge: int) -> int:
        """The symbol of the rule that an edge is in."""
        return self.terminal_count + bisect_right(self.starts, self.edges[edge].source) - 1

    def reads_item(self, edge: int) -> bool:
        """Whether an edge reads an element into a list."""
        found = self.edges[edge]
        if found.slot < 0 or found.symbol < self.terminal_count or found.source < self.starts[1]:
            return False
        if found.owner < 0:  # All of a grammar file's children are in lists.
            return self.records[edge].action != Action.PASS
        blueprint = self.grammar.elements[found.owner]
        return blueprint.slots[found.slot].container is not None and not blueprint.is_quoted

    def silent_edges(self, state: int) -> list[tuple[int, int, int]]:
        """Each edge that needs no text, its target, and the final state of the rule it reads."""
        found = []
        for edge in range(self.states[state].silent_edges, self.states[state + 1].edges):
            symbol = self.edges[edge].symbol
            final = self.symbols[symbol].final if symbol >= 0 else -1
            found.append((edge, self.edges[edge].target, final))
        return found

    def silent_states(self, at_end: bool) -> dict[int, int]:
        """The states that are reached without text, each with the symbol of its rule."""
        stack = [
            (start + START, self.terminal_count + n) for n, start in enumerate(self.starts[:-1])
        ]
        reached: dict[int, int] = {}
        blocked: dict[int, list[tuple[int, int]]] = {}
        while stack:
            key, owner = stack.pop()
            if key in reached:
                continue
            reached[key] = owner
            stack += blocked.pop(key, ())
            for edge, target, final in self.silent_edges(key):
                if final >= 0 and final not in reached:
                    blocked.setdefault(final, []).append((target, owner))
                elif at_end or self.records[edge].step != Step.AT_END:
                    stack.append((target, owner))
        return reached

    def _find_corners(self) -> list[list[int]]:
        """Files the corners by symbol, and returns the symbols that each one can start with."""
        by_symbol: list[list[tuple[int, int]]] = [[] for _ in range(self.symbol_count)]
        leading: list[list[int]] = [[] for _ in range(self.symbol_count)]
        for key, owner in sorted(self.silent_states(at_end=False).items()):
            state = cython.cast("int", key)
            for edge in range(self.states[state].edges, self.states[state].silent_edges):
                leading[owner].append(self.edges[edge].symbol)
                if owner != self.terminal_count:  # Rule 0 is never predicted.
                    by_symbol[self.edges[edge].symbol].append((edge, owner))
        self._corners = new_block(cython.sizeof("Corner"))
        self.corners = cython.cast("Corner*", self._corners.reserve(sum(map(len, by_symbol))))
        count = 0
        for symbol in range(self.symbol_count):
            for corner in by_symbol[symbol]:
                self.corners[count].edge, self.corners[count].owner = corner
                count += 1
            self.symbols[symbol + 1].corners = count
        return leading

    def _predict(self, leading: list[list[int]]) -> list[int]:
        """Stores the closure of the corners, and returns each symbol's first terminals."""
        own = [_bit(symbol) for symbol in range(self.symbol_count)]
        predicted = unions_over_reachable(own, leading)
        self._predictions = new_block(cython.sizeof("uint64_t"))
        size = len(predicted) * self.words
        self.predictions = cython.cast("uint64_t*", self._predictions.reserve(size))
        for symbol in range(len(predicted)):
            _store_bits(self.predictions, symbol * self.words, predicted[symbol], self.words)
        terminals = _bit(self.terminal_count) - 1
        first = [symbols & terminals for symbols in predicted]
        breaks = [n for n, t in enumerate(self.grammar.terminals) if isinstance(t, LineBreak)]
        self.starts_with_line_break = bool(first[self.terminal_count] & sum(map(_bit, breaks)))
        return first

    def _look_ahead(self, first: list[int]) -> None:
        own: list[Any] = [0] * self.state_count
        successors: list[list[int]] = [[] for _ in range(self.state_count)]
        for edge in range(len(self.records)):
            source, target = self.edges[edge].source, self.edges[edge].target
            symbol = self.edges[edge].symbol
            if edge >= self.states[source].silent_edges:
                successors[source].append(target)
                continue
            own[source] |= first[symbol]
            if symbol >= self.terminal_count:
                successors[self.symbols[symbol].final].append(target)
        own[FINAL] = 1  # After the end of the input there is only the end of the input.
        self._lookaheads = new_block(cython.sizeof("uint64_t"))
        self._rows: dict[int, int] = {}
        viable = unions_over_reachable(own, successors)
        for state in range(self.state_count):
            self.states[state].viable_row = self._row(viable[state])
            self.states[state].viable = self._summary(self.states[state].viable_row)
        for symbol in range(self.symbol_count):
            self.symbols[symbol].first_row = self._row(first[symbol])
            self.symbols[symbol].first = self._summary(self.symbols[symbol].first_row)

    def _row(self, terminals: int) -> int:
        """Where a set of terminals is stored. Equal sets are stored once."""
        if terminals not in self._rows:
            words = (self.terminal_count + 63) // 64
            row = self._rows[terminals] = len(self._rows) * words
            self.lookaheads = cython.cast("uint64_t*", self._lookaheads.reserve(row + words))
            _store_bits(self.lookaheads, row, terminals, words)
        return self._rows[terminals]

    def _summary(self, row: int) -> int:
        summary: int = self.lookaheads[row]
        for word in range(1, (self.terminal_count + 63) // 64):
            summary |= self.lookaheads[row + word]
        return summary


def _bit(index: int) -> int:
    return 1 << index


def _store_bits(words: Any, at: int, bits: int, count: int) -> int:
    packed = struct.unpack(f"<{count}Q", bits.to_bytes(8 * count, "little"))
    for index in range(count):
        words[at + index] = packed[index]
    return 0
