"""Splits a forest into the skeleton that all its trees share, and the islands where they differ.

An island is a stretch of one element's members, or a whole element, with all that is inside.
Islands do not overlap, and any choice in one goes with any choice in another.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from heapq import heappop, heappush
from typing import NamedTuple

from modelcc.forest.graph import Graph
from modelcc.forest.subforests import ambiguous
from modelcc.search.inquiry import Inquiry
from modelcc.search.keys import KeyReader


class Island(NamedTuple):
    """All the ways from the node `top` back to the node `bottom`, which may be 0."""

    start: int
    end: int
    top: int
    bottom: int


class _Joint(NamedTuple):
    node: int
    link: int
    pred: int
    child: int


class Skeleton:
    """`islands` are in text order."""

    def __init__(self, inquiry: Inquiry, root: int, steps: list[Island | _Joint]) -> None:
        self._store, self.root, self._steps = inquiry.parse.store, root, steps
        self.islands = sorted(step for step in steps if isinstance(step, Island))
        self._starts = [island.start for island in self.islands]
        self._ends = [island.end for island in self.islands]

    def overlapping(self, start: int, end: int) -> range:
        """The islands that can change what stands here. An empty element may be in either."""
        if start == end:
            return range(bisect_left(self._ends, start), bisect_right(self._starts, end))
        return range(bisect_right(self._ends, start), bisect_left(self._starts, end))

    def around(self, start: int, end: int) -> range:
        """The islands that decide whether an element that stands here exists."""
        found = self.overlapping(start, end)
        if start == end or not found:
            return found
        is_inside = self._starts[found[0]] <= start and end <= self._ends[found[0]]
        return found if len(found) == 1 and is_inside else range(0)

    def compose(self, picks: Mapping[int, int]) -> int:
        """The tree with these derivations at these tops of islands, and the best elsewhere."""
        store, new = self._store, dict[int, int]()
        for step in reversed(self._steps) if picks else ():
            if isinstance(step, _Joint):
                if step.pred in new or step.child in new:
                    parts = new.get(step.pred, step.pred), new.get(step.child, step.child)
                    new[step.node] = store.derive(step.node, step.link, *parts)
            elif step.bottom in new:
                picked = picks.get(step.top, step.top)
                new[step.top] = self._moved(picked, step.bottom, new[step.bottom])
            elif step.top in picks:
                new[step.top] = picks[step.top]
        return new.get(self.root, self.root)

    def _moved(self, node: int, bottom: int, onto: int) -> int:
        chain = []
        while node != bottom:
            link = self._store.node(node)[1]
            chain.append((node, link))
            node = self._store.link(link)[1]
        for node, link in reversed(chain):
            onto = self._store.derive(node, link, onto, self._store.link(link)[2])
        return onto


def whole(inquiry: Inquiry, root: int) -> Skeleton:
    """One island that is everything."""
    return Skeleton(inquiry, root, [Island(0, len(inquiry.parse.text) + 1, root, 0)])


def split(inquiry: Inquiry, graph: Graph, root: int) -> tuple[Skeleton, KeyReader]:
    """The forest may not have cycles."""
    store, flags = inquiry.parse.store, ambiguous(graph)

    def varies(node: int) -> bool:
        return bool(flags[graph.vertex_of(node)])

    def is_vague_and_empty(node: int) -> bool:
        _, start, end = store.extent(node, 0)
        return start == end and varies(node)

    keys = KeyReader(inquiry, varies)
    steps: list[Island | _Joint] = []
    stack = [root]
    while stack:
        if not varies(node := stack.pop()):
            continue
        ways = store.ways(node)
        link, _, pred, child = ways[0]
        if not keys.are_certain(ways):
            bottom = 0
        elif len(ways) > 1 or is_vague_and_empty(pred) or is_vague_and_empty(child):
            bottom = _next_cut(graph, node)
        else:
            steps.append(_Joint(node, link, pred, child))
            stack += (pred, child)
            continue
        start = store.extent(bottom, 0)[2] if bottom else store.extent(node, 0)[0]
        steps.append(Island(start, store.extent(node, 0)[2], node, bottom))
        stack.append(bottom)
    return Skeleton(inquiry, root, steps), keys


def _next_cut(graph: Graph, top: int) -> int:
    """The nearest earlier node that every way to `top` goes through, with text on both sides."""
    store = graph.store
    end, frontier, seen = store.extent(top, 0)[2], [(0, top)], {top}
    while frontier:
        node = heappop(frontier)[1]
        _, node_start, node_end = store.extent(node, 0)
        if not frontier and node_start < node_end < end:
            return node
        for _, _, pred, _ in store.ways(node):
            if pred not in seen:
                seen.add(pred)
                heappush(frontier, (-graph.position_of(pred) if pred else 1, pred))
    return 0
