"""The plain n-gram model."""

import os
from typing import Self

import numpy as np

from modelcc.lm import arpa
from modelcc.lm.arrays import Floats, Integers
from modelcc.lm.backoff import ABSENT, BackoffTable
from modelcc.lm.checks import check_count
from modelcc.lm.corpus import Corpus, Sentence, Sentences, training_text
from modelcc.lm.kneser_ney import estimate
from modelcc.lm.model import Document, LanguageModel
from modelcc.lm.storage import State
from modelcc.lm.vocabulary import Vocabulary

# The level of trigrams: words and pairs are never pruned.
FIRST_PRUNED = 2


class NGram(LanguageModel):
    """Predicts a word from the `order - 1` before it."""

    def __init__(self, vocabulary: Vocabulary, table: BackoffTable) -> None:
        self.vocabulary = vocabulary
        self.order = len(table.levels)
        self._table = table

    @classmethod
    def train(
        cls,
        sentences: Sentences,
        order: int = 5,
        *,
        vocabulary: Vocabulary | None = None,
        prune: bool = False,
    ) -> Self:
        """Estimates by interpolated modified Kneser-Ney smoothing.

        Args:
            vocabulary: All other words count as the unknown word. By default, every word seen.
            prune: Drop the n-grams of three or more words that occur only once.
        """
        check_count("order", order)
        corpus, vocabulary = training_text(sentences, vocabulary)
        table = estimate(
            corpus.ids(vocabulary),
            _columns(corpus, vocabulary, order),
            len(vocabulary),
            prune_from=FIRST_PRUNED if prune else None,
        )
        return cls(vocabulary, table)

    @classmethod
    def read_arpa(cls, path: str | os.PathLike[str], *, unknown: str | None = None) -> Self:
        """Reads an ARPA file, which may be packed as .xz, .gz or .bz2.

        `unknown` is the file's word for unknown ones: by default `<unk>`, or else `<UNK>`. If the
        file has neither, they get probability 0. Raises `FormatError`, with the line.
        """
        return cls(*arpa.read(path, unknown))

    def write_arpa(self, path: str | os.PathLike[str]) -> None:
        """Writes atomically, packed if the name ends in .xz, .gz or .bz2.

        Raises `ValueError` if a word is empty or holds white space, which the format cannot say.
        """
        arpa.write(self.vocabulary, self._table, path)

    @property
    def sizes(self) -> tuple[int, ...]:
        """How many words, pairs, triples and so on the model lists."""
        return (len(self.vocabulary), *(len(level.entries) for level in self._table.levels[1:]))

    def _probabilities(self, history: Sentence, document: Document) -> Floats:
        return self._table.distribution(self._features(history))

    def _probability(self, word: int, history: Sentence, document: Document) -> float:
        return self._table.probability(word, self._features(history))

    def _score(self, corpus: Corpus) -> Floats:
        columns = _columns(corpus, self.vocabulary, self.order)
        return self._table.score(corpus.ids(self.vocabulary), columns)

    def _features(self, history: Sentence) -> list[int]:
        recent = history[max(len(history) - self.order + 1, 0) :]
        return [0, *map(self.vocabulary.id_in_text, reversed(recent)), self.vocabulary.start]

    def state(self) -> State:
        return State(arrays=self._table.arrays())

    @classmethod
    def restore(cls, vocabulary: Vocabulary, state: State) -> Self:
        table = BackoffTable.from_arrays(state.arrays, len(vocabulary))
        if table.width != vocabulary.start + 1:
            raise ValueError("its table does not match its vocabulary")
        return cls(vocabulary, table)

    def __repr__(self) -> str:
        return f"<NGram of order {self.order} with {sum(self.sizes):,} entries>"


def word_column(corpus: Corpus, vocabulary: Vocabulary, distance: int) -> Integers:
    """For each token, the word so far before it. There is one <s>, and nothing before that."""
    column = corpus.previous(vocabulary, distance)
    column[corpus.positions < distance - 1] = ABSENT
    return column


def _columns(corpus: Corpus, vocabulary: Vocabulary, order: int) -> list[Integers]:
    words = [word_column(corpus, vocabulary, distance) for distance in range(1, order)]
    return [np.zeros(corpus.token_count, np.int8), *words]
