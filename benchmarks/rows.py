"""What a benchmark is made of: an input, the contenders that read it, and their targets."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

Parse = Callable[[str], Any]


@dataclass(frozen=True)
class Contender:
    """`build` makes the function to time; `normalize` makes its result comparable, untimed.

    A peer's library is imported by `build`, so that only its own process loads it.
    """

    build: Callable[..., Parse]
    normalize: Callable[[Any], object]
    scale: float = 1


@dataclass(frozen=True)
class Comparison:
    """One line of the table. It has at most one target.

    `at_least` bounds the peer's figure over the subject's, `at_most` the subject's over the
    peer's, and `seconds` the subject's own time.
    """

    work: str
    peer: str | None = None
    subject: str = "modelcc"
    measure: Literal["time", "memory"] = "time"
    at_least: float | None = None
    at_most: float | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class Row:
    """With `needs_data`, `make_text` and each `build` take the data directory as well.

    `expected` gives the normal form of a text where that is known without a parser.
    `calls` is how many calls make one timed run, for inputs too short for the clock.
    """

    name: str
    make_text: Callable[..., str]
    size: int
    quick_size: int
    contenders: Mapping[str, Contender]
    comparisons: list[Comparison]
    expected: Callable[..., object] | None = None
    calls: int = 1
    needs_data: bool = False

    def text(self, contender: str, data: Path | None, quick: bool) -> str:
        size = (self.quick_size if quick else self.size) * self.contenders[contender].scale
        return self.make_text(round(size), *self._arguments(data))

    def build(self, contender: str, data: Path | None) -> Parse:
        return self.contenders[contender].build(*self._arguments(data))

    def known_result(self, text: str, data: Path | None) -> object:
        return self.expected and self.expected(text, *self._arguments(data))

    def _arguments(self, data: Path | None) -> tuple[Path, ...]:
        if not self.needs_data:
            return ()
        if data is None:
            raise ValueError(f"the row {self.name} needs the data directory")
        return (data,)
