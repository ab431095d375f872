"""Finds out whether a forest's references are all between words, and weighs each pair of them.

A word here is an element with no element inside. `antecedents` then does the rest.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from modelcc.forest.graph import Graph
from modelcc.forest.subforests import finishing, token_spans
from modelcc.model.records import classes_in
from modelcc.search.antecedents import MOST_REFERENCES, Weaver
from modelcc.search.inquiry import Inquiry
from modelcc.search.packed import Packed
from modelcc.semantics.context import LookedOut, Reference, cost_of, new_context
from modelcc.semantics.drafts import known_reference
from modelcc.semantics.scopes import NO_TARGET, comparable

_Way = tuple[int, float, tuple[Any, ...]]  # A mask, a cost, and bindings.


class _Word(NamedTuple):
    identity: tuple[int, int, int, int]
    element: Any
    role: Any
    links: list[int]


def with_antecedents(inquiry: Inquiry, graph: Graph, present: set[int]) -> Packed | None:
    """The readings, if there are any and this way of finding them applies."""
    roles, recipes = inquiry.semantics.roles, inquiry.parse.language.recipes
    involved = {n for n in present if n in inquiry.semantics.waiting or roles[n].kinds}
    if any(roles[n].is_scope for n in present) or not all(
        _is_word(roles[n]) and not recipes[n].waits for n in involved
    ):
        return None
    if (words := _words(inquiry, graph, involved)) is None:
        return None
    try:
        additions, spans = _Pairs(inquiry, graph, words).additions()
    except LookedOut:
        return None
    if len(spans) > MOST_REFERENCES:
        return None
    weaver = Weaver(graph, additions, spans, inquiry.parse.budget)
    root = weaver.weave()
    return Packed(inquiry, root, bindings=weaver.bindings) if root >= 0 else None


def _is_word(role: Any) -> bool:
    holds_elements = any(classes_in(member.shape) for member in role.definition.members)
    return not (holds_elements or role.keys or role.checks != role.local_checks)


def _words(inquiry: Inquiry, graph: Graph, numbers: set[int]) -> list[_Word] | None:
    store, builder = inquiry.parse.store, inquiry.parse.builder()
    words: dict[Any, _Word] = {}
    for node, link, number, varies in finishing(graph, numbers):
        _, start, end = store.extent(node, 0)
        if varies or start == end:
            return None
        element = builder.build(store.derive(node, link, *store.link(link)[1:3]))
        word = _Word((number, start, end, 0), element, inquiry.semantics.roles[number], [])
        try:
            words.setdefault((start, end, number, comparable(element)), word).links.append(link)
        except TypeError:  # A converted value that is not hashable.
            return None
    return sorted(words.values(), key=lambda word: word.identity[1:3])


class _Pairs:
    def __init__(self, inquiry: Inquiry, graph: Graph, words: list[_Word]) -> None:
        self._inquiry, self._words = inquiry, words
        self._spans: list[tuple[int, int]] = []
        self._choices: dict[int, list[list[_Way]]] = defaultdict(list)  # By word; one from each.
        tokens = token_spans(graph)
        self._is_certain = [
            {
                link
                for (a, b), links in tokens.items()
                if a <= word.identity[1] < b
                for link in links
            }
            == set(word.links)
            for word in words
        ]

    def additions(self) -> tuple[dict[int, list[Any]], list[tuple[int, int]]]:
        for number, word in enumerate(self._words):
            for member, checks in word.role.references:
                self._choices[number].append(list(self._ways(word, member, checks)))
        additions: dict[int, list[Any]] = {}
        for number, choices in self._choices.items():
            self._inquiry.parse.budget.spend(
                math.prod(map(len, choices)) - 1, "parse fewer references at a time"
            )
            ways = [
                (
                    sum(way[0] for way in taken),
                    sum(way[1] for way in taken),
                    sum((way[2] for way in taken), ()),
                )
                for taken in product(*choices)
            ]
            additions |= dict.fromkeys(self._words[number].links, ways)
        return additions, self._spans

    def _ways(self, owner: _Word, member: Any, checks: Any) -> Iterator[_Way]:
        """The ways to take the reference's own link. It also adds the offers of its targets."""
        known, kind, place = self._inquiry.known, member.reference.targets, self._span(owner)
        site, bit, is_promised = (owner.identity, member.name, None), 1 << len(self._spans), False
        for target in known.scope.instances.get(kind, ()):
            reference = known_reference(place, known.elements[NO_TARGET - 1 - target])
            if (cost := self._cost(owner, member, checks, reference)) < math.inf:
                yield 0, cost, ((site, target),)
        for number, word in enumerate(self._words):
            other = self._span(word)
            if kind not in word.role.kinds or (other.start < place.end and place.start < other.end):
                continue
            direction: Any = "anaphoric" if other.start < place.start else "cataphoric"
            reference = Reference(word.element, other, direction, abs(place.start - other.start))
            if (cost := self._cost(owner, member, checks, reference)) == math.inf:
                continue
            if self._is_certain[number]:
                yield 0, cost, ((site, word.identity),)
            else:
                offer = bit << MOST_REFERENCES, cost, ((site, word.identity),)
                self._choices[number].append([(0, 0.0, ()), offer])
                is_promised = True
        if (
            member.reference.may_be_none
            and (cost := self._cost(owner, member, checks, None)) < math.inf
        ):
            yield 0, cost, ((site, NO_TARGET),)
        if is_promised:
            self._spans.append(owner.identity[1:3])
            yield bit, 0.0, ()

    def _span(self, word: _Word) -> Any:
        return self._inquiry.parse.span(*word.identity[1:3])

    def _cost(self, owner: _Word, member: Any, checks: Any, reference: Reference | None) -> float:
        object.__setattr__(owner.element, member.name, reference and reference.target)
        cost, place = 0.0, self._span(owner)
        for check in checks:
            if cost < math.inf:
                context = new_context(
                    check, place.source, place.start, place.end, {}, None, 0, reference
                )
                cost += cost_of(
                    check,
                    context.run(owner.element)
                    if check.takes_context
                    else check.function(owner.element),
                )
        return cost
