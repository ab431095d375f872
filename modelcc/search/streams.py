"""Lazy lists of options, cheapest first, that can also be counted and summed."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple

from modelcc.forest.store import compare
from modelcc.semantics.faults import Fault


class Option(NamedTuple):
    """`choice` is what was decided: a record, or a list of choices."""

    cost: float = 0.0
    rank: int = 0
    choice: Any = ()

    def decisions(self) -> Iterator[Any]:
        stack = [self.choice]
        while stack:
            if type(choice := stack.pop()) in (list, tuple):
                stack += choice
            else:
                yield choice


class _Entry(NamedTuple):
    cost: float
    rank: int
    number: int
    what: Any

    def __lt__(self, other: Any) -> bool:
        order = compare(self.cost, self.rank, other.cost, other.rank)
        return order < 0 or (order == 0 and self.number < other.number)


class Stream(ABC):
    """`fault` says why it is empty, once it has turned out to be."""

    def __init__(self) -> None:
        self.fault: Fault | None = None
        self._found: list[Option] = []
        self._rest: Iterator[Option] | None = None

    def get(self, index: int) -> Option | None:
        self._rest = self._rest or self._options()
        while len(self._found) <= index:
            if (option := next(self._rest, None)) is None:
                return None
            self._found.append(option)
        return self._found[index]

    def __iter__(self) -> Iterator[Option]:
        for index in count():
            if (option := self.get(index)) is None:
                return
            yield option

    @abstractmethod
    def _options(self) -> Iterator[Option]: ...

    def count(self) -> int:
        return sum(1 for _ in self)

    def log_total(self) -> float:
        return log_sum(-option.cost for option in self)


def log_sum(terms: Iterable[float]) -> float:
    terms = list(terms)
    most = max(terms, default=-math.inf)
    if most == -math.inf:
        return most
    return most + math.log(math.fsum(math.exp(term - most) for term in terms))


class Listed(Stream):
    """Options that come in order."""

    def __init__(self, options: Iterable[Option], fault: Fault | None = None) -> None:
        super().__init__()
        self._given, self.fault = options, fault

    def _options(self) -> Iterator[Option]:
        return iter(self._given)


class Product(Stream):
    """One option from each of several independent streams. Their product is never listed."""

    def __init__(self, parts: Sequence[Stream]) -> None:
        super().__init__()
        self._parts = parts

    def _options(self) -> Iterator[Option]:
        best = []
        for part in self._parts:
            if (option := part.get(0)) is None:
                self.fault = part.fault
                return
            best.append(option)
        # An entry changes one part of an earlier one, and no part before the one changed last.
        heap = [_Entry(math.fsum(o.cost for o in best), sum(o.rank for o in best), 0, (best, 0, 0))]
        numbers = count(1)
        while heap:
            cost, rank, _, (chosen, last, index) = heappop(heap)
            if index:
                chosen = [*chosen[:last], self._parts[last].get(index), *chosen[last + 1 :]]
            yield Option(cost, rank, [option.choice for option in chosen])
            for place in range(last, len(chosen)):
                following, old = index + 1 if place == last else 1, chosen[place]
                if new := self._parts[place].get(following):
                    score = cost + new.cost - old.cost, rank + new.rank - old.rank
                    heappush(heap, _Entry(*score, next(numbers), (chosen, place, following)))

    def count(self) -> int:
        return math.prod(part.count() for part in self._parts) if self.get(0) else 0

    def log_total(self) -> float:
        return math.fsum(part.log_total() for part in self._parts) if self.get(0) else -math.inf


class Nested(Stream):
    """Each option of `outer`, joined with each of those that `expand(index, option)` then has.

    If the inner costs are never negative, an outer option `is_bound` for all of its own, and is
    expanded only when nothing that has been found is as good.
    """

    def __init__(
        self, outer: Stream, expand: Callable[[int, Option], Stream], is_bound: bool = True
    ) -> None:
        super().__init__()
        self._outer, self._expand, self._is_bound = outer, expand, is_bound

    def _options(self) -> Iterator[Option]:
        heap: list[_Entry] = []
        numbers = count()

        def push(outer: Option, inner: Stream, index: int) -> None:
            if option := inner.get(index):
                score = outer.cost + option.cost, outer.rank + option.rank
                heappush(heap, _Entry(*score, next(numbers), (outer, inner, index, option)))
            self.fault = self.fault or inner.fault

        def taken(bound: Option | None) -> Iterator[Option]:
            while heap and (bound is None or compare(*heap[0][:2], *bound[:2]) <= 0):
                cost, rank, _, (outer, inner, index, option) = heappop(heap)
                yield Option(cost, rank, [outer.choice, option.choice])
                push(outer, inner, index + 1)

        for index, outer in enumerate(self._outer):
            if self._is_bound:
                yield from taken(outer)
            push(outer, self._expand(index, outer), 0)
            if self._is_bound:
                yield from taken(outer)  # Before the next outer option is even looked for.
        self.fault = self.fault or self._outer.fault
        yield from taken(None)

    def count(self) -> int:
        return sum(self._expand(*numbered).count() for numbered in enumerate(self._outer))

    def log_total(self) -> float:
        return log_sum(self._expand(n, o).log_total() - o.cost for n, o in enumerate(self._outer))
