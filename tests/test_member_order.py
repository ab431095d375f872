"""Members in free order, and floating members."""

from itertools import permutations
from typing import Annotated, Literal

import attrs
import pytest

from modelcc import (
    Element,
    flag,
    free_order,
    generate,
    position,
    prefix,
    repeat,
    separator,
    span,
    suffix,
    walk,
)
from tests.helpers import A, B, C, count, shapes


def test_free_order_reads_every_permutation_inside_the_delimiters():
    @free_order
    @prefix("{")
    @suffix("}")
    class Bag(Element):
        a: A
        size: Annotated[int, prefix("size")]
        public: Annotated[bool, flag("pub")]

    parser = generate(Bag)
    for order in permutations(["a", "size 3", "pub"]):
        assert shapes(parser, "{" + " ".join(order) + "}") == ["Bag(A, 3, True)"]
    assert shapes(parser, "{size 3 a}") == ["Bag(A, 3, False)"]
    for text in ("{a}", "{a a size 3}", "a {size 3}", "{pub a pub size 3}"):
        assert count(parser, text) == 0


def test_members_of_one_type_in_free_order_can_swap():
    @free_order
    class Pair(Element):
        first: int
        second: int

    assert sorted(shapes(generate(Pair), "1 2")) == ["Pair(1, 2)", "Pair(2, 1)"]


def test_equal_values_in_different_places_are_different_readings():
    @free_order
    class Pair(Element):
        first: int
        second: int

    assert shapes(generate(Pair), "1 1") == ["Pair(1, 1)", "Pair(1, 1)"]


def test_an_empty_element_has_no_place_in_a_free_order():
    class Blank(Element):
        content: C | None

    @free_order
    class Bag(Element):
        a: A
        blank: Blank
        b: B

    assert shapes(generate(Bag), "b a") == ["Bag(A, Blank(None), B)"]


@pytest.mark.parametrize("kind", [int, int | None, list[int] | None])
def test_twelve_members_in_free_order_compile(kind):
    names = "abcdefghijkl"
    members = {name: Annotated[kind, prefix(name)] for name in names}
    bag = free_order(type(Element)("Bag", (Element,), {"__annotations__": members}))
    text = " ".join(f"{name} {names.index(name)}" for name in "lafkbjcidheg")
    (reading,) = generate(bag).parse_all(text)
    expected = [[index] if kind == list[int] | None else index for index in range(12)]
    assert list(attrs.astuple(reading.root)) == expected


def test_walk_follows_the_order_of_members_and_not_of_the_text():
    @free_order
    class Bag(Element):
        a: A
        b: B

    assert [span(element).text for element in walk(generate(Bag).parse("b a"))] == ["b a", "a", "b"]


def floating(*places, kind=B, **policy):
    class Row(Element):
        items: Annotated[list[int], prefix("["), suffix("]"), separator(",")]
        last: C
        guest: Annotated[kind, position("items", *places, **policy)]

    return generate(Row)


LAYOUTS = ["b [1, 2, 3]", "[b 1, 2, 3]", "[1, b 2, 3]", "[1, 2, b 3]", "[1, 2, 3 b]", "[1, 2, 3] b"]


@pytest.mark.parametrize(
    ("places", "allowed"),
    [
        (["before"], [0]),
        (["after"], [5]),
        (["within"], [1, 2, 3, 4]),
        (["before_last"], [3]),
        (["before", "after"], [0, 5]),
        (["within", "before_last"], [1, 2, 3, 4]),
    ],
)
def test_a_floating_member_stands_once_in_one_of_its_places(places, allowed):
    parser = floating(*places)
    for index, layout in enumerate(LAYOUTS):
        assert shapes(parser, f"{layout} c") == ["Row([1, 2, 3], C, B)"] * (index in allowed)
    for text in ("[1, 2, 3] c", "[1, 2, 3] c b", "b [1, 2, 3] b c", "[1, b 2, b 3] c"):
        assert count(parser, text) == 0


GAPS = {"after": ", b", "before": "b ,", "extra": ", b ,", "replace": "b"}


@pytest.mark.parametrize("place", ["within", "before_last"])
@pytest.mark.parametrize("policy", GAPS)
def test_the_separator_policy_says_how_a_gap_is_shared(place, policy):
    parser = floating(place, separator=policy)
    assert [name for name, gap in GAPS.items() if count(parser, f"[1, 2 {gap} 3] c")] == [policy]


@pytest.mark.parametrize("policy", GAPS)
def test_there_is_no_separator_at_either_end_of_the_list(policy):
    parser = floating("within", separator=policy)
    texts = ["[b 1] c", "[1 b] c", "[b] c", "[b, 1] c", "[1, b] c"]
    assert [count(parser, text) for text in texts] == [1, 1, 1, 0, 0]


def test_before_the_last_of_one_item_is_before_that_item():
    parser = floating("before_last", separator="replace")
    assert [count(parser, text) for text in ("[b 1] c", "[1 b] c")] == [1, 0]


def test_an_absent_floating_member_adds_no_readings():
    parser = floating("before", "within", "after", kind=B | None)
    assert shapes(parser, "[1, 2] c") == ["Row([1, 2], C, None)"]


def test_places_that_coincide_make_one_reading():
    class Row(Element):
        items: list[A]
        guest: Annotated[B, position("items", "before", "within", "before_last", "after")]

    parser = generate(Row)
    assert [count(parser, text) for text in ("b", "b a", "a b", "a b a")] == [1, 1, 1, 1]


def test_a_member_floats_around_an_absent_sibling():
    class Row(Element):
        anchor: A | None
        last: C
        guest: Annotated[B, position("anchor", "before", "after")]

    assert shapes(generate(Row), "b c") == ["Row(None, C, B)"]


def test_a_floating_member_takes_its_delimiters_along():
    parser = floating("within", kind=Annotated[str, prefix("<"), suffix(">")])
    assert shapes(parser, "[1, <x> 2] c") == ["Row([1, 2], C, x)"]


def test_the_items_of_a_bare_floating_list_scatter():
    parser = floating("before", "within", kind=Annotated[list[Literal["x", "y"]], repeat(max=4)])
    assert shapes(parser, "x [1, y x 2 y] c") == ["Row([1, 2], C, [x, y, x, y])"]
    assert shapes(parser, "[1, 2] c") == ["Row([1, 2], C, [])"]
    assert shapes(parser, "x [x 1, y x 2 y] c") == []


def test_a_floating_list_with_a_separator_stays_in_one_piece():
    parser = floating("within", kind=Annotated[list[B], separator("&")])
    assert shapes(parser, "[1, b & b 2] c") == ["Row([1, 2], C, [B, B])"]
    assert shapes(parser, "[b 1, b 2] c") == []


def test_two_members_float_in_one_list():
    class Row(Element):
        items: list[int]
        a: Annotated[A, position("items", "within")]
        b: Annotated[B | None, position("items", "within")]

    parser = generate(Row)
    for text in ("a 1 b 2", "b 1 2 a", "1 a b 2", "1 b a 2"):
        assert shapes(parser, text) == ["Row([1, 2], A, B)"]
