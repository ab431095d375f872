"""`Element`: the base class whose annotated fields are the grammar."""

import copy
import sys
from abc import ABCMeta
from functools import cached_property, partial
from typing import Any, ClassVar, Self, dataclass_transform, get_origin

import attrs

from modelcc.errors import ModelError
from modelcc.model import copying, structure
from modelcc.model.base import Annotation
from modelcc.model.located import Located, place_of
from modelcc.model.namespace import defining_frame, remember_namespace
from modelcc.text import Span

_FIELD = type(attrs.field())


@dataclass_transform(eq_default=False, field_specifiers=(attrs.field,))
class ElementType(ABCMeta):
    """Makes each subclass a slotted attrs class.

    `attrs.define(slots=True)` would make every class twice, and the discarded one would
    linger among its parent's subclasses. So the slots are declared here, up front.
    """

    # `ABCMeta` is only here so that `ABC` mixes in. Its checks are several times slower.
    __instancecheck__ = type.__instancecheck__
    __subclasscheck__ = type.__subclasscheck__

    def __new__(
        mcs,
        name: str,
        bases: tuple[type, ...],
        namespace: dict[str, Any],
        kw_only: bool = False,
        **options: Any,
    ) -> "ElementType":
        if "__attrs_attrs__" in namespace or "__dataclass_fields__" in namespace:
            hint = "remove the decorator, or keep it and do not derive from Element"
            raise ModelError(name, "an Element is a slotted attrs class already", hint)
        fields = {field: _take_field(namespace, field) for field in _field_names(namespace)}
        namespace["__slots__"] = _slots(namespace, bases, list(fields))
        namespace.setdefault("__module__", defining_frame().f_globals.get("__name__"))
        cls = super().__new__(mcs, name, bases, namespace, **options)
        remember_namespace(cls)
        try:
            attrs.define(cls, these=fields, slots=False, eq=False, repr=False, kw_only=kw_only)
        except ValueError as error:
            if "No mandatory attributes" not in str(error):
                raise
            problem = "a required member comes after one with a default"
            raise ModelError(name, problem, f"write class {name}(..., kw_only=True)") from None
        return cls


def _field_names(namespace: dict[str, Any]) -> list[str]:
    annotations = namespace.get("__annotations__", {})
    if sys.version_info >= (3, 14):
        import annotationlib

        if annotate := annotationlib.get_annotate_from_class_namespace(namespace):
            lazily = annotationlib.Format.FORWARDREF
            annotations = annotationlib.call_annotate_function(annotate, lazily)
    return [name for name, hint in annotations.items() if not _is_class_variable(hint)]


def _is_class_variable(hint: object) -> bool:
    if isinstance(hint, str):
        return hint.partition("[")[0].rpartition(".")[2] == "ClassVar"
    return hint is ClassVar or get_origin(hint) is ClassVar


def _take_field(namespace: dict[str, Any], name: str) -> Any:
    default = namespace.pop(name, attrs.NOTHING)
    if isinstance(default, _FIELD):
        return default
    if isinstance(default, Annotation):
        hint = f"write {name}: Annotated[..., {default.name}(...)]"
        raise ModelError(name, f"its default is the annotation {default.name}", hint)
    if type(default) in (list, set, dict):  # Or all the instances would share one.
        default = attrs.Factory(partial(copy.copy, default))
    return attrs.field(default=default, alias="self_" if name == "self" else None)


def _slots(
    namespace: dict[str, Any], bases: tuple[type, ...], fields: list[str]
) -> tuple[str, ...]:
    slots = [*namespace.get("__slots__", ()), *fields]
    if any(isinstance(value, cached_property) for value in namespace.values()):
        slots.append("__dict__")
    ancestors = [vars(ancestor) for base in bases for ancestor in base.__mro__]
    taken = {slot for own in ancestors for slot in own.get("__slots__", ())}
    taken.update("__dict__" for base in bases if base.__dictoffset__)
    return tuple(slot for slot in slots if slot not in taken)


class Element(Located, metaclass=ElementType):
    """A class of a language. Its annotated fields are its members, inherited ones first.

    `repr`, `==`, `hash`, copying and pickling work at any depth and on cycles. `==` compares
    classes and values, not positions.
    """

    __slots__ = ("__weakref__",)

    def __repr__(self) -> str:
        return structure.represent(self)

    def __eq__(self, other: object) -> bool:
        return structure.equal(self, other) if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return structure.digest(self)

    def __copy__(self) -> Self:
        return copying.shallow_copy(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return copying.deep_copy(self, memo)

    def __reduce__(self) -> tuple[Any, ...]:
        return copying.reduce(self)


def span(element: object) -> Span:
    """Where a parsed element stands in its text, without skipped text at either end."""
    if not isinstance(element, Located):
        raise TypeError(f"only an Element carries a span, and this is a {type(element).__name__}")
    found = place_of(element)
    if found is None:
        raise ValueError(f"this {type(element).__name__} has no span, since it was not parsed")
    return found
