"""The records that the refiner works with."""

from heapq import heappush
from typing import Any

import cython

if not cython.compiled:
    from modelcc.forest.ranking import Candidate as Ranked


class Variant:
    """The derivations of a node that nothing further out can tell apart.

    Attributes:
        node: Its own node in the store, whose links end with `last_link`.
        value: One of them, for hooks to read: an element, or the members read so far.
        key, folds, score: What they have in common.
        cost: What hooks add to the link that it was made from, or `fault` if they reject it.
    """

    node: int
    last_link: int
    value: Any
    key: Any
    folds: tuple[Any, ...]
    summaries: tuple[Any, ...]
    score: Any
    cost: float
    fault: Any


def new_variant(node: int) -> Variant:
    variant = Variant.__new__(Variant)
    variant.node, variant.last_link, variant.cost, variant.folds = node, -1, 0.0, ()
    variant.summaries = ()
    variant.value = variant.key = variant.score = variant.fault = None
    return variant


class Queue:
    """The variants of one node so far, best first, and the candidates for more.

    Attributes:
        is_observed: Whether a hook further out can read what this node has read.
        calculus: The one in force here, or `None` where factors add up as costs.
        parts: The queues that its links have needed.
        fault: The first rejection of one of its candidates.
    """

    def __init__(self, node: int, is_observed: bool, calculus: Any) -> None:
        self.node, self.is_observed, self.calculus = node, is_observed, calculus
        self.variants: list[Variant] = []
        self.by_key: dict[Any, Variant] = {}
        self.heap: list[Candidate] = []
        self.parts: list[Queue] = []
        self.has_one_variant, self.pushed = False, 0
        self.fault: Any = None

    def variant(self, index: int) -> Variant:
        return self.variants[index]

    def first(self) -> "Candidate":
        return self.heap[0]

    def push(self, candidate: "Candidate") -> int:
        candidate.number = self.pushed
        self.pushed += 1
        heappush(self.heap, candidate)
        return 0


class Candidate(Ranked):
    """A link over a variant of each of its parts. It has a `result` once its hooks have run."""

    pred: Queue
    child: Queue
    result: Variant


def new_candidate(
    link: int, cost: float, rank: int, pred_index: int, child_index: int
) -> Candidate:
    candidate = Candidate.__new__(Candidate)
    candidate.link, candidate.cost, candidate.rank = link, cost, rank
    candidate.pred_index, candidate.child_index = pred_index, child_index
    candidate.is_exact = False
    return candidate
