"""`modelcc draw`."""

from enum import StrEnum
from typing import Annotated, Any

import typer

import modelcc
from modelcc.cli.failures import BAD_INPUT, fail
from modelcc.cli.language import HELP, find_parser
from modelcc.cli.terminal import set_output_encoding


class Picture(StrEnum):
    CLASSES = "classes"
    RAILROAD = "railroad"
    TOKENS = "tokens"


class Format(StrEnum):
    DOT = "dot"
    SVG = "svg"


def draw(
    language: Annotated[str, typer.Argument(help=HELP)],
    what: Annotated[
        Picture, typer.Option(help="The model's classes, its syntax, or the tokens of --text.")
    ] = Picture.CLASSES,
    text: Annotated[str | None, typer.Option(help="The input, for --what tokens.")] = None,
    format: Annotated[Format, typer.Option(help="dot needs no Graphviz program.")] = Format.SVG,
) -> None:
    """Draw a language, or the tokens of a text, to standard output."""
    if (what is Picture.TOKENS) != (text is not None):
        fail("--what tokens and --text go together")
    if what is Picture.RAILROAD and format is Format.DOT:
        fail("railroad diagrams come only as svg")
    parser = find_parser(language)
    try:
        picture = _picture(parser, what, text, format)
    except modelcc.LimitError as error:
        fail(error, BAD_INPUT)
    except modelcc.Error as error:
        fail(error)
    set_output_encoding("utf-8")  # Both formats are, whatever the locale.
    print(picture, end="")


def _picture(parser: modelcc.Parser[Any], what: Picture, text: str | None, format: Format) -> str:
    if what is Picture.RAILROAD:
        return parser.grammar.to_railroad()
    subject = parser.grammar if text is None else parser.scan(text)
    return subject.to_dot() if format is Format.DOT else subject.to_svg()
