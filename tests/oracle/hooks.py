"""Hooks as a user would write them. They run on real elements and on the oracle's plain ones.

A hook looks at one kind of thing, and turns what it sees into an arbitrary but fixed verdict.
"""

from dataclasses import dataclass
from functools import reduce
from zlib import crc32

CONTAINED = ("items", "left", "right", "inner")
REFERENCES = ("target", "targets", "antecedent")
LOCAL = ("own", "children", "span", "summary")
"""What a hook may read and still read only its own element."""

CHANCES = (0.9, 0.5, 0.3, 0.7, 0.2, 0.6, 0.0)
MASSES = ((0.6, 0.0), (0.0, 0.5), (0.3, 0.3), (0.1, 0.8), (0.7, 0.2))


def scramble(*facts):
    return crc32(repr(facts).encode()) >> 8


def listed(value):
    return [] if value is None else value if isinstance(value, list) else [value]


def held(element, members):
    return [item for member in members for item in listed(getattr(element, member, None))]


def label(element):
    return type(element).__name__, getattr(element, "name", getattr(element, "text", None))


def outline(element):
    return label(element), [outline(child) for child in held(element, CONTAINED)]


def targets(element):
    inside = [targets(child) for child in held(element, CONTAINED)]
    return [outline(target) for target in held(element, REFERENCES)], inside


def step(total, item):
    return scramble(total, colour(item)) % 3


def colours(element):
    """All that summaries and folds let an element know of those inside it."""
    singles = [colour(child) for child in held(element, ("left", "right", "inner"))]
    return label(element), singles, reduce(step, held(element, ["items"]), 0)


def colour(element):
    return scramble(colours(element)) % 2


def link(reference):
    if reference is None:
        return None
    place = (reference.span.start, reference.span.end, reference.kind, reference.distance)
    return label(reference.target), place


def tree_link(reference):
    return reference and (reference.graph_distance, label(reference.enclosing))


def edges(graph):
    return sorted(
        (graph.nodes[source]["label"], graph.nodes[target]["label"], data["member"], data["kind"])
        for source, target, data in graph.edges(data=True)
    )


READERS = {
    "own": lambda element, context: outline(element),
    "children": lambda element, context: [label(e) for e in [element, *held(element, CONTAINED)]],
    "span": lambda element, context: (context.span.start, context.span.end, context.text),
    "summary": lambda element, context: colours(element),
    "parent": lambda element, context: context.parent and label(context.parent),
    "siblings": lambda element, context: context.parent and outline(context.parent),
    "root": lambda element, context: outline(context.root),
    "graph": lambda element, context: edges(context.graph),
    "targets": lambda element, context: targets(element),
    "link": lambda element, context: link(context.reference),
    "tree link": lambda element, context: tree_link(context.reference),
}


@dataclass(frozen=True)
class Hook:
    """`role` is "constraint", "estimator", or "evidence" for one that gives (support, against)."""

    cls: str
    member: str | None
    role: str
    reads: str
    salt: int

    def __call__(self, element, context):
        number = scramble(self.salt, READERS[self.reads](element, context))
        if self.role == "constraint":
            return number % 6 > 0
        options = CHANCES if self.role == "estimator" else MASSES
        return options[number % len(options)]
