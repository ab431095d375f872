"""Where `modelcc parse` does its work."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from modelcc.cli.failures import fail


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
