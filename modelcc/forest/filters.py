"""`prefer` and `composition`: removing links from a forest, and all that depends on them.

Both look only at what complete readings use, and neither removes the last of those.
"""

from typing import Any

import cython

if not cython.compiled:
    from modelcc.forest.graph import Graph
    from modelcc.memory import new_block


class Pruner:
    """Counts each node's links and uses, so that removals cost what they remove."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.store = graph, graph.store
        self.has_dropped = False
        self._winners: list[list[int]] = []
        self._vertices, self._dead = new_block(cython.sizeof("Vertex")), new_block(1)
        self._owners = new_block(cython.sizeof("int"))
        self._next_user = new_block(cython.sizeof("int"))
        self.vertices = cython.cast("Vertex*", self._vertices.zeroed(self.graph.size))
        self.dead = cython.cast("char*", self._dead.zeroed(self.graph.link_count))
        self.owners = cython.cast("int*", self._owners.reserve(self.graph.link_count))
        self.next_user = cython.cast("int*", self._next_user.reserve(2 * self.graph.link_count))
        for vertex in range(self.graph.size):
            self.vertices[vertex].first_user = -1
        for vertex in range(self.graph.size):
            for arc in range(self.graph.offsets[vertex], self.graph.offsets[vertex + 1]):
                self.owners[arc // 2] = vertex
                self.next_user[arc] = self.vertices[self.graph.arcs[arc]].first_user
                self.vertices[self.graph.arcs[arc]].first_user = arc
        for link in range(self.graph.link_count):
            self._count(link, 1)

    def apply_preferences(self, losers: list[frozenset[int]]) -> None:
        """`losers[element]` are the elements that it is preferred over.

        Heads and summaries split a rule over one text into several nodes, which are one place.
        """
        places: dict[Any, list[int]] = {}
        rivals = frozenset().union(*losers)
        for index in range(self.graph.size):
            vertex = self.graph.components.order[index]
            node = self.store.nodes[self.graph.nodes[vertex]]
            for link in range(self.graph.offsets[vertex] // 2, self.graph.offsets[vertex + 1] // 2):
                element = self._element(link)
                if element >= 0 and (losers[element] or element in rivals):
                    places.setdefault((node.state, node.origin, node.end), []).append(link)
        for links in places.values():
            alive = self._alive(links)
            winners = [link for link in alive if losers[self._element(link)]]
            beaten = frozenset().union(*[losers[self._element(link)] for link in winners])
            losing = [link for link in alive if self._element(link) in beaten]
            if losing and self.drop(losing):
                self._winners += [[link] for link in winners if not self.dead[link]]

    def winners_remain(self) -> bool:
        """Whether each removal was in favour of something that is still there."""
        return all([self._alive(links) for links in self._winners])

    def apply_compositions(self, policies: list[str]) -> tuple[int, int, int] | None:
        """Settles conflicts left to right, innermost first.

        Returns the tail, start and offset of a conflict that an "explicit" policy rejects.
        """
        stops: dict[Any, list[int]] = {}
        extensions: dict[Any, list[int]] = {}
        for link in range(self.graph.link_count):
            way = self.store.links[self.graph.links[link]]
            edge = self.store.tables.edges[way.edge]
            if edge.tail < 0 or self.dead[link]:
                continue
            if self.store.tables.states[edge.target].completes >= 0:
                end = self.store.nodes[self.graph.nodes[self.owners[link]]].end
                stops.setdefault(self._place(link, end), []).append(link)
            if edge.extends:
                end = self.store.origins[self.store.nodes[way.child].origin].after
                extensions.setdefault(self._place(link, end), []).append(link)
        for place in sorted(stops.keys() & extensions.keys()):
            offset, negated_start, tail = place
            stopping, extending = self._alive(stops[place]), self._alive(extensions[place])
            if stopping and extending:
                if policies[tail] == "explicit":
                    return tail, -negated_start, offset
                is_eager = policies[tail] == "eager"
                if self.drop(stopping if is_eager else extending):
                    self._winners.append(extending if is_eager else stopping)
        return None

    def _place(self, link: int, offset: int) -> tuple[int, int, int]:
        node = self.store.nodes[self.graph.nodes[self.owners[link]]]
        start = node.end if node.origin < 0 else self.store.origins[node.origin].after
        edge = self.store.links[self.graph.links[link]].edge
        return offset, -start, self.store.tables.edges[edge].tail

    def _element(self, link: int) -> int:
        return self.store.tables.edges[self.store.links[self.graph.links[link]].edge].element

    def _alive(self, links: list[int]) -> list[int]:
        return [link for link in links if not self.dead[link]]

    def drop(self, links: list[int]) -> bool:
        """Removes links, unless no reading would be left."""
        doomed, killed = list(links), []
        while doomed and self.vertices[0].links:
            link = doomed.pop()
            if not self.dead[link]:
                killed.append(link)
                self._kill(link, doomed)
        if self.vertices[0].links and (not killed or self._root_is_readable()):
            self.has_dropped |= len(killed) > 0
            return True
        for link in killed:
            self._count(link, 1)
        return False

    def _count(self, link: int, change: int) -> None:
        self.dead[link] = change < 0
        self.vertices[self.owners[link]].links += change
        self.vertices[self.graph.arcs[2 * link]].uses += change
        self.vertices[self.graph.arcs[2 * link + 1]].uses += change

    def _kill(self, link: int, doomed: list[int]) -> int:
        self._count(link, -1)
        if self.vertices[self.owners[link]].links == 0:
            user = self.vertices[self.owners[link]].first_user
            while user >= 0:
                doomed.append(user // 2)
                user = self.next_user[user]
        for arc in range(2 * link, 2 * link + 2):
            part = self.graph.arcs[arc]
            if self.vertices[part].uses == 0:
                first, last = self.graph.offsets[part] // 2, self.graph.offsets[part + 1] // 2
                doomed.extend(range(first, last))
        return 0

    def _root_is_readable(self) -> bool:
        """Counts cannot tell when a cycle has lost its way out, so cyclic forests are searched."""
        if not self.graph.is_cyclic:
            return True
        readable = self._readable()
        return readable[0]

    def _readable(self) -> list[bool]:
        readable = [
            self.graph.offsets[v] == self.graph.offsets[v + 1] for v in range(self.graph.size)
        ]
        stack = [vertex for vertex in range(self.graph.size) if readable[vertex]]
        while stack:
            user = self.vertices[cython.cast("int", stack.pop())].first_user
            while user >= 0:
                link, other = user // 2, self.graph.arcs[user ^ 1]
                if not self.dead[link] and readable[other] and not readable[self.owners[link]]:
                    readable[self.owners[link]] = True
                    stack.append(self.owners[link])
                user = self.next_user[user]
        return readable

    def commit(self) -> None:
        """Takes the removed links out of the store. The graph is of no more use after that."""
        readable = self._readable() if self.graph.is_cyclic else None
        for vertex in range(self.graph.size):
            first, last = self.graph.offsets[vertex] // 2, self.graph.offsets[vertex + 1] // 2
            following = -1
            for link in range(last - 1, first - 1, -1):
                pred, child = self.graph.arcs[2 * link], self.graph.arcs[2 * link + 1]
                has_parts = readable is None or (readable[pred] and readable[child])
                if has_parts and not self.dead[link]:
                    self.store.links[self.graph.links[link]].next = following
                    following = self.graph.links[link]
            if following >= 0:
                self.store.nodes[self.graph.nodes[vertex]].link = following
