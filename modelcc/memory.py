"""Growable arrays of C records, for the compiled modules.

A module keeps a `Block`, which owns the memory, and a typed pointer into it, which it takes
anew after every `reserve`. Uncompiled, the pointer is a list, so every index is checked.
"""

from typing import Any

import cython

COMPILED: bool = cython.compiled

if not cython.compiled:

    class _Record(int):
        """Stands in for a zeroed number or struct."""

        def __getattr__(self, field: str) -> int:
            return 0


class Block:
    capacity: int
    record_size: int
    data: Any

    def reserve(self, count: int) -> Any:
        """Makes room for at least `count` records, and keeps those that are there."""
        if count <= self.capacity and self.capacity:
            return self.data
        capacity = max(count, 2 * self.capacity, 1)
        if cython.compiled:
            moved = PyMem_Realloc(self.data, capacity * self.record_size)  # noqa: F821
            if not moved:
                raise MemoryError
            self.data = moved
        else:
            self.data += [_Record() for _ in range(capacity - self.capacity)]
        self.capacity = capacity
        return self.data

    def zeroed(self, count: int) -> Any:
        """Makes room for `count` records, all zero."""
        self.reserve(count)
        if cython.compiled:
            memset(self.data, 0, count * self.record_size)  # noqa: F821
        else:
            self.data[:count] = [_Record() for _ in range(count)]
        return self.data

    def __dealloc__(self) -> None:
        if cython.compiled:
            PyMem_Free(self.data)  # noqa: F821


def new_block(record_size: int) -> Block:
    block = Block.__new__(Block)
    block.record_size = record_size
    block.capacity = 0
    if not cython.compiled:
        block.data = []
    return block
