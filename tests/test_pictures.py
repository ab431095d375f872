"""Graphs and railroad diagrams, from Python and from the command line."""

import dataclasses
import html
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

import modelcc
from examples import calculator, state_machine
from modelcc import Element, pattern, prefix, probability
from modelcc.cli import app
from modelcc.render import dot
from tests.picture_helpers import AWKWARD, TERMS, WORDS, Word, spelled

GRAMMARS = Path(__file__).parents[1] / "grammars"
CALCULATOR = "examples.calculator:parser"
needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")


def texts(svg):
    return [found.text for found in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def boxes(source):
    """The lines of each node's label, by the node's name."""
    labels = re.findall(r"^\t(\w+) \[label=<(.*)>", source, re.MULTILINE)
    return {name: [*map(html.unescape, re.findall(r">([^<>]+)<", label))] for name, label in labels}


def edges(source, having=""):
    found = re.findall(r"^\t(\w+) -> (\w+)(.*)", source, re.MULTILINE)
    return [(tail, head) for tail, head, look in found if having in look]


def named_edges(source, having=""):
    lines = boxes(source)
    return {(lines[tail][0], lines[head][0]) for tail, head in edges(source, having)}


def test_each_box_has_its_own_factors():
    source = TERMS.parse_all("1-2-3").top(2)[1].to_dot()
    assert list(boxes(source).values()) == [
        ["Minus", "p = 0.1"],
        ["left", "Digit", "1", "p = 0.5"],
        ["right", "Minus", "p = 0.4"],
        ["left", "Digit", "2", "p = 0.5"],
        ["right", "Digit", "3", "p = 0.5"],
    ]
    assert "probability 0.005" in source


def test_elements_of_one_span_keep_their_factors_apart():
    @probability(0.25)
    @pattern("x")
    @dataclasses.dataclass
    class Inner:
        text: str

    @probability(0.5)
    @dataclasses.dataclass
    class Outer:
        inner: Inner

    source = modelcc.generate(Outer).parse_all("x").best().to_dot()
    assert [lines[-1] for lines in boxes(source).values()] == ["p = 0.5", "p = 0.25"]


def test_possibilities_are_not_multiplied():
    parser = modelcc.generate(type(TERMS.parse("1-2")), uncertainty=modelcc.uncertainty.Possibility)
    source = parser.parse_all("1-2").best().to_dot()
    assert "score 0.4" in source and "p =" not in source


def test_a_prediction_is_drawn_with_its_factors():
    lines = boxes(TERMS.prefix("1-").predict().to_dot())
    assert lines["1"] == ["left", "Digit", "1", "p = 0.333"] and "Virtual" in lines["2"]


def test_references_are_dashed_edges_even_to_what_is_outside():
    machine = state_machine.parser.parse("start b state a { go -> b } state b { }")
    assert edges(modelcc.format_dot(machine), "dashed") == [("0", "3"), ("2", "3")]
    assert '"rounded,dashed"' in modelcc.format_dot(machine.states[0])
    assert '"rounded,dashed"' not in modelcc.format_dot(machine.states)


def test_tokens_that_lead_nowhere_are_dashed():
    class Pair(Element):
        first: Annotated[str, pattern("ab|a")]
        second: Annotated[str, pattern("abc")]

    source = modelcc.generate(Pair).scan("abc").to_dot()
    dashed = [line for line in source.splitlines() if "rounded,dashed" in line]
    assert [lines[0] for lines in boxes(source).values()] == ["ab", "abc"]
    assert len(dashed) == 1 and "<b>ab</b>" in dashed[0]


def test_the_class_diagram_has_bases_parts_and_references():
    source = state_machine.parser.grammar.to_dot()
    assert named_edges(source, "diamond") == {("Machine", "State"), ("State", "Transition")}
    assert named_edges(source, "dashed") == {("Machine", "State"), ("Transition", "State")}
    assert ["State", "name: str {key}", "transitions: Transition [0..*]"] in boxes(source).values()
    assert ("Expression", "Power") in named_edges(calculator.parser.grammar.to_dot(), "empty")


def test_a_railroad_diagram_reads_in_the_order_of_the_text():
    found = texts(calculator.parser.grammar.to_railroad())
    assert found[:3] == ["Expression", "Number", "Group"]
    assert found[-6:] == ["Power", "Expression", "base", "^", "Expression", "exponent"]


def test_a_member_that_no_hook_reads_is_still_syntax():
    class Item(Element):
        count: Annotated[int, modelcc.unread]

    assert "count" in texts(modelcc.generate(Item).grammar.to_railroad())


def test_grammar_files_are_drawn(tmp_path):
    path = tmp_path / "g.lark"
    path.write_text('start: pair{A}~2..3 ["<b>"]\npair{x}: x x\nA: "a".."f"\n%extend start: /z/\n')
    found = texts(modelcc.load(path).grammar.to_railroad())
    assert {"start", "pair", "2 to 3 times", "<b>", '"a".."f"', "/z/"} <= set(found)
    grammar = modelcc.load(GRAMMARS / "telescope.pcfg").grammar
    assert texts(grammar.to_railroad())[:4] == ["S", "NP", "VP", "1"]
    assert {("S", "VP"), ("PP", "P")} <= named_edges(grammar.to_dot())


def test_an_inlined_or_renamed_rule_gives_its_factor_to_the_node_around_it(tmp_path):
    path = tmp_path / "g.lark"
    path.write_text('start: "(" n ")" -> group | "x"\n?n: A | B\nA: "a"\nB: "b"')
    parser = modelcc.load(path).fit(["(a)", "(b)", "x", "x"], smoothing=0)
    assert boxes(parser.parse_all("(a)").best().to_dot())["0"] == ["group", "a", "p = 0.25"]


@needs_dot
def test_awkward_input_stays_text():
    text = " ".join(AWKWARD)
    for svg in WORDS.scan(text).to_svg(), modelcc.format_svg(WORDS.parse(text)):
        assert set(map(spelled, AWKWARD)) <= set(texts(svg))


def test_awkward_literals_stay_text():
    class Line(Element):
        word: Annotated[Word, prefix(*AWKWARD)]

    assert set(map(spelled, AWKWARD)) <= set(texts(modelcc.generate(Line).grammar.to_railroad()))


@needs_dot
def test_blank_values_and_tokens_are_drawn():
    @pattern(r"\s")
    class Blank(Element):
        text: str

    parser = modelcc.generate(Blank, skip=None)
    assert "' '" in texts(parser.scan(" ").to_svg())
    assert "Blank" in texts(modelcc.format_svg([Blank(""), Blank(" "), "", " "]))


@needs_dot
def test_a_notebook_gets_pictures_unless_they_are_huge():
    for words, is_shown in (3, True), (700, False):
        text = "a " * words
        for subject in WORDS.scan(text), WORDS.parse_all(text).best():
            assert subject._repr_svg_() == (subject.to_svg() if is_shown else None)
    assert WORDS.grammar._repr_svg_().startswith("<svg")


def test_without_graphviz_a_call_says_how_to_get_it_and_a_notebook_shows_text(monkeypatch):
    monkeypatch.setenv("PATH", "")
    for subject in WORDS.scan("a"), WORDS.parse_all("a").best(), WORDS.grammar:
        assert subject.to_dot().startswith("digraph") and subject._repr_svg_() is None
        with pytest.raises(modelcc.Error, match="apt install graphviz"):
            subject.to_svg()
    assert "srcdoc" in WORDS.parse_all("a")._repr_html_()


@needs_dot
def test_graphviz_is_stopped_when_it_takes_too_long():
    with pytest.raises(modelcc.Error, match="did not finish"):
        dot.as_svg(dot.new_graph(), seconds=1e-6)


def test_a_deep_result_does_not_recurse():
    forest = calculator.parser.parse_all("(" * 3000 + "1" + ")" * 3000)
    assert len(edges(forest.best().to_dot())) == 3000
    assert '"size":3001' in forest.to_html() and forest._repr_html_() is None
    with pytest.raises(modelcc.Error, match="DOT"):
        forest.best().to_svg()


def test_the_drawing_libraries_are_imported_on_first_use():
    code = "import sys, modelcc; sys.exit(bool({'graphviz', 'railroad'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("arguments", "status", "output"),
    [
        ("--format dot", 0, "priority 4"),
        ("--what railroad", 0, "<svg"),
        ("--what tokens --text 1+27 --format dot", 0, "<b>27</b>"),
        ("--what tokens", 2, "go together"),
        ("--text 1", 2, "go together"),
        ("--what railroad --format dot", 2, "only as svg"),
        ("--what classes", 2, "install graphviz"),
    ],
)
def test_the_draw_command(arguments, status, output):
    result = CliRunner(env={"PATH": ""}).invoke(app, ["draw", CALCULATOR, *arguments.split()])
    assert result.exit_code == status and output in result.output
