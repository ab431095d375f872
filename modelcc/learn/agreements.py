"""Finds the summaries of an element's members that agree in all the examples."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from numbers import Real
from typing import Any, NamedTuple

from attrs import field, frozen

from modelcc.errors import ExampleError
from modelcc.grammar.data import Grammar
from modelcc.model.hierarchy import Syntax
from modelcc.model.hooks import constraint, name_of
from modelcc.model.tree import is_element, items_of, walk
from modelcc.semantics.summaries import Summaries
from modelcc.text import shorten


class Side(NamedTuple):
    """A summary of the elements in one member."""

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
    _sides: "_Sides" = field(repr=False, eq=False)

    @property
    def __name__(self) -> str:
        return "{}.{}() == {}.{}()".format(*self.first, *self.second)

    def __str__(self) -> str:
        evidence = f"{self.examples} examples, by chance {self.chance:.1g}"
        return f"{self.cls.__name__}: {self.__name__}  ({evidence})"

    def __call__(self, element: object) -> bool:
        first, second = (self._sides.values(element, side) for side in (self.first, self.second))
        return not first or not second or len(first | second) == 1

    @staticmethod
    def syntax(accepted: "Iterable[Agreement]") -> Syntax:
        """These as constraints, for `generate(syntax=...)`."""
        syntax: Syntax = {}
        for agreement in accepted:
            syntax.setdefault(agreement.cls, []).append(constraint(agreement))
        return syntax


class _Sides:
    """The summaries that the members of a grammar's elements have."""

    def __init__(self, grammar: Grammar) -> None:
        self._members: dict[type, list[str]] = {}
        self._functions: dict[type, dict[str, Callable[[Any], Any]]] = {}
        for blueprint in grammar.elements:
            if not blueprint.is_quoted:
                definition, cls = blueprint.definition, blueprint.definition.cls
                read = [m.name for m in definition.members if m.is_read and not m.reference]
                self._members[cls] = read
                self._functions[cls] = {
                    name_of(s.function): s.function for s in definition.summaries
                }

    def pairs(self, element: object) -> Iterator[tuple[Side, Side, set[Any]]]:
        """Each two sides of different members that have values, with the values of both."""
        values = {side: self.values(element, side) for side in self._of(element)}
        for first, second in combinations(filter(values.get, values), 2):
            if first.member != second.member:
                yield first, second, values[first] | values[second]

    def values(self, element: object, side: Side) -> set[Any]:
        """A summary of `None` agrees with anything, and so is left out."""
        values = set()
        for item in items_of(getattr(element, side.member)):
            if function := self._functions.get(type(item), {}).get(side.summary):
                values.add(function(item))
        return values - {None}

    def _of(self, element: object) -> Iterator[Side]:
        for member in self._members.get(type(element), ()):
            items = items_of(getattr(element, member))
            names = [name for item in items for name in self._functions.get(type(item), ())]
            yield from (Side(member, name) for name in dict.fromkeys(names))


def find_agreements(grammar: Grammar, roots: Iterable[Any], chance: float) -> list[Agreement]:
    """The least likely by chance come first."""
    if not (isinstance(chance, float | Real) and 0 <= chance <= 1):
        raise ValueError(f"chance is {chance!r}, and has to be a number from 0 to 1")
    sides = _Sides(grammar)
    seen: dict[tuple[type, Side, Side], Counter[Any]] = defaultdict(Counter)
    broken = set()
    for root in _only_elements(roots):
        with Summaries().in_use():
            for element in walk(root):
                for first, second, values in sides.pairs(element):
                    pair = type(element), first, second
                    seen[pair].update(values)
                    if len(values) > 1:
                        broken.add(pair)
    unbroken = [
        Agreement(*pair, counts.total(), _by_chance(counts), sides)
        for pair, counts in seen.items()
        if pair not in broken
    ]
    unbroken.sort(key=lambda agreement: agreement.chance)
    return [agreement for agreement in unbroken if agreement.chance <= chance]


def _only_elements(roots: Iterable[Any]) -> Iterator[Any]:
    """After the last, raises `ExampleError` for those that are none."""
    failures, total = {}, 0
    for total, root in enumerate(roots, 1):
        if is_element(root):
            yield root
        else:
            failures[total - 1] = f"{shorten(repr(root))} is not an element"
    if failures:
        raise ExampleError(failures, total)


def _by_chance(counts: Counter[Any]) -> float:
    """Of all the ways to pair off the two members' values, the share in which every pair agrees."""
    log_agreeing = sum(math.lgamma(count + 1) for count in counts.values())
    return math.exp(log_agreeing - math.lgamma(counts.total() + 1))
