"""A description as real classes, and real elements as the enumerator's nodes.

The classes are written out as source, so that a failing example is a program that can be pasted.
"""

import sys
from itertools import count
from types import ModuleType

import attrs

import modelcc
from tests.oracle.description import Dictionary, OneOf, Regex
from tests.oracle.enumerator import Node

HEADER = """\
from __future__ import annotations
from typing import Annotated, Literal
from modelcc import *
"""

DICTIONARY = """\
def dictionary(*entries):
    return lambda text, start: [
        Match(start + len(word), chance, value)
        for word, chance, value in entries
        if text.startswith(word, start)
    ]
"""

_serial = count()


def build_parser(program):
    """Run a program as a module of its own, and return the `parser` that it makes."""
    module = ModuleType(f"random_model_{next(_serial)}")
    sys.modules[module.__name__] = module
    try:
        exec(program, vars(module))
    finally:
        del sys.modules[module.__name__]
    return module.parser


def program_of(model):
    blocks = [HEADER]
    if any(isinstance(cls.pattern, Dictionary) for cls in model.classes):
        blocks.append(DICTIONARY)
    blocks += [class_source(model, cls) for cls in model.classes]
    options = "" if model.skips_spaces else ", skip=None"
    return "\n".join([*blocks, f"parser = generate({model.root.name}{options})\n"])


def node_of(value):
    if isinstance(value, list):
        return tuple(node_of(item) for item in value)
    if not isinstance(value, modelcc.Element):
        return value
    place = modelcc.span(value)
    names = sorted(field.name for field in attrs.fields(type(value)))
    return Node(
        type(value).__name__,
        (place.start, place.end) if place.end > place.start else None,
        tuple((name, node_of(getattr(value, name))) for name in names),
    )


def class_source(model, cls):
    decorators = delimiters(cls.prefix, cls.suffix) + chance(cls)
    body = [f"{member.name}: {member_source(member)}" for member in cls.members]
    if cls.abstract and model.members(cls):
        decorators.append("abstract")
    if cls.free_order:
        decorators.append("free_order")
    if cls.composition:
        decorators.append(f"composition({cls.composition!r})")
    if cls.preferred_over:
        decorators.append(f"prefer({cls.preferred_over})")
    if cls.pattern:
        decorators.append(pattern_source(cls.pattern))
        body = ["text: str"]
    lines = [f"@{decorator}" for decorator in decorators]
    lines.append(f"class {cls.name}({cls.parent or 'Element'}):")
    lines += [f"    {line}" for line in body or ["pass"]]
    return "\n".join(lines) + "\n"


def member_source(member):
    notes = delimiters(member.prefix, member.suffix) + chance(member)
    source = " | ".join(type_source(kind) for kind in member.types)
    if member.flag:
        source = "bool"
        notes.append(f"flag({member.flag!r})")
    if repeat := member.repeat:
        source = f"list[{annotated(source, delimiters(repeat.item_prefix, repeat.item_suffix))}]"
        if (repeat.min, repeat.max, repeat.more) != (0, None, None):
            notes.append(f"repeat(min={repeat.min}, max={repeat.max}, more={repeat.more})")
        if repeat.separator:
            notes.append(f"separator({parts(repeat.separator)}, trailing={repeat.trailing})")
    if position := member.position:
        places = ", ".join(map(repr, position.places))
        notes.append(f"position({position.anchor!r}, {places}, separator={position.separator!r})")
    return annotated(f"{source} | None" if member.optional else source, notes)


def type_source(kind):
    if isinstance(kind, OneOf):
        return f"Literal[{', '.join(map(repr, kind.texts))}]"
    if isinstance(kind, Regex):
        return annotated("str", [pattern_source(kind)])
    return kind


def pattern_source(pattern):
    if isinstance(pattern, Dictionary):
        return f"pattern(dictionary{pattern.entries!r})"
    options = ", every_length=True" * pattern.every_length
    options += ", keywords=False" * (not pattern.keywords)
    return f"pattern({pattern.source!r}{options})"


def annotated(source, notes):
    return f"Annotated[{source}, {', '.join(notes)}]" if notes else source


def delimiters(prefix, suffix):
    named = {"prefix": prefix, "suffix": suffix}
    return [f"{name}({parts(pieces)})" for name, pieces in named.items() if pieces]


def parts(pieces):
    return ", ".join(f"optional({p.text!r})" if p.optional else repr(p.text) for p in pieces)


def chance(owner):
    if owner.frequency is not None:
        return [f"probability(frequency={owner.frequency})"]
    return [] if owner.probability is None else [f"probability({owner.probability})"]
