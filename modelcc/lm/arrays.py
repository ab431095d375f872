"""The array types that the language models share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]


def find(table: Integers, keys: Integers) -> Integers:
    """The index of each key in a sorted table, or -1."""
    if not len(table):
        return np.full(len(keys), -1)
    # A search in order stays in the cache, which more than pays for the sort.
    order = np.argsort(keys)
    places = np.empty(len(keys), np.int64)
    places[order] = np.minimum(np.searchsorted(table, keys[order]), len(table) - 1)
    return np.where(table[places] == keys, places, -1)
