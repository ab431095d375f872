"""Copying and pickling elements, at any depth and on cycles.

Both first make an empty shell for every element that can be reached, and then fill the shells
one by one, so that neither `copy` nor `pickle` has to recurse from one element into the next.
"""

import copy
import operator
import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from modelcc.model.located import Located, place, place_of
from modelcc.text import Source

E = TypeVar("E", bound=Located)

# A batch lives as long as the pickler that holds it, so elements that one call pickles from
# several roots find their batch here, and come out as one graph.
_batches: "WeakValueDictionary[tuple[int, int], _Batch]" = WeakValueDictionary()


def shallow_copy(element: E) -> E:
    return _fill(_shell(type(element), _place(element)), _state(element))  # type: ignore[no-any-return]


def deep_copy(root: E, memo: dict[int, Any]) -> E:
    elements = _children_first(root, lambda element: id(element) in memo)
    for element in elements:
        memo[id(element)] = _shell(type(element), _place(element))
    # `memo` is keyed by id, so whatever was copied has to stay alive.
    states = list(_states(elements))
    memo.setdefault(id(memo), []).append(states)
    for element, state in states:
        _fill(memo[id(element)], copy.deepcopy(state, memo))
    return memo[id(root)]  # type: ignore[no-any-return]


def reduce(element: Located) -> tuple[Any, ...]:
    """Pickles an element as an index into its batch, which a pickler writes only once."""
    batch = _batches.get(_key(element))
    if batch is None:
        batch = _Batch(_children_first(element, lambda other: _key(other) in _batches))
        _batches.update((_key(other), batch) for other in batch.elements)
    return operator.getitem, (batch, batch.index[id(element)])


def _key(element: Located) -> tuple[int, int]:
    return threading.get_ident(), id(element)


class _Batch:
    """Elements that are pickled together. It unpickles as a list of them."""

    def __init__(self, elements: list[Located]) -> None:
        self.elements = elements
        self.index = {id(element): number for number, element in enumerate(elements)}

    def __reduce__(self) -> tuple[Any, ...]:
        shells = [(type(element), _place(element)) for element in self.elements]
        fillings = [_Filling(element, state) for element, state in _states(self.elements)]
        return _shells, (shells,), fillings, None, None, _ignore


class _Filling:
    def __init__(self, element: Located, state: dict[str, Any]) -> None:
        self.arguments = element, state

    def __reduce__(self) -> tuple[Any, ...]:
        return _fill, self.arguments


def _shells(shells: list[tuple[type, Any]]) -> list[Any]:
    return [_shell(*shell) for shell in shells]


def _ignore(shells: object, filled: object) -> None:
    """The fillings have done their work by being unpickled."""


def _shell(cls: Any, where: tuple[Source, int, int] | None) -> Any:
    element = Located.__new__(cls)
    if where is not None:
        place(element, *where)
    return element


def _fill(element: Any, state: dict[str, Any]) -> Any:
    for name, value in state.items():
        object.__setattr__(element, name, value)
    return element


def _place(element: Located) -> tuple[Source, int, int] | None:
    span = place_of(element)
    return None if span is None else (span.source, span.start, span.end)


def _state(element: Any) -> dict[str, Any]:
    names = [field.name for field in type(element).__attrs_attrs__]
    state = {name: getattr(element, name) for name in names if hasattr(element, name)}
    return state | getattr(element, "__dict__", {})


def _states(elements: list[Located]) -> Iterator[tuple[Located, dict[str, Any]]]:
    """What to fill each shell with. Sets come last, since they hash their items."""
    last = []
    for element in elements:
        state = _state(element)
        sets = [name for name, value in state.items() if isinstance(value, set | frozenset | dict)]
        if sets:
            last.append((element, {name: state.pop(name) for name in sets}))
        yield element, state
    yield from last


def _children_first(root: Located, is_done: Callable[[Located], bool]) -> list[Located]:
    found: list[Located] = []
    seen = {id(root)}
    stack: list[tuple[Any, Iterator[Any]]] = [(root, iter(_state(root).values()))]
    while stack:
        for value in stack[-1][1]:
            if isinstance(value, Located):
                if id(value) in seen or is_done(value):
                    continue
                inside = iter(_state(value).values())
            elif isinstance(value, list | tuple | set | frozenset) and id(value) not in seen:
                inside = iter(value)
            else:
                continue
            seen.add(id(value))
            stack.append((value, inside))
            break
        else:
            value = stack.pop()[0]
            if isinstance(value, Located):
                found.append(value)
    return found
