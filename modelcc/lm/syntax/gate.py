"""Mixture weights that follow the context.

A table's backoff weight says how little it trusts its counts in a context. The weights of the
tables are the softmax of a linear function of those, which is fitted on development text. They
depend on the history alone, so the mixture is still a distribution.
"""

from collections.abc import Sequence

import numpy as np

from modelcc.lm.arrays import Floats

# A standard normal prior, so that a short development text leaves the weights nearly equal.
_PENALTY = 0.5
_MOST_STEPS = 100


def evidence(backoffs: Sequence[Floats], count: int) -> Floats:
    """For `count` tokens: a row of ones, then each weight's logarithm and whether it is known."""
    rows = [row for weights in backoffs for row in (np.log(weights), weights < 1)]
    return np.vstack([np.ones(count), *rows])


def shares(coefficients: Floats, evidence: Floats) -> Floats:
    """For each table and token, the table's weight."""
    scores = coefficients @ evidence
    weights: Floats = np.exp(scores - scores.max(axis=0))
    weights /= weights.sum(axis=0)
    return weights


def fit_gate(probabilities: Floats, evidence: Floats) -> Floats:
    """The coefficients, from each table's probability of each token."""
    # SciPy takes longer to import than a saved model takes to answer.
    from scipy.optimize import minimize

    shape, count = (len(probabilities), len(evidence)), evidence.shape[1]

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = shares(flat.reshape(shape), evidence)
        joint = weights * probabilities
        mixed = joint.sum(axis=0)
        gradient = ((weights - joint / mixed) @ evidence.T).ravel() + 2 * _PENALTY * flat
        return (_PENALTY * (flat @ flat) - np.log(mixed).sum()) / count, gradient / count

    start = np.zeros(shape).ravel()
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _MOST_STEPS})
    return np.reshape(found.x, shape)
