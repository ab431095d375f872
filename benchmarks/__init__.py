"""modelcc beside other parsers: `python -m benchmarks --help`, and docs/performance.md."""

from collections.abc import Callable
from pathlib import Path

from benchmarks.workloads import ROWS

__all__ = ["ROWS", "case"]


def case(
    row: str, contender: str = "modelcc", *, data: str | Path | None = None, quick: bool = False
) -> tuple[Callable[[str], object], str]:
    """The function that a row times and the text that it is given, for profiling."""
    found = ROWS[row]
    directory = None if data is None else Path(data)
    return found.build(contender, directory), found.text(contender, directory, quick)
