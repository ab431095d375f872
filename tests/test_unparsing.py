"""From elements back to text."""

import contextlib
import importlib
from datetime import date
from pathlib import Path
from typing import Annotated

import pytest

import modelcc
from examples import calculator, indented_language, json_model, scopes, sql_select
from examples.calculator import Negation, Number, Power, Product, Sum
from modelcc import Element, UnparseError, generate, optional, pattern, prefix, suffix

EXAMPLES = [path.stem for path in sorted((Path(__file__).parents[1] / "examples").glob("*.py"))]
ONE, TWO = Number(1), Number(2)


def winning_readings(parser):
    """In an ambiguous language, only the readings that win have a text."""
    for seed in range(25):
        with contextlib.suppress(modelcc.AmbiguityError):
            yield parser.parse(modelcc.span(parser.sample(seed, max_tokens=80)).text)


@pytest.mark.parametrize("name", EXAMPLES)
def test_random_elements_of_every_example_come_back_equal(name):
    module = importlib.import_module(f"examples.{name}")
    parsers = [found for found in vars(module).values() if isinstance(found, modelcc.Parser)]
    if name == "ingredients":  # Before it has learned, every line is ambiguous.
        parsers = [module.learn(module.read_labelled("ingredients_train.txt"))]
    if not parsers:
        pytest.skip("it makes its parsers as it runs")
    for parser in parsers:
        roots = list(winning_readings(parser))
        assert roots
        for root in roots:
            assert parser.parse(parser.unparse(root, check=False)) == root


@pytest.mark.parametrize(
    ("element", "text"),
    [
        (Product(Sum(ONE, "+", TWO), "*", ONE), "(1 + 2) * 1"),
        (Sum(Product(ONE, "*", TWO), "+", ONE), "1 * 2 + 1"),
        (Sum(ONE, "-", Sum(ONE, "-", TWO)), "1 - (1 - 2)"),
        (Power(Negation(ONE), Negation(TWO)), "(-1) ^ -2"),
        (Negation(Power(ONE, TWO)), "-1 ^ 2"),
        (Power(Power(ONE, TWO), ONE), "(1 ^ 2) ^ 1"),
    ],
)
def test_it_adds_the_brackets_that_priorities_need_and_no_more(element, text):
    assert calculator.parser.unparse(element) == text


def test_brackets_also_settle_operators_without_priorities():
    class Term(Element): ...

    class Leaf(Term):
        name: str

    class Pair(Term):
        left: Term
        right: Annotated[Term, prefix("+")]

    @prefix("(")
    @suffix(")")
    class Group(Term):
        inner: Term

    assert generate(Term).unparse(Pair(Leaf("a"), Pair(Leaf("b"), Leaf("c")))) == "a + (b + c)"


def test_statements_get_a_line_each_and_names_their_paths():
    root = scopes.parser.parse("module a{let x=1;module b{let y=x*2;}}let z=a.b.y;")
    lines = [
        "module a {",
        "    let x = 1;",
        "    module b {",
        "        let y = x * 2;",
        "    }",
        "}",
        "let z = a.b.y;",
    ]
    assert scopes.parser.unparse(root).splitlines() == lines


def test_a_list_is_broken_only_if_it_is_too_wide():
    word = f'"{"x" * 40}"'
    text = json_model.parser.unparse(json_model.parser.parse(f"[[1,2.50],{word},{word}]"))
    assert text.splitlines() == ["[", "    [1, 2.50],", f"    {word},", f"    {word}", "]"]


def test_a_wide_line_is_broken_before_its_outermost_keywords():
    tests = " and ".join(f"column_number_{n} is not null" for n in range(3))
    query = sql_select.parser.parse(f"select a, b from t where {tests} order by a limit 1")
    assert sql_select.parser.unparse(query).splitlines() == [
        "SELECT a, b",
        "FROM t",
        "WHERE column_number_0 IS NOT NULL",
        "    AND column_number_1 IS NOT NULL",
        "    AND column_number_2 IS NOT NULL",
        "ORDER BY a",
        "LIMIT 1",
    ]
    assert (
        sql_select.parser.unparse(sql_select.parser.parse("select a\nfrom t")) == "SELECT a FROM t"
    )


def test_a_name_gets_its_path_into_a_known_element():
    known = [scopes.parser.parse("module a { module b { let y = 2; } }")]
    root = scopes.parser.parse("let z = a.b.y;", known)
    assert scopes.parser.unparse(root, known) == "let z = a.b.y;"


def test_blocks_are_indented():
    root = indented_language.parser.parse("if a:\n b=1\nelse:\n\twhile b:\n\t\tprint(b)")
    assert (
        indented_language.parser.unparse(root)
        == "if a:\n    b = 1\nelse:\n    while b:\n        print (b)\n"
    )


def test_one_syntax_translates_into_another():
    class Move(Element):
        steps: Annotated[int, prefix("go", optional("on"))]

    spanish = generate(Move, syntax={(Move, "steps"): [prefix("avanza"), suffix("pasos")]})
    assert spanish.unparse(generate(Move).parse("go on 3")) == "avanza 3 pasos"
    assert generate(Move).unparse(spanish.parse("avanza 3 pasos")) == "go 3"


def test_made_values_are_quoted_as_their_tokens_need():
    root = json_model.Array(
        [json_model.String('a"\n'), json_model.Number(-1e-7), json_model.Boolean(True)]
    )
    assert json_model.parser.unparse(root) == '["a\\"\\n", -1e-07, true]'


def test_a_conversion_that_cannot_be_guessed_takes_a_format():
    def read(text):
        return date(*map(int, reversed(text.split("/"))))

    class Day(Element):
        day: Annotated[date, pattern(r"\d+/\d+/\d+", read)]

    with pytest.raises(UnparseError, match="format="):
        generate(Day).unparse(Day(date(2020, 3, 1)))
    assert generate(Day).unparse(generate(Day).parse("01/3/2020")) == "01/3/2020"
    written = pattern(r"\d+/\d+/\d+", read, format=lambda day: f"{day:%d/%m/%Y}")
    assert (
        generate(Day, syntax={(Day, "day"): [written]}).unparse(Day(date(2020, 3, 1)))
        == "01/03/2020"
    )


def test_an_element_that_no_text_gives_is_refused():
    class Two(Element):
        first: list[int]
        second: list[int]

    with pytest.raises(UnparseError, match="'1 2' does not parse"):
        generate(Two).unparse(Two([1], [2]))
    assert generate(Two).unparse(Two([1], [2]), check=False) == "1 2"
    with pytest.raises(UnparseError, match=r"no text for Number\(value=-1\)"):
        calculator.parser.unparse(Sum(ONE, "+", Number(-1)))


def test_depth_needs_no_recursion():
    root = json_model.parser.parse("[" * 3000 + "]" * 3000)
    assert json_model.parser.unparse(root).count("[") == 3000
