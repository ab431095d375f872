"""Keys, and how a reference is written: as its target's keys, in a class that stands in for it."""

from collections.abc import Callable, Mapping
from typing import Any

from attrs import NOTHING

from modelcc.errors import ModelError
from modelcc.model import annotations as a
from modelcc.model.fields import Field, fields_of
from modelcc.model.hierarchy import Hierarchy, last
from modelcc.model.members import MemberReader
from modelcc.model.records import (
    Collection,
    Constant,
    Definition,
    Delimited,
    Elements,
    Keys,
    Member,
    Option,
    Shape,
    Token,
    Union,
    Written,
    classes_in,
)


class Names:
    """Makes the stand-ins of one model.

    Attributes:
        written: Their definitions. A path's waits for `complete_paths`.
        targets: The classes whose instances some reference can hold.
    """

    def __init__(self, hierarchy: Hierarchy, reader: Callable[[type, Field], MemberReader]) -> None:
        self._hierarchy = hierarchy
        self._reader = reader
        self._keys: dict[type, Keys | None] = {}
        self._paths: list[tuple[Any, str, str | None, str]] = []
        self._spelling: set[type] = set()
        self.written: dict[Any, Definition] = {}
        self.targets: dict[type, None] = {}

    def __call__(
        self, targets: list[type], separator: str | None, root: str | None, where: str
    ) -> Elements:
        """How a reference to one of these classes is written."""
        if separator is None:
            return self._names(targets, where, is_part=False)
        self._families(targets, where)
        path: Any = Written(tuple(targets), ())
        self._paths.append((path, separator, root, where))
        return Elements(path.__name__, (Option(path, ()),), declared=tuple(targets))

    def complete_paths(self, scopes: list[type]) -> list[type]:
        """A path's qualifiers name any of the model's scopes, so they come last."""
        named = [cls for cls in scopes if self.keys(cls)]
        for path, separator, root, where in self._paths:
            if not named:
                problem = "a path goes through scopes that have a key, and the model has none"
                raise ModelError(where, problem, "put @scope on a class with a key")
            qualifier = Delimited(self._names(named, where, is_part=True), suffix=(separator,))
            name = self._names(list(path.targets), where, is_part=True)
            members = (
                Member("root", Constant(root, True) if root else Union(()), True, False),
                Member("qualifiers", Collection(list, qualifier)),
                Member("name", name),
            )
            self.written[path] = Definition(path, members)
        return [path for path, *_ in self._paths]

    def keys(self, cls: type) -> Keys | None:
        if cls not in self._keys:
            self._keys[cls] = self._read_keys(cls)
        return self._keys[cls]

    def _read_keys(self, cls: type) -> Keys | None:
        readers = {f.name: self._reader(cls, f) for f in fields_of(cls) if f.argument}
        found = {name: last(reader.annotations, type(a.key)) for name, reader in readers.items()}
        keys = {name: key for name, key in found.items() if key}
        if not keys:
            return None
        declares = self._hierarchy.declares
        family = next(c for c in cls.__mro__ if any(declares(c, k, type(a.key)) for k in keys))
        normalizers = tuple(key.normalize for key in keys.values())
        return Keys(family, tuple(keys), normalizers, all(key.unique for key in keys.values()))

    def _families(self, targets: list[type], where: str) -> dict[Keys, type]:
        """The ways in which the targets are named, each with a class that is named so."""
        classes = [option.cls for cls in targets for option in self._hierarchy.options(cls)]
        self.targets |= dict.fromkeys(classes)
        families: dict[Keys, type] = {}
        for cls in classes or targets:
            if keys := self.keys(cls):
                families.setdefault(keys, cls)
        if not families:
            problem = f"{targets[0].__name__} has no key to be referred to by"
            hint = "mark one of its members with key, or use reference(implicit=True)"
            raise ModelError(where, problem, hint)
        return families

    def _names(self, targets: list[type], where: str, is_part: bool) -> Elements:
        """Families that are spelled alike share a stand-in, or every name would be ambiguous."""
        spellings: list[tuple[Any, tuple[Member, ...], list[Keys]]] = []
        for keys, cls in self._families(targets, where).items():
            members = self._key_members(cls, keys)
            form = [m._replace(name="", shape=_unnamed(m.shape)) for m in members]
            if not any(form == known for known, _, _ in spellings):
                spellings.append((form, members, []))
            next(families for known, _, families in spellings if form == known).append(keys)
        options = []
        for _, members, families in spellings:
            written: Any = Written(tuple(targets), tuple(families), is_part)
            self.written[written] = Definition(written, members)
            options.append(Option(written, ()))
        return Elements(written.__name__, tuple(options), declared=tuple(targets))

    def _key_members(self, cls: type, keys: Keys) -> tuple[Member, ...]:
        if cls in self._spelling:
            raise _holds_reference(cls, keys.members[0])
        self._spelling.add(cls)
        members = []
        for field in (field for field in fields_of(cls) if field.name in keys.members):
            member = self._reader(cls, field).read(self._hierarchy.find(cls, a.pattern))
            shape = member.shape
            if isinstance(shape, Delimited):
                shape = shape._replace(prefix=(), suffix=()) if shape.skip else shape.inner
            absent = member.absent if field.default is NOTHING else field.default
            members.append(
                Member(field.name, shape, member.optional and len(keys.members) > 1, absent)
            )
        self._spelling.remove(cls)
        return tuple(members)


def _unnamed(shape: Shape) -> Shape:
    match shape:
        case Token():
            return shape._replace(name="")
        case Union():
            return Union(tuple(map(_unnamed, shape.arms)))
        case Collection():
            return shape._replace(item=_unnamed(shape.item))
        case Delimited():
            return shape._replace(inner=_unnamed(shape.inner))
    return shape


def check_keys(definitions: Mapping[type, Definition]) -> None:
    """Keys are compared before any reference is resolved, so they cannot hold one."""
    for cls, definition in definitions.items():
        for name in definition.keys.members if definition.keys else ():
            members, seen = [m for m in definition.members if m.name == name], set()
            for member in members:
                if member.reference:
                    raise _holds_reference(cls, name)
                inside = [c for c in classes_in(member.shape) if c not in seen]
                seen.update(inside)
                members += [m for c in inside for m in definitions[c].members]


def _holds_reference(cls: type, member: str) -> ModelError:
    return ModelError(
        f"{cls.__name__}.{member}", "a key holds a reference", "use plain values in it"
    )
