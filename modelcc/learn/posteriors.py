"""The outside pass: how often the readings of a forest use each edge and token, on average."""

import cython

from modelcc.limits import Budget

if not cython.compiled:
    from math import exp

    from modelcc.forest.graph import Graph
    from modelcc.memory import new_block


def expected_uses(
    graph: Graph, inside: list[float], budget: Budget
) -> tuple[dict[int, float], dict[int, float]]:
    """By edge, and by token node. `inside` has the logarithm of each vertex's sum."""
    share_block = new_block(cython.sizeof("double"))
    flow_block = new_block(cython.sizeof("double"))
    total_block = new_block(cython.sizeof("double"))
    shares = cython.cast("double*", share_block.reserve(graph.link_count))
    flows = cython.cast("double*", flow_block.zeroed(graph.size))
    totals = cython.cast("double*", total_block.zeroed(graph.size))
    _share_out(graph, inside, shares)
    flows[0] = 1.0
    for component in range(graph.components.count - 1, -1, -1):
        entered = moved = _pass_down(graph, component, shares, flows, totals)
        if graph.is_cyclic and graph.is_cycle(component):
            while moved > 1e-15 * entered:  # The nearer its weight is to 1, the more rounds.
                budget.check()
                moved = _pass_down(graph, component, shares, flows, totals)
    return _uses(graph, shares, totals)


def _share_out(graph: Graph, inside: list[float], shares: list[float]) -> int:
    """Gives each link its share of its vertex's sum."""
    for vertex in range(graph.size):
        for arc in range(graph.offsets[vertex], graph.offsets[vertex + 1], 2):
            parts = inside[graph.arcs[arc]] + inside[graph.arcs[arc + 1]]
            cost = graph.store.cost_through(graph.links[arc // 2], 0, 0)
            shares[arc // 2] = exp(parts - inside[vertex] - cost)
    return 0


def _uses(
    graph: Graph, shares: list[float], totals: list[float]
) -> tuple[dict[int, float], dict[int, float]]:
    store = graph.store
    edges: dict[int, float] = {}
    tokens: dict[int, float] = {}
    for vertex in range(graph.size):
        if store.nodes[graph.nodes[vertex]].state < -1:
            tokens[graph.nodes[vertex]] = totals[vertex]
        for index in range(graph.offsets[vertex] // 2, graph.offsets[vertex + 1] // 2):
            edge, uses = store.links[graph.links[index]].edge, totals[vertex] * shares[index]
            edges[edge] = edges.get(edge, 0.0) + uses
    return edges, tokens


def _pass_down(
    graph: Graph, component: int, shares: list[float], flows: list[float], totals: list[float]
) -> float:
    """Hands what has flowed into a component's vertices on to their parts, and says how much."""
    moved, starts = 0.0, graph.components.starts
    for position in range(starts[component], starts[component + 1]):
        vertex = graph.components.order[position]
        flow, flows[vertex] = flows[vertex], 0.0
        totals[vertex] += flow
        moved += flow
        for arc in range(graph.offsets[vertex], graph.offsets[vertex + 1]):
            flows[graph.arcs[arc]] += flow * shares[arc // 2]
    return moved
