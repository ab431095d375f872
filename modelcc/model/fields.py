"""One view of the fields of Elements, attrs classes and dataclasses."""

import dataclasses
import inspect
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import attrs
from attrs import NOTHING

CONTAINERS = (list, tuple, set, frozenset)
"""What a member may hold several values in."""


class Field(NamedTuple):
    name: str
    argument: str  # The constructor's name for it, or "" if it takes none.
    default: Any = NOTHING
    factory: Callable[[], Any] | None = None
    computed: bool = False  # Whether the constructor does more than store it.

    @property
    def has_default(self) -> bool:
        return self.default is not NOTHING or self.factory is not None


def has_fields(cls: type) -> bool:
    return attrs.has(cls) or dataclasses.is_dataclass(cls)


def fields_of(cls: type) -> list[Field]:
    """All fields, inherited ones first."""
    if attrs.has(cls):
        return [_from_attrs(field) for field in attrs.fields(cls)]
    if dataclasses.is_dataclass(cls):
        return [_from_dataclass(field) for field in dataclasses.fields(cls)]
    return []


def declaration(cls: type, name: str) -> tuple[type, Any]:
    """The class that declares a field, and its type hint, which may still be a string."""
    for base in cls.__mro__:
        if name in (hints := own_hints(base)):
            return base, hints[name]
    return cls, getattr(attrs.fields(cls), name).type


def own_hints(cls: type) -> dict[str, Any]:
    if sys.version_info >= (3, 14):
        import annotationlib

        return annotationlib.get_annotations(cls, format=annotationlib.Format.FORWARDREF)
    return inspect.get_annotations(cls)


def _from_attrs(field: "attrs.Attribute[Any]") -> Field:
    argument = (field.alias or field.name) if field.init else ""
    computed = field.converter is not None or field.validator is not None
    default: Any = field.default
    if hasattr(default, "takes_self") and hasattr(default, "factory"):
        return Field(field.name, argument, NOTHING, default.factory, computed or default.takes_self)
    return Field(field.name, argument, default, None, computed)


def _from_dataclass(field: "dataclasses.Field[Any]") -> Field:
    default = NOTHING if field.default is dataclasses.MISSING else field.default
    factory = None if field.default_factory is dataclasses.MISSING else field.default_factory
    return Field(field.name, field.name if field.init else "", default, factory)
