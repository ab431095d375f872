"""The part of a store that complete readings use, in an order fit for bottom-up passes."""

from collections.abc import Iterable

import cython

from modelcc.limits import Budget

if not cython.compiled:
    from modelcc.components import Components
    from modelcc.forest.store import Store, compare
    from modelcc.memory import new_block


class Graph:
    """Vertices are the nodes that the roots reach, numbered from 0.

    On the way, Leo links are unfolded and each empty node is given its own place, so that here a
    node is exactly a state over a stretch of text.
    """

    def __init__(self, store: Store, roots: Iterable[int], budget: Budget) -> None:
        self.store = store
        self.size = self.link_count = self._mapped = 0
        self._budget = budget
        self._positions: list[int] | None = None
        self._placed: dict[tuple[int, int], int] = {}
        self._nodes = new_block(cython.sizeof("int"))
        self._offsets = new_block(cython.sizeof("int"))
        self._arcs, self._links = new_block(cython.sizeof("int")), new_block(cython.sizeof("int"))
        self._map = new_block(cython.sizeof("int"))
        self.offsets = cython.cast("int*", self._offsets.zeroed(1))
        self.arcs = cython.cast("int*", self._arcs.reserve(2))
        for root in roots:
            self._vertex(root)
        vertex = 0
        while vertex < self.size:
            self._visit(vertex)
            vertex += 1
        self.components = Components()
        self.is_cyclic = self.components.find(self.size, self.offsets, self.arcs) < self.size
        for component in range(0 if self.is_cyclic else self.size):
            self.is_cyclic = self.is_cyclic or self.is_cycle(component)

    def vertex_of(self, node: int) -> int:
        """A node's vertex, or -1."""
        return self._vertices[node] - 1 if node < self._mapped else -1

    def position_of(self, node: int) -> int:
        """A number that is higher for a node than for any of its parts, unless there is a cycle."""
        if self._positions is None:
            self._positions = [0] * self.size
            for position in range(self.size):
                self._positions[self.components.order[position]] = position
        return self._positions[self.vertex_of(node)]

    def _vertex(self, node: int) -> int:
        if node >= self._mapped:
            self._vertices = cython.cast("int*", self._map.reserve(self.store.node_count))
            for unseen in range(self._mapped, self.store.node_count):
                self._vertices[unseen] = 0
            self._mapped = self.store.node_count
        if self._vertices[node] == 0:
            self.nodes = cython.cast("int*", self._nodes.reserve(self.size + 1))
            self.nodes[self.size] = node
            self.size += 1
            self._vertices[node] = self.size
        return self._vertices[node] - 1

    def _visit(self, vertex: int) -> int:
        store, node = self.store, self.nodes[vertex]
        found = store.nodes[node]
        if found.state >= 0 and store.step_count:
            store.unfold(node)
        before = found.end if found.origin < 0 else store.origins[found.origin].after
        link = store.nodes[node].link if found.state >= 0 else -1
        while link >= 0:
            pred = self._placed_at(store.links[link].pred, before)
            child = self._placed_at(store.links[link].child, found.end)
            store.links[link].pred, store.links[link].child = pred, child
            if self.link_count == self._links.capacity:
                self._budget.check(store.node_count + store.link_count)
                self.links = cython.cast("int*", self._links.reserve(self.link_count + 64))
                self.arcs = cython.cast("int*", self._arcs.reserve(2 * self._links.capacity))
            self.links[self.link_count] = link
            self.arcs[2 * self.link_count] = self._vertex(pred)
            self.arcs[2 * self.link_count + 1] = self._vertex(child)
            self.link_count += 1
            link = store.links[link].next
        self.offsets = cython.cast("int*", self._offsets.reserve(vertex + 2))
        self.offsets[vertex + 1] = 2 * self.link_count
        return 0

    def _placed_at(self, node: int, offset: int) -> int:
        """The node, or if it is empty and has no place, its copy at this offset."""
        store = self.store
        found = store.nodes[node]
        if found.end >= 0 or found.state < 0 or offset < 0:
            return node
        copy = self._placed.get((node, offset), -1)
        if copy < 0:
            copy = store.add_node(found.state, -1, offset, found.cost, found.rank)
            self._placed[node, offset] = copy
            link = found.link
            while link >= 0:
                way = store.links[link]
                store.attach(copy, way.edge, way.pred, way.child, way.extra)
                link = way.next
        return copy

    def is_cycle(self, component: int) -> bool:
        first = self.components.starts[component]
        if self.components.starts[component + 1] - first > 1:
            return True
        vertex = self.components.order[first]
        for arc in range(self.offsets[vertex], self.offsets[vertex + 1]):
            if self.arcs[arc] == vertex:
                return True
        return False

    def rescore(self) -> None:
        """Finds each node's best link again, after links were removed or weights changed."""
        for component in range(self.components.count):
            first, last = self.components.starts[component], self.components.starts[component + 1]
            for index in range(first, last):
                node = self.nodes[self.components.order[index]]
                if self.store.nodes[node].state >= 0:
                    self.store.nodes[node].cost = 1e300
            changed = True
            while changed:
                changed = False
                for index in range(first, last):
                    changed |= self._improve(self.components.order[index])
                changed &= last - first > 1

    def _improve(self, vertex: int) -> bool:
        store, node, best = self.store, self.nodes[vertex], -1
        for index in range(self.offsets[vertex] // 2, self.offsets[vertex + 1] // 2):
            way = store.links[self.links[index]]
            cost = store.cost_through(self.links[index], way.pred, way.child)
            rank = store.rank_of(way.edge, way.pred, way.child)
            order = compare(cost, rank, store.nodes[node].cost, store.nodes[node].rank)
            if cost < 1e299 and order < 0:
                store.nodes[node].cost, store.nodes[node].rank = cost, rank
                best = self.links[index]
        if best >= 0:
            store.promote(node, best)
        return best >= 0
