"""NLTK's .cfg and .pcfg files, with NLTK as the oracle."""

import math
import pickle
import subprocess
import sys
from itertools import product
from pathlib import Path

import nltk
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import modelcc
from modelcc import Tree
from modelcc.cli import app

GRAMMARS = Path(__file__).parents[1] / "grammars"
SENTENCES = [words for size in range(1, 5) for words in product("ab", repeat=size)]


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    directory = tmp_path_factory.mktemp("grammars")

    def load(text, name="g.cfg", **options):
        (directory / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return modelcc.load(directory / name, **options)

    return load


def plain(tree):
    if isinstance(tree, nltk.Tree):
        return repr((tree.label(), [*map(plain, tree)]))
    return repr((tree.label, [*map(plain, tree.children)])) if isinstance(tree, Tree) else tree


def rules(shortest):
    symbols = st.sampled_from(["S", "A", "B", "'a'", "'b'", "'a'", "'b'"])
    body = st.lists(symbols, min_size=shortest, max_size=3).map(" ".join)
    bodies = st.lists(body, min_size=1, max_size=4, unique=True)
    return st.fixed_dictionaries({"S": bodies, "A": bodies, "B": bodies})


def forests(load, text, name):
    try:
        parser = load(text, name)
    except modelcc.ModelError as error:
        assert error.problem == "S derives no text"
        parser = None
    for words in SENTENCES:
        try:
            yield words, parser and parser.parse_all(" ".join(words))
        except modelcc.ParseError:
            yield words, None


@settings(derandomize=True, deadline=None, max_examples=80)
@given(rules(shortest=0))
def test_random_grammars_give_the_trees_of_nltk(load, rules):
    text = "\n".join(f"{name} -> {' | '.join(bodies)}" for name, bodies in rules.items())
    text += "\n%start S\nUnused -> 'a' 'b'"  # NLTK wants each word covered.
    oracle = nltk.EarleyChartParser(nltk.CFG.fromstring(text))
    for words, forest in forests(load, text, "g.cfg"):
        assume(forest is None or forest.count() < 500)
        ours = [plain(reading.root) for reading in forest or ()]
        assert sorted(ours) == sorted({*map(plain, oracle.parse(words))})


@settings(derandomize=True, deadline=None, max_examples=50)
@given(rules(shortest=1))
def test_random_weighted_grammars_give_the_scores_of_nltk(load, rules):
    text = "\n".join(
        f"{name} -> {body} [{2 * rank / (len(bodies) * (len(bodies) + 1)):.4f}]"
        for name, bodies in rules.items()
        for rank, body in enumerate(bodies, 1)
    )
    text += "\n%start S\nUnused -> 'a' 'b' [1]"
    oracle = nltk.ViterbiParser(nltk.PCFG.fromstring(text))
    for words, forest in forests(load, text, "g.pcfg"):
        ours = [forest.best().probability] if forest else []
        assert ours == pytest.approx([tree.prob() for tree in oracle.parse(words)])


def test_a_file_as_people_write_it(load):
    text = "\ufeff# Hi\r\nA -> '#' | \\\r\n  \"it's\" | # or not\r\n% start S\r\nS -> A 'x'|A \"x\""
    parser = load(text)
    assert parser.parse("# x") == Tree("S", [Tree("A", ["#"]), "x"])
    assert parser.parse(" x\n") == Tree("S", [Tree("A", []), "x"])
    assert parser.parse_all("it's x").count() == 1
    assert load(text, start="A").parse("") == Tree("A", [])


@pytest.mark.parametrize("text", ["a-b", "a,", "a ,x", "aa", "a-", ",,"])
def test_terminals_are_whole_words(load, text):
    parser = load("S -> W S | W\nW -> 'a' | 'b' | '-' | ',' | 'x'")
    assert parser.parse(" ".join(text))
    with pytest.raises(modelcc.ParseError):
        parser.parse(text)


def test_a_terminal_of_several_words_is_one_leaf(load):
    assert load("S -> 'New York'").parse("New \n York") == Tree("S", ["New York"])


def test_a_cycle_has_no_end_of_readings(load):
    parser = load("S -> S [0.5] | 'a' [0.5]", "g.pcfg")
    assert parser.parse("a") == Tree("S", ["a"])
    assert parser.parse_all("a").count() == math.inf


@pytest.mark.parametrize(
    ("name", "text", "place", "problem"),
    [
        ("g.cfg", "S -> 'a\n", ":1:6", "this quote is never closed"),
        ("g.cfg", "S -> 'a'\n\nA 'b'", ":3:3", "expected '->' after A"),
        ("g.cfg", "S -> 'a' \\\n  | ;", ":2:5", "expected a symbol, found ';'"),
        ("g.cfg", "S -> 'a'\n | 'b'", ":2:2", "expected a nonterminal, found '|'"),
        ("g.cfg", "%begin S", ":1:1", "'%begin' is no directive"),
        ("g.cfg", "%start T\nS -> 'a'", ":1:8", "the start symbol T has no productions"),
        ("g.cfg", "S -> ''", ":1:6", "a blank terminal is no word of any text"),
        ("g.cfg", "S -> 'a' [1]", ":1:10", "a .cfg file has no probabilities"),
        ("g.cfg", b"S -> '\xe9'", ":1:7", "this is not utf-8 text (byte 0xe9)"),
        ("g.cfg", "# Nothing", "", "it has no productions"),
        ("g.cfg", "S -> T", "", "S derives no text"),
        ("g.pcfg", "S -> 'a' [1.5]", ":1:10", "'[1.5]' is no probability"),
        ("g.pcfg", "S -> 'a' [1] | 'b'", ":1:19", "this alternative has no probability"),
        ("g.pcfg", "S -> 'a' [.5]\nS -> 'b' [.4]", ":1:1", "the probabilities of S sum to 0.9"),
        ("g.txt", "S -> 'a'", "", "its name does not give its format"),
    ],
)
def test_errors_give_their_place(load, name, text, place, problem):
    with pytest.raises(modelcc.ModelError) as caught:
        load(text, name)
    assert caught.value.where.endswith(name + place)
    assert caught.value.problem == problem


def test_a_tie_is_worded_in_labels(load):
    with pytest.raises(modelcc.AmbiguityError) as caught:
        load("S -> 'x' E\nE -> A | B\nA -> 'a'\nB -> 'a'").parse("x a")
    assert caught.value.span.text == "a"
    assert sorted(caught.value.readings) == ["(E (A a))", "(E (B a))"]


def test_a_tie_is_found_at_the_bottom_of_a_deep_tree(load):
    with pytest.raises(modelcc.AmbiguityError) as caught:
        load("S -> X S | A | B\nX -> 'x'\nA -> 'a'\nB -> 'a'").parse("x " * 5000 + "a")
    assert sorted(caught.value.readings) == ["(S (A a))", "(S (B a))"]


def test_a_fitted_grammar_prints_though_a_production_derives_nothing(load):
    fitted = load("S -> 'a' | 'b' | X").fit(["a", "a", "a", "b"], smoothing=0)
    assert str(fitted.grammar) == "S = 'a' (* 0.75 *) | 'b' (* 0.25 *) | X ;"


def test_explain_names_each_production():
    reading = modelcc.load(GRAMMARS / "telescope.pcfg").parse_all("I saw a man").best()
    assert (0.5, "NP -> Det N") in [factor[:2] for factor in reading.explain()]
    assert math.prod(factor[0] for factor in reading.explain()) == pytest.approx(
        reading.probability
    )


def test_parsers_and_deep_trees_pickle(load):
    tree = pickle.loads(pickle.dumps(load("S -> 'a' S |"))).parse("a " * 5000)
    assert pickle.loads(pickle.dumps(tree)) == tree
    assert repr(tree).count("Tree(") == 5001
    assert modelcc.span(tree.children[1]).start == 2


def test_the_command_line_shows_labels():
    arguments = ["parse", str(GRAMMARS / "telescope.cfg"), "--text", "I saw a hill"]
    assert CliRunner().invoke(app, arguments).output.startswith("S\n  NP 'I'\n  VP\n    V 'saw'\n")
    assert CliRunner().invoke(app, ["parse", "missing.cfg", "--text", "a"]).exit_code == 2


def test_importing_the_package_leaves_the_formats_alone():
    code = "import modelcc, sys; sys.exit(bool({'lark', 'modelcc.formats'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], cwd=GRAMMARS.parent).returncode == 0
