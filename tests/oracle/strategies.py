"""Random models over a tiny alphabet, so that tokens overlap and texts are ambiguous.

Combinations whose meaning the documentation leaves open are not drawn; comments say which.
"""

import os
from dataclasses import dataclass, replace

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

from tests.oracle.description import (
    Class,
    Dictionary,
    Member,
    Model,
    OneOf,
    Part,
    Position,
    Regex,
    Repeat,
)

SEEDED = settings(
    max_examples=int(os.environ.get("MODELCC_EXAMPLES", "80")),
    derandomize=True,
    deadline=None,
    phases=[Phase.generate, Phase.shrink],
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)
"""The same examples on every run. Set MODELCC_EXAMPLES to look further."""

LITERALS = ["a", "b", ",", "+", "ab", "++"]
REGEXES = [
    Regex("a", ("a",)),
    Regex("[ab]", ("a", "b")),
    Regex("[ab]+", ("a", "b", "ab")),
    Regex("[ab]+", ("a", "ab"), every_length=True),
    Regex("[abc]+", ("a", "c"), keywords=False),
    Regex("a|ab", ("a",)),
    Regex("c", ("c",)),
    Regex(r"\+|c", ("+", "c")),
    Regex(r"\++", ("+", "++"), every_length=True),
    Regex("a( b)?", ("a", "a b")),
]
DICTIONARIES = [
    Dictionary((("a", 0.6, "x"), ("a", 0.3, "y"), ("b", 1.0, "x"))),
    Dictionary((("a", 0.5, "x"), ("a b", 0.2, "y"), ("ab", 0.7, "z"))),
    Dictionary((("c", 0.25, "x"), ("+", 0.5, "y"))),
]
CHANCES = [0.5, 0.1, 0.25, 0.7, 0.9]
LONGEST_TEXT = 8
"""In tokens."""


@dataclass(frozen=True)
class Features:
    """What a random model may use beyond choices, composites, tokens, lists and delimiters."""

    probabilities: bool = False
    free_order: bool = False
    position: bool = False
    composition: bool = False
    prefer: bool = False


class Dice:
    """Draws that shrink towards the first option, and towards leaving things out."""

    def __init__(self, draw):
        self.draw = draw

    def number(self, low, high):
        return self.draw(st.integers(low, high))

    def pick(self, options):
        return options[self.number(0, len(options) - 1)]

    def one_in(self, odds):
        return self.number(1, odds) == odds

    def some(self, options, most):
        picked = [self.pick(options) for _ in range(self.number(1, most))]
        return tuple(dict.fromkeys(picked))

    def shuffled(self, options):
        return self.draw(st.permutations(options))


class Modeller(Dice):
    def __init__(self, draw, features):
        super().__init__(draw)
        self.features = features
        self.names = [f"C{index}" for index in range(self.number(2, 6))]
        # The fewer kinds of token a model has, the more ambiguous its texts are.
        self.literals = self.some(LITERALS, 4)
        overlapping = [regex for regex in REGEXES if set(regex.examples) & set(self.literals)]
        self.regexes = self.some(overlapping * 3 + REGEXES, 3)

    def model(self):
        classes = []
        for name in self.names:
            classes.append(self.outline(name, classes))
        parents = {cls.parent for cls in classes}
        classes = [replace(cls, abstract=cls.abstract and cls.name in parents) for cls in classes]
        model = Model(tuple(classes), skips_spaces=not self.one_in(8))
        for index, cls in enumerate(classes):
            classes[index] = self.filled(cls, model, is_parent=cls.name in parents)
            model = replace(model, classes=tuple(classes))
        if self.features.composition:
            classes = [self.with_composition(cls) for cls in classes]
        if self.features.prefer:
            classes = self.with_preference(classes, parents)
        return finishable(replace(model, classes=tuple(classes)))

    def with_composition(self, cls):
        has_tail = cls.members and (cls.members[-1].optional or cls.members[-1].repeat)
        return replace(cls, composition=self.pick(["eager", "lazy"])) if has_tail else cls

    def with_preference(self, classes, parents):
        """Give a class a twin that reads much the same, and prefer the twin."""
        leaves = [cls for cls in classes if cls.name not in parents]
        original = self.pick([cls for cls in leaves if cls.parent] or leaves)
        twin = replace(original, name="Twin", preferred_over=original.name, prefix=self.parts(3))
        if original.pattern:
            twin = replace(twin, pattern=self.pick(self.regexes))

        def widened(member):
            if original.name in member.types and not self.one_in(3):
                return replace(member, types=(*member.types, twin.name))
            return member

        return [replace(cls, members=tuple(map(widened, cls.members))) for cls in [*classes, twin]]

    def outline(self, name, earlier):
        """A class without its members. Tokens and choices have only choices above them."""
        parents = [cls for cls in earlier if not cls.pattern]
        parent = self.pick([None, *parents, *(cls for cls in parents if cls.abstract)])
        kinds = (
            ["composite", "choice"] if not earlier else ["token", "token", "composite", "choice"]
        )
        kind = self.pick(kinds) if parent is None or parent.abstract else "composite"
        patterns = [*self.regexes * 2, *DICTIONARIES * self.features.probabilities]
        cls = Class(
            name,
            parent=parent and parent.name,
            abstract=kind == "choice",
            pattern=self.pick(patterns) if kind == "token" else None,
            prefix=self.parts(4 if kind == "composite" else 8),
            suffix=self.parts(8),
        )
        if self.features.probabilities and not earlier:
            # So that there is no doubt whether the model declares a probability.
            return replace(cls, probability=self.pick(CHANCES))
        if self.features.probabilities and self.one_in(2):
            if self.one_in(2):
                return replace(cls, frequency=self.pick([4, 6, 10]))
            return replace(cls, probability=self.pick(CHANCES))
        return cls

    def filled(self, cls, model, is_parent):
        if cls.pattern:
            return cls
        inherited = model.members(cls)
        if cls.abstract:
            # An abstract class may have members, which a token could not inherit.
            has_tokens = any(other.pattern for other in model.concrete(cls.name))
            count = int(not has_tokens and self.one_in(4))
        else:
            least = int(is_parent or cls == model.root)
            if not inherited and (self.features.free_order or self.features.position):
                least = 2
            count = self.number(least, max(3 - len(inherited), least))
        # Whose frequency an inherited member is measured against is left open.
        may_count = cls.frequency is not None and not is_parent
        names = [f"m{len(inherited) + index}" for index in range(count)]
        members = [self.member(cls.name, name, may_count) for name in names]
        if cls.abstract or any(member.position for member in inherited):
            return replace(cls, members=tuple(members))
        if self.features.position and count >= 2 and not model.is_free_order(cls):
            members = self.with_floater(cls.name, members)
        is_free = self.features.free_order and count >= 2
        is_free = is_free and not any(member.position for member in members)
        return replace(cls, members=tuple(members), free_order=is_free)

    def parts(self, odds):
        if not self.one_in(odds):
            return ()
        count = self.pick([1, 1, 1, 2])
        return tuple(Part(self.pick(self.literals), self.one_in(4)) for _ in range(count))

    def types(self, owner):
        shape = self.pick(["classes"] * 5 + ["literals", "mixed", "pattern"])
        if shape == "pattern":
            return (self.pick(self.regexes),)
        # Mostly later classes, or nearly every model would be recursive.
        later = self.names[self.names.index(owner) + 1 :]
        classes = self.some(later * 3 + self.names, 2) if shape != "literals" else ()
        return classes if shape == "classes" else (*classes, OneOf(self.some(self.literals, 2)))

    def repeat(self):
        low, high = self.pick([(0, None), (1, None), (0, None), (2, None), (0, 2), (1, 3), (2, 2)])
        separator = self.parts(3)
        weighted = self.features.probabilities and self.one_in(2)
        return Repeat(
            low,
            high,
            more=self.pick(CHANCES) if weighted else None,
            separator=separator,
            trailing=bool(separator) and self.one_in(3),
            item_prefix=self.parts(10),
            item_suffix=self.parts(10),
        )

    def member(self, owner, name, may_count):
        shape = self.pick(["one", "one", "optional", "optional", "list", "list", "both", "flag"])
        if shape == "flag":
            member = Member(name, flag=self.pick(self.literals), suffix=self.parts(6))
        else:
            member = Member(
                name,
                self.types(owner),
                optional=shape in ("optional", "both"),
                repeat=self.repeat() if shape in ("list", "both") else None,
                prefix=self.parts(5),
                suffix=self.parts(8),
            )
        if self.features.probabilities and shape != "one" and self.one_in(2):
            if may_count:
                return replace(member, frequency=self.number(1, 3))
            return replace(member, probability=self.pick(CHANCES))
        return member

    def with_floater(self, owner, members):
        """Let one member float. How two would share a gap is left open."""
        floater, anchor = self.shuffled(members)[:2]
        places = self.some(["within", "before_last", "before", "after"], 2)
        policies = ["after"]
        if {"within", "before_last"} & set(places):
            # The gaps of an absent list, the last item of an empty one and the place of a trailing
            # separator are left open too.
            repeat = anchor.repeat or self.repeat()
            low = max(repeat.min, int("before_last" in places))
            separator = repeat.separator or self.parts(2)
            repeat = replace(repeat, min=low, separator=separator, trailing=False)
            types = anchor.types or self.types(owner)
            anchor = replace(anchor, types=types, flag=None, optional=False, repeat=repeat)
            if separator:
                policies += ["before", "replace", "extra"]
        floater = replace(floater, position=Position(anchor.name, places))
        # So is whether "extra" puts a separator between two scattered items in one gap.
        policy = self.pick(policies[:3] if floater.scatters else policies)
        floater = replace(floater, position=Position(anchor.name, places, policy))
        changed = {floater.name: floater, anchor.name: anchor}
        return [changed.get(member.name, member) for member in members]


def finishable(model):
    """The model, with a way out added to each member that could only recurse for ever."""
    finished = set()

    def can_finish(member):
        if member.optional or member.flag or (member.repeat and not member.repeat.min):
            return True
        if member.repeat:
            # An item has to take text, which a class that finishes may still be unable to do.
            return any(not isinstance(kind, str) or takes_text(kind) for kind in member.types)
        return any(not isinstance(kind, str) or finishes(kind) for kind in member.types)

    def finishes(name):
        return any(cls.name in finished for cls in model.concrete(name))

    def takes_text(name):
        classes = [cls for cls in model.concrete(name) if cls.name in finished]
        return any(cls.pattern or any(model.delimiters(cls)) for cls in classes)

    while stuck := [cls for cls in model.classes if cls.name not in finished]:
        if ready := [cls.name for cls in stuck if all(map(can_finish, model.members(cls)))]:
            finished.update(ready)
            continue
        cls = stuck[0]
        members = tuple(
            member if can_finish(member) else replace(member, types=(*member.types, OneOf(("b",))))
            for member in cls.members
        )
        classes = [replace(c, members=members) if c is cls else c for c in model.classes]
        model = replace(model, classes=tuple(classes))
    return model


class Writer(Dice):
    """Writes texts that a model is likely to read. It need not be right, only often right."""

    def __init__(self, draw, model):
        super().__init__(draw)
        self.model = model
        self.fuel = 0

    def text(self):
        for fuel in (8, 3, 0):
            self.fuel = fuel
            tokens = self.value(self.model.root.name)
            if len(tokens) <= LONGEST_TEXT:
                break
        del tokens[LONGEST_TEXT:]
        if self.one_in(8):
            place = self.number(0, len(tokens))
            tokens[place : place + self.number(0, 1)] = self.pick([[], *map(list, "abc,+")])
        if not self.model.skips_spaces:
            return "".join(tokens)
        if self.one_in(4):
            return "".join(self.pick([" ", "", "  "]) + token for token in [*tokens, ""])
        return " ".join(tokens)

    def parts(self, parts):
        return [part.text for part in parts if not (part.optional and self.one_in(2))]

    def value(self, kind):
        if isinstance(kind, OneOf):
            return [self.pick(kind.texts)]
        if isinstance(kind, Regex):
            return [self.pick(kind.examples)]
        if isinstance(kind, Dictionary):
            return [self.pick(kind.entries)[0]]
        self.fuel -= 1
        if self.fuel < -10:
            return []
        cls = self.pick(self.model.concrete(kind))
        prefix, suffix = self.model.delimiters(cls)
        body = self.value(cls.pattern) if cls.pattern else self.members(cls)
        return self.parts(prefix) + body + self.parts(suffix)

    def members(self, cls):
        members = self.model.members(cls)
        if self.model.is_free_order(cls):
            members = self.shuffled(members)
        floater = next((member for member in members if member.position), None)
        tokens = []
        for member in members:
            if floater and floater.position.anchor == member.name:
                tokens += self.anchor(member, floater)
            elif member is not floater:
                tokens += self.member(member)
        return tokens

    def anchor(self, member, floater):
        position = floater.position
        guests = dict.fromkeys(["before", "after", "within", "before_last"], ())
        for piece in self.items(floater) if floater.scatters else [self.member(floater)]:
            guests[self.pick(position.places)] += tuple(piece)
        if not (guests["within"] or guests["before_last"]):
            return [*guests["before"], *self.member(member), *guests["after"]]
        items = self.items(member)
        gaps = [[] for _ in range(len(items) + 1)]
        gaps[self.number(0, len(items))] += guests["within"]
        gaps[len(items) - 1] += guests["before_last"]
        tokens = self.parts(member.prefix)
        for index, (gap, item) in enumerate(zip(gaps, [*items, []], strict=True)):
            comma = self.parts(member.repeat.separator) if 0 < index < len(items) else []
            layouts = {"after": comma + gap, "before": gap + comma, "extra": comma + gap + comma}
            tokens += (layouts.get(position.separator, gap) if gap else comma) + item
        return [*guests["before"], *tokens, *self.parts(member.suffix), *guests["after"]]

    def items(self, member):
        repeat = member.repeat
        count = repeat.min + (self.pick([1, 0, 2]) if self.fuel > 0 else 0)
        return [
            self.parts(repeat.item_prefix)
            + self.value(self.pick(member.types))
            + self.parts(repeat.item_suffix)
            for _ in range(min(count, repeat.max or count))
        ]

    def member(self, member):
        if (member.optional or member.flag) and (self.fuel <= 0 or self.one_in(3)):
            return []
        if member.flag:
            return [member.flag]
        if member.repeat:
            tokens, items = [], self.items(member)
            for index, item in enumerate(items, 1):
                goes_on = index < len(items) or (member.repeat.trailing and self.one_in(2))
                tokens += item + (self.parts(member.repeat.separator) if goes_on else [])
        else:
            tokens = self.value(self.pick(member.types))
        return self.parts(member.prefix) + tokens + self.parts(member.suffix)


@st.composite
def models_with_texts(draw, features, texts=4):
    model = Modeller(draw, features).model()
    writer = Writer(draw, model)
    return model, list(dict.fromkeys(writer.text() for _ in range(texts)))
