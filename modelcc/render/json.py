"""A result as JSON. The `json` module writes the values, but would recurse on the elements."""

import json
import math
from collections.abc import Iterator
from enum import Enum
from typing import Any

from modelcc.model.fields import CONTAINERS
from modelcc.model.tree import is_element, is_reference, items_of, member_names, span_of


def format_json(root: object) -> str:
    """An object for each element: its class as "$type", its offsets as "$span", and its members.

    The target of a reference is written as its class, "$ref", and its offsets.
    """
    pieces: list[str] = []
    stack = [_pieces(root)]
    while stack:
        piece = next(stack[-1], None)
        if piece is None:
            stack.pop()
        elif isinstance(piece, str):
            pieces.append(piece)
        else:
            stack.append(piece)
    return "".join(pieces)


def _pieces(value: Any, owner: object = None, member: str = "") -> Iterator[Any]:
    if is_element(value):
        is_target = owner is not None and is_reference(owner, member, value)
        yield f'{{"{"$ref" if is_target else "$type"}": {json.dumps(type(value).__name__)}'
        if span := span_of(value):
            yield f', "$span": [{span.start}, {span.end}]'
        for name in () if is_target else member_names(value) or ():
            yield f", {json.dumps(name)}: "
            yield _pieces(getattr(value, name, None), value, name)
        yield "}"
    elif type(value) in CONTAINERS:
        yield "["
        for index, item in enumerate(items_of(value)):
            yield ", " if index else ""
            yield _pieces(item, owner, member)
        yield "]"
    else:
        yield _plain(value)


def _plain(value: object) -> str:
    """What JSON has no type for, such as a `Decimal` or an infinity, becomes a string."""
    if isinstance(value, Enum):
        value = value.value
    is_number = isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
    return json.dumps(value if is_number or value is None else str(value))
