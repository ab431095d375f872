"""Scopes, and the finding of a name's candidates.

A target is a number: an index into the tree's elements, `NO_TARGET`, or below that for a known one.
"""

from collections.abc import Iterable
from typing import Any

import cython

from modelcc.model.records import Keys
from modelcc.model.tree import children, is_element, member_names
from modelcc.semantics.roles import Semantics

if not cython.compiled:
    from modelcc.forest.recipes import Name

NO_TARGET = -1


def comparable(value: Any) -> Any:
    """A hashable form, in which elements compare by their classes and values."""
    if type(value) is str:
        return value
    if isinstance(value, list | tuple):
        return tuple([comparable(item) for item in value])
    if isinstance(value, set | frozenset):
        return frozenset([comparable(item) for item in value])
    if is_element(value):
        names = member_names(value) or ()
        return type(value), *[comparable(getattr(value, name, None)) for name in names]
    return value


def key_of(keys: Keys, values: list[Any]) -> Any:
    """`None` if no part of it is there."""
    normalizers = keys.normalizers
    if len(values) == 1 and normalizers[0] is None:
        return comparable(values[0])
    parts = [_normalized(value, f) for value, f in zip(values, normalizers, strict=True)]
    return tuple(parts) if any([part is not None for part in parts]) else None


def _normalized(value: Any, normalize: Any) -> Any:
    if normalize is None or value is None:
        return comparable(value)
    if isinstance(value, list | tuple | set | frozenset):
        return comparable(type(value)([normalize(item) for item in value]))
    return comparable(normalize(value))


def declared_key(keys: Keys, element: object) -> Any:
    return key_of(keys, [getattr(element, name, None) for name in keys.members])


class Scope:
    """`names` maps a family and then a key to targets. `instances` are for implicit references."""

    def __init__(self, outer: "Scope | None", owner: int = NO_TARGET) -> None:
        self.outer, self.owner = outer, owner
        self.names: dict[type, dict[Any, list[int]]] = {}
        self.instances: dict[tuple[type, ...], list[int]] = {}

    def declare(self, keys: Keys, key: Any, target: int) -> list[int]:
        """Returns all the targets that have this key here."""
        if key is None:
            return []
        table = self.names.get(keys.family)
        if table is None:
            table = self.names[keys.family] = {}
        found = table.setdefault(key, [])
        found.append(target)
        return found

    def visible(self) -> list["Scope"]:
        """This one, and those around it."""
        scopes = [self]
        while (outer := scopes[-1].outer) is not None:
            scopes.append(outer)
        return scopes


class Known:
    """The outermost scope: the elements that the caller gave, and those inside them."""

    def __init__(self, given: Iterable[Any], semantics: Semantics) -> None:
        self.scope = Scope(None)
        self.scopes: dict[int, Scope] = {}
        self.elements: list[Any] = []
        roots = list(given)
        for root in roots:
            if not is_element(root):
                raise TypeError(f"known takes elements, and this is a {type(root).__name__}")
        seen: set[int] = set()
        stack = [(root, self.scope) for root in reversed(roots)]
        while stack:
            element, scope = stack.pop()
            if id(element) not in seen:
                seen.add(id(element))
                inner = self._add(element, scope, semantics)
                stack += [(child, inner) for child in reversed(children(element))]

    def _add(self, element: Any, scope: Scope, semantics: Semantics) -> Scope:
        target = NO_TARGET - 1 - len(self.elements)
        self.elements.append(element)
        keys, is_scope = semantics.naming(type(element))
        if keys is not None:
            scope.declare(keys, declared_key(keys, element), target)
        for kind in semantics.implicit:
            if isinstance(element, kind):
                scope.instances.setdefault(kind, []).append(target)
        return self.scopes.setdefault(target, Scope(scope, target)) if is_scope else scope


class Resolver:
    """The scopes of one tree, by their owners.

    Attributes:
        missing: After a search that found nothing, the part of the name, and where it was sought.
    """

    def __init__(self, elements: list[Any], known: Known) -> None:
        self.elements, self.known = elements, known.elements
        self.top = Scope(known.scope)
        self.scopes = dict(known.scopes)
        self.missing: tuple[Any, ...] = ()

    def target(self, target: int) -> Any:
        if target >= 0:
            return self.elements[target]
        return None if target == -1 else self.known[-2 - target]

    def find(self, name: Name, scope: Scope) -> list[int]:
        """The candidates in the innermost scope that has any."""
        if not name.written.families:
            return self._follow(name, scope)
        around: Any = scope
        while around is not None:
            found = self._named(name, around)
            if found:
                return found
            around = around.outer
        self.missing = name, scope, None
        return []

    def _named(self, name: Name, scope: Scope) -> list[int]:
        found = []
        written = name.written
        for keys in written.families:
            table = scope.names.get(keys.family)
            if table is None:
                continue
            for target in table.get(key_of(keys, name.values), ()):
                if isinstance(self.target(target), written.targets):
                    found.append(target)
        return found

    def _follow(self, path: Name, scope: Scope) -> list[int]:
        parts = [*path.values[0], path.values[1]]
        found = self.find(parts[0], scope)
        for part in parts[1:]:
            inside = [self.scopes[target] for target in found if target in self.scopes]
            found = [target for inner in inside for target in self._named(part, inner)]
            if inside and not found:
                self.missing = part, inside[0], parts[parts.index(part) - 1]
        return found

    def instances(self, kind: tuple[type, ...], scope: Scope, owner: int) -> list[int]:
        """The candidates of an implicit reference: the known ones, and then in text order."""
        found = [
            t for around in scope.visible() for t in around.instances.get(kind, ()) if t != owner
        ]
        return sorted([t for t in found if t < 0], reverse=True) + sorted(
            [t for t in found if t >= 0]
        )
