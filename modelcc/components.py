"""Strongly connected components (Tarjan 1972), in linear time and without recursion.

The grammar analyses and the forest both need them on every run, where networkx would take
longer to import than a whole parse.
"""

from typing import Any

import cython

if not cython.compiled:
    from modelcc.memory import new_block


FINISHED = 0x7FFFFFFF


class Components:
    """The components of a graph, each after all those that it reaches."""

    def find(self, size: int, offsets: Any, targets: Any) -> int:
        """The arcs of vertex v are `targets[offsets[v]:offsets[v + 1]]`."""
        self._order, self._starts = new_block(cython.sizeof("int")), new_block(cython.sizeof("int"))
        self.order = cython.cast("int*", self._order.reserve(size))
        self.starts = cython.cast("int*", self._starts.zeroed(size + 1))
        self.count = 0
        scratch = new_block(cython.sizeof("Vertex"))
        vertices = cython.cast("Vertex*", scratch.zeroed(size))
        # Tarjan's stack grows down from the end of `order`, and finished vertices up from 0.
        top, finished, discovered = size, 0, 0
        for root in range(size):
            vertex = root if vertices[root].number == 0 else -1
            vertices[root].caller = -1
            while vertex >= 0:
                if vertices[vertex].number == 0:
                    discovered += 1
                    vertices[vertex].number = vertices[vertex].low = discovered
                    vertices[vertex].next_arc = offsets[vertex]
                    top -= 1
                    self.order[top] = vertex
                if vertices[vertex].next_arc < offsets[vertex + 1]:
                    target = targets[vertices[vertex].next_arc]
                    if vertices[target].number == 0:
                        vertices[target].caller = vertex
                        vertex = target
                    else:
                        vertices[vertex].low = min(vertices[vertex].low, vertices[target].low)
                        vertices[vertex].next_arc += 1
                    continue
                if vertices[vertex].low == vertices[vertex].number:
                    while vertices[vertex].low != FINISHED:
                        member = self.order[top]
                        top += 1
                        vertices[member].low = FINISHED
                        self.order[finished] = member
                        finished += 1
                    self.count += 1
                    self.starts[self.count] = finished
                vertex = vertices[vertex].caller
        return self.count


def unions_over_reachable(values: list[int], successors: list[list[int]]) -> list[int]:
    """For each vertex, the union of the bit sets of all that it reaches, itself included."""
    offsets, arcs = new_block(cython.sizeof("int")), new_block(cython.sizeof("int"))
    starts = cython.cast("int*", offsets.zeroed(len(values) + 1))
    targets = cython.cast("int*", arcs.reserve(sum(map(len, successors))))
    for vertex in range(len(values)):
        starts[vertex + 1] = starts[vertex]
        for target in successors[vertex]:
            targets[starts[vertex + 1]] = target
            starts[vertex + 1] += 1
    components = Components()
    unions = list(values)
    for component in range(components.find(len(values), starts, targets)):
        first, last = components.starts[component], components.starts[component + 1]
        union = unions[components.order[first]]
        for index in range(first, last):
            vertex = components.order[index]
            for arc in range(starts[vertex], starts[vertex + 1]):
                union |= unions[targets[arc]]
        for index in range(first, last):
            unions[components.order[index]] = union
    return unions
