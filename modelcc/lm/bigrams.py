"""Bigram counts raised by their low-rank approximation (Jurafsky), and the baseline for that."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from modelcc.lm.arrays import Floats, Integers, Singles, ascends, group, pack
from modelcc.lm.backoff import BackoffTable, Level
from modelcc.lm.checks import check_count, check_words
from modelcc.lm.corpus import Corpus, Sentence, Sentences, development_text, training_text
from modelcc.lm.model import Document, LanguageModel
from modelcc.lm.ngram import NGram
from modelcc.lm.progress import track
from modelcc.lm.storage import State
from modelcc.lm.vectors import row_vectors
from modelcc.lm.vocabulary import Vocabulary

_LARGEST_DISCOUNTED = 5
_ROWS_AT_ONCE = 256
_STRENGTHS = (0.0, *(2 ** (-step / 2) for step in range(21)))


class GoodTuringBigram(LanguageModel):
    """Katz's backoff: Good-Turing discounts for counts up to 5, over add-one word frequencies."""

    def __init__(self, ngram: NGram) -> None:
        self.ngram = ngram
        self.vocabulary = ngram.vocabulary

    @classmethod
    def train(cls, sentences: Sentences, *, vocabulary: Vocabulary | None = None) -> Self:
        corpus, vocabulary = training_text(sentences, vocabulary)
        return cls(NGram(vocabulary, _katz(*_count_pairs(corpus, vocabulary), len(vocabulary))))

    def _probabilities(self, history: Sentence, document: Document) -> Floats:
        return self.ngram._probabilities(history, document)

    def _probability(self, word: int, history: Sentence, document: Document) -> float:
        return self.ngram._probability(word, history, document)

    def _score(self, corpus: Corpus) -> Floats:
        return self.ngram._score(corpus)

    def state(self) -> State:
        return State(parts=[self.ngram])

    @classmethod
    def restore(cls, vocabulary: Vocabulary, state: State) -> Self:
        return cls(state.part(NGram))


class SVDBigram(LanguageModel):
    """Adds to the baseline's counts wherever the approximation exceeds the count that was seen.

    A pair's count is the Good-Turing one plus `strength` times that excess, so none is lowered.
    Normalising a row takes O(vocabulary * dimensions), once for each distinct word of a text.
    """

    def __init__(
        self,
        baseline: GoodTuringBigram,
        pairs: Integers,
        counts: Integers,
        factors: tuple[Singles, Singles],
        strength: float = 1.0,
    ) -> None:
        """Use `train` or `load`."""
        self.baseline = baseline
        self.vocabulary = baseline.vocabulary
        self.strength = _checked(strength)
        self._pairs, self._counts = pairs, counts
        self._left, self._right = factors
        size = len(self.vocabulary)
        # After a word that was never seen there is no excess, and any total gives the baseline.
        self._totals = np.maximum(np.bincount(pairs // size, counts, size + 1), 1)

    @classmethod
    def train(
        cls,
        sentences: Sentences,
        dimensions: int = 300,
        dev: Sentences | None = None,
        *,
        vocabulary: Vocabulary | None = None,
    ) -> Self:
        """`strength` is 1, as in the paper, unless there is a `dev` text to choose it on."""
        check_count("dimensions", dimensions)
        held_out = None if dev is None else development_text(dev)
        corpus, vocabulary = training_text(sentences, vocabulary)
        pairs, counts = _count_pairs(corpus, vocabulary)
        baseline = GoodTuringBigram(NGram(vocabulary, _katz(pairs, counts, len(vocabulary))))
        model = cls(baseline, pairs, counts, _factorize(pairs, counts, len(vocabulary), dimensions))
        return model if held_out is None else model.with_strength(model._best_strength(held_out))

    def with_strength(self, strength: float) -> Self:
        """The same model with another share of the excess. At 0 it is the baseline."""
        factors = self._left, self._right
        return type(self)(self.baseline, self._pairs, self._counts, factors, strength)

    def counts(self, history: Sentence = ()) -> Floats:
        """The smoothed count of each word of the vocabulary after the last of `history`."""
        history = check_words(history)
        last = self.vocabulary.id_in_text(history[-1]) if history else self.vocabulary.start
        counts: Floats = self.baseline.probabilities(history) * self._totals[last]
        counts += self.strength * self._excess(np.array([last]))[0].astype(np.float64)
        return counts

    def _probabilities(self, history: Sentence, document: Document) -> Floats:
        counts = self.counts(history)
        counts /= counts.sum()
        return counts

    def _score(self, corpus: Corpus) -> Floats:
        return next(self._score_each(corpus, (self.strength,)))

    def _best_strength(self, dev: Corpus) -> float:
        likelihoods = [np.log(scores).sum() for scores in self._score_each(dev, _STRENGTHS)]
        return _STRENGTHS[int(np.argmax(likelihoods))]

    def _score_each(self, corpus: Corpus, strengths: tuple[float, ...]) -> Iterator[Floats]:
        words, previous = corpus.ids(self.vocabulary), corpus.previous(self.vocabulary)
        lasts, row_of = group(previous)
        excesses, sums = np.empty(len(words)), np.empty(len(lasts))
        for start in track(range(0, len(lasts), _ROWS_AT_ONCE), "Scoring"):
            stop = start + _ROWS_AT_ONCE
            block = self._excess(lasts[start:stop])
            sums[start:stop] = block.sum(axis=1, dtype=np.float64)
            tokens = np.flatnonzero((row_of >= start) & (row_of < stop))
            excesses[tokens] = block[row_of[tokens] - start, words[tokens]]
        totals = self._totals[previous]
        counts = self.baseline.token_probabilities(corpus) * totals
        for strength in strengths:
            yield (counts + strength * excesses) / (totals + strength * sums[row_of])

    def _excess(self, lasts: Integers) -> Singles:
        size = len(self.vocabulary)
        block = self._left[lasts] @ self._right.T
        for row, last in zip(block, lasts.tolist(), strict=True):
            start, stop = self._pairs.searchsorted((last * size, (last + 1) * size))
            row[self._pairs[start:stop] - last * size] -= self._counts[start:stop]
        np.maximum(block, 0, out=block)
        return block

    def state(self) -> State:
        arrays = {"pairs": self._pairs, "counts": self._counts}
        factors = {"left": self._left, "right": self._right}
        return State({"strength": self.strength}, {**arrays, **factors}, [self.baseline])

    @classmethod
    def restore(cls, vocabulary: Vocabulary, state: State) -> Self:
        size = len(vocabulary)
        pairs = state.array("pairs", np.int64, None)
        counts = state.array("counts", np.int64, len(pairs))
        if not (ascends(pairs, (size + 1) * size) and (counts > 0).all()):
            raise ValueError("its counts do not match its vocabulary")
        left = state.array("left", np.float32, size + 1, None)
        right = state.array("right", np.float32, size, left.shape[1])
        baseline = state.part(GoodTuringBigram)
        return cls(baseline, pairs, counts, (left, right), state.settings["strength"])


def _checked(strength: float) -> float:
    if not 0 <= strength < np.inf:
        raise ValueError(f"the strength must be a number from 0 up, not {strength}")
    return float(strength)


def _count_pairs(corpus: Corpus, vocabulary: Vocabulary) -> tuple[Integers, Integers]:
    keys = pack(corpus.previous(vocabulary), corpus.ids(vocabulary), len(vocabulary))
    return np.unique(keys, return_counts=True)


def _factorize(
    pairs: Integers, counts: Integers, size: int, dimensions: int
) -> tuple[Singles, Singles]:
    """Two matrices whose product is the truncated SVD of the counts."""
    # SciPy takes longer to import than a saved model takes to answer.
    from scipy import sparse

    matrix = sparse.csr_array((counts.astype(np.float32), np.divmod(pairs, size)), (size + 1, size))
    left = row_vectors(matrix, dimensions).astype(np.float64)
    # Least squares, since dividing by the singular values would magnify the rounding in small ones.
    inverse = np.linalg.pinv(left.T @ left, rcond=1e-12, hermitian=True)
    return left.astype(np.float32), ((matrix.T @ left) @ inverse).astype(np.float32)


def _katz(pairs: Integers, counts: Integers, size: int) -> BackoffTable:
    lasts, words = np.divmod(pairs, size)
    contexts, row_of = group(lasts)
    unigrams = np.bincount(words, counts, size).astype(np.float64) + 1
    unigrams /= unigrams.sum()
    # Where every word was seen there is nothing to give mass to.
    open_rows = np.bincount(row_of) < size
    kept = np.where(open_rows[row_of], counts * _katz_ratios(counts), counts)
    totals, freed = np.bincount(row_of, counts), np.bincount(row_of, counts - kept)
    # A row of large counts frees nothing, and would rule out every other word. It gets one more.
    extra = open_rows & (freed == 0)
    totals, freed = totals + extra, freed + extra
    unseen = np.where(open_rows, 1 - np.bincount(row_of, unigrams[words]), 1)
    levels = [
        Level(np.zeros(1, np.int64), np.zeros(1), np.arange(size), unigrams),
        Level(contexts, freed / totals / unseen, pack(row_of, words, size), kept / totals[row_of]),
    ]
    return BackoffTable(levels, size, size + 1)


def _katz_ratios(counts: Integers) -> Floats:
    """The share of each count that stays. Together they free as much as there are singletons."""
    limit = _LARGEST_DISCOUNTED
    frequencies = np.bincount(np.minimum(counts, limit + 2), minlength=limit + 3)
    small = np.arange(1, limit + 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        turing = (small + 1) * frequencies[small + 1] / (small * frequencies[small])
        common = (limit + 1) * frequencies[limit + 1] / frequencies[1]
        ratios = (turing - common) / (1 - common)
    # Too little text gives ratios that are no discounts, and those counts stay whole.
    usable = np.array([1, *np.where((ratios > 0) & (ratios < 1), ratios, 1), 1])
    return usable[np.minimum(counts, limit + 1)]
