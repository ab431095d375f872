"""Models in which a text has infinitely many readings, against sums in closed form."""

import math
from itertools import islice
from typing import Annotated

import pytest

import modelcc
from modelcc import Element, generate, prefix, probability
from tests.helpers import shape


def boxes(wrap, dot):
    class Box(Element): ...

    class Wrap(Box):
        inner: Box

    @prefix(".")
    class Dot(Box): ...

    syntax = {Wrap: [probability(wrap)], Dot: [probability(dot)]} if dot else {}
    return generate(Box, syntax=syntax)


def test_the_readings_of_a_cycle_come_one_by_one():
    forest = boxes(0.5, 0.5).parse_all(".")
    readings = list(islice(forest, 3))
    assert [shape(reading.root) for reading in readings] == ["Dot", "Wrap(Dot)", "Wrap(Wrap(Dot))"]
    assert [reading.probability for reading in readings] == pytest.approx([0.5, 0.25, 0.125])
    assert [reading.confidence for reading in readings] == pytest.approx([0.5, 0.25, 0.125])
    assert forest.log_probability == pytest.approx(0, abs=1e-7)
    assert forest.count() == math.inf


@pytest.mark.parametrize(("wrap", "dot"), [(0.1, 0.2), (0.9, 0.05), (0.999, 0.001)])
def test_a_cycle_sums_to_a_geometric_series(wrap, dot):
    forest = boxes(wrap, dot).parse_all(".")
    assert math.exp(forest.log_probability) == pytest.approx(dot / (1 - wrap), rel=1e-5)


def test_a_sum_that_diverges_is_an_error_but_the_readings_remain():
    forest = boxes(1.0, 0.5).parse_all(".")
    with pytest.raises(modelcc.Error):
        _ = forest.log_probability
    assert [shape(reading.root) for reading in forest.top(2)] == ["Dot", "Wrap(Dot)"]


def test_a_cycle_without_probabilities_is_ambiguous():
    parser = boxes(None, None)
    assert shape(parser.parse_all(".").best().root) == "Dot"
    with pytest.raises(modelcc.AmbiguityError):
        parser.parse(".")


def test_a_cycle_through_two_choices_sums_like_a_linear_system():
    class Even(Element): ...

    class Odd(Element): ...

    @probability(0.6)
    class ToOdd(Even):
        inner: Odd

    @probability(0.5)
    class ToEven(Odd):
        inner: Even

    @probability(0.1)
    @prefix(".")
    class EvenDot(Even): ...

    @probability(0.3)
    @prefix(".")
    class OddDot(Odd): ...

    forest = generate(Even).parse_all(".")
    assert math.exp(forest.log_probability) == pytest.approx((0.1 + 0.6 * 0.3) / (1 - 0.6 * 0.5))
    assert [reading.probability for reading in forest.top(4)] == pytest.approx(
        [0.18, 0.1, 0.054, 0.03]
    )


def forks(fork, nothing):
    class Tree(Element): ...

    @probability(fork)
    class Fork(Tree):
        left: Tree
        right: Tree

    @probability(nothing)
    class Nothing(Tree): ...

    @probability(0.1)
    @prefix("x")
    class Leaf(Tree): ...

    return generate(Tree)


@pytest.mark.parametrize(("fork", "nothing"), [(0.3, 0.5), (0.6, 0.4), (0.1, 0.1)])
def test_a_cycle_of_empty_elements_sums_to_the_root_of_a_quadratic(fork, nothing):
    empty = (1 - math.sqrt(1 - 4 * fork * nothing)) / (2 * fork)
    padding = 1 / (1 - 2 * fork * empty)
    one = 0.1 * padding
    sums = {"": empty, "x": one, "x x": fork * one * one * padding}
    parser = forks(fork, nothing)
    for text, total in sums.items():
        forest = parser.parse_all(text)
        assert forest.count() == math.inf
        assert math.exp(forest.log_probability) == pytest.approx(total, rel=1e-5)


def test_a_quadratic_without_a_root_is_an_error():
    forest = forks(0.9, 0.9).parse_all("")
    assert forest.best().probability == pytest.approx(0.9)
    with pytest.raises(modelcc.Error):
        _ = forest.log_probability


def test_a_cycle_that_no_reading_uses_leaves_the_count_finite():
    class Box(Element): ...

    class Wrap(Box):
        inner: Box

    @prefix(".")
    class Dot(Box): ...

    class Start(Element): ...

    class Boxed(Start):
        box: Box
        number: Annotated[int, prefix("!")]

    @prefix(".", "?")
    class Plain(Start): ...

    forest = generate(Start).parse_all(". ?")
    assert forest.count() == 1
    assert forest.log_probability == 0


def test_cycles_in_the_items_of_a_list_multiply():
    class Box(Element): ...

    @probability(0.5)
    class Wrap(Box):
        inner: Box

    @probability(0.2)
    @prefix(".")
    class Dot(Box): ...

    class Row(Element):
        boxes: list[Box]

    forest = generate(Row).parse_all("." * 1000)
    assert forest.log_probability == pytest.approx(1000 * math.log(0.4))
