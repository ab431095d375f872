"""Every reading of a text, found by trying everything.

For each offset, from the last to the first, every class is read there over and over until nothing
new turns up, which takes care of left recursion and empty elements. Whole trees are kept, in a
dictionary, so two derivations are one reading exactly when their trees are equal.

A tree in which a class holds itself over the same text is not kept, but remembered as a cycle: a
reading that has that class over that text stands for infinitely many.

A plain value counts with its place in the text, and so does a member's own delimiter where members
move. Trees show neither, so an outcome says whether one of its trees stands for several readings.
"""

import math
import re
from dataclasses import dataclass, replace
from itertools import permutations
from typing import NamedTuple

from tests.oracle.description import Dictionary, OneOf, Regex

WORD_CHARACTER = re.compile(r"\w")


class TooMuchWork(Exception):
    """The text has more derivations than brute force can list in a moment."""


class Node(NamedTuple):
    """An element. `span` is None if it is empty. A list is a plain tuple."""

    name: str
    span: tuple[int, int] | None
    members: tuple[tuple[str, object], ...]

    def walk(self):
        yield self
        for _, value in self.members:
            for child in value if type(value) is tuple else [value]:
                if isinstance(child, Node):
                    yield from child.walk()

    def holes(self):
        """Each element, with what is left of this tree when that element is cut out."""
        yield self, ("hole", self.span)
        for index, (_, value) in enumerate(self.members):
            others = (self.name, self.span, self.members[:index], self.members[index + 1 :])
            children = value if type(value) is tuple else (value,)
            for place, child in enumerate(children):
                for node, rest in child.holes() if isinstance(child, Node) else ():
                    yield node, (others, children[:place], rest, children[place + 1 :])

    def holds_itself(self):
        _, *inside = self.walk()
        return any((node.name, node.span) == (self.name, self.span) for node in inside)


@dataclass(frozen=True)
class Path:
    """A way of reading up to `end`, which is where the last token ended.

    Attributes:
        words: How many words were read as literals.
        symbols: How many patterns took exactly the text of a literal that is not a word.
        values: The (member name, value) pairs read so far in the current element.
        places: The (member name, end) pairs of its plain values and movable delimiters.
    """

    end: int
    probability: float = 1.0
    words: int = 0
    symbols: int = 0
    values: tuple = ()
    places: frozenset = frozenset()

    def then(self, other):
        return Path(
            other.end,
            self.probability * other.probability,
            self.words + other.words,
            self.symbols + other.symbols,
            self.values + other.values,
            self.places | other.places,
        )

    def placing(self, name):
        return replace(self, places=self.places | {(name, self.end)})

    def holding(self, name, value):
        return replace(self, values=(*self.values, (name, value)))

    def values_of(self, name):
        return tuple(value for owner, value in self.values if owner == name)


class Outcome(NamedTuple):
    """`readings` maps each root without a cycle to its path. If `infinite`, there are more.

    If `has_lookalikes`, some root stands for several readings that differ only in places.
    """

    readings: dict[Node, Path]
    infinite: bool
    has_lookalikes: bool


def enumerate_readings(model, text, budget=3_000):
    return Enumerator(model, text, budget).run()


def preferred(model, readings):
    """The readings in which no element could be swapped for one that is preferred to it."""
    holes = {root: list(root.holes()) for root in readings}
    beaten = {
        (model[node.name].preferred_over, rest) for root in holes for node, rest in holes[root]
    }
    return {
        root: path
        for root, path in readings.items()
        if not any((node.name, rest) in beaten for node, rest in holes[root])
    }


def keep_best(table, node, path):
    known = table.get(node)
    if known is None or (path.probability, path.words) > (known.probability, known.words):
        table[node] = path


def class_factor(model, cls):
    if cls.frequency is not None and cls.parent:
        siblings = [other for other in model.classes if other.parent == cls.parent]
        return cls.frequency / sum(other.frequency or 0 for other in siblings)
    return 1.0 if cls.probability is None else cls.probability


def route_factor(model, declared, cls):
    lineage = model.lineage(cls)
    route = lineage[: lineage.index(model[declared]) + 1]
    return math.prod(class_factor(model, step) for step in route)


def member_factor(cls, member, value):
    factor = 1.0
    chance = member.probability if member.frequency is None else member.frequency / cls.frequency
    if chance is not None:
        factor *= 1 - chance if value in (None, False, ()) else chance
    if value and member.repeat and member.repeat.more is not None:
        for length in range(1, len(value) + 1):
            if length >= member.repeat.min and length != member.repeat.max:
                factor *= member.repeat.more if length < len(value) else 1 - member.repeat.more
    return factor


def in_bounds(repeat, items):
    return repeat.min <= len(items) and (repeat.max is None or len(items) <= repeat.max)


class Enumerator:
    """Most methods take the paths so far and return every way to extend them by one thing."""

    def __init__(self, model, text, budget):
        self.model = model
        self.text = text
        self.budget = budget
        self.literals = model.literals()
        self.elements = {}
        self.cycles = set()
        self.lookalikes = set()
        self.members_move = False
        self.routes = {
            declared.name: [
                (cls.name, route_factor(model, declared.name, cls))
                for cls in model.concrete(declared.name)
            ]
            for declared in model.classes
        }

    def all_readings(self):
        """The path of each root, before `prefer` removes any."""
        classes = self.model.reachable()
        for offset in reversed(range(len(self.text) + 1)):
            before = None
            while before != (before := self.size(classes, offset)):
                for cls in classes:
                    self.elements[cls.name, offset] = self.read_class(cls, offset)
        readings = {}
        for path, root in self.value(Path(0), self.model.root.name):
            if self.skip(path.end) == len(self.text):
                keep_best(readings, root, path)
        return readings

    def run(self):
        readings = self.all_readings()
        nodes = {(node.name, node.span) for root in readings for node in root.walk()}
        return Outcome(
            preferred(self.model, readings),
            infinite=bool(nodes & self.cycles),
            has_lookalikes=any(not self.lookalikes.isdisjoint(root.walk()) for root in readings),
        )

    def size(self, classes, offset):
        return sum(len(self.elements.get((cls.name, offset), ())) for cls in classes)

    def skip(self, offset):
        while self.model.skips_spaces and self.text.startswith(" ", offset):
            offset += 1
        return offset

    # Tokens

    def literal(self, paths, text):
        is_word = bool(WORD_CHARACTER.match(text[-1]))
        found = []
        for path in paths:
            start = self.skip(path.end)
            end = start + len(text)
            glued = is_word and self.model.skips_spaces and WORD_CHARACTER.match(self.text, end)
            if self.text[start:end] == text and not glued:
                found.append(path.then(Path(end, words=is_word)))
        return found

    def parts(self, paths, parts):
        for part in parts:
            paths = self.literal(paths, part.text) + (paths if part.optional else [])
        return paths

    def own_parts(self, paths, member, parts):
        """Delimiters that belong to a member."""
        for part in parts:
            read = self.literal(paths, part.text)
            if self.members_move:
                read = [path.placing(member.name) for path in read]
            paths = read + (paths if part.optional else [])
        return paths

    def matches(self, pattern, start):
        """The (text, probability, value) of each token that a pattern finds at a place."""
        rest = self.text[start:]
        if isinstance(pattern, Dictionary):
            return [entry for entry in pattern.entries if rest.startswith(entry[0])]
        if pattern.every_length:
            heads = [rest[:length] for length in range(1, len(rest) + 1)]
            texts = [head for head in heads if re.fullmatch(pattern.source, head)]
        else:
            texts = [match.group()] if (match := re.match(pattern.source, rest)) else []
        allowed = [text for text in texts if pattern.keywords or text not in self.literals]
        return [(text, 1.0, text) for text in allowed]

    # Members

    def value(self, path, kind):
        """The (path, value) pairs for one value of a type."""
        if isinstance(kind, OneOf):
            return [(after, text) for text in kind.texts for after in self.literal([path], text)]
        if isinstance(kind, Regex | Dictionary):
            start, found = self.skip(path.end), []
            for text, probability, value in self.matches(kind, start):
                is_symbol = text in self.literals and not WORD_CHARACTER.search(text)
                token = Path(start + len(text), probability, symbols=is_symbol)
                found.append((path.then(token), value))
            return found
        return [
            (path.then(inner).then(Path(inner.end, factor)), node)
            for name, factor in self.routes[kind]
            for node, inner in self.elements.get((name, path.end), {}).items()
        ]

    def one(self, paths, name, types):
        found = [
            (after if isinstance(value, Node) else after.placing(name)).holding(name, value)
            for path in paths
            for kind in types
            for after, value in self.value(path, kind)
        ]
        self.budget -= len(found)
        if self.budget < 0:
            raise TooMuchWork
        return found

    def item(self, paths, member):
        found = []
        for path in paths:
            read = self.own_parts([path], member, member.repeat.item_prefix)
            read = self.one(read, member.name, member.types)
            read = self.own_parts(read, member, member.repeat.item_suffix)
            found += [after for after in read if after.end > path.end]
        return found

    def items(self, paths, member, guest):
        """A list without its delimiters, with the floating member `guest` in its gaps."""
        separator = member.repeat.separator
        places = guest.position.places if guest else ()

        def at_either_end(paths):
            return paths + self.floating(paths, guest) if "within" in places else paths

        found = at_either_end(paths)
        if "before_last" in places:
            found = found + at_either_end(self.item(self.floating(paths, guest), member))
        going = self.item(at_either_end(paths), member)
        while going:
            found = found + at_either_end(going)
            if member.repeat.trailing:
                found += self.own_parts(going, member, separator)
            following = self.parts(going, separator)
            if "within" in places:
                following = following + self.between(going, guest, separator)
            if "before_last" in places:
                found += at_either_end(self.item(self.between(going, guest, separator), member))
            going = self.item(following, member)
        return [path for path in found if in_bounds(member.repeat, path.values_of(member.name))]

    def between(self, paths, guest, separator):
        """A gap between two items, with a floating member in it."""
        policy = guest.position.separator
        paths = self.parts(paths, separator if policy in ("after", "extra") else ())
        paths = self.floating(paths, guest)
        return self.parts(paths, separator if policy in ("before", "extra") else ())

    def floating(self, paths, guest):
        """Some text of a floating member: all of it, or any run of its items if it scatters."""
        if guest.scatters:
            found = []
            while paths := self.item(paths, guest):
                found += paths
            return found
        return [
            after
            for path in paths
            if not path.values_of(guest.name)
            for after in self.member([path], guest)
            if after.end > path.end
        ]

    def member(self, paths, member, guest=None):
        """A member with its delimiters. It leaves one value, a tuple if it is a list."""
        found = []
        for path in paths:
            read = self.own_parts([path], member, member.prefix)
            if member.flag:
                raised = self.literal(read, member.flag)
                read = [after.holding(member.name, False) for after in read]
                read += [after.placing(member.name).holding(member.name, True) for after in raised]
            elif member.repeat:
                read = [self.gathered(after, member) for after in self.items(read, member, guest)]
            else:
                read = self.one(read, member.name, member.types)
            read = self.own_parts(read, member, member.suffix)
            if member.optional:
                read = [after for after in read if after.end > path.end]
                read.append(path.holding(member.name, None))
            found += read
        return found

    def gathered(self, path, member):
        """The path with the items of a list made into one value."""
        others = tuple(pair for pair in path.values if pair[0] != member.name)
        return replace(path, values=others).holding(member.name, path.values_of(member.name))

    # Classes

    def in_order(self, paths, members):
        floater = next((member for member in members if member.position), None)
        for member in members:
            if member is floater:
                continue
            guest = floater if floater and floater.position.anchor == member.name else None
            if guest and "before" in guest.position.places:
                paths = paths + self.floating(paths, guest)
            paths = self.member(paths, member, guest)
            if guest and "after" in guest.position.places:
                paths = paths + self.floating(paths, guest)
        return [after for path in paths for after in self.settled(path, floater)]

    def settled(self, path, floater):
        """The floating member's value, once every place where it could be has gone by."""
        if floater is None:
            return [path]
        read = path.values_of(floater.name)
        if read and floater.scatters:
            return [self.gathered(path, floater)] if in_bounds(floater.repeat, read) else []
        if read:
            return [path]
        return [after for after in self.member([path], floater) if after.end == path.end]

    def read_class(self, cls, offset):
        """Every instance of exactly this class at an offset, given the elements found so far."""
        members = self.model.members(cls)
        prefix, suffix = self.model.delimiters(cls)
        self.members_move = self.model.is_free_order(cls)
        opened = self.parts([Path(offset)], prefix)
        if cls.pattern:
            paths = self.one(opened, "text", [cls.pattern])
        else:
            orders = permutations(members) if self.model.is_free_order(cls) else [members]
            paths = [path for order in orders for path in self.in_order(opened, order)]
        found, places = {}, {}
        for path in self.parts(paths, suffix):
            values = dict(path.values)
            span = (self.skip(offset), path.end) if path.end > offset else None
            node = Node(cls.name, span, tuple(sorted(values.items())))
            factors = [member_factor(cls, member, values[member.name]) for member in members]
            if places.setdefault(node, path.places) != path.places:
                self.lookalikes.add(node)
            probability = path.probability * math.prod(factors)
            path = replace(path, probability=probability, values=(), places=frozenset())
            if node.holds_itself():
                self.cycles.add((node.name, node.span))
            else:
                keep_best(found, node, path)
        return found
