"""Reads the keys and names off a forest, without building the elements around them."""

from collections.abc import Callable
from typing import Any, TypeAlias

from modelcc.grammar.data import Action
from modelcc.model.fields import fields_of
from modelcc.search.inquiry import Inquiry
from modelcc.semantics.scopes import key_of

Way: TypeAlias = tuple[int, int, int, int]
"""A link with its edge, predecessor and child."""

_Reading: TypeAlias = tuple[tuple[int, int], ...]  # The edges and children that fill key members.

_MOST_READINGS = 16


class KeyReader:
    """`varies` says whether a node has several derivations. `None` always stands for "anything"."""

    def __init__(self, inquiry: Inquiry, varies: Callable[[int], bool]) -> None:
        self._parse, self._store, self._varies = inquiry.parse, inquiry.parse.store, varies
        self._roles, self._recipes = inquiry.semantics.roles, inquiry.parse.language.recipes
        self._builder = inquiry.parse.builder()
        self._known: dict[int, set[_Reading] | None] = {0: {()}}

    def are_certain(self, ways: list[Way]) -> bool:
        """For the links of a node that varies: whether it is no name, and has one key at most."""
        found: list[set[_Reading] | None] = []
        for way in ways:
            record = self._store.tables.records[way[1]]
            if record.action == Action.BUILD and self._recipes[record.element].is_name:
                return False
            if record.action == Action.BUILD and self._roles[record.element].keys:
                found.append(self._through(way))
        readings = _union(found)
        return readings is not None and len(readings) <= 1

    def name(self, node: int, way: Way) -> Any:
        link, _, pred, child = way
        if self._varies(pred) or self._varies(child):
            return None
        return self._builder.build(self._store.derive(node, link, pred, child))

    def keys(self, way: Way) -> set[Any] | None:
        number = self._store.tables.records[way[1]].element
        keys, readings = self._roles[number].keys, self._through(way)
        recipe = self._recipes[number]
        fields = [field for field in fields_of(recipe.cls) if field.name in keys.members]
        may_change = hasattr(recipe.cls, "__post_init__") or any(f.computed for f in fields)
        if readings is None or may_change:
            return None
        sketches = [self._builder.sketch(recipe, reading) for reading in readings]
        return {key_of(keys, [found.get(f.name, f.default) for f in fields]) for found in sketches}

    def _through(self, way: Way) -> set[_Reading] | None:
        stack = self._unknown_parts(way)
        while stack:
            ways = self._store.ways(stack[-1])
            if missing := [part for inner in ways for part in self._unknown_parts(inner)]:
                stack += missing
            else:
                self._known[stack.pop()] = _union([self._joined(inner) for inner in ways])
        return self._joined(way)

    def _unknown_parts(self, way: Way) -> list[int]:
        return [part for part in (way[2], self._spliced(way)) if part not in self._known]

    def _spliced(self, way: Way) -> int:
        """The child, if its members belong to the element further out."""
        is_helper = self._store.tables.records[way[1]].slot < 0 and self._store.node(way[3])[0] >= 0
        return way[3] if is_helper else 0

    def _joined(self, way: Way) -> set[_Reading] | None:
        _, edge, pred, child = way
        record = self._store.tables.records[edge]
        before, after = self._known[pred], self._known[self._spliced(way)]
        if record.slot >= 0 and record.member in self._roles[record.owner].keys.members:
            after = None if self._varies(child) else {((edge, child),)}
        if before is None or after is None:
            return None
        return _union([{first + second for first in before for second in after}])


def _union(sets: list[set[_Reading] | None]) -> set[_Reading] | None:
    found = {reading for readings in sets for reading in readings or ()}
    return None if None in sets or len(found) > _MOST_READINGS else found
