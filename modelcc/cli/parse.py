"""`modelcc parse`."""

import re
import sys
from collections.abc import Callable, Iterator
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer

import modelcc
from modelcc.cli.failures import BAD_INPUT, fail, report
from modelcc.cli.language import HELP, bundled, find_parser, refuse_weights
from modelcc.cli.results import Format, Result, ranked, written
from modelcc.files import decode
from modelcc.languages import BUNDLED
from modelcc.languages.treebank import TreebankError, read_trees

_LINE = re.compile(r"[^\r\n]+")


_Job = Iterator[Result]  # The results of one input, which are only made as they are read.


class Input(StrEnum):
    TEXT = "text"
    CONLLU = "conllu"


def parse(
    language: Annotated[str, typer.Argument(help=HELP)],
    file: Annotated[
        Path | None, typer.Argument(help="The input; standard input if left out.")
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
        Input | None, typer.Option(help="conllu, as for a .conllu file, takes the words as given.")
    ] = None,
    model: Annotated[Path | None, typer.Option(help="A directory that train wrote.")] = None,
) -> None:
    """Parse a text and print its best reading."""
    if file is not None and text is not None:
        fail("give a file or --text, not both")
    path = None if file is None or str(file) == "-" else str(file)
    has_words = input is Input.CONLLU or (input is None and str(path).endswith(".conllu"))
    if language in BUNDLED:
        refuse_weights(language, weights)
        jobs = _natural_jobs(language, model, has_words, lines, top)
    elif model or Input.CONLLU in (input, format):
        fail(f"CoNLL-U and --model are for the bundled languages: {', '.join(BUNDLED)}")
    else:
        jobs = _model_jobs(find_parser(language, weights), lines, top)
    try:
        has_failed = _print(jobs(_read(path, encoding) if text is None else text), format, path)
    except TreebankError as error:
        fail(error, BAD_INPUT)
    except modelcc.Error as error:
        fail(error)
    raise typer.Exit(BAD_INPUT if has_failed else 0)


def _print(jobs: Iterator[_Job], format: Format, path: str | None) -> bool:
    """Goes on after a bad input, and says whether there was one."""
    has_failed, numbers = False, count(1)
    for job in jobs:
        try:
            for result in job:
                print(written(result, format, next(numbers)))
        except (modelcc.ParseError, modelcc.LimitError) as error:
            has_failed = True
            _report(error, path)
    return has_failed


def _read(path: str | None, encoding: str) -> str:
    try:
        return decode(
            sys.stdin.buffer.read() if path is None else Path(path).read_bytes(), encoding
        )
    except OSError as error:
        fail(f"cannot read {path}: {error.strerror}")
    except LookupError:
        fail(f"there is no encoding called {encoding!r}")
    except modelcc.ParseError as error:
        _report(error, path)
        raise typer.Exit(BAD_INPUT) from None


def _report(error: modelcc.Error, path: str | None) -> None:
    if isinstance(error, modelcc.ParseError):
        error.path = path
    report(error)


def _line_bounds(text: str) -> Iterator[tuple[int, int]]:
    """The lines that are not blank."""
    return (line.span() for line in _LINE.finditer(text) if line.group().strip("\ufeff").strip())


def _model_jobs(
    parser: modelcc.Parser[Any], lines: bool, top: int | None
) -> Callable[[str], Iterator[_Job]]:
    def results(text: str, start: int, end: int) -> Iterator[Result]:
        if top is None:
            yield Result([parser.parse(text, start=start, end=end)])
        else:
            yield from ranked(parser.parse_all(text, start=start, end=end), top)

    return lambda text: (
        results(text, *bounds) for bounds in (_line_bounds(text) if lines else [(0, len(text))])
    )


def _natural_jobs(
    name: str, model: Path | None, has_words: bool, lines: bool, top: int | None
) -> Callable[[str], Iterator[_Job]]:
    from modelcc.cli import natural  # It brings NumPy, which other models do without.

    language = bundled(name, model)
    if has_words:
        return lambda text: (natural.of_words(language, tree, top) for tree in read_trees(text))
    if lines:
        return lambda text: (natural.of_line(language, text, *b, top) for b in _line_bounds(text))
    return lambda text: iter([natural.of_passage(language, text, top)])
