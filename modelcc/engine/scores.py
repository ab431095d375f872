"""Table estimators, as the chart reads them.

With tables, an item also has a head word. A dependent that comes before its head guesses it,
among the heads that its table allows, so tables with many zeros keep the chart small (Eisner and
Satta 1999 discuss the dense case, which takes the fifth power of the length here).

A head is stored as twice its word's number, plus one once that word has been read.
"""

from typing import Any

import cython

from modelcc.engine.scorers import TableUse, read_tables
from modelcc.grammar.data import Action
from modelcc.model.annotations import Table, head_table, span_table

if not cython.compiled:
    from math import inf as INFINITY

    from modelcc.forest.store import Store
    from modelcc.grammar.tables import Tables
    from modelcc.memory import new_block

_NO_HEAD = -1


class TableUses:
    """The tables of a grammar, numbered, and the edges that read them."""

    def __init__(self, tables: Tables) -> None:
        self.tables: list[TableUse] = []
        self._numbers: dict[Any, int] = {}
        self._uses = new_block(cython.sizeof("Use"))
        self.uses = cython.cast("Use*", self._uses.zeroed(len(tables.records)))
        for edge in range(len(tables.records)):
            self._add(edge, tables.records[edge], tables.grammar.elements)

    def _add(self, index: int, record: Any, elements: Any) -> None:
        edge = cython.cast("int", index)
        self.uses[edge].by_arc = self.uses[edge].by_span = self.uses[edge].by_head = -1
        self.uses[edge].heads_allowed = -1
        self.uses[edge].gives_head = record.action == Action.PASS
        self.uses[edge].builds = record.action == Action.BUILD
        if record.owner < 0:
            return
        definition = elements[record.owner].definition
        for member in definition.members:
            if member.name == record.member:
                self.uses[edge].gives_head = member.is_head
                if member.arcs is not None:
                    self.uses[edge].by_arc = self.number(member.arcs, definition.cls)
        for table in definition.tables:
            if isinstance(table, head_table):
                self.uses[edge].heads_allowed = self.number(table, definition.cls)
        for table in definition.tables if record.action == Action.BUILD else ():
            if isinstance(table, span_table):
                self.uses[edge].by_span = self.number(table, definition.cls)
            else:
                self.uses[edge].by_head = self.number(table, definition.cls)

    def number(self, table: Table, cls: type) -> int:
        dimensions = 1 if isinstance(table, head_table) else 2
        key = id(table.scorer), table.table, dimensions
        if key not in self._numbers:
            self._numbers[key] = len(self.tables)
            self.tables.append(TableUse(table.scorer, table.table, dimensions, cls.__name__))
        return self._numbers[key]


class Scoring:
    """The tables of one text, as costs. Charts use it one at a time."""

    def __init__(self, plan: TableUses, text: str) -> None:
        words, costs, sizes, self._token_heads = read_tables(plan.tables, text)
        self.plan, self.size = plan, len(words)
        self._costs = new_block(cython.sizeof("double"))
        self._copy(costs)
        self._offsets = new_block(cython.sizeof("Py_ssize_t"))
        self.offsets = cython.cast("Py_ssize_t*", self._offsets.zeroed(len(sizes) + 1))
        for table in range(len(sizes)):
            self.offsets[table + 1] = self.offsets[table] + sizes[table]
        self._heads, self._moves = new_block(cython.sizeof("int")), new_block(cython.sizeof("Move"))
        self.moves = cython.cast("Move*", self._moves.reserve(self.size + 1))
        self._index_words(words, len(text) + 2)

    def _copy(self, costs: Any) -> int:
        values = costs
        self.costs = cython.cast("double*", self._costs.reserve(len(values)))
        for index in range(len(values)):
            self.costs[index] = values[index]
        return 0

    def _index_words(self, words: list[tuple[int, int]], length: int) -> None:
        self._first_word = new_block(cython.sizeof("int"))
        self._last_word = new_block(cython.sizeof("int"))
        self.first_word = cython.cast("int*", self._first_word.reserve(length))
        self.last_word = cython.cast("int*", self._last_word.reserve(length))
        ended = started = 0
        for offset in range(cython.cast("int", length)):
            ended += ended < self.size and words[ended][1] <= offset
            started += started < self.size and words[started][0] < offset
            self.first_word[offset], self.last_word[offset] = ended, started - 1

    def note(self, node: int, head: int) -> int:
        self.heads = cython.cast("int*", self._heads.reserve(node + 1))
        self.heads[node] = head
        return 0

    def word_at(self, offset: int) -> int:
        """The first word of what starts here. Text after the last word counts with that one."""
        return min(self.first_word[offset], self.size - 1)

    def token_head(self, start: int, end: int) -> int:
        first, last = self.word_at(start), self.last_word[end]
        return self._token_heads.get((first, last), first) if last > first else first

    def cost(self, table: int, row: int, column: int) -> float:
        return self.costs[self.offsets[table] + cython.cast("Py_ssize_t", row) * self.size + column]

    def span_cost(self, table: int, start: int, end: int) -> float:
        return self.cost(table, self.word_at(start), max(self.last_word[end], self.word_at(start)))

    def extend(self, store: Store, edge: int, pred: int, child: int, origin: int, end: int) -> int:
        """Lists in `moves` the head and the cost of each way to take an edge, and says how many."""
        use, start, read = self.plan.uses[edge], store.origins[origin].start, store.nodes[child]
        head = self.heads[pred] if store.nodes[pred].origin >= 0 else _NO_HEAD
        self.count = 0
        if read.origin < 0 or self.size == 0 or not (use.gives_head or use.by_arc >= 0):
            return self._move(edge, head, 0.0, start, end)
        if read.state >= 0:
            word = self.heads[child] >> 1
        else:
            word = self.token_head(store.origins[read.origin].start, read.end)
        if use.gives_head and (head == _NO_HEAD or head & 1 == 0):
            fits = head == _NO_HEAD or head == 2 * word
            return self._move(edge, 2 * word + 1, 0.0, start, end) if fits else 0
        if use.by_arc < 0:
            return self._move(edge, head, 0.0, start, end)
        if head != _NO_HEAD:
            return self._move(edge, head, self.cost(use.by_arc, head >> 1, word), start, end)
        for guess in range(self.word_at(end), self.size):
            if self.cost(use.by_arc, guess, word) < INFINITY:
                self._move(edge, 2 * guess, self.cost(use.by_arc, guess, word), start, end)
        return self.count

    def _move(self, edge: int, head: int, cost: float, start: int, end: int) -> int:
        use = self.plan.uses[edge]
        if head != _NO_HEAD and head & 1 == 0 and head >> 1 < self.word_at(end):
            return self.count  # The guessed head has gone by.
        is_checked = head != _NO_HEAD and use.heads_allowed >= 0
        if is_checked and self.cost(use.heads_allowed, 0, head >> 1) == INFINITY:
            return self.count
        if use.builds and self.size:
            head = 2 * self.token_head(start, end) + 1 if head == _NO_HEAD else head
            cost += 0.0 if use.by_span < 0 else self.span_cost(use.by_span, start, end)
            cost += 0.0 if use.by_head < 0 else self.cost(use.by_head, 0, head >> 1)
        if cost < INFINITY:
            self.moves[self.count].head, self.moves[self.count].cost = head, cost
            self.count += 1
        return self.count
