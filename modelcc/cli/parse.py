"""`modelcc parse`."""

import sys
from collections.abc import Iterator
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

import modelcc
from modelcc.batches import mapped
from modelcc.cli.failures import BAD_INPUT, fail, report
from modelcc.cli.jobs import Input, Job, Output
from modelcc.cli.language import HELP, refuse_weights
from modelcc.cli.results import Format, numbered
from modelcc.cli.workers import executor_for, with_progress
from modelcc.files import decode, read_text
from modelcc.languages import BUNDLED
from modelcc.languages.treebank import TreebankError, read_trees
from modelcc.text import LINE_END


class Kind(StrEnum):
    TEXT = "text"
    CONLLU = "conllu"


def parse(
    language: Annotated[str, typer.Argument(help=HELP)],
    files: Annotated[
        list[Path] | None, typer.Argument(help="The inputs; standard input if left out.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="The input itself.")] = None,
    lines: Annotated[bool, typer.Option("--lines", help="Take each line as one input.")] = False,
    top: Annotated[
        int | None, typer.Option(min=1, metavar="K", help="Show the K best readings, with scores.")
    ] = None,
    format: Annotated[Format, typer.Option(help="json gives one line per result.")] = Format.TREE,
    encoding: Annotated[str, typer.Option(help="The input's encoding.")] = "utf-8",
    weights: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Probabilities that `modelcc fit` wrote.")
    ] = None,
    input: Annotated[
        Kind | None, typer.Option(help="conllu, as for a .conllu file, takes the words as given.")
    ] = None,
    model: Annotated[Path | None, typer.Option(help="A directory that train wrote.")] = None,
    jobs: Annotated[int, typer.Option(min=1, metavar="N", help="Parse inputs in N processes.")] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Parse inputs on this Dask cluster.")
    ] = None,
) -> None:
    """Parse texts, and print the best reading of each, or all its errors."""
    if files and text is not None:
        fail("give a file or --text, not both")
    if scheduler is not None and jobs > 1:
        fail("give --jobs or --scheduler, not both")
    if language in BUNDLED:
        refuse_weights(language, weights)
    elif model or Kind.CONLLU in (input, format):
        fail(f"CoNLL-U and --model are for the bundled languages: {', '.join(BUNDLED)}")
    job = Job(language, weights, model, lines, top, format)
    paths = [None if str(file) == "-" else str(file) for file in files or [Path("-")]]
    source = _Source(paths, text, encoding, lines, input if language in BUNDLED else Kind.TEXT)
    try:
        with executor_for(jobs, scheduler) as executor:
            _ = job.reader  # A bad language fails here, once, and not in each worker.
            outputs = mapped(job, source.inputs(), executor, Input.size)
            has_failed = _print(with_progress(outputs, None if lines else len(paths)), format)
    except modelcc.Error as error:
        fail(error)
    raise typer.Exit(BAD_INPUT if has_failed or source.has_failed else 0)


def _print(outputs: Iterator[Output | modelcc.Error], format: Format) -> bool:
    """Goes on after a bad input, and says whether there was one."""
    has_failed, numbers = False, count(1)
    for output in outputs:
        if isinstance(output, modelcc.Error):
            raise output
        for result, number in zip(output.results, numbers, strict=False):
            if number > 1 and format in (Format.SVG, Format.HTML):
                fail(f"--format {format} shows one sentence or text, and there are more; use dot")
            print(numbered(result, format, number))
        for error in output.errors:
            has_failed = True
            report(error)
    return has_failed


class _Source:
    """The inputs, one file at a time. A file that is not text is reported, and the rest go on."""

    def __init__(
        self,
        paths: list[str | None],
        text: str | None,
        encoding: str,
        lines: bool,
        kind: Kind | None,
    ) -> None:
        self._paths, self._text, self._encoding, self._lines, self._kind = (
            paths,
            text,
            encoding,
            lines,
            kind,
        )
        self.has_failed = False
        for path in filter(None, paths):
            if not Path(path).exists():
                fail(f"cannot read {path}: No such file or directory")

    def inputs(self) -> Iterator[Input]:
        for path in self._paths:
            try:
                yield from self._split(self._read(path) if self._text is None else self._text, path)
            except modelcc.ParseError as error:
                self.has_failed, error.path = True, path
                report(error)
            except (TreebankError, modelcc.LimitError) as error:
                self.has_failed = True
                report(f"{path or 'modelcc'}: {error}")

    def _split(self, text: str, path: str | None) -> Iterator[Input]:
        if self._kind is Kind.CONLLU or (self._kind is None and str(path).endswith(".conllu")):
            return (Input(tree, path) for tree in read_trees(text))
        if not self._lines:
            return iter([Input(text, path)])
        lines = enumerate(LINE_END.split(text.removeprefix("\ufeff")), 1)
        return (Input(line, path, number) for number, line in lines if line.strip())

    def _read(self, path: str | None) -> str:
        try:
            if path is None:
                return decode(sys.stdin.buffer.read(), self._encoding)
            # The limit is on one input, and a file of lines holds many.
            limits = modelcc.Limits(length=None) if self._lines else modelcc.Limits()
            return read_text(path, self._encoding, limits)
        except OSError as error:
            fail(f"cannot read {path}: {error.strerror}")
        except (LookupError, UnicodeError):
            fail(f"there is no encoding called {self._encoding!r}")
