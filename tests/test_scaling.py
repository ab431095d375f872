"""Deterministic models take a chart of linear size, and depth never meets the recursion limit.

`Limits.items` bounds the chart, so these tests need no clock.
"""

import math
from typing import Annotated

import pytest

from modelcc import (
    Element,
    Limits,
    associativity,
    composition,
    free_order,
    generate,
    position,
    prefix,
    priority,
    probability,
    repeat,
    separator,
    span,
    suffix,
    walk,
)
from tests.helpers import A, B

ITEMS_PER_TOKEN = 60


def right_recursion():
    class Chain(Element): ...

    @prefix("x")
    class Link(Chain):
        rest: Chain

    @prefix("x")
    class End(Chain): ...

    return Chain, "x ", "x"


def left_recursion():
    class Chain(Element): ...

    @suffix("x")
    class Link(Chain):
        rest: Chain

    @prefix("x")
    class End(Chain): ...

    return Chain, "x ", "x"


def plain_list():
    class Row(Element):
        items: Annotated[list[A], repeat(min=1)]

    return Row, "a ", "a"


def right_recursion_behind_a_wrapper():
    class Chain(Element): ...

    class Wrapper(Element):
        chain: Chain

    @prefix("x")
    class Link(Chain):
        rest: Wrapper

    @prefix("x")
    class End(Chain): ...

    return Wrapper, "x ", "x"


def right_recursion_in_an_optional_member():
    @probability(0.5)
    @prefix("x")
    class Link(Element):
        rest: "Link | None"

    return Link, "x ", "x"


def right_recursion_that_ends_in_an_empty_element():
    class Chain(Element): ...

    @prefix("x")
    class Link(Chain):
        rest: Chain

    class End(Chain): ...

    return Chain, "x ", "x"


def right_recursion_before_an_empty_element():
    class Nothing(Element): ...

    @prefix("x")
    class Link(Element):
        rest: "Link | None"
        mark: Nothing

    return Link, "x ", "x"


def operators(side):
    class Expression(Element): ...

    @prefix("n")
    class Atom(Expression): ...

    @priority(1)
    @associativity(side)
    class Sum(Expression):
        left: Expression
        right: Annotated[Expression, prefix("+")]

    @priority(2)
    @associativity(side)
    class Product(Expression):
        left: Expression
        right: Annotated[Expression, prefix("*")]

    return Expression


def left_associative_operators():
    return operators("left"), "n + n * ", "n"


def right_associative_operators():
    return operators("right"), "n + n * ", "n"


def else_if_chain():
    class Statement(Element): ...

    @composition("eager")
    @prefix("if")
    class If(Statement):
        then: Statement
        otherwise: Annotated[Statement | None, prefix("else")]

    @prefix("s")
    class Simple(Statement): ...

    return Statement, "if s else ", "s"


def list_with_a_floating_member():
    class Row(Element):
        items: Annotated[list[A], separator(",")]
        mark: Annotated[B, position("items", "before_last")]

    return Row, "a , ", "b a"


def list_in_free_order():
    @free_order
    class Bag(Element):
        mark: B
        items: list[A]

    return Bag, "a ", "b"


@pytest.mark.parametrize("repeats", [300, 3000])
@pytest.mark.parametrize(
    "language",
    [
        right_recursion,
        left_recursion,
        plain_list,
        right_recursion_behind_a_wrapper,
        right_recursion_in_an_optional_member,
        right_recursion_that_ends_in_an_empty_element,
        right_recursion_before_an_empty_element,
        left_associative_operators,
        right_associative_operators,
        else_if_chain,
        list_with_a_floating_member,
        list_in_free_order,
    ],
)
def test_the_chart_grows_in_step_with_the_text(language, repeats):
    model, unit, ending = language()
    text = unit * repeats + ending
    parser = generate(model, limits=Limits(items=ITEMS_PER_TOKEN * len(text.split())))
    root = parser.parse(text)
    assert span(root).end == len(text)
    assert sum(1 for _ in walk(root)) > repeats
    assert parser.parse_all(text).count() == 1


def test_a_deep_forest_is_counted_summed_listed_and_explained():
    @probability(0.5)
    @prefix("(")
    @suffix(")")
    class Nest(Element):
        inner: "Nest | None"
        first: A | None
        second: A | None

    depth = 5000
    forest = generate(Nest).parse_all("(" * depth + "a" + ")" * depth)
    assert forest.count() == 2
    assert forest.log_probability == pytest.approx((depth - 1) * math.log(0.5))
    first, second = forest
    assert first.root != second.root
    assert second.confidence == pytest.approx(0.5)
    assert sum(factor.probability < 1 for factor in second.explain()) == depth
    assert len(second.to_networkx()) == depth + 1


def test_a_count_does_not_overflow():
    class Either(Element):
        first: A | None
        second: A | None

    class Row(Element):
        items: Annotated[list[Either], separator(",")]

    forest = generate(Row).parse_all(",".join("a" * 2000))
    assert forest.count() == 2**2000
    assert forest.log_probability == pytest.approx(2000 * math.log(2))
