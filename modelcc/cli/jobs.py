"""One input of `modelcc parse`, from its text to what is printed. Any process can do it."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import attrs

import modelcc
from modelcc.cli.language import bundled, find_parser
from modelcc.cli.results import PICTURES, Format, Result, ranked, written
from modelcc.languages import BUNDLED
from modelcc.languages.treebank import Tree

_READINGS_ON_A_PAGE = 10


class Input(NamedTuple):
    """A file, one line of it, or one sentence of a treebank."""

    content: str | Tree
    path: str | None = None
    line: int = 1

    def size(self) -> int:
        return len(self.content) if isinstance(self.content, str) else 6 * len(self.content.tokens)


class Output(NamedTuple):
    results: list[str]
    errors: list[str]


@attrs.frozen(slots=False)
class Job:
    """It holds only the language's name, so each worker loads that once for itself."""

    language: str
    weights: Path | None
    model: Path | None
    lines: bool
    top: int | None
    format: Format

    def __reduce__(self) -> tuple[Any, ...]:
        return Job, attrs.astuple(self, recurse=False)

    @cached_property
    def reader(self) -> Any:
        """A parser, or a bundled language."""
        if self.language in BUNDLED:
            return bundled(self.language, self.model)
        return find_parser(self.language, self.weights)

    def __call__(self, given: Input) -> Output:
        results: list[str] = []
        try:
            results.extend(written(result, self.format) for result in self._results(given.content))
        except modelcc.LimitError as error:
            place = f"{given.path or 'line '}{':' * bool(given.path)}{given.line}: "
            return Output(results, [f"{place if self.lines or given.path else ''}{error}"])
        except modelcc.ParseError as error:
            return Output(
                results, [_placed(e, given) for e in self._all_errors(error, given.content)]
            )
        return Output(results, [])

    def _results(self, content: str | Tree) -> Iterator[Result]:
        if self.format is Format.HTML:  # One page shows all the readings.
            pages = self._read(content, 1)
            return (page._replace(top=self.top or _READINGS_ON_A_PAGE) for page in pages)
        return self._read(content, self.top or (1 if self.format in PICTURES else None))

    def _read(self, content: str | Tree, top: int | None) -> Iterator[Result]:
        if self.language in BUNDLED:
            from modelcc.cli import natural  # It brings NumPy, which other models do without.

            if not isinstance(content, str):
                return natural.of_words(self.reader, content, top)
            if self.lines:
                return natural.of_line(self.reader, content, 0, len(content), top)
            return natural.of_passage(self.reader, content, top)
        if self.top is None and self.format is not Format.HTML:
            root = self.reader.parse(content)  # It is also what refuses to guess.
            if top is None:
                return iter([Result([root])])
        return ranked(self.reader.parse_all(content), top or 1)

    def _all_errors(self, first: modelcc.ParseError, content: Any) -> list[modelcc.ParseError]:
        if self.language in BUNDLED or isinstance(first, modelcc.AmbiguityError):
            return [first]
        try:
            return self.reader.recover(content).errors or [first]
        except modelcc.LimitError:
            return [first]


def _placed(error: modelcc.ParseError, given: Input) -> str:
    error.path, error.line = given.path, error.line + given.line - 1
    return str(error)
