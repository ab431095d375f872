"""Probabilities and scores as the pictures write them."""

import math
from collections.abc import Sequence
from typing import Any

from modelcc.readings.forest import Reading
from modelcc.semantics.factors import Factor

_SMALLEST_LOGARITHM = -700  # Of a float, with a margin.


def factor_text(factor: Factor) -> str:
    return _number(factor.probability)


def weight_text(factors: Sequence[Factor], multiplies: bool) -> str:
    """An element's own factors: their product, or in another calculus each of them."""
    if not (multiplies and factors):
        return ", ".join(map(factor_text, factors))
    values = [factor.probability for factor in factors]
    logarithm = sum(math.log(value) if value > 0 else -math.inf for value in values)
    return f"p = {_probability(logarithm)}"


def score_text(reading: Reading[Any]) -> str:
    if reading._multiplies():
        return f"probability {_probability(reading.log_probability)}"
    return f"score {_number(reading.score)}"


def _probability(logarithm: float) -> str:
    """Three digits, also where the number is too small for a float."""
    if logarithm > _SMALLEST_LOGARITHM or logarithm == -math.inf:
        return _number(math.exp(logarithm))
    exponent, fraction = divmod(logarithm / math.log(10), 1)
    return f"{10**fraction:.3g}e{exponent:.0f}"


def _number(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, int | float) else str(value)
