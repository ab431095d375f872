"""A promise made `only_for` some hooks lapses where another can reach, so results stay exact."""

import math
from typing import Annotated

import pytest

from modelcc import (
    Element,
    LimitError,
    Limits,
    constraint,
    fold,
    generate,
    key,
    pattern,
    prefix,
    probability,
    reference,
    summary,
    unread,
)


class Term(Element): ...


@pattern("n")
class Leaf(Term): ...


class Pair(Term):
    left: Term
    right: Term


@prefix("def")
class Box(Element):
    name: Annotated[str, key]
    term: Term


@prefix("use")
class Use(Element):
    box: Annotated[Box, reference]


@pattern("!")
class Mark(Element): ...


class Page(Element):
    box: Box
    use: Use | None
    mark: Mark | None


def size(term):
    return size(term.left) + size(term.right) if isinstance(term, Pair) else 1


def parity(term):
    return size(term) % 2


def spine(term):
    """Trees of one text differ in this, though not in their parity."""
    return 1 + spine(term.left) if isinstance(term, Pair) else 0


def is_odd(box):
    return parity(box.term) == 1


def is_named(box):
    return box.name == "a"


SUMMARY = {Term: [summary(parity, only_for=[is_odd])], Box: [constraint(is_odd)]}
UNREAD = {(Box, "term"): [unread(only_for=[is_named])], Box: [constraint(is_named)]}
promises = pytest.mark.parametrize("promise", [SUMMARY, UNREAD], ids=["summary", "unread"])

# Each place for another hook, with its way to the term.
ROUTES = {
    "owner": (Box, lambda box, context: box.term),
    "member": ((Box, "term"), lambda box, context: box.term),
    "further out": (Page, lambda page, context: page.box.term),
    "through a reference": (Use, lambda use, context: use.box.term),
    "on a reference": ((Use, "box"), lambda use, context: context.reference.target.term),
    "through the parent": (Mark, lambda mark, context: context.parent.box.term),
    "through the root": (Mark, lambda mark, context: context.root.box.term),
}
routes = pytest.mark.parametrize(("place", "term_of"), ROUTES.values(), ids=ROUTES)

# The 14 binary trees of five leaves, by the length of their left spine.
SPINES = [1] * 5 + [2] * 5 + [3] * 3 + [4]
CATALAN_20 = math.comb(40, 20) // 21


def text(leaves):
    return f"def a {'n ' * leaves} use a !"


def with_hook(promise, place, hook):
    syntax = promise | {place: [*promise.get(place, []), hook]}
    return generate(Page, syntax=syntax, limits=Limits(candidates=20_000))


@promises
def test_the_promise_holds_for_its_own_hooks(promise):
    parser = generate(Page, syntax=promise, limits=Limits(candidates=20_000))
    assert parser.parse_all(text(21)).count() == CATALAN_20


@promises
def test_a_hook_that_cannot_reach_the_class_leaves_the_promise(promise):
    parser = with_hook(promise, Mark, probability(lambda mark: 0.5))
    assert parser.parse_all(text(21)).count() == CATALAN_20


@promises
def test_a_lapsed_promise_ends_in_a_limit_and_not_in_a_guess(promise):
    parser = with_hook(promise, Page, constraint(lambda page: spine(page.box.term) % 2 == 0))
    with pytest.raises(LimitError):
        parser.parse_all(text(21)).count()


@promises
@routes
@pytest.mark.parametrize("length", [1, 3, 4])
def test_another_constraint_sees_every_tree(promise, place, term_of, length):
    hook = constraint(lambda element, context: spine(term_of(element, context)) == length)
    forest = with_hook(promise, place, hook).parse_all(text(5))
    assert forest.count() == SPINES.count(length)
    assert [spine(reading.root.box.term) for reading in forest] == [length] * SPINES.count(length)


@promises
@routes
def test_another_estimator_ranks_every_tree(promise, place, term_of):
    hook = probability(lambda element, context: spine(term_of(element, context)) / 10)
    parser = with_hook(promise, place, hook)
    forest = parser.parse_all(text(5))
    assert spine(parser.parse(text(5)).box.term) == 4
    assert [spine(reading.root.box.term) for reading in forest] == SPINES[::-1]
    assert [10 * reading.probability for reading in forest] == pytest.approx(SPINES[::-1])
    assert forest.best().confidence == pytest.approx(4 / sum(SPINES))


@promises
def test_another_hook_inside_the_promised_class_sees_every_tree(promise):
    parser = with_hook(promise, Pair, constraint(lambda pair: spine(pair) < 3))
    # No three left edges in a row: the Motzkin numbers.
    assert [parser.parse_all(text(leaves)).count() for leaves in (3, 5, 7)] == [2, 9, 51]


class Row(Element):
    terms: list[Term]


def is_filled(row):
    return bool(row.terms)


def has_two_terms(row):
    return len(row.terms) == 2


def test_a_fold_lapses_where_another_hook_reads_the_list():
    promise = fold(lambda _, term: True, False, only_for=[is_filled])
    syntax = {Row: [constraint(is_filled), constraint(has_two_terms)], (Row, "terms"): [promise]}
    assert generate(Row, syntax=syntax).parse_all("n n n n").count() == 5
