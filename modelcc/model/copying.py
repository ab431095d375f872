"""Copying and pickling elements, at any depth and on cycles.

Both first make an empty shell for every element that can be reached, and then fill the shells
one by one, so that neither `copy` nor `pickle` has to recurse from one element into the next.
"""

import copy
import operator
import threading
import weakref
from collections.abc import Container, Iterator
from enum import Enum
from functools import partial
from typing import Any, NamedTuple, TypeVar

from modelcc.collector import collector_paused
from modelcc.limits import allow_interrupt
from modelcc.model.fields import CONTAINERS
from modelcc.model.located import Located, place, place_of

E = TypeVar("E", bound=Located)

# Copying or unpickling these runs no code that could look into an element which is still empty.
_SIMPLE = (Located, str, int, float, type(None), Enum)


_DEFAULT_GETSTATE: Any = object.__getstate__
_OWN_STATE = ""  # In place of a name, for what a class's `__setstate__` takes.


class _Pickling(threading.local):
    """A batch lives as long as the pickler that holds it, so elements that one call pickles from
    several roots find their batch here, and come out as one graph.
    """

    def __init__(self) -> None:
        self.batches: dict[int, weakref.ref[_Batch]] = {}  # By the id of each element.


_pickling = _Pickling()


class _Filling(NamedTuple):
    """Some attributes: for each, the index of its element, its name and its value."""

    owners: list[int]
    names: list[str]
    values: list[Any]


def shallow_copy(element: E) -> E:
    (shell,), state = _shells(*_outlines([element])), _state(element)
    _fill([shell], [0] * len(state), list(state), list(state.values()))
    return shell  # type: ignore[no-any-return]


@collector_paused()
def deep_copy(root: E, memo: dict[int, Any]) -> E:
    elements = _children_first(root, memo)
    shells = _shells(*_outlines(elements))
    memo.update(zip(map(id, elements), shells, strict=True))
    # `memo` is keyed by id, so whatever was copied has to stay alive.
    memo.setdefault(id(memo), []).append(elements)
    for owners, names, values in _fillings(elements):
        _fill(shells, owners, names, copy.deepcopy(values, memo))
    return memo[id(root)]  # type: ignore[no-any-return]


def reduce(element: Located) -> tuple[Any, ...]:
    """Pickles an element as an index into its batch, which a pickler writes only once."""
    batches = _pickling.batches
    known = batches.get(id(element))
    batch = known() if known else None
    if batch is None:
        with collector_paused():
            batch = _Batch(_children_first(element, batches))
        alive = weakref.ref(batch, partial(_forget, batches, batch.index))
        batches.update(dict.fromkeys(batch.index, alive))
    return operator.getitem, (batch, batch.index[id(element)])


def _forget(batches: dict[int, Any], ids: dict[int, int], _: object) -> None:
    for key in ids:
        batches.pop(key, None)


class _Batch:
    """Elements that are pickled together. It unpickles as a list of them."""

    def __init__(self, elements: list[Located]) -> None:
        self.elements = elements
        self.index = {id(element): number for number, element in enumerate(elements)}

    @collector_paused()
    def __reduce__(self) -> tuple[Any, ...]:
        calls = [_Call(_fill, self, *filling) for filling in _fillings(self.elements)]
        return _shells, _outlines(self.elements), calls, None, None, _ignore


class _Call:
    """It is made by being unpickled."""

    def __init__(self, function: Any, *arguments: Any) -> None:
        self.call = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self.call


def _ignore(shells: object, results: object) -> None:
    """The calls have filled the shells already."""


def _outlines(elements: list[Any]) -> tuple[list[Any], ...]:
    """The classes, sources, starts and ends. Four flat lists pickle far faster than records."""
    classes, sources, starts, ends = [], [], [], []
    for element in elements:
        span = place_of(element)
        classes.append(type(element))
        sources.append(None if span is None else span.source)
        starts.append(0 if span is None else span.start)
        ends.append(0 if span is None else span.end)
    return classes, sources, starts, ends


def _shells(classes: list[Any], sources: list[Any], starts: list[int], ends: list[int]) -> Any:
    with collector_paused():
        shells = [Located.__new__(cls) for cls in classes]
    for shell, source, start, end in zip(shells, sources, starts, ends, strict=True):
        if source is not None:
            place(shell, source, start, end)
    return shells


def _fill(shells: list[Any], owners: list[int], names: list[str], values: list[Any]) -> None:
    for owner, name, value in zip(owners, names, values, strict=True):
        if name == _OWN_STATE:
            shells[owner].__setstate__(value)
        else:
            object.__setattr__(shells[owner], name, value)


def _state(element: Any) -> dict[str, Any]:
    allow_interrupt()
    if type(element).__getstate__ is not _DEFAULT_GETSTATE:
        own = element.__getstate__()
        return {_OWN_STATE: own} if hasattr(element, "__setstate__") else dict(own)
    names = [field.name for field in type(element).__attrs_attrs__]
    state = {name: getattr(element, name) for name in names if hasattr(element, name)}
    if type(element).__dictoffset__:
        state.update(element.__dict__)
    return state


def _fillings(elements: list[Located]) -> list[_Filling]:
    """All simple values at once, then each other one. Sets come last, since they hash items."""
    simple, others, sets = _Filling([], [], []), [], []
    for index, element in enumerate(elements):
        for name, value in _state(element).items():
            if name != _OWN_STATE and _is_simple(value):
                simple.owners.append(index)
                simple.names.append(name)
                simple.values.append(value)
            elif isinstance(value, (set, frozenset, dict)) and name != _OWN_STATE:
                sets.append(_Filling([index], [name], [value]))
            else:
                others.append(_Filling([index], [name], [value]))
    return [simple, *others, *sets]


def _is_simple(value: Any) -> bool:
    if type(value) is list or type(value) is tuple:
        return all([isinstance(item, _SIMPLE) for item in value])
    return isinstance(value, _SIMPLE)


def _children_first(root: Located, done: Container[int]) -> list[Located]:
    """`done` has the ids of the elements to leave out."""
    found: list[Located] = []
    seen = {id(root)}
    stack: list[tuple[Any, Iterator[Any]]] = [(root, iter(_state(root).values()))]
    while stack:
        for value in stack[-1][1]:
            if isinstance(value, Located):
                if id(value) in seen or id(value) in done:
                    continue
                inside = iter(_state(value).values())
            elif isinstance(value, CONTAINERS) and id(value) not in seen:
                inside = iter(value)
            elif type(value) is dict and id(value) not in seen:
                inside = iter([*value, *value.values()])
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
