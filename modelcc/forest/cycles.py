"""The total weight of the endless readings of a cycle, by Newton's method (Etessami 2009).

A cycle over text gives linear equations, which take one step. Only a cycle of empty elements
can give quadratic ones.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from modelcc.errors import DivergenceError

_MOST_STEPS = 200


class Term(NamedTuple):
    """Adds `exp(log_weight)` times the product of the unknowns `factors` to the unknown `row`."""

    row: int
    log_weight: float
    factors: Sequence[int]


def least_solution(terms: Sequence[Term], estimates: Sequence[float]) -> list[float]:
    """The logarithms of the unknowns. `estimates` of them keep the arithmetic in range."""
    import numpy as np

    shift = max(term.log_weight - estimates[term.row] for term in terms if not term.factors)
    scales = [estimate + shift for estimate in estimates]
    weights = [
        math.exp(term.log_weight + sum(scales[f] for f in term.factors) - scales[term.row])
        for term in terms
    ]
    values = np.zeros(len(scales))
    for _ in range(_MOST_STEPS):
        residual, slope = -values, np.identity(len(scales))
        for (row, _, factors), weight in zip(terms, weights, strict=True):
            residual[row] += weight * math.prod(values[factor] for factor in factors)
            for index, factor in enumerate(factors):
                slope[row, factor] -= weight * (values[factors[1 - index]] if factors[1:] else 1)
        if np.all(np.abs(residual) <= 1e-15 * values):
            break
        try:
            inverse = np.linalg.inv(slope)
        except np.linalg.LinAlgError:
            raise _divergence() from None
        # The inverse is the sum of the powers of the Jacobian, if that sum exists.
        if inverse.diagonal().min() < 1 - 1e-9 or inverse.diagonal().max() > 1e12:
            raise _divergence()
        if (inverse @ np.ones(len(scales))).min() <= 0:
            raise _divergence()
        step = inverse @ residual
        values = values + step
        if np.all(np.abs(step) <= 1e-13 * values):
            break
    else:
        raise _divergence()
    return [math.log(value) + scale for value, scale in zip(values, scales, strict=True)]


def _divergence() -> DivergenceError:
    return DivergenceError(
        "the probabilities of the readings have no finite sum, since an element can contain "
        "itself over the same text; give the classes in that cycle probabilities below 1"
    )
