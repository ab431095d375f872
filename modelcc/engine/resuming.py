"""Running the chart from the middle of a text: after an error, or in search of a sentence."""

from typing import Any, NamedTuple

import cython

from modelcc.limits import Budget

if not cython.compiled:
    from modelcc.engine.characters import Characters
    from modelcc.engine.chart import Chart
    from modelcc.engine.program import Program
    from modelcc.engine.terminals import bucket_of

_BEFORE_THE_END = 3  # The state of rule 0 that has read the root.


class Move(NamedTuple):
    """A token to go on from. With an `edge`, it moves just `pred`, whatever that waits for."""

    token: int
    edge: int = -1
    pred: int = 0


class Resumer:
    """Sets are never changed, so any number of continuations can be tried in one chart.

    Attributes:
        first: The first node of the latest continuation.
    """

    def __init__(self, program: Program, text: Characters, budget: Budget, keeps_all: bool) -> None:
        self.chart = Chart(program, text, budget, keeps_all)
        self.store, self.first = self.chart.store, 0

    def reopen(
        self, moves: list[Move], end: int, position: int, is_lax: bool, is_blind: bool
    ) -> int:
        """Makes a set anew, and reads on from `position`. With no moves it is the first set."""
        chart, store = self.chart, self.store
        chart.tokens.size, chart.root, chart.misindented, chart.is_lax = 0, -1, -1, is_lax
        self.first = store.add_node(-1, -1, -1, 0.0, 0)  # It keeps this set apart from the last.
        chart.blind_from = end if is_blind else -1
        chart.begin_set(end, position)
        chart.blind_from = -1
        if not moves:
            chart.add_root()
        for node, edge, pred in moves:
            if edge < 0:
                chart.read(node)
            else:
                origin = store.nodes[cython.cast("int", pred)].origin
                chart.extend(edge, pred, node, origin if origin >= 0 else store.nodes[node].origin)
        chart.end_set()
        chart.is_lax = False
        return 0

    def go_on(self) -> int:
        """Reads on from the set that was reopened: the root, or -1."""
        return self.chart.finish()

    def last_tokens(self, first: int, last: int, count: int) -> list[list[int]]:
        """The tokens of the last few sets among some nodes, the very last first."""
        by_end: dict[int, list[int]] = {}
        for node in range(last - 1, first - 1, -1):
            if self.store.nodes[node].state < -1:
                end = self.store.nodes[node].end
                if len(by_end) > 4 * count and end not in by_end:
                    break
                by_end.setdefault(end, []).append(node)
        return [by_end[key][::-1] for key in sorted(by_end, reverse=True)[:count]]

    def open_lists(self, most: int) -> list[tuple[int, int, int]]:
        """Where an item of a list has begun, or is due, innermost first: origin, edge, and item."""
        chart, waiting, tables = self.chart, self.chart.waiting, self.chart.tables
        stack, found, seen = [], [], set()
        for origin in range(chart.last_origins, self.store.origin_count):
            stack += [
                (origin, t) for t in range(tables.terminal_count) if waiting.predicts(origin, t)
            ]
        for origin, symbol in stack:
            ways = []
            for index in range(waiting.first(origin, symbol), waiting.last(origin, symbol)):
                waiter = waiting.waiters[index]
                if waiter.symbol == symbol:
                    ways.append((self.store.nodes[waiter.node].origin, waiter.edge, waiter.node))
            for index in range(tables.symbols[symbol].corners, tables.symbols[symbol + 1].corners):
                corner = tables.corners[index]
                if waiting.predicts(origin, corner.owner):
                    silent = chart.program.silent[tables.edges[corner.edge].source].anywhere
                    ways.append((origin, corner.edge, silent))
            for start, edge, pred in ways:
                if tables.reads_item(edge):
                    found.append((origin, edge, pred))
                found += self._last_item(pred)
                above = start, tables.rule_of(edge)
                if above not in seen:
                    seen.add(above)
                    stack.append(above)
            if len(found) >= most:
                break
        return sorted(set(found), reverse=True)

    def _last_item(self, node: int) -> list[tuple[int, int, int]]:
        """The item of a list that a node has read last, but for a separator."""
        store = self.store
        for _ in range(4):
            if store.nodes[node].origin < 0 or store.links[store.nodes[node].link].edge < 0:
                break
            way = store.links[store.nodes[node].link]
            if store.tables.reads_item(way.edge) and store.nodes[way.child].origin >= 0:
                return [(store.nodes[way.child].origin, way.edge, way.pred)]
            node = way.pred
        return []


def next_start(program: Program, text: Characters, position: int) -> int:
    """The first offset from here whose character can begin some token, or the text's length."""
    terminals = program.terminals
    while position < text.length:
        bucket = bucket_of(text.text[position])
        for index in range(terminals.buckets[bucket], terminals.buckets[bucket + 1]):
            terminal = terminals.candidates[index]
            row = program.tables.symbols[program.tables.terminal_count].first_row
            if (program.tables.lookaheads[row + (terminal >> 6)] >> (terminal & 63)) & 1:
                return position
        position += 1
    return position


def sentence_ends(program: Program, text: Characters, start: int, budget: Budget) -> list[int]:
    """The end of each sentence that starts here, longest first."""
    chart = Chart(program, text, budget, False, None, 0)
    chart.run(start)
    found: list[Any] = []
    for node in range(chart.store.node_count):
        item = chart.store.nodes[node]
        if item.state == _BEFORE_THE_END and item.end > start:
            found.append(item.end)
    return found[::-1]
