"""Solves `x = b + A x` in logarithms, for left corners and for chains of unit rules.

It goes component by component. Only within a cycle does it iterate, on a common scale.
"""

import cython

from modelcc.errors import DivergenceError
from modelcc.limits import Budget

if not cython.compiled:
    from math import exp, log, log1p
    from math import inf as INFINITY

    from modelcc.components import Components
    from modelcc.memory import new_block

_MOST_ROUNDS = 10_000_000
_TOO_CLOSE = "a cycle in the model is too close to probability 1 to be summed"


def log_add(first: float, second: float) -> float:
    most = max(first, second)
    return most if min(first, second) == -INFINITY else most + log1p(exp(-abs(first - second)))


class Closure:
    """Give each vertex its incoming arcs in turn, `prepare` once, and `solve` for any `b`."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._offsets = new_block(cython.sizeof("int"))
        self._sources = new_block(cython.sizeof("int"))
        self._logs = new_block(cython.sizeof("double"))
        self._weights = new_block(cython.sizeof("double"))
        self._scratch = new_block(cython.sizeof("double"))
        self.components = Components()
        self.clear()

    def clear(self) -> int:
        self.size = self.count = 0
        self.offsets = cython.cast("int*", self._offsets.zeroed(1))
        return 0

    def add_arc(self, source: int, weight: float) -> int:
        self.sources = cython.cast("int*", self._sources.reserve(self.count + 1))
        self.logs = cython.cast("double*", self._logs.reserve(self.count + 1))
        self.sources[self.count], self.logs[self.count] = source, weight
        self.count += 1
        return 0

    def end_vertex(self) -> int:
        self.size += 1
        self.offsets = cython.cast("int*", self._offsets.reserve(self.size + 1))
        self.offsets[self.size] = self.count
        return 0

    def prepare(self) -> int:
        self.sources = cython.cast("int*", self._sources.reserve(self.count))
        self.weights = cython.cast("double*", self._weights.zeroed(self.count))
        self.scratch = cython.cast("double*", self._scratch.reserve(2 * self.size))
        self.components.find(self.size, self.offsets, self.sources)
        order, starts = self.components.order, self.components.starts
        for component in range(self.components.count):
            for position in range(starts[component], starts[component + 1]):
                self.scratch[order[position]] = component
        for vertex in range(self.size):
            for arc in range(self.offsets[vertex], self.offsets[vertex + 1]):
                if self.scratch[self.sources[arc]] == self.scratch[vertex]:
                    self.weights[arc] = exp(self.logs[arc])
        return 0

    def solve(self, values: list[float]) -> int:
        """`values` holds `b`, and then `x`."""
        order, starts = self.components.order, self.components.starts
        for component in range(self.components.count):
            has_cycle = False
            for position in range(starts[component], starts[component + 1]):
                vertex = order[position]
                total = values[vertex]
                for arc in range(self.offsets[vertex], self.offsets[vertex + 1]):
                    has_cycle = has_cycle or self.weights[arc] > 0
                    if self.weights[arc] == 0:
                        total = log_add(total, self.logs[arc] + values[self.sources[arc]])
                values[vertex] = total
            if has_cycle:
                self._solve_cycle(values, starts[component], starts[component + 1])
        return 0

    def _solve_cycle(self, values: list[float], first: int, last: int) -> int:
        order, scaled, most = self.components.order, self.scratch, -INFINITY
        for position in range(first, last):
            most = max(most, values[order[position]])
        if most == -INFINITY:
            return 0
        for position in range(first, last):
            vertex = order[position]
            scaled[vertex] = scaled[self.size + vertex] = exp(values[vertex] - most)
        rounds = 0
        while self._sweep(first, last) >= 1e-14:
            rounds += 1
            if rounds % 1024 == 0:
                self.budget.check()
            if rounds == _MOST_ROUNDS:
                raise DivergenceError(_TOO_CLOSE)
        for position in range(first, last):
            values[order[position]] = log(scaled[order[position]]) + most
        return 0

    def _sweep(self, first: int, last: int) -> float:
        """One round of Gauss-Seidel on `scratch`, which has `x` and then `b`. Returns the gain."""
        order, scaled, gain = self.components.order, self.scratch, 0.0
        for position in range(first, last):
            vertex = order[position]
            total, loop = scaled[self.size + vertex], 0.0
            for arc in range(self.offsets[vertex], self.offsets[vertex + 1]):
                if self.sources[arc] == vertex:
                    loop += self.weights[arc]
                elif self.weights[arc] > 0:
                    total += self.weights[arc] * scaled[self.sources[arc]]
            total /= 1 - loop
            if total > 0:
                gain = max(gain, (total - scaled[vertex]) / total)
            scaled[vertex] = total
        return gain
