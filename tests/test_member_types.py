"""What each type of member reads, and the value that it gets."""

from decimal import Decimal
from enum import Enum, StrEnum
from typing import Annotated, Literal

import attrs
import pytest

from modelcc import Element, flag, generate, pattern, prefix, separator, suffix
from tests.helpers import A, B, Name, count, holder, shapes


class Colour(Enum):
    RED = "red"
    DARK_RED = "dark red"


class Sign(StrEnum):
    LESS = "<"
    AT_MOST = "<="


VALUES = [
    (int, "42", 42),
    (int, "-7", -7),
    (int, "+7", 7),
    (int, "007", 7),
    (int, "1" + "0" * 30, 10**30),
    (float, "2.5", 2.5),
    (float, "-2", -2.0),
    (float, "1e3", 1000.0),
    (float, "+1.5E-2", 0.015),
    (Decimal, "0.10", Decimal("0.10")),
    (Decimal, "-3", Decimal(-3)),
    (int | float, "3", 3),
    (float | int, "3", 3),
    (int | float, "3.0", 3.0),
    (int | str, "x1", "x1"),
    (str, "snake_case9", "snake_case9"),
    (str, "_x", "_x"),
    (str, "año", "año"),
    (bool, "true", True),
    (bool, "false", False),
    (bool | None, "false", False),
    (bool | None, "", None),
    (Annotated[bool, flag("pub")], "pub", True),
    (Annotated[bool, flag("pub")], "", False),
    (Literal["a", "b"], "b", "b"),
    (Literal["a"] | int, "a", "a"),
    (Colour, "red", Colour.RED),
    (Colour, "dark  red", Colour.DARK_RED),
    (Sign, "<=", Sign.AT_MOST),
    (A | B, "b", B()),
    (A | None, "", None),
    (list[int], "", []),
    (list[int], "1 2 1", [1, 2, 1]),
    (tuple[int, ...], "1 2 1", (1, 2, 1)),
    (tuple[int, ...], "", ()),
    (set[int], "1 2 1", {1, 2}),
    (frozenset[Name], "x y x", frozenset({Name("x"), Name("y")})),
    (list[A | int], "a 1 a", [A(), 1, A()]),
    (list[Annotated[int, prefix("#")]], "#1 #2", [1, 2]),
    (list[int] | None, "", None),
    (list[int] | None, "1", [1]),
    (list[int] | Name, "1 2", [1, 2]),
    (list[int] | Name, "x", Name("x")),
    (Annotated[int, prefix("#")] | Annotated[str, prefix("@")], "@x", "x"),
    (Annotated[int, pattern(r"\d\d")], "12", 12),
    (Annotated[Decimal, pattern(r"\d\.\d")], "1.0", Decimal("1.0")),
    (Annotated[str, pattern(r"'[^']*'")], "'a b'", "'a b'"),
    (Annotated[list[int], pattern(r"\d")], "123", [1, 2, 3]),
    (Annotated[int, pattern(r"[0-9a-f]+", convert=lambda text: int(text, 16))], "ff", 255),
]

REJECTED = [
    (int, "1.5"),
    (int, "- 1"),
    (int, ""),
    (float, "nan"),
    (float, "."),
    (str, "9lives"),
    (str, "two words"),
    (bool, "True"),
    (bool, "truer"),
    (Annotated[bool, flag("pub")], "true"),
    (Literal["a", "b"], "c"),
    (Colour, "RED"),
    (Annotated[int, prefix("#")] | Annotated[str, prefix("@")], "#x"),
]


@pytest.mark.parametrize(("annotation", "text", "expected"), VALUES)
def test_a_member_gets_a_value_of_its_type(annotation, text, expected):
    values = [reading.root.value for reading in holder(annotation).parse_all(text)]
    assert values == [expected]
    assert type(values[0]) is type(expected)


@pytest.mark.parametrize(("annotation", "text"), REJECTED)
def test_a_member_rejects_text_of_another_type(annotation, text):
    assert count(holder(annotation), text) == 0


def test_a_decimal_keeps_its_digits():
    assert str(holder(Decimal).parse("0.10").value) == "0.10"


def test_an_identifier_is_never_a_literal_of_the_language():
    class Binding(Element):
        name: Annotated[str, prefix("let")]
        colour: Colour | None
        public: Annotated[bool, flag("pub")]

    parser = generate(Binding)
    assert [count(parser, f"let {name}") for name in ("let", "red", "pub")] == [0, 0, 0]
    assert parser.parse("let letter").name == "letter"


def test_true_is_not_an_identifier_where_the_language_has_booleans():
    assert shapes(holder(list[str | bool]), "true truth") == ["Holder([True, truth])"]
    assert holder(str).parse("true").value == "true"


def test_an_absent_member_holds_its_default():
    class Options(Element):
        size: int | None = 10
        names: Annotated[list[str] | None, prefix(":")] = attrs.Factory(list)

    parser = generate(Options)
    assert parser.parse("") == Options(10, [])
    assert parser.parse("0 : x") == Options(0, ["x"])
    assert parser.parse("").names is not parser.parse("").names


def test_a_default_alone_does_not_make_a_member_optional():
    class Options(Element):
        size: int = 10

    assert shapes(generate(Options), "") == []
    assert shapes(generate(Options), "3") == ["Options(3)"]


class Blank(Element):
    content: A | None


@pytest.mark.parametrize(
    ("annotation", "text", "readings"),
    [
        (Blank | None, "", ["Holder(None)"]),
        (list[Blank], "", ["Holder([])"]),
        (list[Blank], "a", ["Holder([Blank(A)])"]),
        (Annotated[Blank | None, prefix(":")], ":", ["Holder(Blank(None))"]),
        (list[Annotated[Blank, suffix(";")]], "; a;", ["Holder([Blank(None), Blank(A)])"]),
        (Annotated[list[Blank], separator(",")], "a , , a", []),
        (Blank, "", ["Holder(Blank(None))"]),
    ],
)
def test_an_item_and_a_present_optional_member_always_take_text(annotation, text, readings):
    assert shapes(holder(annotation), text) == readings
