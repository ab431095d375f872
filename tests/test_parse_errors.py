"""Bad text fails with its place, what was found and what was expected."""

from datetime import date
from typing import Annotated, Literal

import pytest

from modelcc import (
    NEWLINE,
    Element,
    ParseError,
    generate,
    optional,
    pattern,
    prefix,
    separator,
    suffix,
)
from tests.helpers import A, Name, holder, rejection


@pattern(r"\d+")
class Number(Element):
    value: int


@prefix("let", optional("mut"))
@suffix(";")
class Binding(Element):
    name: Name
    values: Annotated[list[Number], prefix("=", "["), suffix("]"), separator(",")]


class Program(Element):
    bindings: list[Binding]


@pytest.mark.parametrize(
    ("marked", "found", "expected"),
    [
        ("^var x", "var", ["end of input", "let"]),
        ("let ^1", "1", ["Name", "mut"]),
        ("let x ^[1];", "[", ["="]),
        ("let x = [^;", ";", ["Number", "]"]),
        ("let x = [1  ^22];", "22", [",", "]"]),
        ("let x = [1,\n ^];", "]", ["Number"]),
        ("let x = [1]^", "end of input", [";"]),
        ("let x = [1]; ^;", ";", ["end of input", "let"]),
        ("^letter = [];", "letter", ["end of input", "let"]),
        ("let x = [^\x00];", "\x00", ["Number", "]"]),
    ],
)
def test_an_error_stands_where_reading_had_to_stop(marked, found, expected):
    error = rejection(generate(Program), marked.replace("^", ""))
    assert (error.offset, error.found, error.expected) == (marked.index("^"), found, expected)


def test_the_message_shows_the_line_with_a_caret_and_both_sides_of_the_story():
    error = rejection(generate(Program), "let x = [];\nlet y = [1 oops];\nlet z = [];")
    headline, line, caret = str(error).splitlines()
    assert headline.startswith("line 2, column 12: ")
    assert all(piece in headline for piece in ("oops", "expected", "','", "']'"))
    assert line.strip() == "let y = [1 oops];"
    assert caret.index("^") == line.index("oops")


def test_the_message_stays_short_on_a_long_line():
    error = rejection(holder(list[int]), "1 " * 5000 + "?" + " 1" * 5000)
    assert error.column == 10_001
    assert len(str(error)) < 500


def test_the_message_holds_no_control_characters():
    assert "\x1b" not in str(rejection(holder(int), "\x1b[2J"))


def test_empty_text_is_an_error_at_its_end():
    error = rejection(holder(A), "")
    assert (error.offset, error.line, error.column) == (0, 1, 1)
    assert (error.found, error.expected) == ("end of input", ["a"])


def test_a_pattern_on_a_member_is_expected_by_the_name_of_the_member():
    class Address(Element):
        postcode: Annotated[str, pattern(r"\d{5}")]

    (expected,) = rejection(generate(Address), "x").expected
    assert "postcode" in expected


def test_literals_are_expected_as_they_were_typed_and_only_once():
    parser = holder(Literal["NOT IN", "Is"] | Annotated[int, prefix("Is")], ignore_case=True)
    assert rejection(parser, "?").expected == ["Is", "NOT IN"]


def test_the_error_is_at_the_furthest_place_that_any_reading_reached():
    @prefix("a", "b", "c")
    class Long(Element): ...

    @prefix("a", "x")
    class Short(Element): ...

    error = rejection(holder(Short | Long), "a b d")
    assert (error.offset, error.expected) == (4, ["c"])


def test_a_line_that_ends_too_soon_is_an_error_on_that_line():
    @suffix(NEWLINE)
    class Setting(Element):
        name: Name
        value: Annotated[Number, prefix("=")]

    error = rejection(holder(list[Setting]), "x =\r\ny = 1")
    assert (error.line, error.column, error.expected) == (1, 4, ["Number"])


def test_bytes_are_refused_with_a_type_error():
    with pytest.raises(TypeError, match="str"):
        holder(int).parse(b"1")


def test_a_failed_conversion_is_named_though_a_shorter_token_was_read():
    class Value(Element):
        value: int | Annotated[date, pattern(r"\d+-\d+-\d+", date.fromisoformat, name="date")]

    with pytest.raises(ParseError, match="'2021-02-29' is no date: day"):
        generate(Value).parse("2021-02-29")
