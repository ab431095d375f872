"""Long loops report here, so that no signature has to pass a progress bar down."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str, int, int], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def reporting(listener: Listener) -> Iterator[None]:
    """Within it, training and scoring call `listener(task, steps done, steps in all)`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def track(steps: Collection[T], task: str) -> Iterator[T]:
    listener = _listener.get()
    if listener is None:
        yield from steps
        return
    for done, step in enumerate(steps):
        listener(task, done, len(steps))
        yield step
    listener(task, len(steps), len(steps))
