"""The railroad diagrams of a model, in the names of its classes and members."""

import re
from collections.abc import Sequence
from typing import Any

from modelcc.model import records
from modelcc.model.annotations import LineEnd, Part, optional
from modelcc.model.records import Collection, Definition, Member, Model, Shape
from modelcc.render import tracks
from modelcc.render.remarks import may_be_left_out, remarks, takes_text, token_text
from modelcc.render.tracks import Rule, Track


def model_rules(model: Model) -> list[Rule]:
    """The root comes first, then the other choices among classes, then the classes."""
    builder = _Builder(model)
    root = builder.shape(model.root)
    definitions = [found for found in model.definitions.values() if not found.is_written]
    classes = [Rule(d.cls.__name__, builder.body(d), ", ".join(remarks(d))) for d in definitions]
    choices = [Rule(name, _one_of(options)) for name, options in builder.choices.items()]
    rules = choices + classes
    first = [rule for rule in rules if isinstance(root, tracks.Name) and rule.name == root.rule]
    return (first or [Rule("start", root)]) + [rule for rule in rules if rule not in first]


def _one_of(classes: Sequence[type]) -> Track:
    return tracks.choice([tracks.Name(cls.__name__) for cls in classes])


class _Builder:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._taken = {cls.__name__ for cls in model.definitions}
        self.choices: dict[str, list[type]] = {}

    def body(self, definition: Definition) -> Track:
        is_bare = definition.is_token or definition.is_written
        members = [
            self._member(member, is_bare) for member in definition.members if takes_text(member)
        ]
        if definition.token:
            members = [self.shape(definition.token)]
        if definition.free_order and len(members) > 1:
            members = [tracks.loop(tracks.choice(members), [tracks.comment("each once")])]
        return tracks.sequence([*_parts(definition.prefix), *members, *_parts(definition.suffix)])

    def _member(self, member: Member, is_bare: bool) -> Track:
        track = self.shape(member.shape, "" if is_bare else member.name)
        return tracks.optional(track) if may_be_left_out(member) else track

    def shape(self, shape: Shape, label: str = "") -> Track:
        """The label goes around what the member holds, and leaves its delimiters outside."""
        match shape:
            case records.Delimited():
                inner = self.shape(shape.inner, label)
                return tracks.sequence([*_parts(shape.prefix), inner, *_parts(shape.suffix)])
            case Collection():
                track = _repetition(shape, self.shape(shape.item))
            case records.Union():
                track = tracks.choice([self.shape(arm) for arm in shape.arms])
            case records.Elements():
                track = self._elements(shape)
            case records.Constant():
                track = tracks.literal(shape.text)
                track = tracks.optional(track) if shape.is_flag else track
            case _:
                track = tracks.pattern(token_text(shape))
        return tracks.group(track, label) if label else track

    def _elements(self, elements: records.Elements) -> Track:
        """A base class gets a rule of its own, unless its name has another meaning already."""
        left: list[Any] = [option.cls for option in elements.options]
        named, covered = [], set()
        for base in elements.declared:
            below = [cls for cls in left if isinstance(cls, type) and issubclass(cls, base)]
            is_free = below and base.__name__ not in self._taken
            if is_free and self.choices.setdefault(base.__name__, below) == below:
                named.append(tracks.Name(base.__name__))
                covered.update(below)
        return tracks.choice(named + [self._option(cls) for cls in left if cls not in covered])

    def _option(self, cls: Any) -> Track:
        if isinstance(cls, type):
            return tracks.Name(cls.__name__)
        written = self.body(self._model.definitions[cls])
        return written if cls.is_part else tracks.group(written, f"names a {cls.__name__}")


def _repetition(shape: Collection, item: Track) -> Track:
    back = _parts(shape.separator)
    if shape.maximum is not None:
        back.append(tracks.comment(f"{shape.minimum} to {shape.maximum}"))
    elif shape.minimum > 1:
        back.append(tracks.comment(f"{shape.minimum} or more"))
    track = tracks.loop(item, back)
    if shape.trailing:
        track = tracks.sequence([track, tracks.optional(tracks.sequence(_parts(shape.separator)))])
    return track if shape.minimum else tracks.optional(track)


def _parts(parts: Sequence[Part]) -> list[Track]:
    return [_part(part) for part in parts]


def _part(part: Part) -> Track:
    match part:
        case optional():
            return tracks.optional(tracks.sequence(_parts(part.parts)))
        case LineEnd():
            return tracks.pattern("NEWLINE")
        case re.Pattern():
            return tracks.pattern(f"/{part.pattern}/")
    return tracks.literal(part)
