"""The base of `Element` that holds a span. Compiled, its fields have no Python names."""

from typing import TYPE_CHECKING

import cython

from modelcc.text import Source, Span


class Located:
    """An object that may know where in a text it was read."""

    __slots__ = () if cython.compiled else ("_modelcc_end", "_modelcc_source", "_modelcc_start")

    if TYPE_CHECKING:
        _modelcc_source: Source | None
        _modelcc_start: int
        _modelcc_end: int


def place(element: Located, source: Source, start: int, end: int) -> None:
    """Records where an element was read."""
    element._modelcc_source = source
    element._modelcc_start = start
    element._modelcc_end = end


def source_of(element: Located) -> Source | None:
    """The text that an element was read from; `None` if it was made by hand."""
    try:
        return element._modelcc_source
    except AttributeError:  # Uncompiled, the slot is empty until it is set.
        return None


def place_of(element: Located) -> Span | None:
    source = source_of(element)
    return None if source is None else Span(source, element._modelcc_start, element._modelcc_end)
