"""The words of a forest that implicit references join, and the weight of each pair of them.

A word here is an element that is one token.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from modelcc.forest.graph import Graph
from modelcc.forest.subforests import finishing
from modelcc.search.inquiry import Inquiry
from modelcc.semantics.context import Reference, cost_of, new_context, run_hook
from modelcc.semantics.drafts import known_reference
from modelcc.semantics.scopes import NO_TARGET, comparable
from modelcc.text import Span


class Word(NamedTuple):
    """`identity` is as a draft has it, and `links` are all those that build it."""

    identity: tuple[int, int, int, int]
    span: Span
    element: Any
    role: Any
    links: list[int]


class Target(NamedTuple):
    """`word` is an index into the words, or `None` for a target that every tree can have."""

    cost: float
    word: int | None
    binding: tuple[Any, Any]


class Anaphor(NamedTuple):
    """A reference member of a word, with its targets, cheapest first."""

    word: int
    targets: list[Target]


def words_in(inquiry: Inquiry, graph: Graph, numbers: set[int]) -> list[Word] | None:
    """The instances of these elements, if they are all words that can be built apart."""
    parse, builder = inquiry.parse, inquiry.parse.builder()
    words: dict[Any, Word] = {}
    by_token: dict[tuple[int, int], Word] = {}
    for node, link, number in finishing(graph, numbers):
        _, pred, child, _ = parse.store.link(link)
        if pred or parse.store.node(child)[0] >= -1 or parse.language.recipes[number].waits:
            return None
        if (word := by_token.get((number, child))) is None:
            _, start, end = parse.store.extent(node, 0)
            element = builder.build(parse.store.derive(node, link, pred, child))
            identity, role = (number, start, end, 0), inquiry.semantics.roles[number]
            new = Word(identity, parse.span(start, end), element, role, [])
            try:
                word = words.setdefault((identity, comparable(element)), new)
            except TypeError:  # A converted value that is not hashable.
                return None
            by_token[number, child] = word
        word.links.append(link)
    return sorted(words.values(), key=lambda word: word.identity[1:3])


def anaphors(inquiry: Inquiry, words: list[Word]) -> Iterator[Anaphor]:
    """Raises `LookedOut` if a hook needs the tree."""
    for number, owner in enumerate(words):
        for member, checks in owner.role.references:
            site, targets = (owner.identity, member.name, None), []
            for word, identity, reference in _candidates(inquiry, words, owner, member):
                object.__setattr__(owner.element, member.name, reference and reference.target)
                if (cost := _cost(owner, checks, reference)) < math.inf:
                    targets.append(Target(cost, word, (site, identity)))
            yield Anaphor(number, sorted(targets, key=lambda target: target.cost))


def _candidates(
    inquiry: Inquiry, words: list[Word], owner: Word, member: Any
) -> Iterator[tuple[int | None, Any, Reference | None]]:
    known, kind, place = inquiry.known, member.reference.targets, owner.span
    for target in known.scope.instances.get(kind, ()):
        yield None, target, known_reference(place, known.elements[NO_TARGET - 1 - target])
    for number, word in enumerate(words):
        other = word.span
        if kind in word.role.kinds and (other.end <= place.start or place.end <= other.start):
            direction: Any = "anaphoric" if other.start < place.start else "cataphoric"
            distance = abs(place.start - other.start)
            yield number, word.identity, Reference(word.element, other, direction, distance)
    if member.reference.may_be_none:
        yield None, NO_TARGET, None


def _cost(owner: Word, checks: Any, reference: Reference | None) -> float:
    cost, source, start, end = 0.0, owner.span.source, owner.span.start, owner.span.end
    for check in checks:
        if check.takes_context:
            context = new_context(check, source, start, end, {}, None, 0, reference)
            cost += cost_of(check, run_hook(context, owner.element))
        else:
            cost += cost_of(check, check.function(owner.element))
        if cost == math.inf:
            break
    return cost
