"""Keeps NumPy's linear algebra on the calling thread while a sentence is scored.

One sentence's matrices are too small to gain from more. The other threads would only spin, which
doubles the CPU time, and slows parsing several times over on a busy machine.
"""

import threading
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


@cache
def _libraries() -> list[Any]:
    """Their own calls are used, since threadpoolctl's `limit` describes each library anew."""
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


class _Limit:
    """The setting is the whole process's, so the last thread to leave puts it back."""

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0
        self._before: list[tuple[Any, int]] = []

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._before = [(library, library.get_num_threads()) for library in _libraries()]
                for library, _ in self._before:
                    library.set_num_threads(1)
            self._users += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                for library, threads in self._before:
                    library.set_num_threads(threads)


one_thread = _Limit()
