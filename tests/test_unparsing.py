"""From elements back to text."""

import contextlib
import importlib
import json
from datetime import date
from pathlib import Path
from typing import Annotated

import attrs
import lark
import pytest

import modelcc
from examples import calculator, indented_language, json_model, scopes, sql_select
from examples.calculator import Negation, Number, Power, Product, Sum
from modelcc import (
    Element,
    UnparseError,
    generate,
    key,
    optional,
    pattern,
    prefix,
    probability,
    reference,
    scope,
    separator,
    suffix,
)
from modelcc.derive.spelling import Speller
from modelcc.limits import Budget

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


def test_added_brackets_do_not_excuse_other_differences():
    class Term(Element): ...

    class Call(Term):
        first: Annotated[int | None, prefix("f"), probability(0.9)]
        second: Annotated[int | None, prefix("f")]

    @modelcc.associativity("left")
    class Pair(Term):
        left: Term
        right: Annotated[Term, prefix("+")]

    @prefix("(")
    @suffix(")")
    class Group(Term):
        inner: Term

    parser, one = generate(Term), Call(1, None)
    assert parser.unparse(Pair(one, Pair(one, Call(7, None)))) == "f 1 + (f 1 + f 7)"
    with pytest.raises(UnparseError, match="is read differently"):
        parser.unparse(Pair(one, Pair(one, Call(None, 7))))


def test_a_name_that_would_find_an_equal_element_instead_is_refused():
    root = scopes.parser.parse("let x = 1; module m { let x = 1; let y = x; }")
    root.body[1].body[1].factors[0].constant = root.body[0]
    with pytest.raises(UnparseError, match="has a name that leads to another element"):
        scopes.parser.unparse(root)


def test_qualifiers_and_completions_are_spelled_as_their_keys_are():
    quoted = pattern(r'"[^"]*"', json.loads)

    class File(Element):
        name: Annotated[str, key, quoted, prefix("file")]

    @scope
    class Folder(Element):
        name: Annotated[list[str], key, prefix("in"), separator("-"), modelcc.repeat(min=1)]
        files: Annotated[list[File], prefix("{"), suffix("}")]

    class Disk(Element):
        folder: Folder
        link: Annotated[File, reference(path="/"), prefix("open")]

    parser, text = generate(Disk), 'in a-b { file "c d" } open a-b/"c d"'
    assert parser.unparse(parser.parse(text)).endswith('open a-b/"c d"')
    assert "a-b" in [found.text for found in parser.prefix(text[:-9]).expected()]
    assert '"c d"' in [found.text for found in parser.prefix(text[:-3]).expected()]
    with pytest.raises(modelcc.ParseError, match="did you mean 'c d'"):
        parser.parse(text.replace('/"c d"', '/"c e"'))


def test_a_free_order_is_written_without_trying_every_order():
    members = {f"m{n}": Annotated[int | None, prefix(f"k{n}")] for n in range(12)}
    cls = modelcc.free_order(type("Options", (Element,), {"__annotations__": members}))
    checks = []

    class Counted(Budget):
        def check(self, items=0):
            checks.append(items)

    speller = Speller(generate(cls)._language)
    assert speller.derive(cls(*range(12)), Counted(modelcc.Limits())).tokens == 25
    assert not checks  # There is one for every 4,096 places.


LARK_RULES = [
    "start: W+",
    'start: W ("," W)*',
    'start: _pair+\n_pair: W "=" W',
    'start: _list\n_list: _list "," W | W',
    'start: _list\n_list: W "," _list | W',
    '?start: x\n?x: W | "(" x "," x ")" -> pair',
    'start: "go" [W] "to" [W]',
    '!start: ("up" | "down")+ W?',
    '?start: sum\n?sum: sum "+" term | term\n?term: term "*" atom | atom\n?atom: W | "(" sum ")"',
]


@pytest.mark.parametrize("rules", LARK_RULES)
def test_lark_reads_the_text_of_a_tree_as_that_tree(rules, tmp_path):
    grammar = f'{rules}\nW: /[xyz]/\n%ignore " "\n'
    (path := tmp_path / "g.lark").write_text(grammar)
    parser, oracle = modelcc.load(path), lark.Lark(grammar)

    def converted(tree):
        if not isinstance(tree, lark.Tree):
            return tree and modelcc.Token(tree.type, str(tree))
        return modelcc.Tree(str(tree.data), [*map(converted, tree.children)])

    for seed in range(20):
        tree = parser.sample(seed, max_tokens=30)
        assert converted(oracle.parse(parser.unparse(tree))) == tree
        assert parser.fit([converted(oracle.parse(parser.unparse(tree)))])


def test_a_misfit_is_told_its_likely_cause():
    root = scopes.parser.parse("let x = 1;")
    with pytest.raises(UnparseError, match=r"since its root is Program; use generate\(Constant\)"):
        scopes.parser.unparse(root.body[0])
    with pytest.raises(UnparseError, match="one of its members holds what that member cannot read"):
        scopes.parser.unparse(attrs.evolve(root, body=[scopes.Constant("let", [1.0])]))


def test_a_path_keeps_its_qualifier_beside_a_constant_of_that_name():
    text = "module a { let x = 1; } module b { let a = a.x; }"
    assert "let a = a.x;" in scopes.parser.unparse(scopes.parser.parse(text))


def test_a_tree_that_is_only_a_part_of_a_root_is_refused(tmp_path):
    (path := tmp_path / "g.lark").write_text('?start: x "," x\nx: "a"')
    with pytest.raises(UnparseError, match="no text for Tree"):
        modelcc.load(path).unparse(modelcc.Tree("x", []))
