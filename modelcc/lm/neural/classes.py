"""Word classes for a softmax in two steps: P(word) = P(its class) P(word | its class).

With about sqrt(V) classes, a token costs two sums of about sqrt(V) terms in place of one of V.
"""

import math
from typing import Any, Self

import numpy as np

from modelcc.lm.arrays import Floats, Integers, Singles
from modelcc.lm.checks import check_count
from modelcc.lm.corpus import Corpus
from modelcc.lm.vectors import row_vectors, unit
from modelcc.lm.vocabulary import Vocabulary

_NEIGHBOURS = 1000
_DIMENSIONS = 64
_ROUNDS = 8


class WordClasses:
    """`of[word]` is a word's class. `ranks` renumbers the words so that each class is one run."""

    def __init__(self, of: Integers, words: int) -> None:
        if of.shape != (words,) or of.dtype.kind != "i" or not 0 <= of.min() <= of.max() < words:
            raise ValueError("each word needs one class")
        self.of = of
        self.sizes: Integers = np.bincount(of)
        if not self.sizes.all():
            raise ValueError("a class has no words")
        self.firsts: Integers = np.cumsum(self.sizes) - self.sizes
        self.ranks: Integers = np.argsort(np.argsort(of, kind="stable"))
        self.places: Integers = self.ranks - self.firsts[of]

    @classmethod
    def cluster(cls, corpus: Corpus, vocabulary: Vocabulary, count: int | None = None) -> Self:
        """Words with the same neighbours go together, so what is learnt of a class suits them all.

        The heaviest class is split until there are enough. A word weighs the square root of its
        frequency, which keeps the classes of frequent words, and so the cost of a token, small.
        """
        words = len(vocabulary)
        if count is not None:
            check_count("classes", count)
        frequencies = np.bincount(corpus.ids(vocabulary), minlength=words)
        vectors = unit(row_vectors(_neighbours(corpus.ids(vocabulary), frequencies), _DIMENSIONS))
        masses = np.sqrt(frequencies + 1)
        of = np.zeros(words, np.int32)
        for new in range(1, min(count or math.isqrt(words), words)):
            heaviest = np.argmax(np.bincount(of, masses) * (np.bincount(of) > 1))
            members = np.flatnonzero(of == heaviest)
            of[members[_half(vectors[members], masses[members])]] = new
        return cls(of, words)

    def __len__(self) -> int:
        return len(self.sizes)

    def distribution(self, scores: Floats) -> Floats:
        """Every word's probability, from a score for each class and then for each rank."""
        of_classes, of_words = np.split(scores, [len(self)])
        of_classes = np.exp(of_classes - of_classes.max())
        tops = np.maximum.reduceat(of_words, self.firsts)
        of_words = np.exp(of_words - np.repeat(tops, self.sizes))
        scales = of_classes / of_classes.sum() / np.add.reduceat(of_words, self.firsts)
        probabilities: Floats = of_words[self.ranks] * scales[self.of]
        return probabilities


def _neighbours(ids: Integers, frequencies: Integers) -> Any:
    """For each word, how often each frequent word came just before it, and just after it."""
    from scipy import sparse

    frequent = np.argsort(-frequencies, kind="stable")[:_NEIGHBOURS]
    entries = np.ones(len(ids), np.float32), (ids, np.roll(ids, 1))
    pairs = sparse.csr_array(entries, shape=(len(frequencies), len(frequencies)))
    counts = sparse.hstack([pairs[:, frequent], pairs.T.tocsr()[:, frequent]], format="csr")
    # Each row gets length 1, or the commonest words alone would choose the axes.
    shares = counts.multiply(1 / np.maximum(counts.sum(axis=1), 1)[:, None])
    return shares.sqrt().tocsr().astype(np.float32)


def _half(vectors: Singles, masses: Floats) -> Integers:
    """One of two clusters, by 2-means from the principal axis. Neither is empty."""
    centred = vectors - np.average(vectors, axis=0, weights=masses)
    axis = np.linalg.eigh((centred.T * masses) @ centred).eigenvectors[:, -1]
    chosen = centred @ axis > 0
    for _ in range(_ROUNDS):
        if chosen.all() or not chosen.any():
            break
        near, far = (np.average(centred[side], 0, masses[side]) for side in (chosen, ~chosen))
        chosen = (centred - (near + far) / 2) @ (near - far) > 0
    found = np.flatnonzero(chosen)
    return found if 0 < len(found) < len(vectors) else np.arange(len(vectors) // 2)
