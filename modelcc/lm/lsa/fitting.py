"""Fits the strengths of an `LSA` model by maximum likelihood, which is a concave problem.

Each token's normaliser is estimated from a few rival words, by importance sampling, so the
vocabulary is gone through once and not in every round. Scoring never uses this estimate.
"""

import numpy as np

from modelcc.lm.arrays import Floats, Singles

_RIVALS = 128
# Of a normal prior on each strength. A short text could otherwise send one to infinity.
_VARIANCE = 100.0


class Sample:
    """Tokens of a development text, each with the features of its word and of its rivals."""

    def __init__(self, weights: Singles) -> None:
        self._weights = weights
        self._random = np.random.default_rng(0)
        self._features: list[Singles] = []
        self._shares: list[Floats] = []

    def add(self, word: int, base: Floats, guess: Floats, excess: Singles) -> None:
        """Rivals come from `base` and `guess` alike, to cover the strengths between those two."""
        proposal = base + guess
        bounds = np.cumsum(proposal)
        points = (np.arange(_RIVALS) + self._random.random()) / _RIVALS * bounds[-1]
        rivals = np.searchsorted(bounds, points, side="right")
        words = np.append(word, rivals)
        weights, excesses = self._weights[words], excess[words]
        self._features.append(np.column_stack([weights * excesses, excesses, weights]))
        self._shares.append(base[rivals] / proposal[rivals])

    def strengths(self) -> list[float]:
        from scipy.optimize import minimize
        from scipy.special import logsumexp

        if not self._features:
            return [0.0, 0.0, 0.0]
        features, shares = np.array(self._features, np.float64), np.log(self._shares)
        observed, rivals = features[:, 0].sum(axis=0), features[:, 1:]

        def cost(strengths: Floats) -> tuple[float, Floats]:
            scores = shares + rivals @ strengths
            totals = logsumexp(scores, axis=1, keepdims=True)
            expected = np.tensordot(np.exp(scores - totals), rivals, 2)
            prior = strengths / _VARIANCE
            return totals.sum() + strengths @ (prior / 2 - observed), expected - observed + prior

        found: list[float] = minimize(cost, np.zeros(3), jac=True, method="L-BFGS-B").x.tolist()
        return found
