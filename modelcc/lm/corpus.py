"""Sentences in documents, and the same text as flat arrays.

A *token* is whatever gets predicted: each word of a sentence, then its `"</s>"`. Every array over a
corpus has one entry for each token, in order. Token i of a sentence follows its first i words.
"""

import os
import re
import sys
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, Self, TypeVar, cast, overload

import numpy as np

from modelcc.lm.arrays import Integers
from modelcc.lm.checks import check_sentences, check_words
from modelcc.lm.textfiles import read_text
from modelcc.lm.vocabulary import END, END_ID, START, UNKNOWN_ID, Vocabulary

Sentence = Sequence[str]
Sentences = Iterable[Sentence]
T = TypeVar("T")

_TOKEN = re.compile(r"\w+(?:'\w+)*|[^\w\s]")
_MARKED = re.compile(rf"\s*{START}\s(.*){END}\s*")


def normalize(text: str) -> str:
    """In lower case, and with accents joined to their letters, since `\\w` matches no loose one.

    A word processor's apostrophe becomes the plain one.
    """
    return unicodedata.normalize("NFC", text.lower()).replace("\u2019", "'")


def tokenize(text: str) -> list[str]:
    """Lower-case words, with their inner apostrophes, and single marks of punctuation."""
    return _TOKEN.findall(normalize(text))


class Corpus(Sequence[Sentence]):
    """Sentences, which must not change afterwards. Without `document_starts`, one document."""

    def __init__(self, sentences: Sentences, document_starts: Iterable[int] = ()) -> None:
        self._sentences = [check_words(sentence) for sentence in check_sentences(sentences)]
        starts = {start for start in (0, *document_starts) if 0 <= start < len(self._sentences)}
        self.document_starts = tuple(sorted(starts))
        self._derived: dict[Hashable, Any] = {}

    @classmethod
    def of(cls, sentences: Sentences) -> Self:
        """The same object if it is a corpus already, with all that it has worked out."""
        return sentences if isinstance(sentences, cls) else cls(sentences)

    @classmethod
    def from_documents(cls, documents: Iterable[Sentences]) -> Self:
        sentences: list[Sentence] = []
        starts = []
        for document in documents:
            starts.append(len(sentences))
            sentences.extend(map(check_words, check_sentences(document)))
        return cls(sentences, starts)

    @classmethod
    def from_text(cls, text: str, split: Callable[[str], Sentence] = tokenize) -> Self:
        """A sentence on each line, and an empty line between documents.

        A line may be written between `<s>` and `</s>`, as other tools want it.
        """
        sentences: list[Sentence] = []
        starts = []
        for line in text.split("\n"):
            if words := split(_unmarked(line)):
                sentences.append(tuple(map(sys.intern, words)))
            else:
                starts.append(len(sentences))
        return cls(sentences, starts)

    @classmethod
    def read(
        cls, path: str | os.PathLike[str], split: Callable[[str], Sentence] = tokenize
    ) -> Self:
        """`from_text` for a UTF-8 file, plain or as .xz, .gz or .bz2. Raises `FormatError`."""
        return cls.from_text(read_text(path), split)

    def documents(self) -> list[Sequence[Sentence]]:
        bounds = pairwise((*self.document_starts, len(self)))
        return [self._sentences[first:end] for first, end in bounds]

    @cached_property
    def offsets(self) -> Integers:
        """Each sentence's first token, and lastly the number of tokens."""
        return np.cumsum([0, *(len(sentence) + 1 for sentence in self._sentences)])

    @property
    def document_offsets(self) -> Integers:
        """Each document's first token."""
        return self.offsets[list(self.document_starts)]

    @property
    def token_count(self) -> int:
        return int(self.offsets[-1])

    @cached_property
    def positions(self) -> Integers:
        """For each token, how many words of its sentence come before it."""
        firsts = np.repeat(self.offsets[:-1], np.diff(self.offsets))
        return (np.arange(self.token_count) - firsts).astype(np.int32)

    def ids(self, vocabulary: Vocabulary) -> Integers:
        """For each token, its number. A word spelled `"</s>"` ends nothing, and is unknown."""

        def encode() -> Integers:
            words = vocabulary.ids(chain.from_iterable(self._sentences))
            words[words == END_ID] = UNKNOWN_ID
            return np.insert(words, self.offsets[1:] - np.arange(1, len(self) + 1), END_ID)

        return self.derived(vocabulary, encode)

    def previous(self, vocabulary: Vocabulary, distance: int = 1) -> Integers:
        """For each token, the word so far before it, or `vocabulary.start` if there is none."""
        earlier = np.roll(self.ids(vocabulary), distance)
        earlier[self.positions < distance] = vocabulary.start
        return earlier

    def contexts(self, tokens: Integers) -> Iterator[tuple[Sentence, Sequence[Sentence]]]:
        """For some tokens, in order, the sentence so far and those before it in their document."""
        starts, done = set(self.document_starts), 0
        earlier: list[Sentence] = []
        numbers = np.searchsorted(self.offsets, tokens, side="right") - 1
        for number, position in zip(numbers.tolist(), self.positions[tokens].tolist(), strict=True):
            while done < number:
                earlier.append(self._sentences[done])
                done += 1
                if done in starts:
                    earlier = []
            yield self._sentences[number][:position], earlier

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keeps what `compute` returns, so that several models need only one parse of the text."""
        if key not in self._derived:
            self._derived[key] = compute()
        return cast(T, self._derived[key])

    @overload
    def __getitem__(self, index: int) -> Sentence: ...
    @overload
    def __getitem__(self, index: slice) -> "Corpus": ...
    def __getitem__(self, index: int | slice) -> "Sentence | Corpus":
        if not isinstance(index, slice):
            return self._sentences[index]
        numbers = np.searchsorted(self.document_starts, np.arange(len(self))[index], side="right")
        return Corpus(self._sentences[index], (np.flatnonzero(np.diff(numbers)) + 1).tolist())

    def __len__(self) -> int:
        return len(self._sentences)

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self._sentences)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} sentences in {len(self.document_starts):,} documents>"


def _unmarked(line: str) -> str:
    marked = _MARKED.fullmatch(line)
    return marked[1] if marked else line


def training_text(sentences: Sentences, vocabulary: Vocabulary | None) -> tuple[Corpus, Vocabulary]:
    """What every `train` starts with. The vocabulary defaults to all the words of the text."""
    corpus = Corpus.of(sentences)
    if not corpus:
        raise ValueError("there are no sentences to train on")
    if vocabulary is None:
        return corpus, Vocabulary.count(corpus)
    if not isinstance(vocabulary, Vocabulary):
        kind = type(vocabulary).__name__
        raise TypeError(f"vocabulary must be a Vocabulary, not a {kind}; use Vocabulary(words)")
    return corpus, vocabulary


def development_text(sentences: Sentences) -> Corpus:
    corpus = Corpus.of(sentences)
    if not corpus:
        raise ValueError("there are no development sentences to fit on")
    return corpus
