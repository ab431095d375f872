"""The array types and the operations on keys that the language models share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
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


def ascends(keys: Integers, limit: int) -> bool:
    """Whether the keys are sorted, distinct, and from 0 to below `limit`."""
    return not len(keys) or bool(keys[0] >= 0 and keys[-1] < limit and (keys[1:] > keys[:-1]).all())


def group(keys: Integers) -> tuple[Integers, Integers]:
    """The distinct keys, sorted, and the index of each key among them. None may be negative."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits < 64:
        # Sorting keys with their places in the low bits is several times faster than argsort.
        ordered = keys.astype(np.int64) << bits
        ordered |= np.arange(len(keys))
        ordered.sort()
        order = ordered & ((1 << bits) - 1)
        ordered >>= bits
    else:
        order = np.argsort(keys)
        ordered = keys[order]
    first = np.ones(len(keys), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    indexes: Integers = np.empty(len(keys), np.int32 if bits < 32 else np.int64)
    indexes[order] = np.cumsum(first, dtype=indexes.dtype) - 1
    return ordered[first], indexes


def pack(high: Integers, low: Integers, base: int) -> Integers:
    """One key for each pair, which sorts as the pairs do. Every `low` is less than `base`."""
    keys = high.astype(np.int64)
    keys *= base
    keys += low
    return keys


def scramble(keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The output function of SplitMix64. Saved models depend on it, so it cannot change."""
    keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return keys ^ (keys >> np.uint64(31))


def sums_to_one(probabilities: Floats, axis: int) -> bool:
    return bool((probabilities >= 0).all() and np.allclose(probabilities.sum(axis), 1))


def blocks(numbers: Integers, size: int) -> list[Integers]:
    return np.split(numbers, range(size, len(numbers), size))
