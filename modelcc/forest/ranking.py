"""The derivations of a node, best first and lazily (Huang and Chiang 2005, algorithm 3).

A derivation is itself a node of the store, with one link to derivations of its parts. The best
one is the node itself. Cycles need no care: a derivation only uses earlier ones of its own node.
"""

from heapq import heappop, heappush

import cython

from modelcc.limits import Budget

if not cython.compiled:
    from modelcc.forest.store import Store, compare


class Candidate:
    """A link, with the numbers of the derivations of its two parts.

    Unless it `is_exact`, its cost is a lower bound. `number` keeps ties in a fixed order.
    """

    cost: float
    rank: int
    number: int
    link: int
    pred_index: int
    child_index: int
    is_exact: bool

    def precedes(self, other: "Candidate") -> bool:
        order = compare(self.cost, self.rank, other.cost, other.rank)
        if order == 0 and self.is_exact != other.is_exact:
            return self.is_exact
        return order < 0 or (order == 0 and self.number < other.number)

    def __lt__(self, other: "Candidate") -> bool:
        return self.precedes(other)


class _Queue:
    """A node's derivations so far. `last` made the latest; `None` once there are no more."""

    def __init__(self, node: int) -> None:
        self.found = [node]
        self.heap: list[Candidate] = []
        self.last: Candidate | None = None
        self.pushed = 0


class Ranking:
    """Works on nodes that a `Graph` has been made for, and does not go below the node `floor`.

    Attributes:
        sources: For each derivation but the best, the link that its own is a copy of.
    """

    def __init__(self, store: Store, floor: int = 0) -> None:
        self.store, self._floor = store, floor
        self.sources: dict[int, int] = {}
        self._queues: dict[int, _Queue] = {}

    def derivation(self, node: int, index: int, budget: Budget) -> int:
        """The derivation of a node that has this many before it, or -1 if there is none."""
        stack = [(node, index)]
        rounds = 0
        while stack:
            rounds += 1
            if rounds % 4096 == 0:
                budget.check(self.store.node_count + self.store.link_count)
            current, wanted = stack[-1]
            if self._known(current, wanted) != -2:
                stack.pop()
                continue
            queue = self._queue(current)
            last = queue.last
            assert last is not None
            way = self.store.links[last.link]
            if last.child_index == 0 and self._known(way.pred, last.pred_index + 1) == -2:
                stack.append((way.pred, last.pred_index + 1))
            elif self._known(way.child, last.child_index + 1) == -2:
                stack.append((way.child, last.child_index + 1))
            else:
                self._advance(current, queue)
        return self._known(node, index)

    def _known(self, node: int, index: int) -> int:
        """A derivation; -1 if there is none, and -2 if that is not known yet."""
        if index == 0:
            return node
        if self.store.nodes[node].state < 0 or node == self._floor:
            return -1
        queue = self._queues.get(node)
        if queue is None:
            return -2
        if index < len(queue.found):
            return queue.found[index]
        return -1 if queue.last is None else -2

    def _queue(self, node: int) -> _Queue:
        queue = self._queues.get(node)
        if queue is None:
            queue = self._queues[node] = _Queue(node)
            link = self.store.nodes[node].link
            while link >= 0:
                self._push(queue, link, 0, 0)
                if queue.last is None:
                    queue.last = queue.heap.pop()
                link = self.store.links[link].next
        return queue

    def _push(self, queue: _Queue, link: int, pred_index: int, child_index: int) -> int:
        way = self.store.links[link]
        pred, child = self._known(way.pred, pred_index), self._known(way.child, child_index)
        if pred < 0 or child < 0:
            return 0
        candidate = Candidate.__new__(Candidate)
        candidate.cost = self.store.cost_through(link, pred, child)
        candidate.rank = self.store.rank_of(way.edge, pred, child)
        candidate.link, candidate.number, candidate.is_exact = link, queue.pushed, True
        candidate.pred_index, candidate.child_index = pred_index, child_index
        queue.pushed += 1
        heappush(queue.heap, candidate)
        return 0

    def _advance(self, node: int, queue: _Queue) -> int:
        last = queue.last
        assert last is not None
        # Each pair of numbers is reached by one route only: first along, then up.
        if last.child_index == 0:
            self._push(queue, last.link, last.pred_index + 1, 0)
        self._push(queue, last.link, last.pred_index, last.child_index + 1)
        last = queue.last = heappop(queue.heap) if queue.heap else None
        if last is not None:
            way = self.store.links[last.link]
            pred = self._known(way.pred, last.pred_index)
            child = self._known(way.child, last.child_index)
            queue.found.append(self.store.derive(node, last.link, pred, child))
            self.sources[queue.found[-1]] = last.link
        return 0
