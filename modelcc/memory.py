"""Growable arrays of C records, for the compiled modules.

A module keeps a `Block`, which owns the memory, and a typed pointer into it, which it takes
anew after every `reserve`. Uncompiled, the pointer is a list, so every index is checked.
"""

import contextlib
import mmap
from typing import Any

import cython

COMPILED: bool = cython.compiled

_HAS_HUGE_PAGES = hasattr(mmap, "MADV_HUGEPAGE")
_HUGE_PAGE = 1 << 21

if not cython.compiled:

    class _Record(int):
        """Stands in for a zeroed number or struct."""

        def __getattr__(self, field: str) -> int:
            return 0


class Block:
    capacity: int
    record_size: int
    data: Any
    _mapping: Any

    def reserve(self, count: int) -> Any:
        """Makes room for at least `count` records, and keeps those that are there."""
        if count <= self.capacity and self.capacity:
            return self.data
        capacity = max(count, 2 * self.capacity, 1)
        if cython.compiled and _HAS_HUGE_PAGES and capacity * self.record_size >= _HUGE_PAGE // 2:
            capacity = self._map(capacity * self.record_size) // self.record_size
        elif cython.compiled:
            moved = PyMem_Realloc(self.data, capacity * self.record_size)  # noqa: F821
            if not moved:
                raise MemoryError
            self.data = moved
        else:
            self.data += [_Record() for _ in range(capacity - self.capacity)]
        self.capacity = capacity
        return self.data

    def _map(self, size: int) -> int:
        """Touching small pages for the first time is a fifth of a large parse. Returns the size."""
        size = (size + _HUGE_PAGE - 1) // _HUGE_PAGE * _HUGE_PAGE
        is_new = self._mapping is None
        try:
            if is_new:
                self._mapping = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
            else:
                self._mapping.resize(size)
        except OSError:
            raise MemoryError from None
        with contextlib.suppress(OSError):  # The kernel may have been built without them.
            self._mapping.madvise(mmap.MADV_HUGEPAGE)
        if cython.compiled:
            view = cython.declare(Py_buffer)  # noqa: F821
            PyObject_GetBuffer(self._mapping, cython.address(view), PyBUF_WRITABLE)  # noqa: F821
            if is_new and self.capacity:
                memcpy(view.buf, self.data, self.capacity * self.record_size)  # noqa: F821
                PyMem_Free(self.data)  # noqa: F821
            self.data = view.buf
            PyBuffer_Release(cython.address(view))  # noqa: F821
        return size

    def zeroed(self, count: int) -> Any:
        """Makes room for `count` records, all zero."""
        self.reserve(count)
        if cython.compiled:
            memset(self.data, 0, count * self.record_size)  # noqa: F821
        else:
            self.data[:count] = [_Record() for _ in range(count)]
        return self.data

    def __dealloc__(self) -> None:
        if cython.compiled and self._mapping is None:
            PyMem_Free(self.data)  # noqa: F821


def new_block(record_size: int) -> Block:
    block = Block.__new__(Block)
    block.record_size = record_size
    block.capacity = 0
    if not cython.compiled:
        block.data = []
    return block
