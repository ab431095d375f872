"""The classes as one syntax sees them: their subclasses, and the annotations that reach them."""

from abc import ABC
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

from modelcc.errors import ModelError
from modelcc.model import annotations as a
from modelcc.model.base import Annotation, declared_annotations
from modelcc.model.checks import check_annotation, unknown_member
from modelcc.model.element import Element
from modelcc.model.fields import fields_of, has_fields, own_hints
from modelcc.model.hooks import Function, decorated_methods
from modelcc.model.namespace import latest_definition
from modelcc.model.records import Option, Parameter

A = TypeVar("A", bound=Annotation)
Syntax: TypeAlias = dict[Any, list[Annotation]]
"""Maps a class, or a `(class, "member")` pair, to annotations that replace those of their kind."""

_PLUMBING: set[object] = {*Element.__mro__, ABC, Generic, Protocol}


def last(annotations: Iterable[Annotation], kind: type[A]) -> A | None:
    """The outermost annotation of a kind."""
    found = [annotation for annotation in annotations if isinstance(annotation, kind)]
    return found[-1] if found else None


def overridden(old: Sequence[Annotation], new: Sequence[Annotation]) -> list[Annotation]:
    kinds = {type(annotation) for annotation in new if not annotation.adds_up}
    return [*(annotation for annotation in old if type(annotation) not in kinds), *new]


def delimiters(
    annotations: Sequence[Annotation],
) -> tuple[tuple[a.Part, ...], tuple[a.Part, ...]]:
    """The prefix and the suffix. Where there are several, later ones surround earlier ones."""
    prefixes = [found for found in reversed(annotations) if isinstance(found, a.prefix)]
    suffixes = [found for found in annotations if isinstance(found, a.suffix)]
    return sum((p.parts for p in prefixes), ()), sum((s.parts for s in suffixes), ())


class Hierarchy:
    """Answers questions about classes, under one `syntax` mapping."""

    def __init__(self, syntax: Mapping[Any, Any]) -> None:
        self._syntax = {place: _checked(place, given) for place, given in syntax.items()}
        self._own: dict[type, list[Annotation]] = {}
        self._subclasses: dict[type, list[type]] = {}
        self.options = cache(self._options)

    def own(self, cls: type) -> list[Annotation]:
        """The annotations of this very class."""
        if cls not in self._own:
            self._own[cls] = overridden(declared_annotations(cls), self._syntax.get(cls, []))
            for annotation in self._own[cls]:
                check_annotation(annotation, cls.__name__, on_class=True)
        return self._own[cls]

    def find(self, cls: type, kind: type[A]) -> A | None:
        """The annotation of a kind that a class has or inherits."""
        for base in cls.__mro__ if kind.inherited else [cls]:
            if found := last(self.own(base), kind):
                return found
        return None

    def functions(self, cls: type) -> list[Function[Any]]:
        """The hooks, summaries and setups that a class has or inherits, base classes' first."""
        declared = [found for base in reversed(cls.__mro__) for found in self.own(base)]
        return [*(f for f in declared if isinstance(f, Function)), *decorated_methods(cls)]

    def has(self, cls: type, marker: Annotation) -> bool:
        return self.find(cls, type(marker)) is not None

    def of_member(self, cls: type, name: str, declared: list[Annotation]) -> list[Annotation]:
        """A member's annotations, with those that the syntax gives it here or in a base."""
        for base in reversed(cls.__mro__):
            declared = overridden(declared, self._syntax.get((base, name), []))
        return declared

    def declares(self, cls: type, name: str, kind: type[Annotation]) -> bool:
        """Whether this very class has the member, or the syntax annotates it so here."""
        return name in own_hints(cls) or last(self._syntax.get((cls, name), []), kind) is not None

    def delimiters(self, cls: type) -> tuple[tuple[a.Part, ...], tuple[a.Part, ...]]:
        """A class's own or inherited delimiters, inside those of the choices above it."""
        inner: list[Annotation] = []
        outer: list[Annotation] = []
        for base in cls.__mro__:
            if self.is_choice(base):
                outer += self.own(base)
            else:
                inner = overridden(self.own(base), inner)
        return delimiters(inner + outer)

    def is_element(self, cls: type) -> bool:
        """Whether a type can stand in a model. A plain base class can, as a choice."""
        if cls in _PLUMBING or cls.__module__ == "builtins":
            return False
        if has_fields(cls) or self.own(cls):
            return True
        return any(map(self.is_element, self.subclasses(cls)))

    def is_choice(self, cls: type) -> bool:
        if cls in _PLUMBING:
            return True
        if self.has(cls, a.abstract) or getattr(cls, "__abstractmethods__", None):
            return True
        if self.find(cls, a.pattern) or any(field.argument for field in fields_of(cls)):
            return False
        return bool(self.subclasses(cls))

    def subclasses(self, cls: type) -> list[type]:
        """The direct subclasses, in the order of their definition."""
        if cls not in self._subclasses:
            found = _without_discarded(type.__subclasses__(cls))
            if latest_definition(cls) is cls:
                found = [sub for sub in found if latest_definition(sub) is sub]
            self._subclasses[cls] = found
        return self._subclasses[cls]

    def _options(self, declared: type) -> list[Option]:
        """The classes whose instances can fill a member of this type."""
        family: dict[type, None] = {}
        stack = [declared]
        while stack:
            cls = stack.pop()
            if cls not in family and not self.has(cls, a.omit):
                family[cls] = None
                stack += reversed(self.subclasses(cls))
        return [
            Option(cls, tuple(Parameter(base) for base in reversed(cls.__mro__) if base in family))
            for cls in family
            if not self.is_choice(cls)
        ]

    def frequency(self, cls: type) -> float | None:
        declared = self.find(cls, a.probability)
        return None if declared is None or self.has(cls, a.omit) else declared.frequency

    def probability(self, cls: type) -> float | None:
        """The declared probability of a class; a frequency is shared out among its siblings."""
        declared = self.find(cls, a.probability)
        if declared is None or declared.frequency is None:
            return declared.value if declared else None
        parent = next((base for base in cls.__bases__ if self.is_element(base)), None)
        siblings = self.subclasses(parent) if parent else [cls]
        total = sum(self.frequency(sibling) or 0 for sibling in siblings)
        return declared.frequency / total if total else 0.0


def _checked(place: Any, given: Any) -> list[Annotation]:
    match place:
        case type():
            where = place.__name__
        case (type() as cls, str() as name):
            where = f"{cls.__name__}.{name}"
            members = [field.name for field in fields_of(cls)] or list(own_hints(cls))
            if name not in members:
                raise unknown_member(where, name, members)
        case _:
            hint = 'use a class or a (class, "member") pair'
            raise ModelError("syntax", f"{place!r} is not a place in a model", hint)
    annotations = list(given) if isinstance(given, list | tuple) else [given]
    for annotation in annotations:
        if not isinstance(annotation, Annotation):
            hint = "give a list of annotations, each with its arguments"
            raise ModelError(where, f"{annotation!r} in the syntax is not an annotation", hint)
    return annotations


def _without_discarded(classes: list[type]) -> list[type]:
    """Leaves out the drafts that attrs and dataclasses replace when they add slots."""
    slotted = {c.__qualname__: c for c in classes if "__slots__" in vars(c) and has_fields(c)}
    return [c for c in classes if "__slots__" in vars(c) or c.__qualname__ not in slotted]
