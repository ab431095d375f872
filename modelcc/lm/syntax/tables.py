"""One split of the tokens by their states, with a Kneser-Ney table for each bin."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
from attrs import frozen

from modelcc.lm.archives import Arrays
from modelcc.lm.arrays import Floats, Integers
from modelcc.lm.backoff import ABSENT, BackoffTable
from modelcc.lm.corpus import Corpus
from modelcc.lm.kneser_ney import estimate
from modelcc.lm.ngram import FIRST_PRUNED, word_column
from modelcc.lm.prediction import NOUN, VERB
from modelcc.lm.syntax.methods import Feature, Split
from modelcc.lm.vocabulary import Vocabulary


@frozen(eq=False)
class ParsedText:
    """A corpus with the parser's state before each token."""

    corpus: Corpus
    vocabulary: Vocabulary
    states: Integers

    @property
    def words(self) -> Integers:
        return self.corpus.ids(self.vocabulary)

    def columns(self, chain: Sequence[Feature]) -> list[Integers]:
        return [np.zeros(len(self.states), np.int8), *map(self._column, chain)]

    def _column(self, feature: Feature) -> Integers:
        if feature.mask is None:
            return word_column(self.corpus, self.vocabulary, feature.distance)
        column = np.roll(self.states & feature.mask, feature.distance)
        column[self.corpus.positions < feature.distance] = ABSENT
        return column


@frozen(eq=False)
class SplitTables:
    split: Split
    tables: dict[int, BackoffTable]

    @classmethod
    def train(cls, split: Split, text: ParsedText, prune: bool) -> Self:
        columns = text.columns(split.chain)
        tables = {}
        for value in _values(split):
            parts = [text.states & mask == value & mask for mask in _masks(split)]
            chosen = np.logical_or.reduce(parts)
            # A short text may never reach a state, which then gets the plain model.
            rows = np.flatnonzero(chosen) if chosen.any() and not chosen.all() else slice(None)
            tables[value] = estimate(
                text.words[rows],
                [column[rows] for column in columns],
                len(text.vocabulary),
                parts=[part[rows] for part in parts] if split.joined and chosen.any() else (),
                prune_from=_first_pruned(split) if prune else None,
            )
        return cls(split, tables)

    def last_context(self, text: ParsedText) -> tuple[BackoffTable, list[int]]:
        """The table and the features for the last token."""
        features = [int(column[-1]) for column in text.columns(self.split.chain)]
        return self.tables[int(text.states[-1]) & self.split.by], features

    def score(self, text: ParsedText) -> Floats:
        probabilities = np.empty(len(text.states))
        for table, rows, columns in self._bins(text):
            probabilities[rows] = table.score(text.words[rows], columns)
        return probabilities

    def backoffs(self, text: ParsedText) -> Floats:
        """For each feature and token, the context's backoff weight; 1 if it was never seen."""
        weights = np.ones((len(self.split.chain) + 1, len(text.states)))
        for table, rows, columns in self._bins(text):
            for depth, (level, known, contexts) in enumerate(table.walk(columns)):
                weights[depth, rows[known]] = level.backoffs[contexts]
        return weights[1:]

    def arrays(self, prefix: str) -> Arrays:
        tables = (table.arrays(f"{prefix}{value}.") for value, table in self.tables.items())
        return {name: array for arrays in tables for name, array in arrays.items()}

    @classmethod
    def from_arrays(cls, split: Split, arrays: Arrays, vocabulary: Vocabulary, prefix: str) -> Self:
        tables = {
            value: BackoffTable.from_arrays(arrays, len(vocabulary), f"{prefix}{value}.")
            for value in _values(split)
        }
        if any(len(table.levels) != len(split.chain) + 1 for table in tables.values()):
            raise ValueError("a table does not have a level for each feature")
        return cls(split, tables)

    def _bins(self, text: ParsedText) -> Iterator[tuple[BackoffTable, Integers, list[Integers]]]:
        columns = text.columns(self.split.chain)
        for value, table in self.tables.items():
            rows = np.flatnonzero(text.states & self.split.by == value)
            yield table, rows, [column[rows] for column in columns]


def _values(split: Split) -> list[int]:
    """Those of the state's bits, each of which has a table."""
    return sorted({state & split.by for state in (0, VERB, NOUN, VERB | NOUN)})


def _masks(split: Split) -> tuple[int, ...]:
    """A table counts the tokens whose states agree with its own in the bits of any of these."""
    return (VERB, NOUN) if split.joined else (split.by,)


def _first_pruned(split: Split) -> int | None:
    """The first level whose entries hold as many words as a trigram."""
    levels = [level for level, feature in enumerate(split.chain, 1) if feature.mask is None]
    return levels[FIRST_PRUNED - 1] if len(levels) >= FIRST_PRUNED else None
