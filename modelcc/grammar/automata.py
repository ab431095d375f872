"""Small operations on one automaton, given as its list of edges."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from modelcc.grammar.data import FINAL, NO_SLOT, START, Edge, Step
from modelcc.model.records import one_of


def reachable(origin: int, arcs: Iterable[tuple[int, int]]) -> set[int]:
    successors = defaultdict(list)
    for source, target in arcs:
        successors[source].append(target)
    found, stack = {origin}, [origin]
    while stack:
        for target in successors[stack.pop()]:
            if target not in found:
                found.add(target)
                stack.append(target)
    return found


def trimmed(edges: Sequence[Edge]) -> list[Edge]:
    """The edges that lie on a path from `START` to `FINAL`."""
    forward = reachable(START, ((edge.source, edge.target) for edge in edges))
    backward = reachable(FINAL, ((edge.target, edge.source) for edge in edges))
    return [edge for edge in edges if edge.source in forward and edge.target in backward]


def accepting_states(edges: Sequence[Edge]) -> set[int]:
    """The states from which the rule can end without consuming more text."""
    silent = (edge for edge in edges if not edge.consumes and edge.step != Step.AT_END)
    return reachable(FINAL, ((edge.target, edge.source) for edge in silent))


def folded(edges: Sequence[Edge]) -> list[Edge]:
    """Bypasses the states that can only accept, which saves the chart an item per element."""
    outgoing = defaultdict(list)
    for edge in edges:
        outgoing[edge.source].append(edge)
    exits = {
        state: only
        for state, (only, *others) in outgoing.items()
        if not others and state != START
        if (only.target, only.step, only.slot) == (FINAL, Step.NOTHING, NO_SLOT)
    }
    return [
        edge._replace(target=FINAL, parameters=edge.parameters + exits[edge.target].parameters)
        if edge.target in exits
        else edge
        for edge in edges
        if edge.source not in exits
    ]


def any_order(units: Sequence[int], gap: int, owner: int) -> list[Edge]:
    """Reads each of these symbols once: any with text in any order, then the rest as empty.

    A state is the set of units that were read, so there are 2 ** len(units) of each kind.
    """
    everything = (1 << len(units)) - 1

    def state(read: int, closing: bool) -> int:
        return FINAL if read == everything else START if read == 0 else 2 * read + closing

    edges = []
    for read in range(everything):
        unread = [index for index in range(len(units)) if not read >> index & 1]
        source = state(read, closing=False)
        share = (one_of(read.bit_count() + 1),)  # These multiply to one over the number of orders.
        for index in unread:
            target = state(read | 1 << index, closing=False)
            edges.append(
                Edge(source, target, Step.RULE, units[index], gap, parameters=share, owner=owner)
            )
        closed = state(read | 1 << unread[0], closing=True)
        edges.append(Edge(source, closed, Step.EMPTY, units[unread[0]], owner=owner))
        if read & 1:
            edges.append(edges[-1]._replace(source=state(read, closing=True)))
    return edges
