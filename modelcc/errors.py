"""Everything that modelcc raises."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from modelcc.text import Span, printable, shorten

END_OF_INPUT = "end of input"

_EXCERPT_MARGIN = 60
_WORD_OR_CHARACTER = re.compile(r"\w+|.", re.DOTALL)


class Error(Exception):
    """The base of all errors. They pickle, with their attributes."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (type(self), self.args), self.__dict__


def _restore(kind: type[Error], args: tuple[Any, ...]) -> Error:
    return kind.__new__(kind, *args)


class ModelError(Error):
    """The classes do not describe a language. `where` is a class or `Class.member`."""

    def __init__(self, where: str, problem: str, hint: str) -> None:
        super().__init__(f"{where}: {problem}; {hint}")
        self.where = where
        self.problem = problem
        self.hint = hint


class LimitError(Error):
    """The field `limit` of `Limits` was passed."""

    def __init__(self, limit: str, value: float, problem: str, hint: str = "") -> None:
        remedy = f"{hint}, or raise" if hint else "raise"
        super().__init__(
            f"{problem} (Limits.{limit} is {value:,}); "
            f"{remedy} the limit with generate(..., limits=Limits({limit}=...))"
        )
        self.limit = limit
        self.value = value


class DivergenceError(Error):
    """A cycle in the model gives a text readings whose probabilities have no finite sum."""


class UnparseError(Error):
    """The model has no text that reads as an element."""


class ExampleError(Error):
    """Some examples do not fit the model. `failures` says why, by their indexes from 0."""

    def __init__(self, failures: dict[int, str], total: int) -> None:
        lines = [f"  examples[{index}]: {reason}" for index, reason in failures.items()]
        lines[20:] = [f"  and {len(lines) - 20} more"] if len(lines) > 20 else []
        heading = f"{len(failures)} of {total} examples do not fit the model:"
        super().__init__("\n".join([heading, *lines]))
        self.failures = failures


class ParseError(Error):
    """The text has no reading.

    Attributes:
        offset, line, column: Where reading had to stop.
        found: The text there, or "end of input".
        expected: What could have come there, sorted.
        problem: The message without its place and excerpt.
        path: The file, if the text came from one.
    """

    def __init__(
        self, place: Span, problem: str, expected: Iterable[str] = (), details: Sequence[str] = ()
    ) -> None:
        super().__init__(problem)
        self.offset = place.start
        self.line, self.column = place.line, place.column
        self.found = place.text or found_at(place.source.text, place.start)
        self.expected = sorted(expected)
        self.problem = problem
        self.excerpt = excerpt(place)
        self.details = list(details)
        self.path: str | None = None

    def __str__(self) -> str:
        place = f"line {self.line}, column {self.column}"
        if self.path is not None:
            place = f"{printable(self.path)}:{self.line}:{self.column}"
        return "\n".join([f"{place}: {self.problem}", self.excerpt, *self.details])


class AmbiguityError(ParseError):
    """Two readings tie for first, and the model has no probabilities to rank them by.

    Attributes:
        span: The smallest piece of text that has two readings.
        readings: Those two readings of it, as text.
        hint: The annotation that would settle it.
    """

    def __init__(self, span: Span, readings: Sequence[str], hint: str) -> None:
        problem = f"{quoted(span.text)} is ambiguous" if span.text else "ambiguous empty element"
        details = [f"  {number}. {reading}" for number, reading in enumerate(readings, 1)]
        super().__init__(span, problem, details=[*details, hint])
        self.span = span
        self.readings = list(readings)
        self.hint = hint


def found_at(text: str, offset: int) -> str:
    """The word or character at an offset."""
    match = _WORD_OR_CHARACTER.match(text, offset)
    return match.group() if match else END_OF_INPUT


def suggestion(name: str, known: Iterable[str]) -> str:
    """A question that offers the nearest known name; empty if none is near."""
    import difflib

    near = difflib.get_close_matches(name, list(known), n=1)
    return f"did you mean {quoted(near[0])}?" if near else ""


def quoted(text: str) -> str:
    """Input text as it appears in a message."""
    return repr(shorten(text))


def excerpt(place: Span) -> str:
    """The line of a span, with carets under the span."""
    left, right = place.source.line_around(place.start, 3 * _EXCERPT_MARGIN)
    end = min(place.end - place.start, _EXCERPT_MARGIN)
    before = _shown(left[-_EXCERPT_MARGIN:])
    marked, after = _shown(right[:end]), _shown(right[end : end + _EXCERPT_MARGIN])
    if len(left) > _EXCERPT_MARGIN:
        before = "..." + before
    if len(right) > end + _EXCERPT_MARGIN:
        after += "..."
    return f"  {before}{marked}{after}\n  {' ' * _width(before)}{'^' * max(_width(marked), 1)}"


def _shown(text: str) -> str:
    return printable(text.replace("\t", " "))


def _width(text: str) -> int:
    """Terminal cells: none for a combining mark, two for a wide character."""
    return sum(
        0 if unicodedata.combining(char) else 1 + (unicodedata.east_asian_width(char) in "WF")
        for char in text
    )
