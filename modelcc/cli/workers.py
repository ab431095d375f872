"""Where `modelcc parse` does its work, and how it shows its progress."""

import sys
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import TypeVar

from modelcc.cli.failures import fail

T = TypeVar("T")


@contextmanager
def executor_for(jobs: int, scheduler: str | None) -> Iterator[Executor | None]:
    if scheduler is not None:
        try:
            from distributed import Client
        except ImportError:
            fail("--scheduler needs Dask; install modelcc with its extra, modelcc[dask]")
        try:
            client = Client(scheduler, timeout=10)
        except (OSError, ValueError) as error:
            fail(f"cannot reach the scheduler {scheduler}: {error}")
        with client:
            yield client.get_executor()
    elif jobs > 1:
        from concurrent.futures import ProcessPoolExecutor

        with ProcessPoolExecutor(jobs) as pool:
            yield pool
    else:
        yield None


def with_progress(outputs: Iterator[T], total: int | None) -> Iterator[T]:
    """A bar on a terminal, unless the results go there too, where they show the progress."""
    if not sys.stderr.isatty() or sys.stdout.isatty() or total == 1:
        yield from outputs
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=Console(stderr=True), redirect_stdout=False, transient=True
    ) as bar:
        yield from bar.track(outputs, total, description="Parsing")
