"""Scopes, and the finding of a name's candidates.

A target is a number: an index into the tree's elements, `NO_TARGET`, or below that for a known one.
"""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import cython

from modelcc.model.records import Keys, Path, Written
from modelcc.model.tree import children, is_element, member_names, walk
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


def parts_of(name: Name) -> list[Name]:
    """The names of a path, or a name by itself."""
    if not name.written.is_path:
        return [name]
    path = Path(*name.values)
    return [*path.qualifiers, path.last]


class Scope:
    """Attributes:
    names: By family and then by key, the targets.
    instances: By type, the candidates for implicit references.
    shared: By family and key, the shared scopes inside.
    is_reopened: Whether `outer` is the part of this very scope that known elements declare.
    """

    def __init__(self, outer: "Scope | None", owner: int = NO_TARGET) -> None:
        self.outer, self.owner, self.is_reopened = outer, owner, False
        self.names: dict[type, dict[Any, list[int]]] = {}
        self.instances: dict[tuple[type, ...], list[int]] = {}
        self.shared: dict[tuple[type, Any], Scope] = {}

    def reopened(self, outer: "Scope | None", owner: int) -> "Scope":
        """A text's own part of a known scope. Its names hide the known ones."""
        known = Scope(outer, self.owner)
        known.names, known.instances, known.shared = self.names, self.instances, self.shared
        scope = Scope(known, owner)
        scope.is_reopened = True
        return scope

    def share(self, keys: Keys, key: Any, owner: int) -> "Scope":
        """The shared scope of this key. If it is new, `owner` is the element that names it."""
        name = keys.family, key
        if name not in self.shared:
            known = self.outer.shared.get(name) if self.is_reopened and self.outer else None
            self.shared[name] = known.reopened(self, owner) if known else Scope(self, owner)
        return self.shared[name]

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

    def parts(self) -> list["Scope"]:
        """This one, and the known part of it if it has one."""
        return [self, self.outer] if self.is_reopened and self.outer else [self]

    def visible(self) -> list["Scope"]:
        """This one, and those around it."""
        scopes = [self]
        while (outer := scopes[-1].outer) is not None:
            scopes.append(outer)
        return scopes


class Known:
    """The outermost scope: the elements that the caller gave, and those inside them.

    Attributes:
        scopes: By target, the scope inside each element that has one.
        around: By index into `elements`, the scope that it is declared in.
    """

    def __init__(self, given: Iterable[Any], semantics: Semantics) -> None:
        self.scope, self.semantics = Scope(None), semantics
        self.scopes: dict[int, Scope] = {}
        self.elements: list[Any] = []
        self.around: list[Scope] = []
        if is_element(given):
            raise TypeError("known takes several elements; put this one in a list")
        self.add(list(given), self.scope)

    def add(self, roots: list[Any], outermost: Scope) -> None:
        for root in roots:
            if not is_element(root):
                raise TypeError(f"known takes elements, and this is a {type(root).__name__}")
        # One that is inside another belongs to its scope there, whichever was given first.
        holders = roots if len(roots) > 1 else []
        held = {id(element) for root in holders for element in islice(walk(root), 1, None)}
        seen: set[int] = set()
        stack = [(root, outermost) for root in reversed(roots) if id(root) not in held]
        while stack:
            element, scope = stack.pop()
            if id(element) not in seen:
                seen.add(id(element))
                inner = self._declare(element, scope)
                stack += [(child, inner) for child in reversed(children(element))]

    def _declare(self, element: Any, scope: Scope) -> Scope:
        target = NO_TARGET - 1 - len(self.elements)
        self.elements.append(element)
        self.around.append(scope)
        definition = self.semantics.definition_of(type(element))
        inner = Scope(scope, target) if definition.is_scope else scope
        if (keys := definition.keys) is not None:
            key = declared_key(keys, element)
            inner = scope.share(keys, key, target) if definition.is_shared else inner
            if not definition.is_shared or inner.owner == target:
                scope.declare(keys, key, target)
        for kind in self.semantics.implicit:
            if isinstance(element, kind):
                scope.instances.setdefault(kind, []).append(target)
        if definition.is_scope:
            self.scopes[target] = inner
        return inner


class Resolver:
    """The scopes of one tree, by their owners.

    Attributes:
        missing: After a search that found nothing, the part of the name, and where it was sought.
        failures: How many errors have been worded for such names.
    """

    def __init__(self, elements: list[Any], known: Known) -> None:
        self.elements, self.known = elements, known.elements
        self.top = known.scope.reopened(None, NO_TARGET)
        self.scopes = dict(known.scopes)
        self.missing: tuple[Any, ...] = ()
        self.failures = 0

    def target(self, target: int) -> Any:
        if target >= 0:
            return self.elements[target]
        return None if target == -1 else self.known[-2 - target]

    def find(self, name: Name, scope: Scope) -> list[int]:
        """The candidates in the innermost scope that has any."""
        if name.written.is_path:
            is_absolute, qualifiers, last = name.values
            return self._follow([*qualifiers, last], self.top if is_absolute else scope)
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

    def inside(self, name: Name, scope: Scope) -> list[int]:
        """The candidates in this very scope."""
        for part in scope.parts():
            found = self._named(name, part)
            if found:
                break
        return found

    def _follow(self, parts: list[Name], scope: Scope) -> list[int]:
        found = self.find(parts[0], scope)
        for index in range(1, len(parts)):
            inside = [self.scopes[target] for target in found if target in self.scopes]
            found = [target for inner in inside for target in self.inside(parts[index], inner)]
            if inside and not found:
                self.missing = parts[index], inside[0], parts[index - 1]
        return found

    def qualified(self, path: Name, scope: Scope) -> list[Scope] | None:
        """The scopes in which a path's last name is sought; `None` if it has no qualifier."""
        is_absolute, qualifiers, _ = path.values
        if not qualifiers:
            return self.top.parts() if is_absolute else None
        found = self._follow(qualifiers, self.top if is_absolute else scope)
        return [part for t in found if t in self.scopes for part in self.scopes[t].parts()]

    def declared(self, written: Written, scopes: list[Scope]) -> list[tuple[Keys, int]]:
        """The targets in these scopes that a name could stand for, each with its kind of key."""
        return [
            (keys, target)
            for scope in scopes
            for keys in written.families
            for targets in scope.names.get(keys.family, {}).values()
            for target in targets
            if isinstance(self.target(target), written.targets)
        ]

    def instances(self, kind: tuple[type, ...], scope: Scope, owner: int) -> list[int]:
        """The candidates of an implicit reference: the known ones, and then in text order."""
        found = [
            t for around in scope.visible() for t in around.instances.get(kind, ()) if t != owner
        ]
        known = sorted([target for target in found if target < 0], reverse=True)
        return known + sorted([target for target in found if target >= 0])
