"""The shared packed parse forest (Scott 2008), as the chart writes it.

A node is a token, or an automaton state over a stretch of text. Each of its links is one way to
get there: an edge, from a predecessor node, over a child node. The first link is the best, so
following first links from any node gives one derivation. Node 0 is nothing at all.
"""

from typing import Any

import cython

if not cython.compiled:
    from modelcc.grammar.tables import Tables
    from modelcc.memory import new_block


def compare(cost: float, rank: int, other_cost: float, other_rank: int) -> int:
    """Below, at or above zero as the first score is better, the same or worse."""
    if cost < other_cost - 1e-9:
        return -1
    if cost > other_cost + 1e-9:
        return 1
    return (rank > other_rank) - (rank < other_rank)


def ties(cost: float, rank: int, other_cost: float, other_rank: int) -> bool:
    """Whether nothing but their numbers of elements tells two scores apart."""
    return compare(cost, rank >> 32, other_cost, other_rank >> 32) == 0


class Store:
    """Unless it `keeps_all`, a node keeps one rival beside its best link: a tied one if any."""

    def __init__(self, tables: Tables, empties: "Store | None", keeps_all: bool) -> None:
        self.tables = tables
        self.keeps_all = keeps_all
        self.values: list[Any] = []
        self.node_count = self.link_count = self.origin_count = self.step_count = 0
        self.has_merges = False
        self._nodes = new_block(cython.sizeof("Node"))
        self._links = new_block(cython.sizeof("Link"))
        self._origins = new_block(cython.sizeof("Origin"))
        self._steps = new_block(cython.sizeof("LeoStep"))
        self._completed: dict[int, tuple[int, int, Any]] | None = None
        self.add_node(-1, -1, -1, 0.0, 0)
        if empties is not None:
            self._copy_empties(empties)

    def _copy_empties(self, empties: "Store") -> int:
        self.has_merges = empties.has_merges
        for node in range(1, empties.node_count):
            found = empties.nodes[node]
            self.add_node(found.state, -1, -1, found.cost, found.rank)
            self.nodes[node].link = found.link
        for link in range(empties.link_count):
            way = empties.links[link]
            self.add_link(way.edge, way.pred, way.child, 0.0, way.next)
        return 0

    def add_node(self, state: int, origin: int, end: int, cost: float, rank: int) -> int:
        node = self.node_count
        if node == self._nodes.capacity:
            self.nodes = cython.cast("Node*", self._nodes.reserve(node + 64))
        self.nodes[node].cost = cost
        self.nodes[node].rank = rank
        self.nodes[node].state = state
        self.nodes[node].origin = origin
        self.nodes[node].end = end
        self.nodes[node].link = -1
        self.node_count += 1
        return node

    def add_link(self, edge: int, pred: int, child: int, extra: float, following: int) -> int:
        link = self.link_count
        if link == self._links.capacity:
            self.links = cython.cast("Link*", self._links.reserve(link + 64))
        self.links[link].edge = edge
        self.links[link].pred = pred
        self.links[link].child = child
        self.links[link].extra = extra
        self.links[link].next = following
        self.link_count += 1
        return link

    def add_item(
        self,
        state: int,
        origin: int,
        end: int,
        cost: float,
        rank: int,
        edge: int,
        pred: int,
        child: int,
        extra: float,
    ) -> int:
        """A node with its first link."""
        node = self.add_node(state, origin, end, cost, rank)
        self.nodes[node].link = self.add_link(edge, pred, child, extra, -1)
        return node

    def add_token(
        self, terminal: int, origin: int, end: int, cost: float, rank: int, value: Any
    ) -> int:
        """A token that has a value. A literal is a node without one."""
        node = self.add_node(-2 - terminal, origin, end, cost, rank)
        self.nodes[node].link = len(self.values)
        self.values.append(value)
        return node

    def extended(self, pred: int, edge: int, child: int) -> int:
        """A new item: `pred` moved over a child. Either may be empty, and have no place."""
        first, second = self.nodes[pred], self.nodes[child]
        origin = first.origin if first.origin >= 0 else second.origin
        end = second.end if second.origin >= 0 else first.end
        cost, rank = self.cost_of(edge, pred, child), self.rank_of(edge, pred, child)
        state = self.tables.edges[edge].target
        return self.add_item(state, origin, end, cost, rank, edge, pred, child, 0.0)

    def start_of(self, origin: int) -> int:
        return self.origins[cython.cast("int", origin)].start

    def move_origins(self, starts: Any) -> None:
        """Takes up one of the texts that share the store: a chain of `(earlier, origin, start)`."""
        self._completed = None
        while starts is not None:
            starts, origin, start = starts
            self.origins[cython.cast("int", origin)].start = start

    def add_origin(self, after: int, start: int) -> int:
        origin = self.origin_count
        if origin == self._origins.capacity:
            self.origins = cython.cast("Origin*", self._origins.reserve(origin + 32))
        self.origins[origin].after = after
        self.origins[origin].start = start
        self.origin_count += 1
        return origin

    def add_step(self, edge: int, pred: int, origin: int, up: int) -> int:
        step = self.step_count
        self.steps = cython.cast("LeoStep*", self._steps.reserve(step + 1))
        self.steps[step].edge = edge
        self.steps[step].pred = pred
        self.steps[step].origin = origin
        self.steps[step].up = up
        self.steps[step].top = step if up < 0 else self.steps[up].top
        self.steps[step].cost = self.cost_of(edge, pred, 0) + (0 if up < 0 else self.steps[up].cost)
        self.steps[step].rank = self.rank_of(edge, pred, 0) + (0 if up < 0 else self.steps[up].rank)
        self.step_count += 1
        return step

    def cost_of(self, edge: int, pred: int, child: int) -> float:
        return self.tables.edges[edge].cost + self.nodes[pred].cost + self.nodes[child].cost

    def rank_of(self, edge: int, pred: int, child: int) -> int:
        return self.tables.edges[edge].elements + self.nodes[pred].rank + self.nodes[child].rank

    def cost_through(self, link: int, pred: int, child: int) -> float:
        """The cost by a link, if these took the places of its two parts."""
        return self.cost_of(self.links[link].edge, pred, child) + self.links[link].extra

    def derive(self, like: int, link: int, pred: int, child: int) -> int:
        """A new node in the place of `like`, with just a copy of a link, over these parts."""
        found = self.nodes[like]
        node = self.add_node(found.state, found.origin, found.end, 0.0, 0)
        self.append(node, -1, link, pred, child, 0.0)
        return node

    def append(self, node: int, last: int, link: int, pred: int, child: int, more: float) -> int:
        """Copies a link, at `more` cost, to behind a node's `last`. The first sets its score."""
        way = self.links[link]
        copy = self.add_link(way.edge, pred, child, way.extra + more, -1)
        if last >= 0:
            self.links[last].next = copy
            self.has_merges = True
        else:
            self.nodes[node].link = copy
            self.nodes[node].cost = self.cost_through(copy, pred, child)
            self.nodes[node].rank = self.rank_of(way.edge, pred, child)
        return copy

    def join(self, node: int, link: int, pred: int, child: int, more: float) -> int:
        """Copies a link, at `more` cost, to a node that has others. The best stays in front."""
        way = self.links[link]
        copy = self.attach(node, way.edge, pred, child, way.extra + more)
        cost, rank = self.cost_through(copy, pred, child), self.rank_of(way.edge, pred, child)
        if compare(cost, rank, self.nodes[node].cost, self.nodes[node].rank) < 0:
            self.promote(node, copy)
            self.nodes[node].cost, self.nodes[node].rank = cost, rank
        return copy

    def attach(self, node: int, edge: int, pred: int, child: int, extra: float) -> int:
        """Adds a link behind the node's best one, whatever its score."""
        best = self.nodes[node].link
        link = self.add_link(edge, pred, child, extra, -1 if best < 0 else self.links[best].next)
        if best < 0:
            self.nodes[node].link = link
        else:
            self.links[best].next = link
            self.has_merges = True
        return link

    def offer(
        self, node: int, edge: int, pred: int, child: int, extra: float, cost: float, rank: int
    ) -> bool:
        """Adds another way to reach a node, and says whether it is the best so far."""
        is_better = compare(cost, rank, self.nodes[node].cost, self.nodes[node].rank) < 0
        link = self._twin(node, edge, pred, child) if self.nodes[child].state < -1 else -1
        if link >= 0:
            if cost >= self.cost_through(link, pred, self.links[link].child) and not is_better:
                return False
        elif self.keeps_all or self.links[self.nodes[node].link].next < 0:
            link = self.attach(node, edge, pred, child, extra)
        elif is_better or ties(cost, rank, self.nodes[node].cost, self.nodes[node].rank):
            link = self.links[self.nodes[node].link].next
        else:
            return False
        self.links[link].edge, self.links[link].pred = edge, pred
        self.links[link].child, self.links[link].extra = child, extra
        if is_better:
            self.promote(node, link)
            self.nodes[node].cost, self.nodes[node].rank = cost, rank
        return is_better

    def _twin(self, node: int, edge: int, pred: int, token: int) -> int:
        """A link that gives the same member the same value from the same text, or -1.

        Two arms of a union can, and that is one reading.
        """
        link, new = self.nodes[node].link, self.tables.edges[edge]
        while link >= 0:
            way = self.links[link]
            if way.pred == pred and way.edge >= 0 and way.edge != edge and new.slot >= 0:
                old, other = self.tables.edges[way.edge], self.nodes[way.child]
                if (
                    (old.slot == new.slot and old.owner == new.owner and old.source == new.source)
                    and (other.state < -1 and other.origin == self.nodes[token].origin)
                    and self._value(way.edge, way.child) == self._value(edge, token)
                ):
                    return link
            link = way.next
        return link

    def _value(self, edge: int, token: int) -> tuple[type, Any]:
        is_literal = self.tables.edges[edge].has_constant
        value = self.tables.constants[edge] if is_literal else self.values[self.nodes[token].link]
        return type(value), value

    def promote(self, node: int, link: int) -> None:
        """Moves one of a node's links to the front."""
        before = self.nodes[node].link
        if before == link:
            return
        while self.links[before].next != link:
            before = self.links[before].next
        self.links[before].next = self.links[link].next
        self.links[link].next = self.nodes[node].link
        self.nodes[node].link = link

    def unfold(self, top: int) -> int:
        """Replaces a node's Leo links with the chains of completions that they stand for."""
        best = link = self.nodes[top].link
        folded, before = [], -1
        while link >= 0:
            if self.links[link].edge >= 0:
                before = link
            elif before < 0:
                self.nodes[top].link = self.links[link].next
            else:
                self.links[before].next = self.links[link].next
            if self.links[link].edge < 0:
                folded.append(link)
            link = self.links[link].next
        # A chain can only run into nodes that exist if it is not the only way to the top.
        is_alone = len(folded) == 1 and before < 0
        for link in folded:
            known = None if is_alone else self._completed_beside(top)
            step, child = self.links[link].pred, self.links[link].child
            self._unfold_chain(top, step, child, link == best, known)
        return 0

    def _unfold_chain(self, top: int, step: int, child: int, is_best: bool, known: Any) -> int:
        while self.steps[step].up >= 0:
            found = self.steps[step]
            state = self.tables.edges[found.edge].target
            node = -1 if known is None else known.get((state, found.origin), -1)
            if node < 0:
                node = self.add_node(state, found.origin, self.nodes[top].end, 1e300, 0)
                if known is not None:
                    known[state, found.origin] = node
            if not self._merge(node, found.edge, found.pred, child, False) and not is_best:
                return 0
            step, child = found.up, node
        self._merge(top, self.steps[step].edge, self.steps[step].pred, child, is_best)
        return 0

    def _merge(self, node: int, edge: int, pred: int, child: int, is_best: bool) -> bool:
        """Like `offer`, for a link that may be there already. Says whether anything changed."""
        link = self.nodes[node].link
        while link >= 0:
            way = self.links[link]
            if way.child == child and way.pred == pred and way.edge == edge:
                break
            link = way.next
        is_new = link < 0
        if is_new:
            link = self.attach(node, edge, pred, child, 0.0)
        cost, rank = self.cost_of(edge, pred, child), self.rank_of(edge, pred, child)
        if is_best or compare(cost, rank, self.nodes[node].cost, self.nodes[node].rank) < 0:
            self.promote(node, link)
            self.nodes[node].cost, self.nodes[node].rank = cost, rank
            return True
        return is_new

    def _completed_beside(self, node: int) -> dict[tuple[int, int], int]:
        """The nodes of a node's Earley set, which lie next to each other, by state and origin."""
        if self._completed is None:
            self._completed = {}
        end = self.nodes[node].end
        first, last, known = self._completed.get(end, (0, 0, None))
        if known is None or not first <= node < last:  # A repair can put several sets at one end.
            while self.nodes[node - 1].state >= 0 and self.nodes[node - 1].end == end:
                node -= 1
            first, known = node, {}
            while node < self.node_count and self.nodes[node].state >= 0:
                if self.nodes[node].end != end:
                    break
                known[self.nodes[node].state, self.nodes[node].origin] = node
                node += 1
            self._completed[end] = first, node, known
        return known  # type: ignore[no-any-return]

    def ambiguous_nodes(self, root: int) -> list[int]:
        """The nodes of the best derivation that have a second link."""
        found: list[int] = []
        pending = new_block(cython.sizeof("int"))
        stack = cython.cast("int*", pending.reserve(64))
        stack[0], size = root, 1 if self.has_merges else 0
        while size:
            size -= 1
            node: int = stack[size]
            while self.nodes[node].state >= 0:
                link = self.nodes[node].link
                if self.links[link].edge < 0 or self.links[link].next >= 0:
                    self.unfold(node)
                    link = self.nodes[node].link
                if self.links[link].next >= 0:
                    found.append(node)
                stack = cython.cast("int*", pending.reserve(size + 1))
                stack[size] = self.links[link].child
                size += 1
                node = self.links[link].pred
        return found

    def tied_link(self, node: int) -> int:
        """A link of an unfolded node that ties with its best one, or -1."""
        link = self.links[self.nodes[node].link].next
        while link >= 0:
            way = self.links[link]
            cost = self.cost_through(link, way.pred, way.child)
            rank = self.rank_of(way.edge, way.pred, way.child)
            if ties(cost, rank, self.nodes[node].cost, self.nodes[node].rank):
                break
            link = way.next
        return link

    def node(self, node: int) -> tuple[int, int, float, int]:
        """A node's state, first link, cost and rank, for the modules that are not compiled."""
        if self.nodes[node].state >= 0 and self.links[self.nodes[node].link].edge < 0:
            self.unfold(node)
        found = self.nodes[node]
        return found.state, found.link, found.cost, found.rank

    def link(self, link: int) -> tuple[int, int, int, int]:
        """A link's edge, predecessor, child and next link."""
        way = self.links[link]
        return way.edge, way.pred, way.child, way.next

    def ways(self, node: int) -> list[tuple[int, int, int, int]]:
        """Each link of a node, with its edge, predecessor and child."""
        found, link = [], self.nodes[node].link if self.nodes[node].state >= 0 else -1
        while link >= 0:
            way = self.links[link]
            found.append((link, way.edge, way.pred, way.child))
            link = way.next
        return found

    def spelled_out(self, derivation: int) -> tuple[int, ...]:
        """The edges and tokens of a derivation, which are the same in every copy of it."""
        found, stack = [], [derivation]
        while stack:
            node = cython.cast("int", stack.pop())
            if self.nodes[node].state < 0:
                found.append(-node)
                continue
            way = self.links[cython.cast("int", self.node(node)[1])]
            found.append(way.edge)
            stack += [way.pred, way.child]
        return tuple(found)

    def extent(self, node: int, at: int) -> tuple[int, int, int]:
        """Where the token before a node ends, and where the node starts and ends.

        An empty node that has no place of its own is taken to be `at` this offset.
        """
        found = self.nodes[node]
        if found.origin >= 0:
            return self.origins[found.origin].after, self.origins[found.origin].start, found.end
        at = found.end if found.end >= 0 else at
        return at, at, at
