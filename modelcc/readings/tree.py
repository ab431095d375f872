"""Going through the elements of a result."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from modelcc.model.element import Element
from modelcc.model.fields import fields_of, has_fields
from modelcc.model.located import place_of
from modelcc.text import Span

if TYPE_CHECKING:
    import networkx

CONTAINERS = (list, tuple, set, frozenset)


def member_names(value: object) -> tuple[str, ...] | None:
    """The members of an element; `None` for a plain value."""
    cls: Any = type(value)
    return _member_names(cls)


@lru_cache(maxsize=4096)
def _member_names(cls: type) -> tuple[str, ...] | None:
    if not has_fields(cls):
        return () if hasattr(cls, "__modelcc_annotations__") else None
    return tuple(field.name for field in fields_of(cls) if field.argument)


def is_element(value: object) -> bool:
    return member_names(value) is not None


def span_of(value: object) -> Span | None:
    return place_of(value) if isinstance(value, Element) else None


def items_of(value: Any) -> list[Any]:
    """The items of a container, those of a set in the order of the text; or the value alone."""
    if isinstance(value, set | frozenset):
        return sorted(
            value, key=lambda item: (s.start, "") if (s := span_of(item)) else (0, repr(item))
        )
    return list(value) if isinstance(value, list | tuple) else [value]


def children(element: object) -> Iterator[tuple[str, Any]]:
    """The elements directly inside one, each with the name of the member that holds it."""
    for name in member_names(element) or ():
        for item in items_of(getattr(element, name, None)):
            if is_element(item):
                yield name, item


def walk(element: object) -> Iterator[Any]:
    """An element and those inside it, parents first, in member order, and each only once."""
    stack, seen = [element], set()
    while stack:
        current = stack.pop()
        if id(current) not in seen:
            seen.add(id(current))
            yield current
            stack += reversed([child for _, child in children(current)])


def syntax_graph(root: object) -> "networkx.MultiDiGraph[int]":
    """Nodes are numbered in the order of `walk`, since equal elements are not the same one."""
    import networkx

    graph: networkx.MultiDiGraph[int] = networkx.MultiDiGraph()
    elements = list(walk(root))
    numbers = {id(element): number for number, element in enumerate(elements)}
    for number, element in enumerate(elements):
        graph.add_node(number, element=element, label=type(element).__name__, span=span_of(element))
    for number, element in enumerate(elements):
        for name, child in children(element):
            graph.add_edge(number, numbers[id(child)], member=name, kind="member")
    return graph
