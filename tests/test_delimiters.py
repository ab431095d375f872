"""Prefixes, suffixes, separators and the bounds of lists."""

import re
from typing import Annotated

import pytest

from modelcc import Element, generate, optional, pattern, prefix, repeat, separator, span, suffix
from tests.helpers import A, count, holder, shapes

Numbers = list[int]

# A type, the texts that it reads with their values, and texts that it rejects.
CASES = {
    "parts in order": (
        Annotated[int, prefix("order", "by"), suffix("!", "?")],
        {"order by 1 ! ?": 1, "order\nby 1!?": 1},
        ["by order 1 ! ?", "order by 1 ? !", "order 1 ! ?", "orderby 1!?"],
    ),
    "an optional part": (
        Annotated[int, prefix("=", optional("AS")), suffix(optional(";"))],
        {"= 1": 1, "= AS 1": 1, "= AS 1;": 1},
        ["AS 1", "= AS AS 1", "= 1;;"],
    ),
    "optional parts that could each take the text": (
        Annotated[int, prefix(optional("!"), optional("!"))],
        {"1": 1, "! 1": 1, "! ! 1": 1},
        ["! ! ! 1"],
    ),
    "a regex as a part": (
        Annotated[int, prefix(re.compile(r"no\.?", re.IGNORECASE))],
        {"no 1": 1, "No. 1": 1},
        ["1", "n 1"],
    ),
    "a literal that looks like a regex": (
        Annotated[int, prefix(".*"), suffix("\\")],
        {".*1\\": 1},
        ["xx1\\", "1\\"],
    ),
    "around an empty list": (
        Annotated[Numbers, prefix("["), suffix("]")],
        {"[]": [], "[1 2]": [1, 2]},
        ["", "[1] [2]"],
    ),
    "vanishing with None": (
        Annotated[Numbers | None, prefix("["), suffix("]")],
        {"": None, "[]": [], "[1]": [1]},
        ["1", "["],
    ),
    "on the list and on its items": (
        Annotated[list[Annotated[int, prefix("#")]], prefix("["), suffix("]"), separator(",")],
        {"[#1, #2]": [1, 2]},
        ["[#1, 2]", "#[1, 2]"],
    ),
    "a separator": (
        Annotated[Numbers, separator(",")],
        {"": [], "1": [1], "1, 2, 3": [1, 2, 3]},
        [",", "1,", ", 1", "1 2", "1,, 2"],
    ),
    "a trailing separator": (
        Annotated[Numbers, separator(",", trailing=True)],
        {"": [], "1,": [1], "1, 2": [1, 2], "1, 2,": [1, 2]},
        [",", "1,,", "1 2"],
    ),
    "a separator of several parts": (
        Annotated[Numbers, separator(optional(","), "and")],
        {"1 and 2, and 3": [1, 2, 3]},
        ["1, 2", "1 and , 2"],
    ),
    "an optional separator that may trail": (
        Annotated[Numbers, separator(optional(","), trailing=True)],
        {"1 2, 3": [1, 2, 3], "1,": [1]},
        [","],
    ),
    "a trailing separator that the suffix could take": (
        Annotated[Numbers, separator(";", trailing=True), suffix(optional(";"))],
        {"1;": [1], "1;;": [1], ";": []},
        ["1;;;"],
    ),
    "bounds": (
        Annotated[Numbers, repeat(min=2, max=3)],
        {"1 2": [1, 2], "1 2 3": [1, 2, 3]},
        ["", "1", "1 2 3 4"],
    ),
    "bounds with a trailing separator": (
        Annotated[Numbers, repeat(min=2, max=2), separator(",", trailing=True)],
        {"1, 2,": [1, 2]},
        ["1,", "1, 2, 3"],
    ),
    "bounds on a list that may be absent": (
        Annotated[Numbers | None, prefix("by"), repeat(min=1)],
        {"": None, "by 1": [1]},
        ["by"],
    ),
    "large bounds": (
        Annotated[Numbers, repeat(min=299, max=300)],
        {"1 " * 299: [1] * 299, "1 " * 300: [1] * 300},
        ["1 " * 298, "1 " * 301],
    ),
}


@pytest.mark.parametrize(("annotation", "values", "rejected"), CASES.values(), ids=CASES)
def test_delimiters_shape_the_text_and_leave_no_trace(annotation, values, rejected):
    parser = holder(annotation)
    for text, value in values.items():
        assert [reading.root.value for reading in parser.parse_all(text)] == [value]
    assert [text for text in rejected if count(parser, text)] == []


def test_one_annotation_object_works_as_decorator_metadata_and_syntax():
    hashed = prefix("#")

    @hashed
    class Tags(Element):
        first: Annotated[int, hashed]
        second: int

    parser = generate(Tags, syntax={(Tags, "second"): [hashed]})
    assert shapes(parser, "# #1 #2") == ["Tags(1, 2)"]


def test_a_subclass_replaces_only_the_kind_of_delimiter_that_it_declares():
    @prefix("(")
    @suffix(")")
    class Round(Element):
        value: int

    @prefix("[")
    class HalfOpen(Round): ...

    parser = generate(Round)
    assert shapes(parser, "[1)") == ["HalfOpen(1)"]
    assert shapes(parser, "([1)") == []


def test_the_delimiters_of_choices_nest_around_a_subclass_wherever_it_appears():
    @prefix("<")
    @suffix(">")
    class Outer(Element): ...

    @prefix("[")
    @suffix("]")
    class Middle(Outer): ...

    @prefix("(")
    @suffix(")")
    class Inner(Middle):
        value: int

    for model in (Outer, Middle, Inner):
        parser = generate(model)
        assert span(parser.parse("<[(1)]>")).text == "<[(1)]>"
        assert count(parser, "(1)") == count(parser, "[(1)]") == 0


def test_the_delimiters_of_a_token_are_not_part_of_its_value():
    @prefix("$")
    @suffix("!")
    @pattern(r"\d+")
    class Price(Element):
        amount: int

    price = generate(Price).parse("$ 12 !")
    assert (price.amount, span(price).text) == (12, "$ 12 !")


def test_an_optional_delimiter_that_either_of_two_elements_could_take_makes_two_readings():
    @prefix(optional("!"))
    @suffix(optional("!"))
    class Item(Element):
        content: A

    forest = holder(list[Item]).parse_all("a ! a")
    splits = sorted([span(item).text for item in reading.root.value] for reading in forest)
    assert splits == [["a", "! a"], ["a !", "a"]]


def test_an_optional_delimiter_that_either_of_two_members_could_take_makes_one_reading():
    class Pair(Element):
        first: Annotated[A, suffix(optional("!"))]
        second: Annotated[A, prefix(optional("!"))]

    assert shapes(generate(Pair), "a ! a") == ["Pair(A, A)"]


def test_the_place_of_an_empty_element_among_optional_delimiters_makes_no_new_reading():
    class Nothing(Element): ...

    parser = holder(Annotated[Nothing, prefix(optional("!")), suffix(optional("!"))])
    assert shapes(parser, "!") == ["Holder(Nothing)"]
