"""Parts of a forest without cycles. They are copies where they differ, so the whole lives on."""

from collections.abc import Container
from typing import Any

import cython

if not cython.compiled:
    from math import inf as INFINITY

    from modelcc.forest.graph import Graph
    from modelcc.forest.store import compare
    from modelcc.memory import new_block


def without(graph: Graph, links: Container[int]) -> int:
    """The root of the readings that use none of these links of the store; -1 if there are none."""
    block = new_block(1)
    dropped = cython.cast("char*", block.zeroed(graph.link_count))
    for index in range(graph.link_count):
        dropped[index] = graph.links[index] in links
    return _copy(graph, dropped)


def within(graph: Graph, most: float) -> int:
    """The root of a forest that has every reading up to this cost, and few others."""
    store, block, dropped = graph.store, new_block(cython.sizeof("double")), new_block(1)
    is_dropped = cython.cast("char*", dropped.zeroed(graph.link_count))
    # How much worse than its best a vertex may turn out.
    slacks = cython.cast("double*", block.reserve(graph.size))
    for vertex in range(graph.size):
        slacks[vertex] = -1.0
    slacks[0] = most - store.nodes[graph.nodes[0]].cost + 1e-6
    for position in range(graph.size - 1, -1, -1):
        vertex = graph.components.order[position]
        for arc in range(graph.offsets[vertex], graph.offsets[vertex + 1], 2):
            way = store.links[graph.links[arc // 2]]
            slack = slacks[vertex] + store.nodes[graph.nodes[vertex]].cost
            slack -= store.cost_through(graph.links[arc // 2], way.pred, way.child)
            is_dropped[arc // 2] = slack < 0
            slacks[graph.arcs[arc]] = max(slacks[graph.arcs[arc]], slack)
            slacks[graph.arcs[arc + 1]] = max(slacks[graph.arcs[arc + 1]], slack)
    return _copy(graph, is_dropped)


def _copy(graph: Graph, dropped: Any) -> int:
    store, block = graph.store, new_block(cython.sizeof("int"))
    copies = cython.cast("int*", block.reserve(graph.size))
    for position in range(graph.size):
        vertex = graph.components.order[position]
        first, last, node = graph.offsets[vertex], graph.offsets[vertex + 1], graph.nodes[vertex]
        is_whole = True
        for arc in range(first, last):
            part = graph.arcs[arc]
            is_whole &= not dropped[arc // 2] and copies[part] == graph.nodes[part]
        copies[vertex] = node if is_whole else -1
        for arc in range(first, first if is_whole else last, 2):
            link = graph.links[arc // 2]
            pred, child = copies[graph.arcs[arc]], copies[graph.arcs[arc + 1]]
            if dropped[arc // 2] or pred < 0 or child < 0:
                continue
            if copies[vertex] < 0:
                copies[vertex] = store.derive(node, link, pred, child)
            else:
                store.join(copies[vertex], link, pred, child, 0.0)
    return copies[0]


def reaches(graph: Graph, elements: Container[int]) -> bytes:
    """For each vertex, whether it reads a member of one of these elements, at any depth."""
    store, block = graph.store, new_block(1)
    found = cython.cast("char*", block.zeroed(graph.size))
    for position in range(graph.size):
        vertex = graph.components.order[position]
        for arc in range(graph.offsets[vertex], graph.offsets[vertex + 1], 2):
            found[vertex] |= found[graph.arcs[arc]] | found[graph.arcs[arc + 1]]
            if found[vertex]:
                break
            edge = store.links[graph.links[arc // 2]].edge
            found[vertex] = store.tables.edges[edge].owner in elements
    return bytes([found[vertex] for vertex in range(graph.size)])


def ambiguous(graph: Graph) -> bytes:
    """For each vertex, whether it has more than one derivation."""
    block = new_block(1)
    found = cython.cast("char*", block.zeroed(graph.size))
    for position in range(graph.size):
        vertex = graph.components.order[position]
        found[vertex] = graph.offsets[vertex + 1] - graph.offsets[vertex] > 2
        for arc in range(graph.offsets[vertex], graph.offsets[vertex + 1]):
            found[vertex] |= found[graph.arcs[arc]]
    return bytes([found[vertex] for vertex in range(graph.size)])


def elements_in(graph: Graph) -> set[int]:
    """The numbers of the elements that some reading has."""
    found = set()
    for index in range(graph.link_count):
        element = graph.store.tables.edges[graph.store.links[graph.links[index]].edge].element
        if element >= 0:
            found.add(element)
    return found


def finishing(graph: Graph, elements: Container[int]) -> list[tuple[int, int, int]]:
    """Each link that builds one of these elements: its node, itself, and the element."""
    found: list[tuple[int, int, int]] = []
    for vertex in range(graph.size):
        for index in range(graph.offsets[vertex] // 2, graph.offsets[vertex + 1] // 2):
            edge = graph.store.tables.edges[graph.store.links[graph.links[index]].edge]
            if edge.elements and edge.element in elements:
                found.append((graph.nodes[vertex], graph.links[index], edge.element))
    return found


def token_spans(graph: Graph) -> dict[tuple[int, int], list[int]]:
    """The links that read a token, by its start and end."""
    found: dict[tuple[int, int], list[int]] = {}
    for index in range(graph.link_count):
        token = graph.store.nodes[graph.store.links[graph.links[index]].child]
        if token.state < -1:
            place = graph.store.origins[token.origin].start, token.end
            found.setdefault(place, []).append(graph.links[index])
    return found


def cheapest(graph: Graph, more: dict[int, float]) -> tuple[int, list[int]]:
    """The best derivation, or -1, if some links over tokens cost `more`; and which it uses.

    The derivation's own cost leaves that out.
    """
    store, block = graph.store, new_block(cython.sizeof("Best"))
    best = cython.cast("Best*", block.reserve(graph.size))
    for position in range(graph.size):
        vertex: int = graph.components.order[position]
        node, first = store.nodes[graph.nodes[vertex]], graph.offsets[vertex]
        best[vertex].cost = node.cost if node.state < 0 else INFINITY
        best[vertex].rank, best[vertex].arc = node.rank, -1
        for arc in range(first, graph.offsets[vertex + 1], 2):
            link = graph.links[arc // 2]
            pred, child = best[graph.arcs[arc]], best[graph.arcs[arc + 1]]
            cost = store.cost_through(link, 0, 0) + pred.cost + child.cost
            rank = store.rank_of(store.links[link].edge, 0, 0) + pred.rank + child.rank
            if store.nodes[store.links[link].child].state < 0:
                cost += more.get(link, 0.0)
            if cost < INFINITY and compare(cost, rank, best[vertex].cost, best[vertex].rank) < 0:
                best[vertex].cost, best[vertex].rank, best[vertex].arc = cost, rank, arc
    if best[0].arc < 0:
        return -1, []
    vertices, used = [0], list[int]()
    for vertex in vertices:
        arc = best[vertex].arc
        vertices += [graph.arcs[arc], graph.arcs[arc + 1]] if arc >= 0 else []
    for vertex in reversed(vertices):
        arc, best[vertex].node = best[vertex].arc, graph.nodes[vertex]
        if arc >= 0:
            link = graph.links[arc // 2]
            pred, child = best[graph.arcs[arc]], best[graph.arcs[arc + 1]]
            best[vertex].node = store.derive(graph.nodes[vertex], link, pred.node, child.node)
            used += [link] if link in more else []
    return best[0].node, used
