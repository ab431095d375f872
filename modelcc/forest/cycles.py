"""The total weight of the endless readings of a cycle.

A cycle over text gives linear equations. Only a cycle of empty elements can give quadratic ones.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from modelcc.equations import Terms, least_solution
from modelcc.errors import DivergenceError


class Term(NamedTuple):
    """Adds `exp(log_weight)` times the product of the unknowns `factors` to the unknown `row`."""

    row: int
    log_weight: float
    factors: Sequence[int]


def log_solution(terms: Sequence[Term], estimates: Sequence[float]) -> list[float]:
    """The logarithms of the unknowns. `estimates` of them keep the arithmetic in range."""
    shift = max(term.log_weight - estimates[term.row] for term in terms if not term.factors)
    scales = [estimate + shift for estimate in estimates]
    weights = [
        math.exp(term.log_weight + sum(scales[f] for f in term.factors) - scales[term.row])
        for term in terms
    ]
    size = len(scales)  # As a factor, this number stands for 1.
    first, second = zip(*([*term.factors, size, size][:2] for term in terms), strict=True)
    values = least_solution(Terms([term.row for term in terms], weights, first, second), size)
    if values is None:
        raise DivergenceError(
            "the probabilities of the readings have no finite sum, since an element can contain "
            "itself over the same text; give the classes in that cycle probabilities below 1"
        )
    return [math.log(value) + scale for value, scale in zip(values[:-1], scales, strict=True)]
