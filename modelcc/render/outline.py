"""A result as an indented tree."""

import io
from collections.abc import Iterator
from enum import Enum
from typing import Any, TypeAlias

from modelcc.model.fields import CONTAINERS
from modelcc.model.labelled import Tree
from modelcc.model.references import reference_members
from modelcc.model.tree import is_element, is_reference, items_of, member_names, span_of
from modelcc.text import Span, printable, shorten

# Past this depth a line says how deep it is, or the output would grow with the depth squared.
_DEEPEST_INDENT = 40
_EXCERPT = 40

_Entry: TypeAlias = tuple[str, Any]
"""What a line starts with, and the element that it goes on to show, if any."""


def format_tree(root: object) -> str:
    """A line for each element, with its plain values; absent and empty members are left out.

    A list of roots gives one tree under the other.
    """
    output, describer = io.StringIO(), _Describer()
    roots = root if isinstance(root, list) else [root]
    stack: list[Iterator[_Entry]] = [map(_entry, roots)]
    seen: set[int] = set()
    while stack:
        indent = _indent(len(stack) - 1)
        for start, element in stack[-1]:
            words, nested = ("", []) if element is None else describer.describe(element)
            output.write(f"\n{indent}{start}{words}")
            if nested and id(element) not in seen:
                seen.add(id(element))
                stack.append(iter(nested))
                break
        else:
            stack.pop()
    return output.getvalue()[1:]


def _indent(depth: int) -> str:
    return "  " * depth if depth <= _DEEPEST_INDENT else f"{'  ' * _DEEPEST_INDENT}[{depth}] "


class _Describer:
    def __init__(self) -> None:
        self._names_values: dict[type, bool] = {}

    def describe(self, element: object) -> tuple[str, list[_Entry]]:
        """Its own line, with its plain values, and the entries under that."""
        if type(element) is Tree:
            return _describe_tree(element)
        line = type(element).__name__
        nested: list[_Entry] = []
        for name in member_names(element) or ():
            value = getattr(element, name, None)
            if is_element(value):
                nested.append(_member_entry(element, name, value))
            elif not isinstance(value, CONTAINERS):
                line += "" if value is None else self._word(element, name, _plain(value))
            elif any(map(is_element, value)):
                nested += [_member_entry(element, name, item) for item in items_of(value)]
            elif value:
                line += self._word(element, name, _plain_items(value))
        return line, nested

    def _word(self, element: object, name: str, text: str) -> str:
        """A value goes without its name where the class has only that, references aside."""
        cls = type(element)
        if cls not in self._names_values:
            own = set(member_names(element) or ()).difference(reference_members(cls))
            self._names_values[cls] = len(own) != 1
        return f" {name}={text}" if self._names_values[cls] else f" {text}"


def _describe_tree(tree: Tree) -> tuple[str, list[_Entry]]:
    label = printable(tree.label)
    if any(map(is_element, tree.children)):
        return label, [*map(_entry, tree.children)]
    return " ".join([label, *map(_plain, tree.children)]), []


def _entry(value: object) -> _Entry:
    return ("", value) if is_element(value) else (_plain(value), None)


def _member_entry(owner: object, name: str, item: object) -> _Entry:
    if not is_element(item):
        return f"{name}: {_plain(item)}", None
    if is_reference(owner, name, item):
        return f"{name}: -> {_target(item)}", None
    return f"{name}: ", item


def _target(element: object) -> str:
    """An element that a reference holds is shown in full only where it stands."""
    name, span = type(element).__name__, span_of(element)
    if span is None:
        return name
    return f"{name} {_excerpt(span)!r} at {span.line}:{span.column}"


def _excerpt(span: Span) -> str:
    """Only the ends are copied, since a long target may have many references."""
    size = span.end - span.start
    if size <= 2 * _EXCERPT:
        return shorten(span.text, _EXCERPT)
    return shorten(span.part(0, _EXCERPT).text + span.part(size - _EXCERPT, size).text, _EXCERPT)


def _plain_items(value: object) -> str:
    if type(value) not in CONTAINERS:  # Such as a named tuple, which a conversion may give.
        return _plain(value)
    return f"[{', '.join(map(_plain, items_of(value)))}]"


def _plain(value: object) -> str:
    return printable(repr(value.value if isinstance(value, Enum) else value))
