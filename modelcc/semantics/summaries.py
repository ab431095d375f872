"""Remembers summaries while hooks run, so that each is computed once and none recurses far."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from modelcc.model.hooks import KNOWN_SUMMARIES, decorated_methods, summary
from modelcc.model.tree import walk

_DEEPEST = 40


class Summaries(dict[tuple[int, Any], Any]):
    """By the id of the element and the function."""

    def __init__(self) -> None:
        self._elements: list[object] = []  # An id is only good while its object lives.
        self._depth = 0

    def compute(self, element: object, function: Callable[[Any], Any]) -> Any:
        self._depth += 1
        try:
            if self._depth == _DEEPEST:
                self._fill_below(element)
            return self.keep(element, function, function(element))
        finally:
            self._depth -= 1

    def keep(self, element: object, function: Callable[[Any], Any], value: Any) -> Any:
        self._elements.append(element)
        self[id(element), function] = value
        return value

    def _fill_below(self, element: object) -> None:
        functions: dict[type, list[Any]] = {}
        for inner in reversed(list(walk(element))[1:]):
            if (cls := type(inner)) not in functions:
                functions[cls] = [
                    m.function for m in decorated_methods(cls) if isinstance(m, summary)
                ]
            for function in functions[cls]:
                if (id(inner), function) not in self:
                    self.keep(inner, function, function(inner))

    @contextmanager
    def in_use(self) -> Iterator[None]:
        token = KNOWN_SUMMARIES.set(self)
        try:
            yield
        finally:
            KNOWN_SUMMARIES.reset(token)
