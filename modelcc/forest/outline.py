"""The elements of one tree as a flat list, which linking and hooks go over without recursion."""

from typing import Any

import cython

if not cython.compiled:
    from modelcc.memory import new_block


class Outline:
    """The builder adds the elements backwards. Once closed, they are in text order, parents first.

    Attributes:
        waiting: The recipes, instances and containers to finish once references are linked.
    """

    def __init__(self) -> None:
        self.elements: list[Any] = []
        self.waiting: list[tuple[Any, Any, dict[str, Any]]] = []
        self.count = 0
        self._entries = new_block(cython.sizeof("Entry"))

    def add(self, element: Any, number: int, first: int, start: int, end: int) -> int:
        """Adds an element that holds all those from `first` on."""
        index = self.count
        if index == self._entries.capacity:
            self.entries = cython.cast("Entry*", self._entries.reserve(index + 32))
        self.elements.append(element)
        self.count += 1
        self.entries[index].element = number
        self.entries[index].size = self.count - first
        self.entries[index].start = start
        self.entries[index].end = end
        return 0

    def forget(self, first: int) -> int:
        if first < self.count:
            del self.elements[first:]
            self.count = first
        return 0

    def close(self) -> int:
        self.elements.reverse()
        for index in range(self.count // 2):
            other = self.count - 1 - index
            self.entries[index], self.entries[other] = self.entries[other], self.entries[index]
        for index in range(self.count):
            parent = index - 1
            while parent >= 0 and not self.contains(parent, index):
                parent = self.entries[parent].parent
            self.entries[index].parent = parent
        return 0

    def entry(self, index: int) -> tuple[int, int, int, int]:
        """An element's number in the grammar, its parent, its start and its end."""
        found = self.entries[index]
        return found.element, found.parent, found.start, found.end

    def contains(self, outer: int, inner: int) -> bool:
        """An element contains itself too."""
        return outer <= inner < outer + self.entries[outer].size

    def children_first(self) -> list[int]:
        order = []
        for index in range(self.count):
            ending = index
            while ending >= 0 and not self.contains(ending, index + 1):
                order.append(ending)
                ending = self.entries[ending].parent
        return order
