"""A result as JSON. The `json` module writes the values, but would recurse on the elements."""

import io
import json
import math
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from typing import Any

from modelcc.model.fields import CONTAINERS
from modelcc.model.tree import is_element, is_reference, items_of, member_names, span_of

_encode = json.JSONEncoder().encode
_encode_name = lru_cache(maxsize=4096)(_encode)


def format_json(root: object) -> str:
    """An object for each element: its class as "$type", its offsets as "$span", and its members.

    The target of a reference is written as its class, "$ref", and its offsets. So is an element
    inside itself.
    """
    output = io.StringIO()
    pieces = iter(_pieces(root, None, ""))
    waiting: dict[int, Iterator[Any]] = {}  # What follows each open element, by its identity.
    while True:
        for piece in pieces:
            if type(piece) is str:
                output.write(piece)
            elif id(piece) in waiting:
                output.write(_reference(piece))
            else:
                waiting[id(piece)], pieces = pieces, iter(_object(piece))
                break
        else:
            if not waiting:
                return output.getvalue()
            _, pieces = waiting.popitem()


def _object(element: object) -> list[Any]:
    pieces = [_opening("$type", element)]
    for name in member_names(element) or ():
        pieces.append(f", {_encode_name(name)}: ")
        pieces += _pieces(getattr(element, name, None), element, name)
    pieces.append("}")
    return pieces


def _pieces(value: object, owner: object, member: str) -> list[Any]:
    """A member's value as text, and between that the elements that are still to be written."""
    if is_element(value):
        is_target = owner is not None and is_reference(owner, member, value)
        return [_reference(value) if is_target else value]
    if type(value) not in CONTAINERS:
        return [_plain(value)]
    pieces: list[Any] = []
    for item in items_of(value):
        pieces.append(", ")
        pieces += _pieces(item, owner, member)
    return ["[", *pieces[1:], "]"]


def _reference(target: object) -> str:
    return _opening("$ref", target) + "}"


def _opening(key: str, element: object) -> str:
    name = _encode_name(type(element).__name__)
    if (span := span_of(element)) is None:
        return f'{{"{key}": {name}'
    return f'{{"{key}": {name}, "$span": [{span.start}, {span.end}]'


def _plain(value: object) -> str:
    """What JSON has no type for, such as a `Decimal` or an infinity, becomes a string."""
    if type(value) is str:
        return _encode(value)
    if type(value) is int or (type(value) is float and math.isfinite(value)):
        return repr(value)  # The encoder sets itself up anew for each value but a string.
    if isinstance(value, Enum):
        value = value.value
    is_number = isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
    return _encode(value if is_number or value is None else str(value))
