"""Keeps NumPy's linear algebra on the calling thread while a sentence is scored.

One sentence's matrices are too small to gain from more. The other threads would only spin, which
doubles the CPU time, and slows parsing several times over on a busy machine.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from threadpoolctl import ThreadpoolController


class _Limit:
    """The setting is the whole process's, so the last thread to leave puts it back."""

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0
        self._libraries: Any = None
        self._limiter: Any = None

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._users:
                self._libraries = self._libraries or ThreadpoolController().select(user_api="blas")
                self._limiter = self._libraries.limit(limits=1)
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._limiter.restore_original_limits()


one_thread = _Limit()
