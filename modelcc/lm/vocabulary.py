"""The words that a model can predict, numbered."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any, Self, overload

import numpy as np

from modelcc.lm.arrays import Floats, Integers, Singles
from modelcc.lm.checks import check_count, check_sentences, check_word, check_words

START = "<s>"
END = "</s>"
UNKNOWN = "<unk>"
END_ID = 0
UNKNOWN_ID = 1


class Vocabulary(Collection[str]):
    """`"</s>"`, then the word that stands for all unknown ones, then the others.

    `"<s>"` is never predicted, so it is no member. As a context its number is `start`.
    """

    def __init__(self, words: Iterable[str], unknown: str = UNKNOWN) -> None:
        if unknown in (START, END):
            raise ValueError(f"{unknown} marks a sentence's edge and cannot be the unknown word")
        self.unknown = unknown
        every = map(check_word, chain((END, unknown), check_words(words)))
        self._words = tuple(dict.fromkeys(word for word in every if word != START))
        self._ids = {word: index for index, word in enumerate(self._words)}
        self._hash = hash(self._words)
        self.start = len(self._words)

    @classmethod
    def count(
        cls,
        sentences: Iterable[Sequence[str]],
        *,
        size: int | None = None,
        min_count: int = 1,
        unknown: str = UNKNOWN,
    ) -> Self:
        """The `size` most frequent words seen at least `min_count` times, most frequent first."""
        if size is not None:
            check_count("size", size, 0)
        counts = Counter(chain.from_iterable(map(check_words, check_sentences(sentences))))
        for special in (START, END, unknown):
            counts.pop(special, None)
        kept = sorted(word for word, count in counts.items() if count >= min_count)
        kept.sort(key=counts.__getitem__, reverse=True)
        return cls(kept[:size], unknown)

    def id(self, word: str) -> int:
        """A word's number; that of the unknown word if it has none."""
        return self._ids.get(word, UNKNOWN_ID)

    def id_in_text(self, word: str) -> int:
        """`id` for a word within a sentence, where `"</s>"` ends nothing and is unknown."""
        number = self.id(word)
        return UNKNOWN_ID if number == END_ID else number

    def restrict(self, words: Iterable[str]) -> list[str]:
        """A sentence as a model reads it, with the unknown word in place of those it lacks."""
        return [word if word in self._ids and word != END else self.unknown for word in words]

    def ids(self, words: Iterable[str]) -> Integers:
        return np.fromiter(map(self._ids.get, words, repeat(UNKNOWN_ID)), np.int32)

    def best(self, scores: Floats | Singles, count: int) -> list[tuple[str, float]]:
        """The words with the highest scores, best first, from a score for each word."""
        numbers = np.argsort(-scores, kind="stable")[: max(count, 0)].tolist()
        return [(self._words[number], float(scores[number])) for number in numbers]

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[str]: ...
    def __getitem__(self, index: int | slice) -> str | Sequence[str]:
        return self._words[index]

    def __len__(self) -> int:
        return len(self._words)

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __contains__(self, word: object) -> bool:
        return word in self._ids

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Vocabulary) and self._words == other._words)

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        # Hashes of strings differ between processes.
        return type(self), (self._words, self.unknown)

    def __repr__(self) -> str:
        return f"<Vocabulary of {len(self):,} words>"
