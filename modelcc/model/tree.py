# cython: binding=True
"""Going through the elements of a result."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from modelcc.collector import collector_paused
from modelcc.limits import allow_interrupt
from modelcc.model.fields import CONTAINERS, fields_of, has_fields
from modelcc.model.located import Located, place_of, source_of
from modelcc.model.references import Members, qualified, reference_members
from modelcc.text import Span

if TYPE_CHECKING:
    import networkx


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
    return place_of(value) if isinstance(value, Located) else None


def items_of(value: Any) -> list[Any]:
    """The items of a container, those of a set in the order of the text; or the value alone."""
    if isinstance(value, (list, tuple)):
        return list(value)
    return sorted(value, key=_text_order) if isinstance(value, CONTAINERS) else [value]


def _text_order(item: object) -> tuple[int, str]:
    place = span_of(item)
    return (place.start, "") if place else (0, repr(item))


def is_reference(element: object, name: str, item: object) -> bool:
    """Whether an element that a member holds is the target of a reference, and not a part."""
    contained = _references(element).get(name)
    if contained is None:
        return False
    if qualified(type(item)) not in contained:
        return True
    place, inner = span_of(element), span_of(item)
    if place is None or inner is None:
        return False
    is_inside = place.start <= inner.start <= inner.end <= place.end
    return inner.source is not place.source or not is_inside


def _references(element: object) -> Members:
    source = source_of(element) if isinstance(element, Located) else None
    if source is None or source.references is None:
        return reference_members(type(element))
    return source.references.get(qualified(type(element)), {}) if source.references else {}


def neighbours(element: object) -> list[tuple[str, Any, bool]]:
    """The elements that one holds, each with its member, and whether that only refers to it."""
    found, references = [], _references(element)
    for name in member_names(element) or ():
        for item in items_of(getattr(element, name, None)):
            if is_element(item):
                found.append((name, item, name in references and is_reference(element, name, item)))
    return found


def children(element: object) -> list[Any]:
    return [item for _, item, is_target in neighbours(element) if not is_target]


def walk(element: object) -> Iterator[Any]:
    """An element and those inside it, parents first, in member order; not what they refer to."""
    stack, seen = [element], set()
    while stack:
        allow_interrupt()
        current = stack.pop()
        if id(current) not in seen:
            seen.add(id(current))
            yield current
            stack += reversed(children(current))


@collector_paused()
def syntax_graph(root: object) -> "networkx.MultiDiGraph[int]":
    """Nodes are numbered in the order of `walk`, since equal elements are not the same one.

    Targets from outside the tree come last, and their own members are left out.
    """
    import networkx

    graph: networkx.MultiDiGraph[int] = networkx.MultiDiGraph()
    elements = list(walk(root))
    numbers = {id(element): number for number, element in enumerate(elements)}
    edges = []
    for number, element in enumerate(elements[:]):
        for name, item, is_target in neighbours(element):
            if numbers.setdefault(id(item), len(elements)) == len(elements):
                elements.append(item)
            kind = "reference" if is_target else "member"
            edges.append((number, numbers[id(item)], {"member": name, "kind": kind}))
    for number, element in enumerate(elements):
        graph.add_node(number, element=element, label=type(element).__name__, span=span_of(element))
    graph.add_edges_from(edges)
    return graph
