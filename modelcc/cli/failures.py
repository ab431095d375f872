"""How the commands fail."""

import sys
from typing import NoReturn

import typer

from modelcc.cli.terminal import printable_lines

BAD_INPUT, BAD_CALL = 1, 2


def report(message: object) -> None:
    print(printable_lines(message), file=sys.stderr)


def fail(message: object, status: int = BAD_CALL) -> NoReturn:
    report(f"modelcc: {message}")
    raise typer.Exit(status)
