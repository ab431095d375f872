"""How to make an instance of each class from the values of its members."""

import sys
from typing import Any

import cython
from attrs import NOTHING

from modelcc.grammar.data import Blueprint
from modelcc.model.element import Element
from modelcc.model.fields import Field, fields_of
from modelcc.model.records import Collection, Member, undelimited

if not cython.compiled:
    from modelcc.memory import new_block


class Recipe:
    """A plain `Element` is made directly: its slots are filled without running `__init__`.

    Any other class is called with keyword arguments. `names` are the slots or the keywords. A
    field that was not read gets its factory's result, or else its default, unless that is
    `NOTHING`.
    """

    def __init__(self, blueprint: Blueprint) -> None:
        definition = blueprint.definition
        members = {member.name: member for member in definition.members}
        fields = fields_of(definition.cls)
        self.cls = definition.cls
        self.has_span = issubclass(definition.cls, Element)
        self.is_direct = self.has_span and _only_stores(definition.cls, fields)
        if not self.is_direct:
            fields = [field for field in fields if field.argument]
        self.size = len(fields)
        self.names = tuple([sys.intern(f.name if self.is_direct else f.argument) for f in fields])
        absent = [_when_absent(f, members.get(f.name), self.is_direct) for f in fields]
        self.defaults = tuple([default for default, _ in absent])
        self.factories = tuple([factory for _, factory in absent])
        self.containers: tuple[Any, ...] = tuple([slot.container for slot in blueprint.slots])
        self.converts = not {None, list}.issuperset(self.containers)
        self._slots = new_block(cython.sizeof("Slot"))
        self.slots = cython.cast("Slot*", self._slots.reserve(len(blueprint.slots)))
        names = [field.name for field in fields]
        for index in range(len(blueprint.slots)):
            self.slots[index].field = names.index(blueprint.slots[index].member)
            self.slots[index].is_many = self.containers[index] is not None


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
    return (field.default, field.factory) if is_direct else (NOTHING, None)
