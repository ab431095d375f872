"""Applies the hooks that read only their own element, bottom-up, lazily and best first.

Each node of the forest is split into variants, and the variants are a forest again, with the
hooks' factors in its links. This is Huang and Chiang's (2005) lazy unpacking with two changes.
A candidate goes back into its queue with its true cost once its hooks have run, and derivations
that no hook further out can tell apart recombine. With a bounded number of summaries the whole
result is therefore polynomial. The forest may not have cycles.
"""

from collections import Counter
from heapq import heappop
from typing import Any

import cython

from modelcc.forest.subforests import ambiguous, reaches
from modelcc.search.inquiry import Inquiry
from modelcc.semantics.faults import Fault

if not cython.compiled:
    from modelcc.forest.graph import Graph
    from modelcc.search.variants import Candidate, Queue, new_candidate, new_variant
    from modelcc.search.views import Viewer

_HINT = (
    "give the elements that hooks read a @summary, and lists of them a fold, "
    "make the model less ambiguous"
)


class Refiner:
    """Unless it `recombines`, each variant is one derivation, so the root's are the trees."""

    def __init__(self, inquiry: Inquiry, graph: Graph, root: int, recombines: bool) -> None:
        self.store, self.graph, self.budget = inquiry.parse.store, graph, inquiry.parse.budget
        self.viewer = Viewer(inquiry)
        self._recombines, self._tried = recombines, 0
        self._varies = reaches(graph, inquiry.semantics.local)
        if not recombines:
            self._varies = bytes(map(max, self._varies, ambiguous(graph)))
        if inquiry.semantics.calculus is not None:
            self._varies = b"\1" * graph.size
        self._queues: dict[Any, Queue] = {}
        self._all: list[Queue] = []
        self._root = self._queue(root, False, None)

    @property
    def reaches(self) -> dict[Any, int]:
        """The hooks that looked beyond their element. Those calls are left for a whole tree."""
        return self.viewer.reaches

    @property
    def has_rejected(self) -> bool:
        return any([queue.fault is not None for queue in self._all])

    def root(self, index: int = 0) -> int:
        """The node of one of the root's variants, or -1."""
        while len(self._root.variants) <= index and self._root.heap:
            self._extend(self._root, False, 0)
        return self._root.variant(index).node if index < len(self._root.variants) else -1

    def complete(self, most_variants: int = 0) -> bool:
        """Finds every link of every variant, unless some node turns out to have too many."""
        for queue in self._all:  # noqa: SIM110
            if not self._extend(queue, True, most_variants):
                return False
        return True

    def fault(self) -> Fault:
        """Why the root has no variant: the rejection that most ways down the forest run into."""
        queue = self._root
        while queue.fault is None:
            dead = Counter([part for part in queue.parts if not (part.variants or part.heap)])
            queue = dead.most_common(1)[0][0]
        return queue.fault  # type: ignore[no-any-return]

    def _queue(self, node: int, is_observed: bool, calculus: Any) -> Queue:
        key = node, is_observed, id(calculus)
        queue = self._queues.get(key)
        if queue is not None:
            return queue
        queue = self._queues[key] = Queue(node, is_observed, calculus)
        is_opaque = not is_observed and calculus is None
        queue.has_one_variant = is_opaque and self._recombines
        is_token = self.store.nodes[node].state < 0
        if is_token or (is_opaque and not self._varies[self.graph.vertex_of(node)]):
            queue.variants.append(new_variant(node))
            return queue
        self._all.append(queue)
        link = self.store.nodes[node].link
        while link >= 0:
            way = self.store.links[link]
            cost = self.store.cost_through(link, way.pred, way.child)
            rank = self.store.rank_of(way.edge, way.pred, way.child)
            queue.push(self._candidate(link, cost, rank, 0, 0))
            link = way.next
        return queue

    def _candidate(self, link: int, cost: float, rank: int, pred: int, child: int) -> Candidate:
        """Under another calculus, a product of probabilities bounds nothing."""
        if self.viewer.is_additive:
            return new_candidate(link, cost, rank, pred, child)
        return new_candidate(link, 0.0, -(1 << 62), pred, child)

    def _extend(self, queue: Queue, to_the_end: bool, most: int) -> bool:
        """Works until a queue has one more variant, or no candidates. False if one is crowded."""
        stack = [(queue, -1 if to_the_end else len(queue.variants))]
        while stack:
            top, had = stack[-1]
            if not top.heap or 0 <= had < len(top.variants):
                stack.pop()
                continue
            if most and len(top.variants) > most:
                return False
            needed = self._step(top)
            if needed is not None:
                stack.append((needed, len(needed.variants)))
        self.budget.spend(self._tried, _HINT)
        self._tried = 0
        return True

    def _step(self, queue: Queue) -> Queue | None:
        """Deals with the first candidate, or returns the part that has to be extended for that."""
        candidate = queue.first()
        if candidate.is_exact:
            self._attach(queue, heappop(queue.heap))
            return None
        if candidate.pred_index == candidate.child_index == 0:
            self._find_parts(queue, candidate)
        has_pred = candidate.pred_index < len(candidate.pred.variants)
        if not has_pred or candidate.child_index >= len(candidate.child.variants):
            missing = candidate.child if has_pred else candidate.pred
            if missing.heap:
                return missing
            heappop(queue.heap)
            return None
        self._weigh(queue, heappop(queue.heap))
        return None

    def _find_parts(self, queue: Queue, candidate: Candidate) -> int:
        way = self.store.links[candidate.link]
        reads = self.viewer.reads(way.edge, queue)
        calculus = self.viewer.calculus_of(way.edge, queue)
        if self.store.tables.edges[way.edge].owner < 0:  # Before it, its rule has read nothing.
            candidate.pred = self._queue(way.pred, False, None)
        else:
            candidate.pred = self._queue(way.pred, reads, calculus)
        if self.viewer.is_quoted(way.child):
            candidate.child = self._queue(way.child, False, None)
        else:
            is_observed = reads and self.viewer.is_read(way.edge)
            candidate.child = self._queue(way.child, is_observed, calculus)
        queue.parts += (candidate.pred, candidate.child)
        return 0

    def _weigh(self, queue: Queue, candidate: Candidate) -> int:
        """Runs a candidate's hooks, and queues it again with its neighbours."""
        pred = candidate.pred.variant(candidate.pred_index)
        child = candidate.child.variant(candidate.child_index)
        link, edge = candidate.link, self.store.links[candidate.link].edge
        self._tried += candidate.pred_index + candidate.child_index > 0
        if self._tried >= 256:
            self.budget.spend(self._tried, _HINT)
            self._tried = 0
        cost = self.store.cost_through(link, pred.node, child.node)
        candidate.rank = self.store.rank_of(edge, pred.node, child.node)
        candidate.result = self.viewer.view(queue, edge, pred, child)
        candidate.cost, candidate.is_exact = cost + candidate.result.cost, True
        # Each pair of variants is reached by one route only: first along, then up.
        along, up = candidate.pred_index, candidate.child_index
        if up == 0 and _may_have(candidate.pred, along + 1):
            _follow(queue, candidate, self._candidate(link, cost, candidate.rank, along + 1, 0))
        if _may_have(candidate.child, up + 1):
            _follow(queue, candidate, self._candidate(link, cost, candidate.rank, along, up + 1))
        if candidate.result.fault is not None:
            queue.fault = queue.fault or candidate.result.fault
        elif queue.heap and queue.first().precedes(candidate):
            queue.push(candidate)
        else:
            self._attach(queue, candidate)
        return 0

    def _attach(self, queue: Queue, candidate: Candidate) -> int:
        variant = result = candidate.result
        if self._recombines:
            variant = queue.by_key.setdefault((result.key, result.folds, result.score), result)
        if variant is result:
            found = self.store.nodes[queue.node]
            variant.node = self.store.add_node(found.state, found.origin, found.end, 0.0, 0)
            queue.variants.append(variant)
            self.viewer.remember(variant)
        pred = candidate.pred.variant(candidate.pred_index).node
        child = candidate.child.variant(candidate.child_index).node
        variant.last_link = self.store.append(
            variant.node, variant.last_link, candidate.link, pred, child, result.cost
        )
        return 0


def _may_have(queue: Queue, index: int) -> bool:
    return index < len(queue.variants) or (len(queue.heap) > 0 and not queue.has_one_variant)


def _follow(queue: Queue, candidate: Candidate, following: Candidate) -> int:
    following.pred, following.child = candidate.pred, candidate.child
    return queue.push(following)
