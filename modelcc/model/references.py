"""Which members are references. `walk` has to know, and is given nothing but an element.

A parsed `Element` carries its parser's answer with its text. For any other object the answer is
that of the latest parser for its class, or else what the class itself declares.
"""

from collections.abc import Iterable, Mapping
from typing import TypeAlias
from weakref import WeakKeyDictionary

from modelcc.errors import ModelError
from modelcc.model import annotations as a
from modelcc.model.fields import declaration, fields_of
from modelcc.model.hints import Hint, HintReader
from modelcc.model.records import Definition, Written, classes_in

Members: TypeAlias = Mapping[str, frozenset[str]]
"""Each reference member, with the classes that other arms of its type hold as parts."""

_by_class: "WeakKeyDictionary[type, Members]" = WeakKeyDictionary()
_declared: "WeakKeyDictionary[type, Members]" = WeakKeyDictionary()


def qualified(cls: type) -> str:
    """A name, since a pickled element should not need every class of its model."""
    return f"{cls.__module__}.{cls.__qualname__}"


def note_references(definitions: Iterable[Definition]) -> dict[str, Members]:
    """Remembers a model's reference members, and returns them by the names of their classes."""
    found: dict[str, Members] = {}
    for definition in (definition for definition in definitions if not definition.is_written):
        _by_class[definition.cls] = members = {
            member.name: frozenset(
                qualified(cls) for cls in classes_in(member.shape) if not isinstance(cls, Written)
            )
            for member in definition.members
            if member.reference
        }
        if members:
            found[qualified(definition.cls)] = members
    return found


def reference_members(cls: type) -> Members:
    return _by_class[cls] if cls in _by_class else declared_references(cls)


def declared_references(cls: type) -> Members:
    """Those that the class itself marks. The answer never changes."""
    if cls not in _declared:
        names = [field.name for field in fields_of(cls) if _is_declared(cls, field.name)]
        _declared[cls] = dict.fromkeys(names, frozenset())
    return _declared[cls]


def _is_declared(cls: type, name: str) -> bool:
    owner, hint = declaration(cls, name)
    try:
        return _has_reference(HintReader(owner, name, {}).read(hint))
    except ModelError:  # The class is not part of a model, so its hints need not be readable.
        return False


def _has_reference(hint: Hint) -> bool:
    is_marked = any(isinstance(found, type(a.reference)) for found in hint.annotations)
    return is_marked or any(map(_has_reference, hint.arms))
