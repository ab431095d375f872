"""Finding trouble in a model."""

from datetime import date
from typing import Annotated

from typer.testing import CliRunner

from examples import calculator
from modelcc import Element, abstract, composition, generate, pattern, prefix
from modelcc.cli import app


class Statement(Element): ...


@pattern("[a-z]+")
class Word(Statement): ...


@pattern("[a-f0-9]+")
class Hex(Statement): ...


@prefix("if")
class If(Statement):
    then: Statement
    otherwise: Annotated[Statement | None, prefix("else")]


@abstract
class Attribute(Element): ...


@prefix("{")
class Blank(Statement):
    attribute: Attribute | None
    filler: "Filler"


class Filler(Element):
    sign: Annotated[int | None, prefix("+")]


class Forgotten(Element):
    number: int


report = generate(Statement).check()


def test_classes_that_no_text_has_or_that_have_no_text():
    assert report.unreachable == ["Attribute", "Forgotten"]
    assert report.empty == ["Filler matches the empty text", "Attribute has no subclass to read"]


def test_each_overlap_comes_with_a_text_that_both_read():
    assert {("Word", "'if'", "if"), ("Word", "Hex", "a")} <= set(report.overlaps)
    assert ("Hex", "'if'", "if") not in report.overlaps


def test_the_shortest_ambiguous_text_of_each_cause_with_its_remedy():
    found = {
        len(text.split()): error
        for text, error in report.ambiguities
        if "else" in text or " " not in text
    }
    assert "@prefer" in found[1].hint
    assert '@composition("eager")' in found[5].hint
    assert len(found[5].readings) == 2


def test_the_remedy_removes_the_finding():
    mended = generate(Statement, syntax={If: [composition("eager")]}).check()
    assert not any("composition" in error.hint for _, error in mended.ambiguities)


def test_a_sound_model_has_no_findings():
    sound = calculator.parser.check()
    assert (sound.unreachable, sound.empty, sound.overlaps, sound.ambiguities) == ([], [], [], [])
    assert sound.texts > 500


def test_the_command_prints_the_grammar_and_the_findings():
    result = CliRunner().invoke(app, ["check", "tests.test_checking:Statement"])
    assert result.exit_code == 0
    assert 'If = "if" then:Statement ["else" otherwise:Statement] ;' in result.stdout
    assert result.stdout.endswith(f"{report}\n")


def test_a_token_that_refuses_its_plainest_text_is_still_tried():
    day = pattern(r"\d{4}-[01]\d-[0-3]\d", date.fromisoformat)
    model = type("Day", (Element,), {"__annotations__": {"day": Annotated[date, day]}})
    assert generate(model).check().texts > 100
