"""The scopes that a dotted name has to go through."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from modelcc.grammar.data import Grammar
from modelcc.model.records import Collection, Definition, Delimited, shapes_in
from modelcc.model.tree import children
from modelcc.semantics.faults import spelled


class Qualifiers:
    def __init__(self, grammar: Grammar, root: Any) -> None:
        self._definitions = {
            b.definition.cls: b.definition for b in grammar.elements if not b.is_quoted
        }
        self._root = root

    def leading_to(self, target: Any, owner: Any, path: Definition) -> list[str]:
        """Names and separators: as few as lead to the right element from `owner`."""
        around, _ = self._scopes
        qualifier = next(
            s for s in shapes_in(path.members[0].shape) if isinstance(s, Collection)
        ).item
        separator: Any = next(
            s.suffix[0] for s in shapes_in(qualifier) if isinstance(s, Delimited) and s.suffix
        )
        texts: list[str] = []
        while id(target) in around and self._meaning(self._name(target), owner) is not target:
            if (target := around[id(target)]) is None or not self._name(target):
                break
            texts[:0] = self._name(target), separator
        return texts

    def _meaning(self, name: str, owner: Any) -> Any:
        around, names = self._scopes
        scope = owner if self._is_scope(owner) else around.get(id(owner))
        while scope is not None and name not in names[id(scope)]:
            scope = around[id(scope)]
        return names[id(scope)].get(name)

    @cached_property
    def _scopes(self) -> tuple[dict[int, Any], dict[int, dict[str, Any]]]:
        """By id: the scope around each element, and the names in each scope. The top is `None`."""
        around, names = {id(self._root): None}, defaultdict[int, dict[str, Any]](dict)
        stack = [self._root]
        for element in stack:
            names[id(around[id(element)])][self._name(element)] = element
            for child in children(element):
                around[id(child)] = element if self._is_scope(element) else around[id(element)]
                stack.append(child)
        return around, names

    def _is_scope(self, element: Any) -> bool:
        return type(element) in self._definitions and self._definitions[type(element)].is_scope

    def _name(self, element: Any) -> str:
        found = self._definitions.get(type(element))
        return spelled(found.keys, element) if found and found.keys else ""
