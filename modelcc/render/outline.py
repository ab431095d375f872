"""A result as an indented tree."""

from collections.abc import Iterator
from enum import Enum
from typing import Any

from modelcc.model.fields import CONTAINERS
from modelcc.model.labelled import Tree
from modelcc.model.references import reference_members
from modelcc.model.tree import is_element, is_reference, items_of, member_names, span_of
from modelcc.text import printable, shorten

# Past this depth a line says how deep it is, or the output would grow with the depth squared.
_DEEPEST_INDENT = 40


def format_tree(root: object) -> str:
    """A line for each element, with its plain values; absent and empty members are left out."""
    return "\n".join(_lines(root))


def _lines(root: object) -> Iterator[str]:
    stack: list[tuple[int, str, Any]] = [(0, "", root)]
    seen: set[int] = set()
    while stack:
        depth, label, value = stack.pop()
        indent = "  " * min(depth, _DEEPEST_INDENT) + (f"[{depth}] " * (depth > _DEEPEST_INDENT))
        if not is_element(value):
            yield indent + label + _plain(value)
            continue
        if type(value) is Tree:
            is_flat = not any(map(is_element, value.children))
            words = map(_plain, value.children if is_flat else ())
            yield indent + label + " ".join([printable(value.label), *words])
            stack += [(depth + 1, "", child) for child in reversed(value.children) if not is_flat]
            continue
        values, nested = _members(value)
        yield indent + label + " ".join([type(value).__name__, *values])
        if id(value) not in seen:
            seen.add(id(value))
            stack += [(depth + 1, f"{name}: ", item) for name, item in reversed(nested)]


def _members(element: object) -> tuple[list[str], list[tuple[str, Any]]]:
    """The plain values, for the element's own line, and the members that get lines of theirs."""
    names = member_names(element) or ()
    is_alone = sum(name not in reference_members(type(element)) for name in names) == 1
    values, nested = [], []
    for name in names:
        value = getattr(element, name, None)
        items = items_of(value)
        if any(map(is_element, items)):
            nested += [
                (name, _Target(item) if is_reference(element, name, item) else item)
                for item in items
            ]
        elif value is not None and items:
            shown = (
                f"[{', '.join(map(_plain, items))}]" if type(value) in CONTAINERS else _plain(value)
            )
            values.append(shown if is_alone else f"{name}={shown}")
    return values, nested


class _Target:
    """An element that a reference holds. It is shown in full where it stands."""

    def __init__(self, element: object) -> None:
        self._element = element

    def __repr__(self) -> str:
        name, place = type(self._element).__name__, span_of(self._element)
        if place is None:
            return f"-> {name}"
        return f"-> {name} {shorten(place.text, 40)!r} at {place.line}:{place.column}"


def _plain(value: object) -> str:
    return printable(repr(value.value if isinstance(value, Enum) else value))
