"""`modelcc check`."""

from typing import Annotated

import typer

import modelcc
from modelcc.cli.failures import fail
from modelcc.cli.language import HELP, find_parser
from modelcc.cli.terminal import printable_lines


def check(language: Annotated[str, typer.Argument(help=HELP)]) -> None:
    """Print a language's grammar, and look for faults in it.

    It lists unreachable and empty classes, tokens that overlap, and ambiguous texts.
    """
    parser = find_parser(language)
    print(printable_lines(parser.grammar), end="\n\n")
    try:
        print(printable_lines(parser.check()))
    except modelcc.Error as error:
        fail(error)
