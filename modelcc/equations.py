"""The least solution of quadratic equations with positive terms, by Newton's method.

Etessami and Yannakakis (2009) show that it converges from below wherever a solution exists: in
one step for linear equations, and by a bit for each step at worst.
"""

from functools import reduce
from typing import Any, NamedTuple

_PLAIN_STEPS, _MOST_STEPS = 64, 200


class Terms(NamedTuple):
    """Arrays. Each term adds `weight * x[first] * x[second]` to `x[row]`, and `x[size]` is 1."""

    rows: Any
    weights: Any
    first: Any
    second: Any


def least_solution(terms: Terms, size: int) -> Any:
    """An array of `size + 1` values, or `None` if some unknown has no finite value."""
    import numpy as np

    terms = _without_zeros(Terms(*map(np.asarray, terms)), size)
    rows, weights, first, second = terms
    is_positive = np.bincount(rows, minlength=size + 1) > 0

    def applied(x: Any) -> Any:
        return np.append(np.bincount(rows, weights * x[first] * x[second], size), 1.0)

    values = np.append(np.zeros(size), 1.0)
    with np.errstate(all="ignore"):
        for step in range(_PLAIN_STEPS + _MOST_STEPS):
            residual = applied(values) - values
            if not np.isfinite(residual).all():
                return None
            # A solver's rounding is relative to the largest value, and a plain step's to each.
            scale = values if step <= _PLAIN_STEPS else values.max()
            if (np.abs(residual) <= 1e-15 * scale).all():
                return reduce(lambda x, _: applied(x), range(8), values)
            # Plain steps are far cheaper, and often enough.
            change = residual if step < _PLAIN_STEPS else _newton_step(terms, values, residual)
            if change is None or (change < -1e-5 * values - 1e-12).any():
                return None
            values = np.maximum(values + change * is_positive, 0.0)
    return None


def _without_zeros(terms: Terms, size: int) -> Terms:
    """Leaves out the terms that are 0, which rounding would otherwise bring to life."""
    import numpy as np

    is_positive, is_live = np.arange(size + 1) == size, None
    while True:
        before, is_live = (
            is_live,
            (terms.weights > 0) & is_positive[terms.first] & is_positive[terms.second],
        )
        if before is not None and np.array_equal(before, is_live):
            return Terms(*(column[is_live] for column in terms))
        is_positive[terms.rows[is_live]] = True


def _newton_step(terms: Terms, values: Any, residual: Any) -> Any:
    import numpy as np
    from scipy.sparse import csc_array, identity
    from scipy.sparse.linalg import splu

    rows, weights, first, second = terms
    slopes = np.concatenate([weights * values[second], weights * values[first]])
    places = np.concatenate([rows, rows]), np.concatenate([first, second])
    jacobian = csc_array((slopes, places), shape=(len(values),) * 2)
    try:
        change = splu(csc_array(identity(len(values)) - jacobian)).solve(residual)
    except RuntimeError:  # It is singular.
        return None
    return (
        change
        if np.isfinite(change).all() and not (change > 1e11 * (values + residual) + 1e11).any()
        else None
    )
