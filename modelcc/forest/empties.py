"""What a grammar reads without text. It is the same everywhere, so it is made only once."""

from typing import NamedTuple

from modelcc.forest.graph import Graph
from modelcc.forest.store import Store
from modelcc.grammar.data import START, Step
from modelcc.grammar.tables import Tables
from modelcc.limits import Budget, Limits


class Empties(NamedTuple):
    """A store that each chart starts from, and its node for each state that needs no text."""

    store: Store
    anywhere: dict[int, int]
    at_end: dict[int, int]


def find_empties(tables: Tables) -> Empties:
    store = Store(tables, None, True)
    anywhere = at_end = _add_nodes(store, at_end=False)
    if any(record.step == Step.AT_END for record in tables.records):
        at_end = _add_nodes(store, at_end=True)
    Graph(store, range(store.node_count), Budget(Limits())).rescore()
    return Empties(store, anywhere, at_end)


def _add_nodes(store: Store, at_end: bool) -> dict[int, int]:
    tables = store.tables
    starts = {start + START for start in tables.starts}
    states = tables.silent_states(at_end)
    nodes = {s: 0 if s in starts else store.add_node(s, -1, -1, 0.0, 0) for s in sorted(states)}
    for state, node in nodes.items():
        for edge, target, final in tables.silent_edges(state):
            is_open = at_end or tables.records[edge].step != Step.AT_END
            if is_open and (final < 0 or final in nodes):
                store.attach(nodes[target], edge, node, nodes.get(final, 0), 0.0)
    return nodes
