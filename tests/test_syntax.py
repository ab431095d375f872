"""One model with many syntaxes."""

import dataclasses
from typing import Annotated

import pytest

from modelcc import (
    Element,
    abstract,
    flag,
    free_order,
    generate,
    omit,
    pattern,
    position,
    prefix,
    probability,
    separator,
    suffix,
)
from tests.helpers import Name, count, holder, probabilities, shapes


class Command(Element): ...


@probability(0.5)
@prefix("move")
@suffix(".")
class Move(Command):
    steps: Annotated[list[int], prefix("by"), separator(",")]
    direction: Annotated[Name | None, prefix("to")]


@prefix("stop")
class Stop(Command): ...


SPANISH = {
    Move: [prefix("mover")],
    (Move, "steps"): [separator("y")],
    (Move, "direction"): [prefix("hacia")],
    Stop: [prefix("parar")],
}


def test_a_syntax_replaces_annotations_of_the_same_kind_and_keeps_the_others():
    parser = generate(Command, syntax=SPANISH)
    assert shapes(parser, "mover by 1 y 2 hacia x.") == ["Move([1, 2], Name(x))"]
    assert probabilities(parser, "mover by.") == [0.5]
    for text in ("move by 1.", "mover by 1, 2.", "mover 1.", "mover by 1", "stop"):
        assert count(parser, text) == 0


def test_two_syntaxes_live_side_by_side_and_leave_the_classes_alone():
    before, spanish = generate(Command), generate(Command, syntax=SPANISH)
    after = generate(Command)
    assert before.parse("stop") == spanish.parse("parar") == after.parse("stop") == Stop()
    assert count(before, "parar") == count(after, "parar") == 0


def test_syntaxes_combine_as_dicts_do():
    parser = generate(Command, syntax=SPANISH | {Stop: [prefix("alto")]})
    assert [count(parser, text) for text in ("alto", "parar", "mover by 1.")] == [1, 0, 1]


def test_a_parser_does_not_follow_later_changes_to_its_syntax():
    syntax = {Stop: [prefix("halt")]}
    parser = generate(Command, syntax=syntax)
    syntax[Stop][0] = prefix("whoa")
    assert (count(parser, "halt"), count(parser, "whoa")) == (1, 0)


def test_a_syntax_can_take_a_delimiter_away():
    assert count(generate(Command, syntax={Move: [suffix()]}), "move by 1") == 1


def test_a_syntax_replaces_a_probability():
    assert probabilities(generate(Command, syntax={Move: [probability(0.2)]}), "move by.") == [0.2]


def test_omit_leaves_a_subclass_out():
    parser = generate(Command, syntax={Stop: [omit]})
    assert (count(parser, "stop"), count(parser, "move by 1.")) == (0, 1)


def test_omit_leaves_an_optional_member_out():
    parser = generate(Command, syntax={(Move, "direction"): [omit]})
    assert shapes(parser, "move by 1.") == ["Move([1], None)"]
    assert shapes(parser, "move by 1 to x.") == []


def test_the_literals_of_what_is_omitted_are_not_reserved():
    assert holder(Command | str, syntax={Stop: [omit]}).parse("stop").value == "stop"


def test_a_syntax_can_change_the_order_of_members():
    for syntax in ({Move: [free_order]}, {(Move, "direction"): [position("steps", "before")]}):
        assert shapes(generate(Move, syntax=syntax), "move to x by 1.") == ["Move([1], Name(x))"]


@pytest.mark.parametrize("bare", [True, False])
def test_an_annotation_without_arguments_may_be_bare_or_called(bare):
    spell = (lambda note: note) if bare else (lambda note: note())
    parser = generate(Command, syntax={Move: [spell(free_order)], Stop: [spell(omit)]})
    assert (count(parser, "move to x by 1."), count(parser, "stop")) == (1, 0)


def test_a_model_without_any_syntax_of_its_own_gets_all_of_it_from_a_mapping():
    @dataclasses.dataclass
    class Colour:
        name: str

    @dataclasses.dataclass
    class Paint:
        glossy: bool
        colours: list[Colour]

    syntax = {
        Colour: [pattern("#[0-9a-f]{3}")],
        (Paint, "glossy"): [flag("glossy")],
        (Paint, "colours"): [separator("/")],
    }
    paint = generate(Paint, syntax=syntax).parse("glossy #f00 / #0a0")
    assert paint == Paint(True, [Colour("#f00"), Colour("#0a0")])


def test_subclasses_inherit_what_a_syntax_says_about_their_parent():
    class Base(Element):
        first: int

    class Plain(Base):
        mark: Annotated[Name, prefix("!")]

    class Special(Base):
        mark: Annotated[Name, prefix("?")]

    syntax = {
        Base: [abstract, prefix("go")],
        (Base, "first"): [prefix("#")],
        (Special, "first"): [prefix("@")],
    }
    parser = generate(Base, syntax=syntax)
    texts = ["go #1 ! x", "go @1 ? x", "go #1 ? x", "go @1 ! x", "go #1"]
    assert [count(parser, text) for text in texts] == [1, 1, 0, 0, 0]


def test_models_combine_even_where_their_tokens_overlap():
    @pattern(r"[a-z]+\.[a-z]+")
    class File(Element):
        name: str

    class Script(Element):
        command: Command
        log: File

    assert shapes(generate(Script), "move by 1 to out.out.log") == [
        "Script(Move([1], Name(out)), File(out.log))"
    ]
