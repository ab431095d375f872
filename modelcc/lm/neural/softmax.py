# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Softmax over sums of runs of one table, and its training by AdaGrad (Duchi et al. 2011).

Example i chooses among `widths[i]` outcomes. Outcome k scores the sum of `weights[start + k]` over
the row `starts[i]`. A feature's weights lie side by side, so it costs one jump in memory however
many outcomes there are.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import exp, log, sqrt


class Softmax:
    """`weights` is a float32 array, which `learn` changes in place."""

    def __init__(self, weights: Any) -> None:
        self.weights = weights

    def log_probabilities(self, starts: Any, widths: Any, outcomes: Any) -> Any:
        self._take(starts, widths, outcomes)
        found = np.empty(len(outcomes))
        for example in range(self.starts.shape[0]):
            found[example] = self._predict(example)
        return found

    def learn(self, starts: Any, widths: Any, outcomes: Any, squares: Any, rate: float) -> None:
        """One step for each example. `squares` sums each weight's squared gradients, from > 0."""
        if squares.shape != (self.weights.shape[0],):
            raise ValueError("there must be one sum of squares for each weight")
        self._take(starts, widths, outcomes)
        self.squares = squares
        for example in range(self.starts.shape[0]):
            self._predict(example)
            self.shares[self.outcomes[example]] -= 1
            for feature in range(self.starts.shape[1]):
                self._descend(self.starts[example, feature], self.widths[example], rate)

    def _take(self, starts: Any, widths: Any, outcomes: Any) -> None:
        """Checks the indices once, since the loops do not."""
        fits = len(starts) == len(widths) == len(outcomes)
        if not (fits and np.all((outcomes >= 0) & (outcomes < widths))):
            raise ValueError("each example needs one of its own outcomes")
        if np.any(starts < 0) or np.any(starts > self.weights.shape[0] - widths[:, None]):
            raise ValueError("a feature lies outside the table")
        self.starts: Any = np.ascontiguousarray(starts, np.int64)
        self.widths: Any = np.ascontiguousarray(widths, np.int64)
        self.outcomes: Any = np.ascontiguousarray(outcomes, np.int64)
        self.shares: Any = np.empty(widths.max(initial=1), np.float64)

    def _predict(self, example: int) -> float:
        """Leaves the distribution in `shares`, and returns the outcome's log probability."""
        width = self.widths[example]
        for k in range(width):
            self.shares[k] = 0
        for feature in range(self.starts.shape[1]):
            start = self.starts[example, feature]
            for k in range(width):
                self.shares[k] += self.weights[start + k]
        top = self.shares[0]
        for k in range(width):
            top = max(top, self.shares[k])
        score: float = self.shares[self.outcomes[example]] - top
        total = 0.0
        for k in range(width):
            self.shares[k] = exp(self.shares[k] - top)
            total += self.shares[k]
        for k in range(width):
            self.shares[k] /= total
        return score - log(total)

    def _descend(self, start: int, width: int, rate: float) -> None:
        for k in range(width):
            gradient = self.shares[k]
            self.squares[start + k] += gradient * gradient
            self.weights[start + k] -= rate * gradient / sqrt(self.squares[start + k])
