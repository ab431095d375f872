"""Constant probabilities: which factors a reading has."""

import math
from typing import Annotated

import pytest

from modelcc import Element, Match, flag, generate, pattern, prefix, probability, repeat, separator
from tests.helpers import A, B, count, holder, probabilities, shapes


@probability(0.5)
class Animal(Element): ...


@probability(0.4)
class Bird(Animal): ...


@probability(0.1)
@prefix("owl")
class Owl(Bird): ...


@prefix("hen")
class Hen(Bird): ...


@pytest.mark.parametrize(
    ("declared", "text", "expected"),
    [
        (Animal, "owl", 0.5 * 0.4 * 0.1),
        (Bird, "owl", 0.4 * 0.1),
        (Owl, "owl", 0.1),
        (Animal, "hen", 0.5 * 0.4),
        (Hen, "hen", 1),
    ],
)
def test_every_class_from_the_declared_one_down_counts_once(declared, text, expected):
    assert probabilities(generate(declared), text) == [expected]
    assert probabilities(holder(list[declared]), f"{text} {text}") == [expected**2]


def test_of_two_routes_to_a_class_the_likelier_counts():
    assert probabilities(holder(Animal | Owl), "owl") == [0.1]
    assert probabilities(holder(Bird | Animal), "owl") == [0.04]


def test_a_subclass_does_not_inherit_a_constant_probability():
    @probability(0.5)
    class Base(Element):
        a: A

    class Derived(Base):
        b: B

    assert probabilities(generate(Base), "a b") == [0.5]
    assert probabilities(generate(Derived), "a b") == [1]


def test_a_frequency_is_a_share_among_the_direct_subclasses_of_the_parent():
    @probability(frequency=1000)
    class Drink(Element): ...

    @probability(frequency=12)
    class Tea(Drink): ...

    @probability(frequency=1)
    @prefix("green")
    class Green(Tea): ...

    @probability(frequency=4)
    @prefix("black")
    class Black(Tea): ...

    @probability(frequency=4)
    @prefix("milk")
    class Milk(Drink): ...

    @prefix("water")
    class Water(Drink): ...

    parser = generate(Drink)
    assert probabilities(parser, "green") == [12 / 16 * 1 / 5]
    assert probabilities(parser, "milk") == [4 / 16]
    assert probabilities(parser, "water") == [1]
    assert probabilities(generate(Milk), "milk") == [4 / 16]


@pytest.mark.parametrize(
    ("kind", "present", "absent"),
    [
        (A | None, "a", ""),
        (list[A], "a a a", ""),
        (Annotated[list[A], prefix(":")], ": a", ":"),
        (Annotated[list[A] | None, prefix(":")], ": a", ":"),
        (Annotated[list[A] | None, prefix(":")], ": a a", ""),
        (Annotated[bool, flag("on")], "on", ""),
        (bool | None, "false", ""),
        (int | None, "0", ""),
    ],
)
@pytest.mark.parametrize("declaration", [probability(0.3), probability(frequency=3)])
def test_a_member_has_one_factor_when_present_and_the_rest_when_absent(
    kind, present, absent, declaration
):
    @probability(frequency=10)
    class Owner(Element):
        member: Annotated[kind, declaration]

    parser = generate(Owner)
    assert probabilities(parser, present) == [0.3]
    assert probabilities(parser, absent) == [0.7]


@pytest.mark.parametrize(
    ("bounds", "by_length"),
    [
        ({}, {0: 1, 1: 0.8, 2: 0.2 * 0.8, 3: 0.2 * 0.2 * 0.8}),
        ({"min": 2}, {2: 0.8, 3: 0.2 * 0.8}),
        ({"max": 2}, {1: 0.8, 2: 0.2}),
        ({"min": 2, "max": 2}, {2: 1}),
    ],
)
def test_more_counts_only_where_a_list_may_either_stop_or_go_on(bounds, by_length):
    parser = holder(Annotated[list[A], repeat(more=0.2, **bounds), separator(",", trailing=True)])
    for length, expected in by_length.items():
        assert probabilities(parser, ",".join("a" * length)) == [expected]
        assert probabilities(parser, "a," * length) == [expected]


@pytest.mark.parametrize(
    ("annotation", "possible", "impossible"),
    [
        (Annotated[A | None, probability(0)], "", "a"),
        (Annotated[A | None, probability(1)], "a", ""),
        (Annotated[list[A], repeat(more=0)], "a", "a a"),
    ],
)
def test_a_reading_of_probability_zero_does_not_exist(annotation, possible, impossible):
    parser = holder(annotation)
    assert probabilities(parser, possible) == [1]
    assert count(parser, impossible) == 0


@pytest.mark.parametrize("never", [probability(0), probability(frequency=0)])
def test_a_class_of_probability_zero_is_never_read(never):
    class Choice(Element): ...

    @never
    @prefix("x")
    class Never(Choice): ...

    @probability(frequency=1)
    @prefix("x")
    class Always(Choice): ...

    assert shapes(generate(Choice), "x") == ["Always"]


def test_products_that_differ_only_by_rounding_tie():
    @probability(0.1 * 0.7 * 0.3)
    @prefix("x")
    class Flat(Element): ...

    @probability(0.3)
    @prefix("x")
    class Inner(Element): ...

    @probability(0.7)
    class Middle(Element):
        inner: Inner

    @probability(0.1)
    class Deep(Element):
        middle: Middle

    assert shapes(holder(Deep | Flat), "x") == ["Holder(Flat)", "Holder(Deep(Middle(Inner)))"]


def test_a_small_difference_is_no_tie():
    parser = holder(Owl | Annotated[str, pattern(lambda text, start: [Match(3, 0.1000001)])])
    assert shapes(parser, "owl") == ["Holder(owl)", "Holder(Owl)"]


def test_confidence_is_a_share_of_the_sum_over_all_readings():
    forest = holder(Owl | Annotated[str, pattern(lambda text, start: [Match(3, 0.3)])]).parse_all(
        "owl"
    )
    assert forest.log_probability == pytest.approx(math.log(0.4))
    assert [reading.confidence for reading in forest] == pytest.approx([0.75, 0.25])


def test_explain_gives_every_factor_with_its_source_and_span():
    @pattern(lambda text, start: [Match(start + 1, 0.9)] if text.startswith("!", start) else [])
    class Cry(Element): ...

    class Scene(Element):
        actor: Bird
        cry: Annotated[Cry | None, probability(0.6)]
        audience: Annotated[list[A], probability(0.25)]

    reading = generate(Scene).parse_all(" owl !").best()
    factors = {round(f.probability, 6): f for f in reading.explain() if f.probability < 1}
    sources = {0.4: "Bird", 0.1: "Owl", 0.9: "Cry", 0.6: "Scene.cry", 0.75: "Scene.audience"}
    assert factors.keys() == sources.keys()
    assert all(source in factors[value].source for value, source in sources.items())
    assert [factors[value].span.text for value in (0.4, 0.1, 0.9)] == ["owl", "owl", "!"]
    assert reading.probability == pytest.approx(math.prod(sources))
