"""Keeps Python's cycle collector from walking the same new objects again and again.

Its settings belong to the process. So a call that finds them changed already, by a call around it
or in another thread, leaves them to that one.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_YOUNG_ONLY = (20_000, 1_000_000, 1_000_000)


@contextmanager
def collector_paused() -> Iterator[None]:
    """For making many objects that all stay."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def collector_slowed() -> Iterator[None]:
    """For work that also makes garbage, as hooks may: each new object is looked at once."""
    before = gc.get_threshold()
    is_ours = before != _YOUNG_ONLY and before[0] > 0
    if is_ours:
        gc.set_threshold(*_YOUNG_ONLY)
    try:
        yield
    finally:
        if is_ours:
            gc.set_threshold(*before)
