"""A derivation as a tree of plain records, for explanations and messages."""

from collections.abc import Iterator
from typing import NamedTuple

from modelcc.forest.store import Store
from modelcc.grammar.data import Action, Edge


class Part(NamedTuple):
    """One edge of a derivation. `child` is a token, a rule's final node, or 0."""

    edge: Edge
    child: int
    before: int  # Where the token before it ends.
    start: int
    end: int


def parts_of(store: Store, node: int, at: int = 0) -> list[Part]:
    """What a node has read, from left to right. `at` places an empty node that has no place."""
    before = store.extent(node, at)[0]
    parts = []
    while node:
        edge, pred, child, _ = store.link(store.node(node)[1])
        end = store.extent(node, before)[2]
        parts.append(Part(store.tables.records[edge], child, *store.extent(child, end)))
        node = pred
    return parts[::-1]


def is_rule(store: Store, node: int) -> bool:
    return store.node(node)[0] >= 0


def class_of(store: Store, node: int) -> type | None:
    """The class that a rule's final node reads; `None` for any other node."""
    if not is_rule(store, node):
        return None
    edge = store.tables.records[store.link(store.node(node)[1])[0]]
    if edge.action == Action.SPLICE:
        return None
    return store.tables.grammar.elements[edge.element].definition.cls


def rules_in(store: Store, root: int) -> Iterator[tuple[Part, list[Part]]]:
    """Each rule that a derivation uses, parents first: how it was read, and what it read."""
    stack = [part for part in parts_of(store, root) if is_rule(store, part.child)]
    while stack:
        part = stack.pop()
        inside = parts_of(store, part.child, part.before)
        yield part, inside
        stack += [inner for inner in reversed(inside) if is_rule(store, inner.child)]
