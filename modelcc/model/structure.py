"""Printing, comparing and hashing elements, at any depth and on cycles."""

from collections.abc import Container, Iterator
from typing import Any

from attrs import NOTHING

from modelcc.limits import allow_interrupt
from modelcc.model.located import Located
from modelcc.model.references import declared_references

_HASHED_VALUES = 2048
_BRACKETS: dict[type, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    set: ("{", "}"),
    frozenset: ("frozenset({", "})"),
}


class PendingSet(list[Any]):
    """The items of a set that is not made yet. Like the set, it is no part of a hash."""


def _fields(element: Any) -> Any:
    allow_interrupt()
    return type(element).__attrs_attrs__


def _compared(element: object, but: Container[str] = ()) -> list[Any]:
    names = [field.name for field in _fields(element) if field.eq and field.name not in but]
    return [getattr(element, name, NOTHING) for name in names]


def represent(root: Located) -> str:
    """The constructor call. An element that was written out before appears as `Name(...)`."""
    pieces: list[str] = []
    written: set[int] = set()
    stack = [_pieces(root, written)]
    while stack:
        piece = next(stack[-1], None)
        if piece is None:
            stack.pop()
        elif isinstance(piece, str):
            pieces.append(piece)
        else:
            stack.append(piece)
    return "".join(pieces)


def _pieces(element: object, written: set[int]) -> Iterator[Any]:
    """Strings, and iterators like this one for what is nested."""
    shown = [(f, getattr(element, f.name, NOTHING)) for f in _fields(element) if f.repr]
    yield f"{type(element).__name__}("
    if id(element) in written and any(_is_nested(value) for _, value in shown):
        yield "..."
    else:
        written.add(id(element))
        for index, (field, value) in enumerate(shown):
            yield f", {field.name}=" if index else f"{field.name}="
            yield _value_pieces(value, written) if field.repr is True else field.repr(value)
    yield ")"


def _is_nested(value: object) -> bool:
    return isinstance(value, Located) or (type(value) in _BRACKETS and bool(value))


def _value_pieces(value: Any, written: set[int]) -> str | Iterator[Any]:
    if not _is_nested(value):
        return repr(value)
    if not isinstance(value, Located):
        return _collection_pieces(value, written)
    return _pieces(value, written) if _inherits(value, "__repr__") else repr(value)


def _collection_pieces(values: Any, written: set[int]) -> Iterator[Any]:
    opening, closing = _BRACKETS[type(values)]
    yield opening
    for index, value in enumerate(values):
        if index:
            yield ", "
        yield _value_pieces(value, written)
    yield ",)" if type(values) is tuple and len(values) == 1 else closing


def _inherits(element: object, method: str) -> bool:
    """Whether the element's class leaves this method to `Element`."""
    module = getattr(getattr(type(element), method), "__module__", None)
    return module == "modelcc.model.element"


def equal(first: Located, second: object) -> bool:
    """Whether no path through the two graphs leads to a difference."""
    return _equal(first, second, {})


def _assume(left: object, right: object, assumed: dict[int, int]) -> bool:
    """Says whether it is news that these are equal. Sets, not pairs, keep two rings linear."""
    ends = []
    for member in (id(left), id(right)):
        while (parent := assumed.get(member, member)) != member:
            assumed[member] = member = assumed.get(parent, parent)
        ends.append(member)
    assumed[ends[0]] = ends[1]
    return ends[0] != ends[1]


def _equal(first: object, second: object, assumed: dict[int, int]) -> bool:
    pairs: list[tuple[Any, Any]] = [(first, second)]
    while pairs:
        left, right = pairs.pop()
        kind = type(left)
        if left is right:
            continue
        if kind is not type(right):
            if left != right:
                return False
        elif isinstance(left, Located) and (left is first or _inherits(left, "__eq__")):
            if _assume(left, right, assumed):
                pairs.extend(zip(_compared(left), _compared(right), strict=True))
        elif kind in _BRACKETS:
            if len(left) != len(right):
                return False
            if kind is list or kind is tuple:
                pairs.extend(zip(left, right, strict=True))
            elif not _pair_off(left, right, pairs, assumed):
                return False
        elif left != right:
            return False
    return True


def _pair_off(left: Any, right: Any, pairs: list[tuple[Any, Any]], assumed: dict[int, int]) -> bool:
    """Matches the items of two sets by hash. The sets' own `==` would recurse."""
    by_hash: dict[int, list[Any]] = {}
    for item in right:
        by_hash.setdefault(hash(item), []).append(item)
    for item in left:
        candidates = by_hash.get(hash(item), [])
        if len(candidates) == 1:
            pairs.append((item, candidates[0]))
        elif not any([_equal([item], [other], dict(assumed)) for other in candidates]):
            return False
    return True


def digest(root: Located) -> int:
    """A hash of the first few values, breadth first, so that depth and cycles cost nothing.

    Sets are left out: their order is arbitrary, and they are filled in last. So are references,
    which lead all over the graph.
    """
    queue: list[Any] = [root]
    parts: list[object] = []
    for value in queue:
        if isinstance(value, Located) and (value is root or _inherits(value, "__eq__")):
            parts.append(type(value).__name__)
            if len(queue) < _HASHED_VALUES:
                queue += _compared(value, declared_references(type(value)))
        elif value is NOTHING or isinstance(value, (set, frozenset, PendingSet)):
            continue
        elif isinstance(value, (list, tuple)):
            parts.append(len(value))
            queue.extend(value[: max(_HASHED_VALUES - len(queue), 0)])
        elif type(value).__hash__ is not None:
            parts.append(value)
    return hash(tuple(parts))
