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
    words = _sequence(words, "words", "split it first, for example with modelcc.lm.tokenize")
    if words:
        check_word(words[0])
    return words


def check_sentences(sentences: Iterable[T]) -> Sequence[T]:
    return _sequence(sentences, "sentences", "use Corpus.from_text, or Corpus.read for a file")


def check_count(name: str, count: int, least: int = 1) -> int:
    """As a plain integer, since JSON cannot hold NumPy's."""
    if not isinstance(count, Integral) or count < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {count!r}")
    return int(count)


def check_rate(rate: float) -> None:
    if not 0 < rate < math.inf:
        raise ValueError(f"rate must be a positive number, not {rate}")


def _sequence(items: Iterable[T], what: str, remedy: str) -> Sequence[T]:
    if isinstance(items, list | tuple):
        return items
    # A string is a sequence of strings too, and would silently be read letter by letter.
    if isinstance(items, str):
        raise TypeError(f"expected a sequence of {what}, not the string {items[:40]!r}; {remedy}")
    return items if isinstance(items, Sequence) else tuple(items)
