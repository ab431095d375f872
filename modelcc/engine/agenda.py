"""A priority queue of nodes: the lowest key first, then the best score, then the oldest."""

import cython

if not cython.compiled:
    from modelcc.forest.store import compare
    from modelcc.memory import Block, new_block


class Agenda:
    size: int
    _entries: Block

    def push(self, key: int, cost: float, rank: int, node: int) -> int:
        index = self.size
        if index == self._entries.capacity:
            self.entries = cython.cast("Entry*", self._entries.reserve(index + 8))
        self.size += 1
        self.entries[index].key = key
        self.entries[index].cost = cost
        self.entries[index].rank = rank
        self.entries[index].node = node
        while index and self._precedes(index, (index - 1) // 2):
            self._swap(index, (index - 1) // 2)
            index = (index - 1) // 2
        return 0

    def pop(self) -> int:
        node = self.entries[0].node
        self.size -= 1
        index = 0
        while 2 * index + 1 < self.size:  # The last entry waits behind the heap for its place.
            child = 2 * index + 1
            if child + 1 < self.size and self._precedes(child + 1, child):
                child += 1
            if not self._precedes(child, self.size):
                break
            self._swap(child, index)
            index = child
        self._swap(index, self.size)
        return node

    def _precedes(self, first: int, second: int) -> bool:
        one, other = self.entries[first], self.entries[second]
        if one.key != other.key:
            return one.key < other.key
        if abs(one.cost - other.cost) > 1e-6:  # Saves a call.
            return one.cost < other.cost
        order = compare(one.cost, one.rank, other.cost, other.rank)
        return order < 0 or (order == 0 and one.node < other.node)

    def _swap(self, first: int, second: int) -> None:
        self.entries[first], self.entries[second] = self.entries[second], self.entries[first]


def new_agenda() -> Agenda:
    agenda = Agenda.__new__(Agenda)
    agenda.size = 0
    agenda._entries = new_block(cython.sizeof("Entry"))
    return agenda
