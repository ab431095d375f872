"""Works implicit references between words into a forest, however many trees it has.

Which words are candidates depends on the tree. So a reference may promise that its target is
elsewhere, a word may offer itself as that target, and the two meet at the first node that spans
both. A node is split by its open promises and offers: 3 ** k ways at worst for k references.
"""

from typing import Any

import cython

from modelcc.limits import Budget

if not cython.compiled:
    from modelcc.forest.graph import Graph

MOST_REFERENCES = 24
"""A mask has a bit for each promise, and this much higher up one for each offer."""

_NOTHING = [(0, 0.0, ())]
HINT = "parse fewer references at a time, search only the best trees with generate(..., beam=k)"


class Weaver:
    """Args:
    additions: For some links, each way to take it: its mask, its cost and its bindings.
    spans: Where the reference of each bit stands.
    """

    def __init__(
        self,
        graph: Graph,
        additions: dict[int, list[Any]],
        spans: list[tuple[int, int]],
        budget: Budget,
    ) -> None:
        self.graph, self.store, self.budget = graph, graph.store, budget
        self._additions, self._spans, self._work = additions, spans, 0
        self._variants: list[Any] = [None] * graph.size  # By mask; `None` where nothing changes.
        self.bindings: dict[int, Any] = {}

    def weave(self) -> int:
        """The root of the new forest, or -1."""
        graph = self.graph
        for position in range(graph.size):
            vertex = graph.components.order[position]
            if not self._changes(vertex):
                continue
            variants = self._variants[vertex] = {}
            covered = self._covered(graph.nodes[vertex])
            for index in range(graph.offsets[vertex] // 2, graph.offsets[vertex + 1] // 2):
                self._follow(vertex, index, variants, covered)
        return graph.nodes[0] if self._variants[0] is None else self._variants[0].get(0, -1)

    def _changes(self, vertex: int) -> bool:
        graph = self.graph
        for arc in range(graph.offsets[vertex], graph.offsets[vertex + 1]):
            is_added = graph.links[arc // 2] in self._additions
            if is_added or self._variants[graph.arcs[arc]] is not None:
                return True
        return False

    def _covered(self, node: int) -> int:
        _, start, end = self.store.extent(node, 0)
        covered, bit = 0, 1
        for first, last in self._spans:
            if first < end and start < last:
                covered |= bit
            bit <<= 1
        return covered

    def _follow(self, vertex: int, index: int, variants: dict[int, int], covered: int) -> int:
        link = self.graph.links[index]
        way = self.store.links[link]
        preds = self._variants[self.graph.arcs[2 * index]]
        children = self._variants[self.graph.arcs[2 * index + 1]]
        preds = {0: way.pred} if preds is None else preds
        children = {0: way.child} if children is None else children
        for added, cost, bindings in self._additions.get(link, _NOTHING):
            self._work += len(preds) * len(children)
            for first, pred in preds.items():
                for second, child in children.items():
                    if first & second:
                        continue
                    mask = first | second | added
                    needed, served = mask & 0xFFFFFF, mask >> 24
                    if served & ~needed & covered:
                        continue  # An offer for a reference that has none to take.
                    mask = (needed & ~served) | (served & ~needed) << 24
                    node = variants.get(mask, -1)
                    if node < 0:
                        found = self.store.nodes[self.graph.nodes[vertex]]
                        node = self.store.add_node(found.state, found.origin, found.end, 0.0, 0)
                        variants[mask] = node
                        copy = self.store.append(node, -1, link, pred, child, cost)
                    else:
                        copy = self.store.join(node, link, pred, child, cost)
                    if bindings:
                        self.bindings[copy] = bindings
        if self._work >= 1 << 16:
            self.budget.spend(self._work // 32, HINT)
            self.budget.check(self.store.node_count + self.store.link_count)
            self._work = 0
        return 0
