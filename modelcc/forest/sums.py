"""Sums over all the readings of a forest: how many there are, and their total probability."""

from typing import Any

import cython

from modelcc.forest.cycles import Term, log_solution

if not cython.compiled:
    from math import exp, log1p

    from modelcc.forest.graph import Graph
    from modelcc.memory import new_block


def counts(graph: Graph) -> list[int]:
    """The number of derivations of each vertex, in a graph without cycles."""
    found: list[Any] = [1] * graph.size
    for index in range(graph.size):
        vertex = graph.components.order[index]
        first = graph.offsets[vertex]
        for arc in range(first, graph.offsets[vertex + 1], 2):
            ways = found[graph.arcs[arc]] * found[graph.arcs[arc + 1]]
            found[vertex] = ways if arc == first else found[vertex] + ways
    return found


def log_totals(graph: Graph) -> list[float]:
    """The logarithm of the inside probability of each vertex. Raises `DivergenceError`."""
    block = new_block(cython.sizeof("double"))
    inside = cython.cast("double*", block.zeroed(graph.size))
    for component in range(graph.components.count):
        if graph.is_cyclic and graph.is_cycle(component):
            _solve_cycle(graph, component, inside)
            continue
        vertex = graph.components.order[graph.components.starts[component]]
        first = graph.offsets[vertex]
        total = -graph.store.nodes[graph.nodes[vertex]].cost  # All there is to a token.
        for arc in range(first, graph.offsets[vertex + 1], 2):
            pred, child = graph.arcs[arc], graph.arcs[arc + 1]
            term = _log_weight(graph, arc // 2) + inside[pred] + inside[child]
            total = term if arc == first else max(total, term) + log1p(exp(-abs(total - term)))
        inside[vertex] = total
    return [inside[vertex] for vertex in range(graph.size)]


def _log_weight(graph: Graph, index: int) -> float:
    return -graph.store.cost_through(graph.links[index], 0, 0)


def _solve_cycle(graph: Graph, component: int, inside: Any) -> int:
    first, last = graph.components.starts[component], graph.components.starts[component + 1]
    unknowns = {graph.components.order[index]: index - first for index in range(first, last)}
    terms, best = [], []
    for index in range(first, last):
        vertex = graph.components.order[index]
        best.append(-graph.store.nodes[graph.nodes[vertex]].cost)
        for arc in range(graph.offsets[vertex], graph.offsets[vertex + 1], 2):
            pred, child = graph.arcs[arc], graph.arcs[arc + 1]
            # The unknowns are still 0 in `inside`.
            weight = _log_weight(graph, arc // 2) + inside[pred] + inside[child]
            factors = [unknowns[factor] for factor in (pred, child) if factor in unknowns]
            terms.append(Term(index - first, weight, factors))
    solution = log_solution(terms, best)
    for index in range(first, last):
        inside[graph.components.order[index]] = solution[index - first]
    return 0
