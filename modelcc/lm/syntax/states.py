"""Where a model's states come from: the parser, or chance for the control."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from modelcc.lm.arrays import Integers
from modelcc.lm.corpus import Corpus
from modelcc.lm.vocabulary import Vocabulary

# Gives a number for each prefix of each sentence, from the empty one to the whole, that depends
# only on the prefix. Its two lowest bits are VERB and NOUN.
StateSource = Callable[[Sequence[Sequence[str]]], NDArray[np.integer[Any]]]


def parsed_states(corpus: Corpus, vocabulary: Vocabulary, source: StateSource) -> Integers:
    """The parser reads unknown words as the model does, so it gives away nothing about them."""

    def parse() -> Integers:
        seen = [[w if w in vocabulary else vocabulary.unknown for w in words] for words in corpus]
        states = np.asarray(source(seen)).astype(np.int32)
        if states.shape != (corpus.token_count,) or states.min() < 0:
            raise ValueError("a predictor must give each prefix one state, which is not negative")
        return states

    return corpus.derived((source, vocabulary), parse)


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

    def states(self, corpus: Corpus, vocabulary: Vocabulary) -> Integers:
        last_words = corpus.previous(vocabulary).astype(np.uint64)
        terms = _scramble(last_words << np.uint64(32) | corpus.positions.astype(np.uint64))
        sums = np.cumsum(terms)
        sums -= np.repeat((sums - terms)[corpus.offsets[:-1]], np.diff(corpus.offsets))
        bounds = np.cumsum(self.frequencies, dtype=np.uint64)
        drawn: Integers = np.searchsorted(bounds, _scramble(sums) % bounds[-1], side="right")
        return self.values[drawn]


def _scramble(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The output function of SplitMix64."""
    values = (values ^ values >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ values >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return values ^ values >> np.uint64(31)
