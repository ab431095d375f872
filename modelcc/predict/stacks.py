"""Finds the likeliest chain of unfinished rules from the end of a text up to the root."""

from typing import Any

import cython

if not cython.compiled:
    from math import inf as INFINITY

    from modelcc.engine.agenda import new_agenda
    from modelcc.engine.chart import Chart
    from modelcc.predict.forward import Corners


class _Climb:
    """Dijkstra's search. A vertex is a rule with its origin, finished as briefly as can be.

    Attributes:
        steps: Each has its origin and symbol, the step below it, and the item and edge it took.
    """

    def __init__(self, chart: Chart, corners: Corners, completions: list[float]) -> None:
        self.chart, self.corners, self.completions = chart, corners, completions
        self.agenda = new_agenda()
        self.steps: list[tuple[int, int, int, int, int]] = []
        self.best: dict[int, float] = {}

    def offer(self, state: int, origin: int, cost: float, below: int, node: int, edge: int) -> int:
        symbol = self.corners.owners[state]
        key = cython.cast("Py_ssize_t", origin) * self.chart.tables.symbol_count + symbol
        cost += self.completions[state]
        known = self.best.get(key, INFINITY)
        if cost < known - 1e-9:
            self.best[key] = cost
            self.agenda.push(0, cost, 0, len(self.steps))
            self.steps.append((origin, symbol, below, node, edge))
        return 0

    def expand(self, number: int, cost: float) -> int:
        chart, waiting, nodes = self.chart, self.chart.waiting, self.chart.store.nodes
        origin, symbol = self.steps[number][0], self.steps[number][1]
        for index in range(waiting.first(origin, symbol), waiting.last(origin, symbol)):
            waiter = waiting.waiters[index]
            if waiter.symbol == symbol:
                edge, item = chart.edges[waiter.edge], nodes[waiter.node]
                through = cost + edge.cost + item.cost
                self.offer(edge.target, item.origin, through, number, waiter.node, waiter.edge)
        for index in range(chart.symbols[symbol].corners, chart.symbols[symbol + 1].corners):
            corner = chart.tables.corners[index]
            if waiting.predicts(origin, corner.owner):
                edge = chart.edges[corner.edge]
                pred = chart.program.silent[edge.source].anywhere
                through = cost + edge.cost + nodes[pred].cost
                self.offer(edge.target, origin, through, number, pred, corner.edge)
        return 0


def likeliest_stack(
    chart: Chart, corners: Corners, completions: list[float], layers: list[Any]
) -> tuple[float, list[tuple[int, int]]]:
    """Its cost, and from the innermost rule out, each item with the edge that it goes on by.

    The innermost has the edge -1.
    """
    climb = _Climb(chart, corners, completions)
    for layer in layers:
        first, last = layer.first, layer.last
        for node in range(first, last):
            found = chart.store.nodes[node]
            if found.state >= 0 and chart.states[found.state].completes < 0:
                climb.offer(found.state, found.origin, found.cost, -1, node, -1)
    while climb.agenda.size:
        cost, number = climb.agenda.entries[0].cost, climb.agenda.pop()
        if climb.steps[number][1] != chart.tables.terminal_count:
            climb.expand(number, cost)
            continue
        stack = []
        while number >= 0:
            stack.append(climb.steps[number][3:])
            number = climb.steps[number][2]
        return cost + corners.log_total, stack[::-1]
    return INFINITY, []
