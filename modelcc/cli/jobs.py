"""One input of `modelcc parse`, from its text to what is printed. Any process can do it."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs

import modelcc
from modelcc.cli.inputs import Input
from modelcc.cli.language import bundled, find_parser
from modelcc.cli.results import PICTURES, Format, Result, ranked, written
from modelcc.languages import BUNDLED
from modelcc.languages.treebank import Tree

if TYPE_CHECKING:
    from modelcc.languages.language import Language

_READINGS_ON_A_PAGE = 10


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
    def _parser(self) -> modelcc.Parser[Any]:
        return find_parser(self.language, self.weights)

    @cached_property
    def _bundled(self) -> "Language":
        return bundled(self.language, self.model)

    def load(self) -> object:
        """Finds the language now, which the first input would do otherwise."""
        return self._bundled if self.language in BUNDLED else self._parser

    def __call__(self, given: Input) -> Output:
        results: list[str] = []
        try:
            results.extend(written(result, self.format) for result in self._results(given.content))
        except modelcc.LimitError as error:
            return Output(results, [f"{self._place(given)}{error}"])
        except modelcc.ParseError as first:
            errors = self._all_errors(first, given.content)
            return Output(results, [_placed(error, given) for error in errors])
        return Output(results, [])

    def _results(self, content: str | Tree) -> Iterator[Result]:
        if self.format is Format.HTML:  # One page shows all the readings.
            pages = self._read(content, 1)
            return (page._replace(top=self.top or _READINGS_ON_A_PAGE) for page in pages)
        return self._read(content, self.top or (1 if self.format in PICTURES else None))

    def _read(self, content: str | Tree, top: int | None) -> Iterator[Result]:
        """With `top`, readings from a forest; without, only the best root, which costs less."""
        if self.language in BUNDLED or not isinstance(content, str):
            return self._read_natural(content, top)
        if top is None:
            return iter([Result([self._parser.parse(content)])])
        if self.top is None and self.format is not Format.HTML:
            return iter([self._drawn(content)])
        return ranked(self._parser.parse_all(content), top)

    def _read_natural(self, content: str | Tree, top: int | None) -> Iterator[Result]:
        from modelcc.cli import natural  # It brings NumPy, which other models do without.

        if not isinstance(content, str):
            return natural.of_words(self._bundled, content, top)
        if self.lines:
            return natural.of_line(self._bundled, content, 0, len(content), top)
        return natural.of_passage(self._bundled, content, top)

    def _drawn(self, text: str) -> Result:
        """The forest has the factors, but `parse` decides: it refuses ties, or has Lark's rules."""
        root, best = self._parser.parse(text), self._parser.parse_all(text).best()
        is_other = isinstance(root, modelcc.Tree | modelcc.Token) and best.root != root
        return Result([root], reading=None if is_other else best)

    def _all_errors(
        self, first: modelcc.ParseError, content: str | Tree
    ) -> list[modelcc.ParseError]:
        is_final = self.language in BUNDLED or isinstance(first, modelcc.AmbiguityError)
        if is_final or not isinstance(content, str):
            return [first]
        try:
            return self._parser.recover(content).errors or [first]
        except modelcc.LimitError:
            return [first]

    def _place(self, given: Input) -> str:
        if given.path:
            return f"{given.path}:{given.line}: "
        return f"line {given.line}: " if self.lines else ""


def _placed(error: modelcc.ParseError, given: Input) -> str:
    error.path, error.line = given.path, error.line + given.line - 1
    return str(error)
