"""A result as an indented tree."""

from collections.abc import Iterator
from enum import Enum
from typing import Any

from modelcc.readings.tree import CONTAINERS, is_element, items_of, member_names
from modelcc.text import printable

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
        values, nested = _members(value)
        yield indent + label + " ".join([type(value).__name__, *values])
        if id(value) not in seen:
            seen.add(id(value))
            stack += [(depth + 1, f"{name}: ", item) for name, item in reversed(nested)]


def _members(element: object) -> tuple[list[str], list[tuple[str, Any]]]:
    """The plain values, for the element's own line, and the members that get lines of theirs."""
    names = member_names(element) or ()
    values, nested = [], []
    for name in names:
        value = getattr(element, name, None)
        items = items_of(value)
        if any(map(is_element, items)):
            nested += [(name, item) for item in items]
        elif value is not None and items:
            shown = (
                f"[{', '.join(map(_plain, items))}]" if type(value) in CONTAINERS else _plain(value)
            )
            values.append(shown if len(names) == 1 else f"{name}={shown}")
    return values, nested


def _plain(value: object) -> str:
    return printable(repr(value.value if isinstance(value, Enum) else value))
