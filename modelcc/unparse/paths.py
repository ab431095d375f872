"""The scopes that a dotted name has to go through."""

from functools import cached_property
from typing import Any

from modelcc.model.records import Path
from modelcc.semantics.roles import Semantics
from modelcc.semantics.scopes import NO_TARGET, Known, Scope, declared_key


class Qualifiers:
    """For the references inside `root`, whose targets may also be among the `known` elements."""

    def __init__(self, semantics: Semantics, root: Any, known: list[Any]) -> None:
        self._semantics, self._root, self._given = semantics, root, known

    def path_to(self, target: Any, owner: Any) -> Path:
        """With as few qualifiers as lead from `owner`. It is absolute if a nearer name hides it."""
        first, qualifiers = target, list[Any]()
        while id(first) in self._numbers and not self._is_visible(first, self._inside(owner)):
            if (outer := self._around(first).owner) == NO_TARGET:
                return Path(True, qualifiers, target)
            first = self._known.elements[NO_TARGET - 1 - outer]
            qualifiers.insert(0, first)
        return Path(False, qualifiers, target)

    def _is_visible(self, target: Any, start: Scope) -> bool:
        """Whether its name leads to it. As a qualifier, it can be hidden by any kind of scope."""
        definition = self._semantics.definition_of(type(target))
        if definition.keys is None:
            return True
        key = declared_key(definition.keys, target)
        for scope in start.visible():
            if any(key in table for table in scope.names.values()):
                parts = scope.parts() if definition.is_shared else [scope]
                return any(part.names is self._around(target).names for part in parts)
        return False

    def _around(self, element: Any) -> Scope:
        return self._known.around[self._numbers[id(element)]]

    def _inside(self, element: Any) -> Scope:
        target = NO_TARGET - 1 - self._numbers[id(element)]
        return self._known.scopes.get(target) or self._around(element)

    @cached_property
    def _known(self) -> Known:
        known = Known(self._given, self._semantics)
        known.add([self._root], known.scope.reopened(None, NO_TARGET))
        return known

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {id(element): number for number, element in enumerate(self._known.elements)}
