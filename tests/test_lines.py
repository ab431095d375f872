"""Line ends of every convention, blank lines, byte order marks and files."""

from typing import Annotated

import pytest

from modelcc import NEWLINE, Element, ParseError, generate, prefix, separator, skip, span, suffix
from tests.helpers import Name, count, holder, rejection, shapes

BYTE_ORDER_MARK = "\ufeff"
LINE_ENDS = pytest.mark.parametrize("end", ["\n", "\r\n", "\r"], ids=["LF", "CRLF", "CR"])


@suffix(NEWLINE)
class Line(Element):
    name: Name
    numbers: list[int]


class Lines(Element):
    lines: list[Line]


@LINE_ENDS
@pytest.mark.parametrize(
    "text",
    [
        "x 1\ny 2\n",
        "x 1\ny 2",
        "x 1\ny 2  ",
        "x 1 \t\n  y 2\n",
        "x 1\n\n \t\n\ny 2\n\n\n",
        "x 1\ny 2\n  ",
        "\n \n\nx 1\ny 2\n",
        "x 1 # one\n# alone\n\n  # indented\ny 2 # two",
        "# heading\n\nx 1\ny 2\n# footer",
        BYTE_ORDER_MARK + "x 1\ny 2\n",
        BYTE_ORDER_MARK + "\n# heading\nx 1\ny 2\n",
    ],
)
def test_blank_lines_comments_and_a_missing_last_line_end_make_no_difference(text, end):
    parser = generate(Lines, skip=[r"\s+", r"#[^\r\n]*"])
    assert shapes(parser, text.replace("\n", end)) == [
        "Lines([Line(Name(x), [1]), Line(Name(y), [2])])"
    ]


@pytest.mark.parametrize("text", ["", "\n", " \r\n\r\n ", BYTE_ORDER_MARK])
def test_a_text_of_blank_lines_has_no_lines(text):
    assert shapes(generate(Lines), text) == ["Lines([])"]


@LINE_ENDS
def test_line_ends_are_not_skipped_in_a_model_that_reads_them(end):
    error = rejection(generate(Lines), f"x 1{end}2{end}")
    assert (error.line, error.column, error.found) == (2, 1, "2")


def test_two_lines_need_a_line_end_between_them():
    assert rejection(generate(Lines), "x 1 y 2").offset == 4


def test_skip_lets_an_element_run_over_several_lines():
    @skip(r"\s+")
    @prefix("(")
    @suffix(")")
    class Group(Element):
        numbers: list[int]

    parser = holder(list[Annotated[Group, suffix(NEWLINE)]])
    assert shapes(parser, "(1\n 2\n)\n(3)") == ["Holder([Group([1, 2]), Group([3])])"]
    assert shapes(parser, "(1) (2)") == []


@pytest.mark.parametrize("text", ["1\n2", "1\n2\n", "1\r\n\r\n2\r\n"])
def test_a_line_end_as_a_trailing_separator_gives_one_reading(text):
    parser = holder(Annotated[list[int], separator(NEWLINE, trailing=True)])
    assert shapes(parser, text) == ["Holder([1, 2])"]


def test_the_end_of_the_input_does_not_make_endless_empty_lines():
    @suffix(NEWLINE)
    class Row(Element):
        numbers: list[int]

    assert count(holder(list[Row]), "1") == 1


@LINE_ENDS
def test_offsets_index_the_callers_string(end):
    text = f"{BYTE_ORDER_MARK}x{end}{end}  y{end}"
    places = [span(name) for name in holder(list[Name]).parse(text).value]
    assert [place.start for place in places] == [text.index("x"), text.index("y")]
    assert [(place.line, place.column) for place in places] == [(1, 1), (3, 3)]


def test_only_a_leading_byte_order_mark_is_skipped():
    assert holder(int, skip=None).parse(BYTE_ORDER_MARK + "1").value == 1
    assert rejection(holder(list[int]), f"1 {BYTE_ORDER_MARK}2").offset == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_a_file_is_read_in_the_given_encoding(tmp_path, encoding):
    path = tmp_path / "words.txt"
    path.write_bytes("año\r\nété".encode(encoding))
    assert holder(list[str]).parse_file(path, encoding=encoding).value == ["año", "été"]


def test_a_file_is_utf8_by_default_and_keeps_its_line_ends(tmp_path):
    path = tmp_path / "lines.txt"
    path.write_bytes(f"{BYTE_ORDER_MARK}x\r\ny".encode())
    root = holder(list[Name]).parse_file(str(path))
    assert span(root).text == "x\r\ny"


def test_an_error_in_a_file_names_the_file(tmp_path):
    path = tmp_path / "lines.txt"
    path.write_text("x 1\ny ?\n")
    with pytest.raises(ParseError) as caught:
        generate(Lines).parse_file(path)
    assert str(caught.value).startswith(f"{path}:2:3: ")
