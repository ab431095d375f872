"""The shortest way from each state to the end of its rule: what must still come there."""

import math
from collections import defaultdict
from heapq import heappop, heappush

from modelcc.grammar.data import FINAL, Step
from modelcc.predict.masses import Masses


class Completions:
    """The way with the fewest tokens and elements, and of those the likeliest.

    Attributes:
        costs: For each state, the negative logarithm of that way's weight.
        edges: For each state, the first edge of that way.
    """

    def __init__(self, masses: Masses) -> None:
        tables, program = masses.tables, masses.language.program
        incoming = defaultdict(list)
        for edge, record in enumerate(tables.records):
            source, target, weight = tables.transition(edge)
            if record.step == Step.RULE:
                weight *= masses.of_symbol(tables.terminal_count + record.symbol)
            elif record.step == Step.EMPTY:
                node = program.silent_nodes.get(tables.starts[record.symbol] + FINAL)
                weight *= 0.0 if node is None else math.exp(-program.empties.node(node)[2])
            if weight > 0 and record.step != Step.AT_END:
                incoming[target].append((source, edge, record.consumes, -math.log(weight)))
        self.costs, self.edges = [math.inf] * tables.state_count, [-1] * tables.state_count
        heap = [(0, 0.0, start + FINAL, -1) for start in tables.starts[:-1]]
        while heap:
            length, cost, state, edge = heappop(heap)
            if self.costs[state] == math.inf:
                self.costs[state], self.edges[state] = cost, edge
                for source, before, consumes, more in incoming[state]:
                    heappush(heap, (length + consumes, cost + more, source, before))
