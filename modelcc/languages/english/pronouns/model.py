"""A log-linear ranker of antecedents, and its file."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from modelcc import Context
from modelcc.languages import xbar
from modelcc.languages.english.pronouns.pairs import (
    ANAPHORS,
    FAMILIES,
    REACH,
    cues_for_none,
    pairs,
)
from modelcc.languages.english.pronouns.passage import Passage
from modelcc.languages.english.pronouns.words import Entry
from modelcc.languages.storage import Format, is_number, is_text, list_of, row_of, table_of


def _is_entry(fields: str) -> bool:
    return len(fields.split(" ")) == len(Entry._fields)


def _is_weight(value: Any) -> bool:
    """Training cannot reach the bound, and within it no candidate's odds round to 0."""
    return is_number(value) and abs(value) < 50


FORMAT = Format(
    version=1,
    fields={
        "words": table_of(list_of(is_text), keys=_is_entry),
        "weights": table_of(row_of(*[_is_weight] * len(FAMILIES))),
    },
    remedy="train the pronoun model again",
)

# Only the order of a pronoun's candidates picks its antecedent. Their spread is how hard the
# pronoun pushes the parser to read the best of them as a noun, so it is flattened.
_TEMPERATURE = 4.0
_PER_FURTHER_SENTENCE = 0.5  # Taken off the score beyond the two sentences that training covers.
_UNLISTED = 0.5  # A noun that the word lists rule out, relative to no antecedent.
_CACHED_TEXTS = 8  # More than one, or threads would keep throwing out each other's.
_CACHED_PRONOUNS = 64


class Factors(NamedTuple):
    """One pronoun's factor for each word, by the word's index, and for no antecedent."""

    words: dict[int, float]
    none: float


class Model:
    """Its `probability` is an estimator for `Pronoun.antecedent`.

    Args:
        entries: What is known of each word, in lower case.
        weights: For each cue, its weight with "he", "she", "it" and "they".
    """

    def __init__(
        self, entries: Mapping[str, Entry], weights: Mapping[str, Sequence[float]]
    ) -> None:
        self.entries, self.weights = entries, weights
        self._by_family = [
            {cue: row[family] for cue, row in weights.items()} for family in range(len(FAMILIES))
        ]
        self._passage = lru_cache(_CACHED_TEXTS)(partial(Passage, entries=entries))
        self._cached = lru_cache(_CACHED_PRONOUNS)(self._factors_at)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.entries, self.weights)

    def probability(self, pronoun: xbar.Pronoun, context: Context) -> float:
        """1 for the pronoun's likeliest candidate, and less for the others."""
        reference = context.reference
        if pronoun.text.lower() not in ANAPHORS:
            return 1.0 if reference is None else 0.0
        starts, (words, none) = self._cached(context.text, context.span.start)
        if reference is None:
            return none
        if (span := reference.span) is None or reference.distance == math.inf:
            return min(none * self._odds(reference.target.text, pronoun.text), 1.0)
        if reference.distance > REACH:
            return 0.0
        # A name of several words is as good as the best of them.
        index, best = bisect_right(starts, span.start) - 1, 0.0
        while index < len(starts) and starts[index] < span.end:
            best, index = max(best, words.get(index, 0.0)), index + 1
        return best or none * _UNLISTED

    def factors(self, passage: Passage, pronoun: int) -> Factors:
        """For the word of the passage with this index."""
        token = passage.tokens[pronoun]
        if token.lower not in ANAPHORS:  # The parser has cut a word apart, as "it" from "its".
            return Factors({}, 1.0)
        weight = self._by_family[ANAPHORS[token.lower][0]].get
        none = sum([weight(cue, 0.0) for cue in cues_for_none(passage, pronoun)])
        scores = {}
        for index, cues in pairs(passage, pronoun):
            further = max(token.sentence - passage.tokens[index].sentence - 2, 0)
            score = sum([weight(cue, 0.0) for cue in cues + passage.mention(index).cues])
            scores[index] = score - further * _PER_FURTHER_SENTENCE
        best = max([none, *scores.values()])
        words = {index: math.exp((score - best) / _TEMPERATURE) for index, score in scores.items()}
        return Factors(words, math.exp((none - best) / _TEMPERATURE))

    def _factors_at(self, text: str, start: int) -> tuple[list[int], Factors]:
        passage = self._passage(text)
        return passage.starts, self.factors(passage, bisect_right(passage.starts, start) - 1)

    def _odds(self, noun: str, pronoun: str) -> float:
        """A noun from another text has no surroundings, so it is taken as just mentioned."""
        passage = Passage(f"{noun} is\n\n{pronoun}", self.entries)
        words, none = self.factors(passage, len(passage.tokens) - 1)
        return max(words.values(), default=none * _UNLISTED) / none

    def save(self, path: Path) -> None:
        """Words with the same entry are listed together, which is smaller and loads faster."""
        words: dict[str, list[str]] = {}
        for word, entry in sorted(self.entries.items()):
            words.setdefault(" ".join(entry), []).append(word)
        FORMAT.save(path, {"words": words, "weights": self.weights})

    @classmethod
    def load(cls, path: Path) -> Self:
        content = FORMAT.load(path)
        entries: dict[str, Entry] = {}
        for fields, words in content["words"].items():
            entries |= dict.fromkeys(words, Entry(*fields.split(" ")))
        return cls(entries, content["weights"])
