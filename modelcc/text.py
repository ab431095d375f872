"""Places in a text: spans, matches, lines and columns."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple, TypeAlias
from weakref import WeakValueDictionary

BYTE_ORDER_MARK = "\ufeff"
LINE_END = re.compile(r"\r\n?|\n")


class Default(Enum):
    """Stands for an argument that was left out, where `None` is a value like any other."""

    TEXT = "the matched text"


class Match(NamedTuple):
    """One token that a matcher found: where it ends, how likely it is, and its value."""

    end: int
    probability: float = 1.0
    value: Any = Default.TEXT


Matcher: TypeAlias = Callable[[str, int], Iterable[Match]]


class Scores(NamedTuple):
    """A table estimator's result for one text.

    Attributes:
        words: The start and end of each word, in order. Tables are indexed by these.
        tables: Arrays of probabilities by name: NumPy's, or nested lists.
        heads: The head of a token of several words, by its first and last word, if not the first.
    """

    words: Sequence[tuple[int, int]]
    tables: Mapping[str, Any]
    heads: Mapping[tuple[int, int], int] = {}


Scorer: TypeAlias = Callable[[str], Scores]


class _LineStarts(list[int]):
    """It keeps its text alive, so that no other can take the text's id."""

    text: str


_indexed: "WeakValueDictionary[int, _LineStarts]" = WeakValueDictionary()


def _line_starts(text: str) -> list[int]:
    """The parses of a text's parts, such as a book's sentences, share one index."""
    if (starts := _indexed.get(id(text))) is None:
        first = int(text.startswith(BYTE_ORDER_MARK))
        starts = _LineStarts([first, *(end.end() for end in LINE_END.finditer(text))])
        starts.text, _indexed[id(text)] = text, starts
    return starts


class Source:
    """A parsed text. Its lines are indexed when a position is first asked for.

    `references` says which members its parser took as references, by the names of their classes.
    """

    __slots__ = ("_line_starts", "references", "text")

    def __init__(self, text: str, references: Mapping[str, Any] | None = None) -> None:
        self.text = text
        self.references = references
        self._line_starts: list[int] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Source, (self.text, self.references)

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        if self._line_starts is None:
            self._line_starts = _line_starts(self.text)
        line = max(bisect_right(self._line_starts, offset), 1)
        return line, max(offset - self._line_starts[line - 1], 0) + 1

    def line_around(self, offset: int, reach: int) -> tuple[str, str]:
        """An offset's line before it and from it on, each cut to `reach` characters.

        A whole file may be one line, which is too long to read again for each of its errors.
        """
        start = offset - min(self.position(offset)[1] - 1, reach)
        before, rest = self.text[start:offset], self.text[offset : offset + reach]
        rest = rest if offset else rest.removeprefix(BYTE_ORDER_MARK)
        return before.removesuffix("\r"), LINE_END.split(rest, maxsplit=1)[0]


class Span:
    """The characters from `start` up to `end` of the caller's string."""

    __slots__ = ("end", "source", "start")

    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source = source
        self.start = start
        self.end = end

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0]

    @property
    def column(self) -> int:
        return self.source.position(self.start)[1]

    def part(self, start: int, end: int) -> "Span":
        """The span between two offsets that count from this one's start."""
        return Span(self.source, self.start + start, self.start + end)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Span):
            return NotImplemented
        same_place = (self.start, self.end) == (other.start, other.end)
        return same_place and self.source.text == other.source.text

    def __hash__(self) -> int:
        return hash((self.start, self.end))

    def __reduce__(self) -> tuple[Any, ...]:
        return Span, (self.source, self.start, self.end)

    def __repr__(self) -> str:
        return f"Span(start={self.start}, end={self.end}, text={shorten(self.text)!r})"


def window(text: str, start: int = 0, end: int | None = None, references: Any = None) -> Span:
    """The part of a text that a call is to read."""
    if not isinstance(text, str):
        raise TypeError(f"a parser reads a str, not {type(text).__name__}; decode it first")
    end = len(text) if end is None else end
    if not 0 <= start <= end <= len(text):
        raise ValueError(f"start={start} and end={end} are not in a text of length {len(text)}")
    return Span(Source(str(text), references), start, end)


def shorten(text: str, width: int = 60) -> str:
    """The text, with its middle left out if it is longer than `width`."""
    half = (width - 3) // 2
    return text if len(text) <= width else f"{text[:half]}...{text[-half:]}"


def printable(text: str) -> str:
    """The text with control characters spelled out, so that a terminal cannot obey them."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
