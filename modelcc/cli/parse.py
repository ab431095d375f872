"""`modelcc parse`."""

import json
import re
import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

import modelcc
from modelcc.cli.failures import BAD_INPUT, fail, report
from modelcc.cli.language import HELP, Language, find_language
from modelcc.files import decode

_LINE = re.compile(r"[^\r\n]+")


class Format(StrEnum):
    TREE = "tree"
    JSON = "json"


_FORMATTERS = {Format.TREE: modelcc.format_tree, Format.JSON: modelcc.format_json}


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
) -> None:
    """Parse a text and print its best reading."""
    if file is not None and text is not None:
        fail("give a file or --text, not both")
    path = None if file is None or str(file) == "-" else str(file)
    found = find_language(language, weights)
    text = _read(path, encoding) if text is None else text
    if lines:
        found = found._replace(passage=None)
    has_failed = False
    for start, end in _line_bounds(text) if lines else [(0, len(text))]:
        try:
            for output in _outputs(found, text, start, end, top, format):
                print(output)
        except (modelcc.ParseError, modelcc.LimitError) as error:
            has_failed = True
            _report(error, path)
        except modelcc.Error as error:
            fail(error)
    raise typer.Exit(BAD_INPUT if has_failed else 0)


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


def _outputs(
    language: Language, text: str, start: int, end: int, top: int | None, format: Format
) -> Iterator[str]:
    if top is not None:
        readings = language.parser.parse_all(text, start=start, end=end).top(top)
        return (_ranked(rank, reading, format) for rank, reading in enumerate(readings, 1))
    if language.passage is not None:
        return map(_FORMATTERS[format], language.passage(text))
    return iter([_FORMATTERS[format](language.parser.parse(text, start=start, end=end))])


def _ranked(rank: int, reading: modelcc.Reading[Any], format: Format) -> str:
    try:
        confidence = reading.confidence
    except modelcc.DivergenceError:
        confidence = None
    root = _FORMATTERS[format](reading.root)
    if format is Format.JSON:
        scores = {
            "rank": rank,
            "probability": reading.probability,
            "log_probability": reading.log_probability,
            "confidence": confidence,
        }
        return f'{json.dumps(scores)[:-1]}, "root": {root}}}'
    share = "" if confidence is None else f", confidence {confidence:.3g}"
    scores_line = f"probability {reading.probability:.4g} (log {reading.log_probability:.2f})"
    return f"# {rank}: {scores_line}{share}\n{root}"
