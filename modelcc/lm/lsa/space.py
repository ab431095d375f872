"""Word vectors from the truncated SVD of a term-by-document matrix.

An entry is log(1 + count) times the word's entropy weight.
"""

from itertools import pairwise
from typing import Any, Self

import numpy as np

from modelcc.lm.arrays import Floats, Integers, Singles, group
from modelcc.lm.checks import check_count, check_words
from modelcc.lm.corpus import Corpus, Sentence, Sentences, training_text
from modelcc.lm.vectors import cosine, row_vectors, unit
from modelcc.lm.vocabulary import END_ID, UNKNOWN_ID, Vocabulary

_NOISE = 1e-5


class SemanticSpace:
    """`vectors` has a row of length 1 or 0 for each word of the vocabulary.

    `weights` run from 0, for a word spread evenly over all documents, to 1, for a word found in
    only one. Unknown words and `"</s>"` have neither vector nor weight.
    """

    def __init__(self, vocabulary: Vocabulary, vectors: Singles, weights: Singles) -> None:
        self.vocabulary = vocabulary
        self.vectors = np.asarray(vectors, np.float32)
        self.weights = np.asarray(weights, np.float32)
        if not self.vectors.shape[:-1] == self.weights.shape == (len(vocabulary),):
            raise ValueError("each word needs one vector and one weight")
        if not (np.isfinite(self.vectors).all() and np.isfinite(self.weights).all()):
            raise ValueError("vectors and weights must be finite")

    @classmethod
    def train(
        cls,
        sentences: Sentences,
        dimensions: int = 300,
        *,
        passage: int | None = 6,
        vocabulary: Vocabulary | None = None,
    ) -> Self:
        """Each run of `passage` sentences is a column of the matrix; with `None`, each document.

        There are never more dimensions than words or columns.
        """
        check_count("dimensions", dimensions)
        if passage is not None:
            check_count("passage", passage)
        corpus, vocabulary = training_text(sentences, vocabulary)
        counts = _term_by_document(corpus, vocabulary, passage)
        weights = _entropy_weights(counts)
        matrix = counts.log1p().multiply(weights[:, None]).tocsr().astype(np.float32)
        return cls(vocabulary, unit(row_vectors(matrix, dimensions)), weights.astype(np.float32))

    def pseudo_document(self, words: Sentence, decay: float = 1.0) -> Singles:
        """The direction of the weighted sum of the words' vectors, or zeros if there is none.

        A word counts `decay` times as much as the one after it.
        """
        ids = self.vocabulary.ids(check_words(words))
        return unit(self.add(np.zeros(self.vectors.shape[1]), ids, decay))

    def add(self, total: Floats, ids: Integers, decay: float) -> Floats:
        """The weighted sum `total`, as it is after these further words."""
        words, places = group(ids)
        shares = np.bincount(places, decay ** np.arange(len(ids))[::-1]) * self.weights[words]
        later: Floats = total * decay ** len(ids) + shares @ self.vectors[words]
        return later

    def similarity(self, first: Sentence, second: Sentence) -> float:
        """The cosine of two pseudo-documents; 0 if either has no known word."""
        return cosine(self.pseudo_document(first), self.pseudo_document(second))

    def nearest(self, words: Sentence, count: int = 10) -> list[tuple[str, float]]:
        """The other words closest to these, with their cosines."""
        words = check_words(words)
        cosines = self.vectors @ self.pseudo_document(words)
        cosines[self.vocabulary.ids(words)] = 0
        return [pair for pair in self.vocabulary.best(cosines, count) if pair[1] > 0]


def _term_by_document(corpus: Corpus, vocabulary: Vocabulary, passage: int | None) -> Any:
    # SciPy takes longer to import than a saved model takes to answer.
    from scipy import sparse

    bounds = pairwise((*corpus.document_starts, len(corpus)))
    starts = [i for first, end in bounds for i in range(first, end, passage or len(corpus))]
    lengths = np.diff(corpus.offsets[[*starts, len(corpus)]])
    columns, words = np.repeat(np.arange(len(starts)), lengths), corpus.ids(vocabulary)
    kept = (words != END_ID) & (words != UNKNOWN_ID)
    entries = np.ones(np.count_nonzero(kept)), (words[kept], columns[kept])
    return sparse.csr_array(entries, shape=(len(vocabulary), len(starts)))


def _entropy_weights(counts: Any) -> Floats:
    """One less the entropy of a word's spread over the columns, as a share of the greatest."""
    totals = counts.sum(axis=1)
    rows = np.repeat(np.arange(len(totals)), np.diff(counts.indptr))
    shares = counts.data / totals[rows]
    entropy = np.bincount(rows, -shares * np.log(shares), len(totals))
    weights = 1 - entropy / np.log(max(counts.shape[1], 2))
    return np.where((totals > 0) & (weights > _NOISE), weights, 0)
