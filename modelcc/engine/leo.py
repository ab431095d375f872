"""Chains of forced completions (Leo 1991), which make right recursion linear.

Where a finished symbol can advance just one item, and that finishes the item's rule too, the
chart may jump to the top of the chain. The store unfolds the chains that readings turn out to use.
"""

import cython

if not cython.compiled:
    from modelcc.engine.program import Program
    from modelcc.engine.waiting import Waiting
    from modelcc.forest.store import Store


class Chains:
    def __init__(self, program: Program, waiting: Waiting, store: Store) -> None:
        self.program, self.waiting, self.store = program, waiting, store
        self._steps: dict[int, int] = {}

    def step_from(self, symbol: int, origin: int) -> int:
        """The first step of the chain above a symbol that started at `origin`, or -1."""
        tables = self.program.tables
        if not self._find_only_move(symbol, origin):
            return -1
        climbed = []
        while True:
            key = origin
            key = key * tables.symbol_count + symbol
            step = self._steps.get(key, -2)
            if step != -2:
                break
            step = self._steps[key] = -1
            if not self._find_only_move(symbol, origin):
                break
            climbed.append((key, self._edge, self._pred, self._origin))
            symbol, origin = tables.states[tables.edges[self._edge].target].completes, self._origin
        for known, edge, pred, start in reversed(climbed):
            step = self._steps[known] = self.store.add_step(edge, pred, start, step)
        return step

    def _find_only_move(self, symbol: int, origin: int) -> bool:
        tables, waiting = self.program.tables, self.waiting
        moves = 0
        for index in range(waiting.first(origin, symbol), waiting.last(origin, symbol)):
            if waiting.waiters[index].symbol == symbol:
                moves += 1
                if moves > 1:
                    return False
                self._edge, self._pred = waiting.waiters[index].edge, waiting.waiters[index].node
                self._origin = self.store.nodes[self._pred].origin
        for index in range(tables.symbols[symbol].corners, tables.symbols[symbol + 1].corners):
            if waiting.predicts(origin, tables.corners[index].owner):
                moves += 1
                if moves > 1:
                    return False
                self._edge, self._origin = tables.corners[index].edge, origin
                self._pred = self.program.silent[tables.edges[self._edge].source].anywhere
        return moves == 1 and tables.states[tables.edges[self._edge].target].completes >= 0
