"""What the commands share in writing to a terminal."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from modelcc.text import LINE_END, printable


def printable_lines(text: object) -> str:
    """The lines as they are, but with nothing in them that a terminal would obey."""
    return "\n".join(printable(line.expandtabs()) for line in LINE_END.split(str(text)))


def set_output_encoding(encoding: str | None) -> None:
    """With `None` it stays the locale's. What the encoding lacks is written as an escape."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")


@contextmanager
def progress_bar(
    description: str, is_wanted: bool = True
) -> Iterator[Callable[[int, int | None], object]]:
    """A function to call with how much is done, and of how much. Only a terminal gets the bar."""
    if not (is_wanted and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True)
    with Progress(*columns, console=console, redirect_stdout=False, transient=True) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
