"""How to make an instance of each class from the values of its members."""

import sys
from typing import Any

import cython
from attrs import NOTHING

from modelcc.grammar.data import Blueprint
from modelcc.model.element import Element
from modelcc.model.fields import Field, fields_of
from modelcc.model.records import Collection, Member, Written, undelimited

if not cython.compiled:
    from modelcc.memory import new_block
    from modelcc.model.located import Located


class Name(Located):
    """The text of a reference: the values of its keys. It holds its member's place until linked."""

    __slots__ = ("values", "written")
    values: list[Any]
    written: Written


class Recipe:
    """A plain `Element` is made directly: its slots are filled without running `__init__`.

    Any other class is called with keyword arguments. `names` are the slots or the keywords. A
    field that was not read gets its factory's result, or else its default, unless that is
    `NOTHING`.

    An instance that `waits` for its references is filled directly too. `finish` then makes its
    tuples and sets, and runs its `__init__`.
    """

    def __init__(self, blueprint: Blueprint, is_linked: bool) -> None:
        definition = blueprint.definition
        members = {member.name: member for member in definition.members}
        self.cls: Any = definition.cls
        self.yields_to_only_child = blueprint.yields_to_only_child
        self.is_name = definition.is_written
        fields = [Field(name, name) for name in members] if self.is_name else fields_of(self.cls)
        self.has_span = self.is_name or issubclass(definition.cls, Element)
        self.containers: tuple[Any, ...] = tuple([slot.container for slot in blueprint.slots])
        self.converts = not {None, list}.issuperset(self.containers)
        is_plain = self.is_name or (self.has_span and _only_stores(definition.cls, fields))
        refers = any([member.reference for member in definition.members])
        has_set = not {set, frozenset}.isdisjoint(self.containers)
        hashes_links = has_set and is_linked and not blueprint.is_quoted
        self.waits = hashes_links or (refers and (self.converts or not is_plain))
        self.is_direct = is_plain or self.waits
        self._arguments = None if is_plain else [(f.name, f.argument) for f in fields if f.argument]
        if not is_plain:
            fields = [field for field in fields if field.argument]
        self.size = len(fields)
        self.names = tuple([sys.intern(f.name if self.is_direct else f.argument) for f in fields])
        absent = [_when_absent(f, members.get(f.name), self.is_direct) for f in fields]
        self.defaults = tuple([default for default, _ in absent])
        self.factories = tuple([factory for _, factory in absent])
        self._slots = new_block(cython.sizeof("Slot"))
        self.slots = cython.cast("Slot*", self._slots.reserve(len(blueprint.slots)))
        self.fields = names = [field.name for field in fields]
        for index in range(len(blueprint.slots)):
            self.slots[index].field = names.index(blueprint.slots[index].member)
            self.slots[index].is_many = self.containers[index] is not None

    def call(self, arguments: dict[str, Any], is_lenient: bool) -> Any:
        """In an unfinished or damaged tree, a constructor may meet a stand-in and not cope."""
        try:
            return self.cls(**arguments)
        except Exception:
            if not is_lenient:
                raise
        element = self.cls.__new__(self.cls)
        for field, keyword in zip(self.fields, self.names, strict=True):
            if keyword in arguments:
                object.__setattr__(element, field, arguments[keyword])
        return element

    def finish(self, element: Any, containers: dict[str, Any]) -> None:
        for name, container in containers.items():
            object.__setattr__(element, name, container(getattr(element, name)))
        if self._arguments is not None:
            given = [(name, keyword) for name, keyword in self._arguments if hasattr(element, name)]
            type(element).__init__(element, **{key: getattr(element, name) for name, key in given})


def _only_stores(cls: Any, fields: list[Field]) -> bool:
    """Whether making an instance runs none of the user's code."""
    hooks = ("__attrs_pre_init__", "__attrs_post_init__", "__attrs_init__")
    return (
        not any([field.computed for field in fields])
        and not any([hasattr(cls, hook) for hook in hooks])
        and cls.__new__ is Element.__new__
        and cls.__setattr__ is Element.__setattr__
    )


def _when_absent(field: Field, member: Member | None, is_direct: bool) -> tuple[Any, Any]:
    if member is not None:
        shape = undelimited(member.shape)
        if isinstance(shape, Collection) and not member.optional:
            return NOTHING, shape.container
        if member.absent is not None or not field.has_default:
            return member.absent, None
    is_known = is_direct and not (field.computed and field.factory)  # It may need the instance.
    return (field.default, field.factory) if is_known else (NOTHING, None)
