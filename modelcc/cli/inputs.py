"""The inputs of `modelcc parse`: whole files, their lines, or the sentences of treebanks."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

import attrs

import modelcc
from modelcc.cli.failures import report
from modelcc.cli.files import numbered_lines, read_input
from modelcc.languages.treebank import Tree, TreebankError, read_trees

_CHARACTERS_PER_WORD = 6


class Kind(StrEnum):
    TEXT = "text"
    CONLLU = "conllu"


class Input(NamedTuple):
    """A file, one line of it, or one sentence of a treebank."""

    content: str | Tree
    path: str | None = None
    line: int = 1

    def size(self) -> int:
        if isinstance(self.content, str):
            return len(self.content)
        return _CHARACTERS_PER_WORD * len(self.content.tokens)


@attrs.define
class Inputs:
    """They are read a file at a time. One that cannot be used is reported, and the rest go on.

    A path of `None` is the `text`, or without that standard input. Without a `kind`, a file's
    name gives it.
    """

    paths: list[str | None]
    text: str | None
    encoding: str
    lines: bool
    kind: Kind | None
    has_failed: bool = False

    def __iter__(self) -> Iterator[Input]:
        for path in self.paths:
            try:
                yield from self._of(path)
            except modelcc.ParseError as error:
                self.has_failed = True
                report(error)
            except (TreebankError, modelcc.LimitError) as error:
                self.has_failed = True
                report(f"{path or 'modelcc'}: {error}")

    def _of(self, path: str | None) -> Iterator[Input]:
        text = read_input(path, self.encoding, self.lines) if self.text is None else self.text
        if self.kind is Kind.CONLLU or (self.kind is None and str(path).endswith(".conllu")):
            return (Input(tree, path) for tree in read_trees(text))
        if self.lines:
            return (Input(line, path, number) for number, line in numbered_lines(text))
        return iter([Input(text, path)])
