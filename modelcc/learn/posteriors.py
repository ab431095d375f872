"""The outside pass: how often the readings of a forest use each edge and token, on average."""

import cython

if not cython.compiled:
    from math import exp

    from modelcc.forest.graph import Graph
    from modelcc.memory import new_block


def expected_uses(graph: Graph, inside: list[float]) -> tuple[dict[int, float], dict[int, float]]:
    """By edge, and by token node. `inside` has the logarithm of each vertex's sum."""
    store, share_block = graph.store, new_block(cython.sizeof("double"))
    flow_block, total_block = new_block(cython.sizeof("double")), new_block(cython.sizeof("double"))
    shares = cython.cast("double*", share_block.reserve(graph.link_count))
    flows = cython.cast("double*", flow_block.zeroed(graph.size))
    totals = cython.cast("double*", total_block.zeroed(graph.size))
    for vertex in range(graph.size):
        for arc in range(graph.offsets[vertex], graph.offsets[vertex + 1], 2):
            parts = inside[graph.arcs[arc]] + inside[graph.arcs[arc + 1]]
            shares[arc // 2] = exp(
                parts - inside[vertex] - store.cost_through(graph.links[arc // 2], 0, 0)
            )
    flows[0] = 1.0
    for component in range(graph.components.count - 1, -1, -1):
        entered = moved = _pass_down(graph, component, shares, flows, totals)
        while moved > 1e-15 * entered and graph.is_cyclic:  # Round and round a cycle.
            moved = _pass_down(graph, component, shares, flows, totals)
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
    moved = 0.0
    for position in range(
        graph.components.starts[component], graph.components.starts[component + 1]
    ):
        vertex = graph.components.order[position]
        flow, flows[vertex] = flows[vertex], 0.0
        totals[vertex] += flow
        moved += flow
        for arc in range(graph.offsets[vertex], graph.offsets[vertex + 1]):
            flows[graph.arcs[arc]] += flow * shares[arc // 2]
    return moved
