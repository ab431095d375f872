"""The values that the slots of a class have to take for it to give one element."""

from typing import Any

from attrs import NOTHING

from modelcc.grammar.data import Blueprint
from modelcc.model.fields import CONTAINERS, fields_of
from modelcc.model.labelled import Placeholder, Tree
from modelcc.model.records import Delimited, Elements, Member, Path, Written
from modelcc.model.tree import is_element, items_of


class Slots:
    """Attributes:
    values: For each slot, in order. `NOTHING` is a list that is there, but empty.
    owed: A bit for each slot that has to be read; the others may be left out.
    """

    def __init__(self, size: int) -> None:
        self.values: list[Any] = [()] * size
        self.owed = 0

    def fill(self, slot: int, values: Any, may_skip: bool) -> None:
        self.values[slot] = values
        if not may_skip:
            self.owed |= 1 << slot


class _Field:
    """A member that takes text, with its slot for a single value and those for containers."""

    def __init__(self, member: Member, blueprint: Blueprint, default: Any) -> None:
        own = {s.container: n for n, s in enumerate(blueprint.slots) if s.member == member.name}
        self.name, self.default = member.name, default
        self.is_optional, self.absent = member.optional, member.absent
        self.single = next(iter(own.values()))
        self.lists: dict[Any, int] = {kind: slot for kind, slot in own.items() if kind}

    def put(self, value: Any, slots: Slots) -> None:
        if self.lists and isinstance(value, CONTAINERS):
            slot = self.lists.get(type(value), next(iter(self.lists.values())))
            may_skip = not value and (not self.is_optional or value == self.default)
            slots.fill(slot, items_of(value) or [NOTHING], may_skip)
        else:
            may_be_absent = self.is_optional or self.absent is not None
            slots.fill(self.single, [value], may_be_absent and self._is_absent(value))

    def _is_absent(self, value: Any) -> bool:
        return value is self.absent or (not is_element(value) and bool(value == self.default))


class Form:
    """One of the grammar's elements, as a way of writing objects."""

    def __init__(self, blueprint: Blueprint) -> None:
        definition = blueprint.definition
        self.cls: Any = definition.cls
        self.is_bracket = _is_bracket(blueprint)
        self._label = definition.members[0].absent if self.cls is Tree else None
        self._size = len(blueprint.slots)
        fields = [] if definition.is_written else fields_of(self.cls)
        defaults = {field.name: field.default for field in fields}
        slotted = {slot.member for slot in blueprint.slots}
        self._fields = [
            _Field(member, blueprint, defaults.get(member.name, NOTHING))
            for member in definition.members
            if member.name in slotted and not (member.reference and member.reference.implicit)
        ]

    def takes(self, value: Any) -> bool:
        """Whether it reads such a value, or the name of one. `kind_of` decides that."""
        if self.cls is Placeholder:
            return value is None
        if not isinstance(self.cls, Written):
            return type(value) is self.cls and (self.cls is not Tree or value.label == self._label)
        if self.cls.is_path:
            return isinstance(value.last if type(value) is Path else value, self.cls.targets)
        return isinstance(value, self.cls.targets) and self._key_members(value) is not None

    def slots(self, value: Any) -> Slots:
        if not isinstance(self.cls, Written):
            return self.filled([getattr(value, field.name, None) for field in self._fields])
        if self.cls.is_path:  # Qualifiers depend on where a name stands, so they come later.
            return self.filled(list(value if type(value) is Path else Path(False, [], value)))
        return self.filled([getattr(value, name) for name in self._key_members(value)])

    def filled(self, values: list[Any]) -> Slots:
        """`values` are those of its members."""
        slots = Slots(self._size)
        for index, field in enumerate(self._fields):
            field.put(values[index], slots)
        return slots

    def _key_members(self, value: Any) -> Any:
        named = [keys.members for keys in self.cls.families if isinstance(value, keys.family)]
        return named[0] if named else None


def kind_of(value: Any) -> Any:
    """Its class, or in a grammar file's tree its label."""
    if type(value) is Path:
        return type(value.last)
    return value.label if type(value) is Tree else type(value)


def _is_bracket(blueprint: Blueprint) -> bool:
    """Whether it is one element between round brackets."""
    definition = blueprint.definition
    if len(definition.members) != 1 or definition.members[0].reference or blueprint.is_quoted:
        return False
    shape, prefix, suffix = definition.members[0].shape, definition.prefix, definition.suffix
    if isinstance(shape, Delimited):
        prefix, suffix = prefix + shape.prefix, shape.suffix + suffix
        shape = shape.inner
    return isinstance(shape, Elements) and (prefix, suffix) == (("(",), (")",))
