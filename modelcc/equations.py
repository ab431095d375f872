"""The least solution of quadratic equations with positive terms, by Newton's method.

Etessami and Yannakakis (2009) show that it converges from below wherever a solution exists: in
one step for linear equations, and by a bit for each step at worst.
"""

from typing import Any, NamedTuple

_PLAIN_STEPS = 64  # They are far cheaper than Newton's, and often enough.
_NEWTON_STEPS = 200
_POLISHING_STEPS = 8  # Plain ones again, for the small values that the solver has rounded.
_LEAP = 1e11  # A step of this many times the value comes from a matrix that is all but singular.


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
    is_positive = np.bincount(terms.rows, minlength=size + 1) > 0
    values = np.zeros(size + 1)
    values[size] = 1.0
    with np.errstate(all="ignore"):
        for step in range(_PLAIN_STEPS + _NEWTON_STEPS):
            residual = _applied(terms, values) - values
            if not np.isfinite(residual).all():
                return None
            # A solver's rounding is relative to the largest value, and a plain step's to each.
            scale = values if step <= _PLAIN_STEPS else values.max()
            if (np.abs(residual) <= 1e-15 * scale).all():
                for _ in range(_POLISHING_STEPS):
                    values = _applied(terms, values)
                return values
            change = residual if step < _PLAIN_STEPS else _newton_step(terms, values, residual)
            if change is None:
                return None
            values = np.maximum(values + change * is_positive, 0.0)
    return None


def _applied(terms: Terms, values: Any) -> Any:
    """The right-hand sides at these values."""
    import numpy as np

    rows, weights, first, second = terms
    sums = np.bincount(rows, weights * values[first] * values[second], len(values))
    sums[-1] = 1.0
    return sums


def _without_zeros(terms: Terms, size: int) -> Terms:
    """Leaves out the terms that are 0, which rounding would otherwise bring to life."""
    import numpy as np

    is_positive = np.arange(size + 1) == size
    while True:
        is_live = (terms.weights > 0) & is_positive[terms.first] & is_positive[terms.second]
        reached = terms.rows[is_live]
        if is_positive[reached].all():
            return Terms(*(column[is_live] for column in terms))
        is_positive[reached] = True


def _newton_step(terms: Terms, values: Any, residual: Any) -> Any:
    """`None` if it shows that there is no solution: towards one, the values only grow."""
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
    is_shrinking = change < -1e-5 * values - 1e-12
    is_leaping = ~np.isfinite(change) | (change > _LEAP * (values + residual + 1))
    return None if (is_shrinking | is_leaping).any() else change
