"""Random states in place of the parser's, for the control."""

from typing import Self

import numpy as np
from attrs import frozen

from modelcc.lm.arrays import Integers, scramble
from modelcc.lm.corpus import Corpus
from modelcc.lm.storage import State
from modelcc.lm.vocabulary import Vocabulary


@frozen(eq=False)
class Chance:
    """States as frequent as the parser's that mean nothing.

    They come from a hash of the prefix, so the same history always has the same distribution.
    """

    values: Integers
    frequencies: Integers

    @classmethod
    def like(cls, states: Integers) -> Self:
        return cls(*np.unique(states, return_counts=True))

    @classmethod
    def restore(cls, state: State) -> Self:
        values = state.array("values", np.int32, None)
        frequencies = state.array("frequencies", np.int64, len(values))
        if not len(values) or values.min() < 0 or frequencies.min() < 1:
            raise ValueError("its random states are out of range")
        return cls(values, frequencies)

    def states(self, corpus: Corpus, vocabulary: Vocabulary) -> Integers:
        last_words = corpus.previous(vocabulary).astype(np.uint64)
        terms = scramble(last_words << np.uint64(32) | corpus.positions.astype(np.uint64))
        sums = np.cumsum(terms)
        sums -= np.repeat((sums - terms)[corpus.offsets[:-1]], np.diff(corpus.offsets))
        bounds = np.cumsum(self.frequencies, dtype=np.uint64)
        drawn: Integers = np.searchsorted(bounds, scramble(sums) % bounds[-1], side="right")
        return self.values[drawn]
