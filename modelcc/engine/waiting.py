"""For each origin, the items that wait there for a symbol, and the symbols that they predict.

Predicted items are never made. They are a bit set per origin, which the chart tests when a
rule's first symbol turns up.
"""

import cython

if not cython.compiled:
    from modelcc.grammar.tables import Tables
    from modelcc.memory import new_block


class Waiting:
    """Waiters are added for one origin at a time, which `close` then numbers."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.words = self.tables.words
        self.count = self.origin_count = self.bucket_count = 0
        self._waiters = new_block(cython.sizeof("Waiter"))
        self._shelves = new_block(cython.sizeof("Shelf"))
        self._buckets = new_block(cython.sizeof("int"))
        self._predicted = new_block(cython.sizeof("uint64_t"))
        self.shelves = cython.cast("Shelf*", self._shelves.zeroed(1))

    def add(self, symbol: int, edge: int, node: int) -> int:
        if self.count == self._waiters.capacity:
            self.waiters = cython.cast("Waiter*", self._waiters.reserve(self.count + 32))
        self.waiters[self.count].symbol = symbol
        self.waiters[self.count].edge = edge
        self.waiters[self.count].node = node
        self.count += 1
        return 0

    def close(self) -> int:
        origin, words = self.origin_count, self.words
        if origin + 1 >= self._shelves.capacity:
            self.shelves = cython.cast("Shelf*", self._shelves.reserve(origin + 32))
            size = self._shelves.capacity * words
            self.predicted = cython.cast("uint64_t*", self._predicted.reserve(size))
        row = cython.cast("Py_ssize_t", origin) * words
        for word in range(words):
            self.predicted[row + word] = 0
        for waiter in range(self.shelves[origin].first, self.count):
            symbol = self.waiters[waiter].symbol
            if not self.predicts(origin, symbol):
                closure = cython.cast("Py_ssize_t", symbol) * words
                for word in range(words):
                    self.predicted[row + word] |= self.tables.predictions[closure + word]
        self.shelves[origin].mask = 0
        if self.count - self.shelves[origin].first > 8:
            self._sort(origin)
        self.shelves[origin + 1].first = self.count
        self.origin_count += 1
        return origin

    def _sort(self, origin: int) -> int:
        """A counting sort, through the free space behind the waiters."""
        first, last, base = self.shelves[origin].first, self.count, self.bucket_count
        mask = 7
        while mask < last - first and mask < self.tables.symbol_count:
            mask = 2 * mask + 1
        self.shelves[origin].mask, self.shelves[origin].buckets = mask, base
        self.bucket_count += mask + 2
        self.buckets = cython.cast("int*", self._buckets.reserve(self.bucket_count))
        for bucket in range(base, self.bucket_count):
            self.buckets[bucket] = 0
        self.buckets[base] = first
        for index in range(first, last):
            waiter = self.waiters[index]
            self.buckets[base + (waiter.symbol & mask)] += 1
            self.add(waiter.symbol, waiter.edge, waiter.node)
        for bucket in range(base + 1, self.bucket_count):
            self.buckets[bucket] += self.buckets[bucket - 1]
        for index in range(self.count - 1, last - 1, -1):
            bucket = base + (self.waiters[index].symbol & mask)
            self.buckets[bucket] -= 1
            place = self.buckets[bucket]
            self.waiters[place], self.waiters[index] = self.waiters[index], self.waiters[place]
        self.count = last
        return 0

    def predicts(self, origin: int, symbol: int) -> bool:
        word = self.predicted[cython.cast("Py_ssize_t", origin) * self.words + (symbol >> 6)]
        return (word >> (symbol & 63)) & 1 != 0

    def first(self, origin: int, symbol: int) -> int:
        """With `last`, a range of waiters that includes all those for this symbol."""
        shelf = self.shelves[origin]
        return self.buckets[shelf.buckets + (symbol & shelf.mask)] if shelf.mask else shelf.first

    def last(self, origin: int, symbol: int) -> int:
        shelf = self.shelves[origin]
        if shelf.mask:
            return self.buckets[shelf.buckets + (symbol & shelf.mask) + 1]
        return self.shelves[origin + 1].first
