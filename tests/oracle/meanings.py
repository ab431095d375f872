"""References, hooks and calculi, applied to the enumerator's trees one whole tree at a time."""

import math
from dataclasses import dataclass
from functools import cache, reduce
from itertools import product
from types import SimpleNamespace
from typing import NamedTuple

import networkx

from tests.oracle.description import Model
from tests.oracle.enumerator import Enumerator, Node, TooMuchWork, preferred
from tests.oracle.hooks import CONTAINED, LOCAL, REFERENCES, Hook, held, listed

MOST_CANDIDATES = 400


@dataclass(frozen=True)
class Language:
    """A model in which explicit references are still plain names, and what gives it meaning.

    `Def` and `Label` each declare a key, and explicit references go to a `Def`.

    Attributes:
        antecedent: The class that a `Pronoun` refers to.
        possibilistic: A class that declares `Possibility` as its own calculus.
    """

    model: Model
    hooks: tuple[Hook, ...] = ()
    unique: bool = True
    scopes: tuple[str, ...] = ()
    antecedent: str = "Word"
    needs_antecedent: bool = False
    summaries: bool = False
    folds: bool = False
    calculus: str = "Probability"
    possibilistic: str | None = None


class Span(NamedTuple):
    start: int
    end: int


def dempster(one, other):
    (yes, no), (other_yes, other_no) = one, other
    unknown, other_unknown = 1 - yes - no, 1 - other_yes - other_no
    agreement = 1 - yes * other_no - no * other_yes
    return (
        (yes * other_yes + yes * other_unknown + unknown * other_yes) / agreement,
        (no * other_no + no * other_unknown + unknown * other_no) / agreement,
    )


def pignistic(factors):
    masses = [factor if isinstance(factor, tuple) else (factor, 0.0) for factor in factors]
    yes, no = reduce(dempster, masses, (0.0, 0.0))
    return yes + (1 - yes - no) / 2


DEGREES = {
    "Probability": math.prod,
    "Possibility": lambda factors: min(factors, default=1.0),
    "Belief": pignistic,
}


def fingerprint(element, span):
    """What makes a reading the one that it is: classes, values, spans and targets."""

    def brief(element):
        place = span(element)
        return type(element).__name__, place.start, place.end

    return (
        brief(element),
        getattr(element, "name", None),
        tuple(brief(target) for target in held(element, REFERENCES)),
        tuple(fingerprint(child, span) for child in held(element, CONTAINED)),
    )


def degrees_of_readings(language, text):
    """The degree of each reading, by its fingerprint."""
    enumerator = Enumerator(language.model, text, budget=6_000)
    trees = {root: Tree(language, text, root) for root in enumerator.all_readings()}
    sound = {root: tree for root, tree in trees.items() if tree.passes_local_hooks()}
    found, tried = {}, 0
    for tree in preferred(language.model, sound).values():
        for _ in tree.resolutions():
            if (tried := tried + 1) > MOST_CANDIDATES:
                raise TooMuchWork
            if degree := tree.degree():
                found[fingerprint(tree.root, lambda element: element.span)] = degree
    return found


@cache
def plain_class(name):
    return type(name, (), {})


def ancestry(element):
    """The element, its parent, and so on up to the root."""
    return [element, *ancestry(element.parent)] if element else []


class Tree:
    """One tree as plain objects, whose references are set to each resolution in turn."""

    def __init__(self, language, text, root):
        self.language, self.text = language, text
        self.elements = []
        self.root = self.build(root, None)

    def build(self, value, parent):
        if type(value) is tuple:
            return [self.build(item, parent) for item in value]
        if not isinstance(value, Node):
            return value
        model = self.language.model
        element = plain_class(value.name)()
        self.elements.append(element)
        element.parent, element.span = parent, Span(*value.span)
        element.lineage = model.lineage(model[value.name])
        element.kinds = {cls.name for cls in element.lineage}
        for name, member in value.members:
            setattr(element, name, self.build(member, element))
        return element

    # References

    def scopes_around(self, element):
        """Innermost first. The last is the whole text."""
        above = ancestry(element.parent)
        return [*(outer for outer in above if outer.kinds & set(self.language.scopes)), None]

    def declared_in(self, scope, kind):
        return [e for e in self.elements if kind in e.kinds and self.scopes_around(e)[0] is scope]

    def has_duplicate_key(self):
        keys = [
            (self.scopes_around(element)[0], kind, element.name)
            for element in self.elements
            for kind in element.kinds & {"Def", "Label"}
        ]
        return len(set(keys)) < len(keys)

    def named(self, owner, name):
        for scope in self.scopes_around(owner):
            if found := [e for e in self.declared_in(scope, "Def") if e.name == name]:
                return found
        return []

    def antecedents(self, owner):
        visible = [
            element
            for scope in self.scopes_around(owner)
            for element in self.declared_in(scope, self.language.antecedent)
            if element is not owner
        ]
        return visible if self.language.needs_antecedent else [*visible, None]

    def resolutions(self):
        if self.language.unique and self.has_duplicate_key():
            return
        choices = {}
        for owner in self.elements:
            if "Use" in owner.kinds:
                choices[owner, "target"] = self.named(owner, owner.target)
            elif "Uses" in owner.kinds:
                each = [self.named(owner, name) for name in owner.targets]
                choices[owner, "targets"] = [list(chosen) for chosen in product(*each)]
            elif "Pronoun" in owner.kinds:
                choices[owner, "antecedent"] = self.antecedents(owner)
        for chosen in product(*choices.values()):
            for (owner, member), value in zip(choices, chosen, strict=True):
                setattr(owner, member, value)
            yield

    # Hooks

    def graph(self):
        graph = networkx.MultiDiGraph()
        for element in self.elements:
            graph.add_node(element, label=type(element).__name__)
            for kind, members in [("member", CONTAINED), ("reference", REFERENCES)]:
                for member in members:
                    for other in held(element, [member]):
                        graph.add_edge(element, other, member=member, kind=kind)
        return graph

    def link(self, owner, target):
        mine, theirs = ancestry(owner), ancestry(target)
        enclosing = next(element for element in mine if element in theirs)
        kind = "anaphoric" if target.span.start < owner.span.start else "cataphoric"
        return SimpleNamespace(
            target=target,
            span=target.span,
            kind="recursive" if target in mine else kind,
            distance=abs(target.span.start - owner.span.start),
            graph_distance=mine.index(enclosing) + theirs.index(enclosing),
            enclosing=enclosing,
        )

    def verdicts(self, element, hook):
        chosen = listed(getattr(element, hook.member)) if hook.member in REFERENCES else []
        for link in [self.link(element, target) for target in chosen] or [None]:
            context = SimpleNamespace(
                text=self.text,
                span=element.span,
                parent=element.parent,
                root=self.root,
                graph=self.graph() if hook.reads == "graph" else None,
                reference=link,
            )
            yield hook(element, context)

    def hooks_of(self, element):
        return [hook for hook in self.language.hooks if hook.cls in element.kinds]

    def passes_local_hooks(self):
        return all(
            verdict
            for element in self.elements
            for hook in self.hooks_of(element)
            if hook.reads in LOCAL
            for verdict in self.verdicts(element, hook)
        )

    def factors(self, element):
        """Those of an element and all inside it. A failed constraint gives `None`."""
        found = [cls.probability for cls in element.lineage if cls.probability]
        for hook in self.hooks_of(element):
            verdicts = list(self.verdicts(element, hook))
            found += [None] * (not all(verdicts)) if hook.role == "constraint" else verdicts
        for child in held(element, CONTAINED):
            found += self.factors(child)
        if self.language.possibilistic in element.kinds and None not in found:
            return [min(found, default=1.0)]
        return found

    def degree(self):
        factors = self.factors(self.root)
        return 0.0 if None in factors else DEGREES[self.language.calculus](factors)
