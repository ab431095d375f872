"""Backoff tables in sorted arrays: what n-gram models and their split variants are stored in.

A context is a chain of features, from the one kept longest to the one dropped first. For a plain
n-gram that is a constant, the last word, the word before it, and so on. A feature of `ABSENT` ends
the chain. As in an ARPA file, a word has the probability listed for the longest context that lists
it, times the backoff weights of the longer ones. A query is two binary searches for each feature.
"""

import operator
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np
from attrs import asdict, fields, frozen
from numpy.typing import NDArray

from modelcc.lm.arrays import Floats, Integers, ascends, find, pack

ABSENT = -1
_FEATURE_LIMIT = 1 << 31
_LARGEST_PROBABILITY = 1.001  # An ARPA file may have rounded up.


@frozen(eq=False)
class Level:
    """The contexts of one length.

    Attributes:
        contexts: Sorted keys, `index of the shorter context * width + feature`.
        backoffs: The weight of each context.
        entries: Sorted keys, `index of the context * vocabulary size + word`.
        probabilities: The probability of each entry.
    """

    contexts: Integers
    backoffs: Floats
    entries: Integers
    probabilities: Floats


@frozen(eq=False)
class BackoffTable:
    """Before the first level all `size` words are alike. Known features are less than `width`."""

    levels: Sequence[Level]
    size: int
    width: int

    def distribution(self, features: Sequence[int]) -> Floats:
        path = self._path(features)
        # Scaling each level's few entries, not the whole array at each level, saves most passes.
        scales = np.cumprod([1.0, *(level.backoffs[context] for level, context in path[::-1])])
        probabilities = np.full(self.size, scales[-1] / self.size)
        for (level, context), scale in zip(path, scales[-2::-1], strict=False):
            base = context * self.size
            start, stop = level.entries.searchsorted((base, base + self.size))
            if stop - start == self.size:
                np.multiply(level.probabilities[start:stop], scale, out=probabilities)
            else:
                words = level.entries[start:stop] - base
                probabilities[words] = level.probabilities[start:stop] * scale
        return probabilities

    def probability(self, word: int, features: Sequence[int]) -> float:
        scale = 1.0
        for level, context in reversed(self._path(features)):
            entry = _find_one(level.entries, context * self.size + word)
            if entry >= 0:
                return scale * float(level.probabilities[entry])
            scale *= float(level.backoffs[context])
        return scale / self.size

    def score(self, words: Integers, columns: Sequence[Integers]) -> Floats:
        """`probability` for many words, with a column for each feature."""
        probabilities = np.full(len(words), 1 / self.size)
        for level, rows, contexts in self.walk(columns):
            probabilities[rows] *= level.backoffs[contexts]
            entries = find(level.entries, pack(contexts, words[rows], self.size))
            listed = entries >= 0
            probabilities[rows[listed]] = level.probabilities[entries[listed]]
        return probabilities

    def walk(self, columns: Sequence[Integers]) -> Iterator[tuple[Level, Integers, Integers]]:
        """For each level, the rows that have a context there, and those contexts."""
        rows = np.arange(len(columns[0]))
        contexts: Integers = np.zeros(len(rows), np.int64)
        for level, column in zip(self.levels, columns, strict=False):
            features = column[rows]
            contexts = find(level.contexts, pack(contexts, features, self.width))
            known = (contexts >= 0) & (features != ABSENT) & (features < self.width)
            rows, contexts = rows[known], contexts[known]
            yield level, rows, contexts

    def _path(self, features: Sequence[int]) -> list[tuple[Level, int]]:
        path = []
        context = 0
        for level, feature in zip(self.levels, features, strict=False):
            context = _find_one(level.contexts, context * self.width + feature)
            if context < 0 or not ABSENT < feature < self.width:
                break
            path.append((level, context))
        return path

    def arrays(self, prefix: str = "") -> dict[str, NDArray[Any]]:
        arrays = {f"{prefix}shape": np.array([len(self.levels), self.width])}
        for depth, level in enumerate(self.levels):
            arrays |= {f"{prefix}{name}{depth}": array for name, array in asdict(level).items()}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], size: int, prefix: str = "") -> Self:
        depth, width = map(operator.index, arrays[f"{prefix}shape"])
        levels = [
            Level(*(arrays[f"{prefix}{field.name}{index}"] for field in fields(Level)))
            for index in range(depth)
        ]
        if not levels or not 0 < width <= _FEATURE_LIMIT:
            raise ValueError("a table has no levels or no features")
        shorter = 1
        for level in levels:
            _check(level.contexts, level.backoffs, shorter * width, np.inf)
            shorter = len(level.contexts)
            _check(level.entries, level.probabilities, shorter * size, _LARGEST_PROBABILITY)
        return cls(levels, size, width)


def _find_one(table: Integers, key: int) -> int:
    place = int(table.searchsorted(key))
    return place if place < len(table) and table[place] == key else -1


def _check(keys: Integers, values: Floats, limit: int, largest: float) -> None:
    typed = keys.dtype == np.int64 and values.dtype == np.float64
    if not typed or keys.ndim != 1 or keys.shape != values.shape:
        raise ValueError("a table's keys and values do not match")
    if not ascends(keys, limit):
        raise ValueError("a table's keys are out of order or out of range")
    if not ((values >= 0) & (values < largest)).all():
        raise ValueError("a table holds something that is no probability")
