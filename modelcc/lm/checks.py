"""Checks of what callers pass, for the mistakes that would otherwise go unnoticed."""

import math
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import TypeVar

T = TypeVar("T")


def check_word(word: str) -> str:
    if not isinstance(word, str):
        raise TypeError(f"a word must be a string, not {word!r:.40}")
    return word


def check_words(words: Iterable[str]) -> Sequence[str]:
    """The words, as a sequence. Only the first is looked at, so a long history costs no more."""
    _refuse_string(words, "words", "split it first, for example with modelcc.lm.tokenize")
    words = as_sequence(words)
    if words:
        check_word(words[0])
    return words


def check_sentences(sentences: Iterable[T]) -> Iterable[T]:
    _refuse_string(sentences, "sentences", "use Corpus.from_text, or Corpus.read for a file")
    return sentences


def check_count(name: str, count: int, least: int = 1) -> int:
    """As a plain integer, since JSON cannot hold NumPy's."""
    if not isinstance(count, Integral) or count < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {count!r}")
    return int(count)


def check_rate(rate: float) -> None:
    if not 0 < rate < math.inf:
        raise ValueError(f"rate must be a positive number, not {rate}")


def as_sequence(items: Iterable[T]) -> Sequence[T]:
    return items if isinstance(items, Sequence) else tuple(items)


def _refuse_string(items: object, what: str, remedy: str) -> None:
    """A string is a sequence of strings too, and would silently be read letter by letter."""
    if isinstance(items, str):
        raise TypeError(f"expected a sequence of {what}, not the string {items[:40]!r}; {remedy}")
