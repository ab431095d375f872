"""Finds the summaries of an element's members that agree in all the examples."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

from attrs import field, frozen

from modelcc.grammar.data import Grammar
from modelcc.model.hierarchy import Syntax
from modelcc.model.hooks import constraint, name_of
from modelcc.model.tree import items_of, walk


class Side(NamedTuple):
    member: str
    summary: str


@frozen
class Agreement:
    """A constraint on `cls`: two of its members have equal summaries, wherever both have one.

    Attributes:
        examples: How many instances showed it. None spoke against it.
        chance: The probability that so many would agree if the two were independent.
    """

    cls: type
    first: Side
    second: Side
    examples: int
    chance: float
    _summaries: "_Summaries" = field(repr=False, eq=False)

    @property
    def __name__(self) -> str:
        return "{}.{}() == {}.{}()".format(*self.first, *self.second)

    def __str__(self) -> str:
        evidence = f"{self.examples} examples, by chance {self.chance:.1g}"
        return f"{self.cls.__name__}: {self.__name__}  ({evidence})"

    def __call__(self, element: object) -> bool:
        first, second = (self._summaries.of(element, side) for side in (self.first, self.second))
        return not first or not second or len(first | second) == 1

    @staticmethod
    def syntax(accepted: "Iterable[Agreement]") -> Syntax:
        """These as constraints, for `generate(syntax=...)`."""
        syntax: Syntax = {}
        for agreement in accepted:
            syntax.setdefault(agreement.cls, []).append(constraint(agreement))
        return syntax


class _Summaries:
    def __init__(self, grammar: Grammar) -> None:
        definitions = [
            blueprint.definition for blueprint in grammar.elements if not blueprint.is_quoted
        ]
        self.members = {
            d.cls: [m.name for m in d.members if not m.reference and m.is_read] for d in definitions
        }
        self._functions: dict[type, dict[str, Callable[[Any], Any]]] = {
            d.cls: {name_of(s.function): s.function for s in d.summaries} for d in definitions
        }

    def sides(self, element: object) -> Iterator[Side]:
        for member in self.members.get(type(element), ()):
            items = items_of(getattr(element, member))
            for name in dict.fromkeys(
                name for item in items for name in self._functions.get(type(item), ())
            ):
                yield Side(member, name)

    def of(self, element: object, side: Side) -> set[Any]:
        """A summary of `None` agrees with anything."""
        items = items_of(getattr(element, side.member))
        functions = [self._functions.get(type(item), {}).get(side.summary) for item in items]
        return {f(item) for f, item in zip(functions, items, strict=True) if f} - {None}


def find_agreements(grammar: Grammar, roots: Iterable[Any], chance: float) -> list[Agreement]:
    """The least likely by chance come first."""
    summaries = _Summaries(grammar)
    seen: dict[tuple[type, Side, Side], Counter[Any]] = defaultdict(Counter)
    broken = set()
    for element in (element for root in roots for element in walk(root)):
        values = {
            side: found
            for side in summaries.sides(element)
            if (found := summaries.of(element, side))
        }
        for first, second in combinations(values, 2):
            if first.member != second.member:
                both = values[first] | values[second]
                seen[type(element), first, second].update(both)
                broken.update([(type(element), first, second)] if len(both) > 1 else [])
    kept = [
        Agreement(*pair, counts.total(), _by_chance(counts), summaries)
        for pair, counts in seen.items()
        if pair not in broken
    ]
    return sorted((a for a in kept if a.chance <= chance), key=lambda agreement: agreement.chance)


def _by_chance(counts: Counter[Any]) -> float:
    """Of all the ways to pair off the two members' values, the share in which every pair agrees."""
    return math.exp(
        sum(math.lgamma(n + 1) for n in counts.values()) - math.lgamma(counts.total() + 1)
    )
