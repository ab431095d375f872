"""A bad model fails in `generate`, with the class, the member and a remedy."""

import re
from enum import Enum
from typing import Annotated, Any, Literal

import pytest

from modelcc import (
    Element,
    ModelError,
    abstract,
    associativity,
    composition,
    flag,
    generate,
    omit,
    pattern,
    position,
    prefer,
    prefix,
    probability,
    repeat,
    separator,
    skip,
)
from tests.helpers import A, B


class Level(Enum):
    LOW = 1


class Ordinary:
    pass


# The types are made late, because an annotation may refuse its arguments on the spot.
BAD_MEMBERS = {
    "a list of nothing": lambda: list,
    "a dict": lambda: dict[str, int],
    "a tuple of fixed length": lambda: tuple[int, str],
    "anything": lambda: Any,
    "an ordinary class": lambda: Ordinary,
    "an enum of numbers": lambda: Level,
    "an unknown name": lambda: "Missing",
    "a list of lists": lambda: list[list[int]],
    "metadata that is None": lambda: Annotated[int, None],
    "a pattern that matches nothing at all": lambda: Annotated[str, pattern(r"\d*")],
    "a broken regex": lambda: Annotated[str, pattern("(")],
    "a broken regex to skip": lambda: Annotated[A, skip("(")],
    "a delimiter that matches nothing at all": lambda: Annotated[int, prefix(re.compile("x?"))],
    "an empty literal": lambda: Literal[""],
    "a separator without a list": lambda: Annotated[int, separator(",")],
    "bounds without a list": lambda: Annotated[int, repeat(min=1)],
    "a flag that is not a bool": lambda: Annotated[int, flag("x")],
    "an annotation for classes": lambda: Annotated[A, abstract],
    "a position by an unknown sibling": lambda: Annotated[A, position("nobody", "before")],
    "a position by itself": lambda: Annotated[A, position("bad", "before")],
    "a position within what is no list": lambda: Annotated[A, position("good", "within")],
    "a frequency in a class without one": lambda: Annotated[A | None, probability(frequency=1)],
    "a required member omitted": lambda: Annotated[A, omit],
    "an annotation that lacks its arguments": lambda: Annotated[int, prefix],
}

BAD_ARGUMENTS = {
    "a probability above 1": lambda: probability(1.5),
    "a negative probability": lambda: probability(-0.1),
    "a probability that is not a number": lambda: probability(float("nan")),
    "a negative frequency": lambda: probability(frequency=-1),
    "crossed bounds": lambda: repeat(min=3, max=2),
    "a negative bound": lambda: repeat(min=-1),
    "more above 1": lambda: repeat(more=2),
    "an unknown place": lambda: position("good", "beside"),
    "an unknown separator policy": lambda: position("good", "before", separator="both"),
    "a delimiter that is a number": lambda: prefix(1),
}


def refusal(model, **options):
    with pytest.raises(ModelError) as caught:
        generate(model, **options)
    error = caught.value
    assert error.hint
    assert all(part in str(error) for part in (error.where, error.problem, error.hint))
    return error


@pytest.mark.parametrize("annotation", BAD_MEMBERS.values(), ids=BAD_MEMBERS)
def test_a_bad_member_is_named_with_its_class(annotation):
    class Owner(Element):
        good: B
        bad: annotation()

    class Root(Element):
        owner: Owner

    assert refusal(Root).where == "Owner.bad"


@pytest.mark.parametrize("annotation", BAD_ARGUMENTS.values(), ids=BAD_ARGUMENTS)
def test_a_bad_argument_is_named_with_its_class_and_member(annotation):
    @probability(frequency=5)
    class Owner(Element):
        good: B
        bad: Annotated[list[A], annotation()]

    assert refusal(Owner).where == "Owner.bad"


@pytest.mark.parametrize(
    ("annotation", "clue"),
    [
        (lambda: pattern("x*"), "empty"),
        (lambda: associativity("up"), "left"),
        (lambda: composition("greedy"), "eager"),
        (lambda: separator(","), "separator"),
        (lambda: probability(2), "1"),
    ],
)
def test_a_bad_class_annotation_names_the_class(annotation, clue):
    @annotation()
    class Bad(Element):
        value: str

    error = refusal(Bad)
    assert error.where == "Bad"
    assert clue in str(error)


def test_a_token_has_at_most_one_member():
    @pattern(r"\d+")
    class Token(Element):
        first: int
        second: int

    assert refusal(Token).where.startswith("Token")


def test_an_abstract_class_needs_subclasses():
    @abstract
    class Lonely(Element):
        value: int

    assert refusal(Lonely).where == "Lonely"


def test_a_class_that_can_never_end_is_refused():
    @prefix("x")
    class Endless(Element):
        rest: "Endless"

    assert refusal(Endless).where.startswith("Endless")


def test_a_cycle_of_preferences_names_its_classes():
    class Root(Element):
        value: A | B

    message = str(refusal(Root, syntax={A: [prefer(B)], B: [prefer(A)]}))
    assert re.search(r"\bA\b", message)
    assert re.search(r"\bB\b", message)


def test_an_anchor_may_not_float_itself():
    class Row(Element):
        first: int
        second: Annotated[A, position("first", "before")]
        third: Annotated[B, position("second", "before")]

    assert refusal(Row).where in ("Row.second", "Row.third")


def test_a_member_is_not_more_frequent_than_its_class():
    @probability(frequency=2)
    class Owner(Element):
        member: Annotated[A | None, probability(frequency=3)]

    assert refusal(Owner).where == "Owner.member"


def test_a_field_that_hides_an_annotation_is_caught():
    class Entry(Element):
        flag: int | None = None
        name: Annotated[str, flag] = "x"

    assert refusal(Entry).where == "Entry.name"


def test_a_syntax_for_a_member_that_does_not_exist_is_refused():
    class Point(Element):
        width: int

    assert "widht" in str(refusal(Point, syntax={(Point, "widht"): [prefix("w")]}))


@pytest.mark.parametrize("root", [Ordinary, A(), "A", Element])
def test_the_root_has_to_be_an_element_class(root):
    assert "Element" in str(refusal(root))


def test_a_bad_class_outside_the_model_does_no_harm():
    class Family(Element): ...

    class Broken(Family):
        value: dict

    class Sound(Family):
        value: int

    assert generate(Sound).parse("1") == Sound(1)
    assert generate(Family, syntax={Broken: [omit]}).parse("1") == Sound(1)
    assert refusal(Family).where == "Broken.value"
