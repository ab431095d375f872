"""A result as a flat list of boxes, which the parse graph and the page both draw."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from typing import Any

import attrs

from modelcc.collector import collector_paused
from modelcc.model.labelled import Token, Tree
from modelcc.model.tree import is_element, items_of, member_names, neighbours, span_of
from modelcc.readings.forest import Reading
from modelcc.semantics.factors import Factor
from modelcc.text import Span

NO_PARENT = -1


@attrs.define
class Node:
    """`member` is the one that holds it. A node that `is_outside` is only a reference's target."""

    label: str
    values: list[str]
    span: Span | None = None
    member: str = ""
    parent: int = NO_PARENT
    is_leaf: bool = True
    is_outside: bool = False
    references: list[tuple[str, int]] = attrs.Factory(list)
    factors: list[Factor] = attrs.Factory(list)


def nodes_of(root: object) -> list[Node]:
    """Parents first, children in the order of the text. A list stands for several roots."""
    return _flattened(items_of(root), {})[0]


def nodes_of_reading(reading: Reading[Any]) -> list[Node]:
    """The nodes, each with the factors that are its own."""
    if (parts := reading._parts()) is None:
        nodes = nodes_of(reading.root)
        _share_by_span(nodes, reading.explain())
        return nodes
    root, elements = parts
    nodes, numbers = _flattened([root], {id(element): span for element, span, _ in elements})
    for element, _, factors in elements:
        nodes[numbers.get(id(element), 0)].factors += factors
    return nodes


@collector_paused()
def _flattened(roots: list[Any], spans: Mapping[int, Span]) -> tuple[list[Node], dict[int, int]]:
    """The nodes, and their numbers by the identity of their elements."""
    nodes: list[Node] = []
    numbers: dict[int, int] = {}
    links: list[tuple[int, str, Any]] = []
    stack = [(NO_PARENT, "", root) for root in reversed(roots)]
    while stack:
        parent, member, value = stack.pop()
        if is_element(value) and numbers.setdefault(id(value), len(nodes)) != len(nodes):
            if parent != NO_PARENT:  # It is shared, or on a cycle.
                links.append((parent, member, value))
            continue
        number, held = len(nodes), list(_held(value))
        parts = [(number, name, item) for name, item, is_target in held if not is_target]
        links += [(number, name, item) for name, item, is_target in held if is_target]
        span = span_of(value) or spans.get(id(value))
        nodes.append(Node(*_words(value), span, member, parent, is_leaf=not parts))
        stack += reversed(_in_text_order(parts))
    for owner, member, target in links:
        if numbers.setdefault(id(target), len(nodes)) == len(nodes):
            nodes.append(Node(*_words(target), span_of(target), is_outside=True))
        nodes[owner].references.append((member, numbers[id(target)]))
    return nodes, numbers


def _held(value: object) -> Iterable[tuple[str, Any, bool]]:
    if type(value) is not Tree:
        return neighbours(value)
    return [] if _is_word(value) else [("", child, False) for child in value.children]


def _is_word(tree: Tree) -> bool:
    return len(tree.children) == 1 and isinstance(tree.children[0], str)


def _in_text_order(parts: list[tuple[int, str, Any]]) -> list[tuple[int, str, Any]]:
    """Floating members and free order make it differ from the order of the members."""
    if len(parts) < 2:
        return parts
    starts = [span.start for *_, item in parts if (span := span_of(item))]
    if len(starts) < len(parts):
        return parts
    return [parts[index] for index in sorted(range(len(parts)), key=starts.__getitem__)]


def _words(value: object) -> tuple[str, list[str]]:
    """A box's heading, and the lines under it."""
    if type(value) is Tree:
        return value.label, [str(value.children[0])] if _is_word(value) else []
    if not is_element(value):
        terminal = value.type if isinstance(value, Token) else ""
        return "" if terminal.startswith("_") else terminal, [_plain(value)]
    if not member_names(value) and (span := span_of(value)) and span.text:
        return type(value).__name__, [span.text]
    values = list(_plain_members(value))
    is_alone = len(values) == 1 and all(is_target for *_, is_target in neighbours(value))
    return type(value).__name__, [text if is_alone else f"{name}: {text}" for name, text in values]


def _plain_members(element: object) -> Iterator[tuple[str, str]]:
    for name in member_names(element) or ():
        items = items_of(getattr(element, name, None))
        if shown := [_plain(item) for item in items if item is not None and not is_element(item)]:
            yield name, ", ".join(shown)


def _plain(value: object) -> str:
    return str(value.value if isinstance(value, Enum) else value)


def _share_by_span(nodes: list[Node], factors: Iterable[Factor]) -> None:
    """Gives each factor to the node of its span that it names, or else to the innermost one."""
    inside = [(node.span, node) for node in nodes if node.span and not node.is_outside]
    named = {(node.label, span.start, span.end): node for span, node in inside}
    innermost = {(span.start, span.end): node for span, node in inside}
    inside.sort(key=_start)
    for factor in factors:
        label = factor.source.replace(".", " ").partition(" ")[0]
        place = factor.span.start, factor.span.end
        owner = named.get((label, *place)) or innermost.get(place)
        if owner is None:
            before = bisect_right(inside, factor.span.start, key=_start)
            owner = _reaching(factor.span.end, inside[before - 1][1] if before else nodes[0], nodes)
        owner.factors.append(factor)


def _start(placed: tuple[Span, Node]) -> int:
    return placed[0].start


def _reaching(end: int, node: Node, nodes: list[Node]) -> Node:
    """The node or the nearest one above it whose text goes that far, or else the root."""
    while node.parent != NO_PARENT and not (node.span and node.span.end >= end):
        node = nodes[node.parent]
    return node
