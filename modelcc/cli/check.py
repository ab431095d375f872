"""`modelcc check`."""

from typing import Annotated

import typer

import modelcc
from modelcc.cli.failures import fail
from modelcc.cli.language import HELP, find_parser


def check(language: Annotated[str, typer.Argument(help=HELP)]) -> None:
    """Print a model's grammar, its unused classes, overlapping tokens and ambiguous texts."""
    parser = find_parser(language)
    print(f"{parser.grammar}\n")
    try:
        print(parser.check())
    except modelcc.Error as error:
        fail(error)
