"""Indented lists, against Python's own parser where the two languages agree."""

import ast
import random
from typing import Annotated

import pytest

from examples import indented_language as language
from modelcc import (
    NEWLINE,
    Element,
    Limits,
    ModelError,
    ParseError,
    generate,
    indented,
    position,
    prefix,
    separator,
)
from tests.helpers import rejection, shape


class Node(Element):
    name: str
    nodes: Annotated[list["Node"], indented]


outline = generate(Node, skip=[r"\s+", r"#[^\r\n]*"])


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_comments_and_blank_lines_do_not_count(start, end):
    forest = outline.parse_all(start + "top\n  one\n # c\n\n  two".replace("\n", end))
    assert forest.count() == 1
    assert shape(forest.best().root) == "Node(top, [Node(one, []), Node(two, [])])"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("top\n    one\n  two", 3),
        ("top\n  one\n      deep\n    two", 4),
        ("top one", 1),
        ("a\nb", 2),
    ],
)
def test_a_line_in_no_block_is_an_error_on_that_line(text, line):
    assert rejection(outline, text).line == line


def test_the_message_names_the_indentation():
    assert (
        rejection(outline, "a\n    b\n  c").problem
        == "this line is indented like no block around it"
    )
    assert (
        rejection(language.parser, "if a:\nb = 1").problem == "expected an indented line, found 'b'"
    )


def test_a_tab_goes_to_the_next_multiple_of_eight():
    assert shape(outline.parse("a\n\tb\n        c")) == "Node(a, [Node(b, []), Node(c, [])])"


def test_a_list_takes_all_the_deeper_lines_even_inside_a_plain_list():
    class Nodes(Element):
        nodes: list[Node]

    forest = generate(Nodes).parse_all("a\n  b\n  c\nd")
    assert [len(reading.root.nodes) for reading in forest] == [2]


def test_items_may_be_separated_by_line_ends():
    @prefix("items", ":")
    class Items(Element):
        numbers: Annotated[list[int], indented, separator(NEWLINE, trailing=True)]

    assert generate(Items).parse("items:\n  1\n\n  2\n").numbers == [1, 2]


def test_else_belongs_to_the_if_in_its_column_when_the_block_is_a_class():
    class Statement(Element): ...

    @prefix(":")
    class Block(Element):
        body: Annotated[list[Statement], indented]

    @prefix("pass")
    class Pass(Statement): ...

    @prefix("if")
    class If(Statement):
        then: Block
        otherwise: Annotated[Block | None, prefix("else")]

    parser = generate(If)
    assert parser.parse("if:\n  if:\n    pass\nelse:\n  pass").otherwise
    assert parser.parse("if:\n  if:\n    pass\n  else:\n    pass").then.body[0].otherwise


def test_a_line_goes_on_inside_brackets_in_any_column():
    parse = language.parser.parse
    assert parse("if a:\n    b = (1 + # c\n2)\n    print b") == parse(
        "if a:\n b = (1 + 2)\n print b\n"
    )


def random_program(rng):
    lines, depth = [], 0
    for _ in range(rng.randint(1, 8)):
        line = rng.choice(["a = 1", "a = 1", "if a:", "if a:", "else:", "while a:"])
        lines.append(" " * depth + line)
        deeper = line.endswith(":") and rng.random() < 0.95
        depth = (
            depth + 2
            if deeper
            else rng.choice([depth, depth, max(depth - 2, 0), 0, max(depth - 1, 0)])
        )
    return "\n".join([*lines, " " * depth + "a = 1"])


def blocks(statements):
    def parts(statement):
        otherwise = getattr(statement, "otherwise", None)
        others = otherwise.body if otherwise else getattr(statement, "orelse", [])
        return blocks(getattr(statement, "body", [])), blocks(others)

    return [parts(statement) for statement in statements]


def test_random_programs_have_the_blocks_that_python_finds():
    rng, accepted = random.Random(0), 0
    for _ in range(1500):
        text = random_program(rng)
        try:
            module = ast.parse(text)
        except SyntaxError:
            rejection(language.parser, text)
            continue
        if not any(isinstance(node, ast.While) and node.orelse for node in ast.walk(module)):
            assert blocks(language.parser.parse(text).statements) == blocks(module.body), text
            accepted += 1
    assert accepted > 200


def test_many_lines_take_a_chart_in_proportion():
    text = "top\n" + "  a\n    b\n      c\n" * 5000
    assert len(generate(Node, limits=Limits(items=40 * 15_000)).parse(text).nodes) == 5000


def test_a_prefix_has_to_be_indented_well():
    assert outline.prefix("a\n  b\n  c").complete
    with pytest.raises(ParseError, match="line 3, column 3: this line is indented like no block"):
        outline.prefix("a\n    b\n  c")


def test_misuse_is_a_model_error():
    class One(Element):
        name: Annotated[str, indented]

    class Floating(Element):
        names: Annotated[list[str], indented]
        number: Annotated[int, position("names", "within")]

    with pytest.raises(ModelError, match=r"One\.name: indented needs a list"):
        generate(One)
    with pytest.raises(ModelError, match=r"Floating\.number: an indented list"):
        generate(Floating)


NESTED = (
    "if a:\n    if b:\n        c = 1\n    d = 2\n"
    "while e:\n\tif f:\n\t\tg = 3\n\telse:\n\t\th = 4\ni = 5\n"
)


def test_a_prefix_nests_its_lines_by_their_columns():
    parser = language.parser
    lines = NESTED.splitlines(keepends=True)
    for count in (3, 4, 7, 9, 10):
        text = "".join(lines[:count])
        assert parser.prefix(text.rstrip()).predict().root == parser.parse(text)


def test_feeding_an_indented_text_by_character_gives_the_same_prefixes():
    parser = language.parser
    fed = parser.prefix()
    for end, character in enumerate(NESTED, 1):
        fed, whole = fed.feed(character), parser.prefix(NESTED[:end])
        assert fed.log_probability == pytest.approx(whole.log_probability)
        assert fed.predict().root == whole.predict().root
        assert [found.text for found in fed.expected()] == [f.text for f in whole.expected()]


def test_one_prefix_goes_on_in_several_columns():
    parser, start = language.parser, "if a:\n    b = 1\n"
    prefix = parser.prefix(start)
    for more in ("    c = 2", "c = 2", "    c = 3"):
        assert prefix.feed(more).predict().root == parser.parse(start + more)
    with pytest.raises(ParseError, match="indented like no block"):
        prefix.feed("  c")


def test_the_chart_of_an_indented_prefix_grows_linearly():
    limited = generate(
        language.Program, skip=[r"\s+", language.COMMENT], limits=Limits(items=200 * 1000)
    )
    assert limited.prefix(NESTED * 200).complete
