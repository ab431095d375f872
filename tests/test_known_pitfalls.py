"""Small inputs that other parser generators get wrong."""

import math
import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

import pytest

from modelcc import (
    NEWLINE,
    Element,
    Limits,
    associativity,
    composition,
    flag,
    free_order,
    generate,
    pattern,
    position,
    prefix,
    priority,
    probability,
    repeat,
    span,
    suffix,
)
from tests.helpers import A, B, C, Word, count, holder, probabilities, rejection, shape, shapes

COMMENTS = [r"\s+", r"#[^\n]*"]

# Scanning


def test_a_keyword_is_not_cut_out_of_a_longer_word():
    class Statement(Element): ...

    @prefix("if")
    class Cond(Statement):
        name: Word

    class Var(Statement):
        name: Word

    parser = generate(Statement)
    assert shapes(parser, "iffy") == ["Var(iffy)"]
    assert shapes(parser, "if fy") == ["Cond(fy)"]


@pytest.mark.parametrize("units", [("m", "mm"), ("mm", "m")])
def test_the_order_of_literals_does_not_matter(units):
    class Length(Element):
        amount: int
        unit: Literal[units]

    assert shapes(generate(Length), "5mm") == ["Length(5, mm)"]


def test_no_token_starts_inside_a_comment():
    parser = holder(Annotated[list[str], pattern(r"\S+"), repeat(min=1)], skip=COMMENTS)
    assert shapes(parser, "go #north") == ["Holder([go])"]


def test_a_comment_does_not_start_inside_a_token():
    parser = holder(Annotated[list[str], pattern(r'"[^"]*"|\w+')], skip=COMMENTS)
    assert shapes(parser, 'go "far #north" #south') == ['Holder([go, "far #north"])']


@pytest.mark.parametrize("entries", [40, 4000])
def test_comments_in_every_gap_add_no_readings_and_no_work(entries):
    @suffix(";")
    class Entry(Element):
        public: Annotated[bool, flag("pub")]
        mutable: Annotated[bool, flag("mut")]
        name: Word

    kinds = [["pub", "mut", "x", ";"], ["y", ";"], ["mut", "z", ";"], ["pub", "w", ";"]]
    gap = " # one\n # two\n"
    text = gap + "".join(token + gap for kind in kinds * (entries // 4) for token in kind)
    forest = holder(list[Entry], skip=COMMENTS, limits=Limits(items=200 * entries)).parse_all(text)
    assert forest.count() == 1
    assert len(forest.best().root.value) == entries


def test_a_sign_is_read_by_one_token_or_the_other_but_never_lost():
    class Signed(Element):
        minus: Annotated[bool, flag("-")]
        digits: Annotated[str, pattern("-?7")]

    assert sorted(shapes(generate(Signed), "-7")) == ["Signed(False, -7)", "Signed(True, 7)"]


@pytest.mark.parametrize(("text", "readings"), [("1.5", 2), ("1.5.2", 3), ("12", 1)])
def test_overlapping_numbers_are_all_kept(text, readings):
    @pattern(r"\d+")
    class Whole(Element):
        value: int

    @pattern(r"\d+\.\d+")
    class Fraction(Element):
        value: float

    assert count(holder(list[Whole | Fraction | Literal["."]]), text) == readings


def test_a_name_of_two_words_competes_with_its_words():
    @probability(0.5)
    @prefix("New York")
    class City(Element): ...

    @probability(0.4)
    @pattern(r"\w+")
    class Other(Element): ...

    assert probabilities(holder(list[City | Other]), "New York") == [0.5, 0.16]


def test_a_setting_without_a_value_does_not_take_the_next_line():
    @suffix(NEWLINE)
    class Setting(Element):
        name: Annotated[Word, suffix("=")]
        value: Annotated[str | None, pattern(r"[^\r\n]+")]

    assert shapes(holder(list[Setting]), "a =\r\n\r\nb = 1") == [
        "Holder([Setting(a, None), Setting(b, 1)])"
    ]


# Counting and order

TOWNS_AND_PETS = """
from modelcc import Element, generate, probability

@probability(0.5)
class Town(Element):
    name: str

@probability(0.5)
class Pet(Element):
    name: str

class Names(Element):
    names: list[Town | Pet]

for reading in generate(Names).parse_all("ab cd ef"):
    print(reading.root)
"""


def test_the_order_of_tied_readings_does_not_depend_on_the_hash_seed():
    outputs = {
        subprocess.run(
            [sys.executable, "-c", TOWNS_AND_PETS],
            env=os.environ | {"PYTHONHASHSEED": str(seed)},
            cwd=Path(__file__).parent.parent,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        ).stdout
        for seed in range(20)
    }
    assert len(outputs) == 1
    assert len(set(outputs.pop().splitlines())) == 8


class Leg(Element): ...


@prefix("o")
class Short(Leg): ...


@prefix("o", "o")
class Long(Leg): ...


EitherLeg: TypeAlias = Short | Long


@pytest.mark.parametrize("leg", [Short | Long, "EitherLeg", Leg], ids=["union", "alias", "base"])
def test_every_way_to_spell_a_choice_counts_the_same(leg):
    class Three(Element):
        first: leg
        second: leg
        third: leg

    class Many(Element):
        legs: Annotated[list[leg], repeat(min=1)]

    assert count(generate(Three), "o o o o") == 3
    assert count(generate(Many), "o o o o o") == 8


@pytest.mark.parametrize(("filled", "readings"), [(0, 1), (1, 3), (2, 3), (3, 1), (4, 0)])
def test_empty_elements_in_a_row_are_counted_exactly(filled, readings):
    class Slot(Element):
        content: B | None

    @suffix("end")
    class Row(Element):
        first: Slot
        second: Slot
        third: Slot

    assert count(generate(Row), "b " * filled + "end") == readings


def test_billions_of_readings_are_counted_and_the_first_come_at_once():
    class Term(Element): ...

    @prefix("n")
    class Leaf(Term): ...

    class Tie(Term):
        left: Term
        right: Annotated[Term, prefix("~")]

    forest = generate(Term).parse_all("~".join("n" * 21))
    assert forest.count() == 6_564_120_420
    assert len({shape(reading.root) for reading in forest.top(10)}) == 10


def test_a_root_that_may_be_empty_does_not_accept_just_anything():
    class Pair(Element):
        first: int | None
        second: int | None

    parser = generate(Pair)
    assert shapes(parser, "") == ["Pair(None, None)"]
    assert rejection(parser, "???").offset == 0


def test_two_lists_side_by_side_share_their_items_in_every_way():
    class Lists(Element):
        first: list[A]
        second: list[A]

    assert sorted(shapes(generate(Lists), "a a")) == [
        "Lists([A, A], [])",
        "Lists([A], [A])",
        "Lists([], [A, A])",
    ]


# Composition and priorities


@pytest.mark.parametrize(
    ("notes", "readings"),
    [
        ([], {"Holder([Item(A, B)])", "Holder([Item(A, None), Item(None, B)])"}),
        ([composition("eager")], {"Holder([Item(A, B)])"}),
        ([composition("lazy")], {"Holder([Item(A, None), Item(None, B)])"}),
    ],
)
def test_a_list_of_items_that_may_be_empty_ends(notes, readings):
    class Item(Element):
        a: A | None
        b: B | None

    assert sorted(shapes(holder(list[Item], syntax={Item: notes}), "a b")) == sorted(readings)


@pytest.mark.parametrize(
    ("policy", "text", "readings"),
    [
        ("eager", "if s else if s", ["If(S, If(S, None))"]),
        ("eager", "if while if s else s", ["If(While(If(S, S)), None)"]),
        ("explicit", "if if s else s", []),
        ("explicit", "if if s else s else s", ["If(If(S, S), S)"]),
    ],
)
def test_the_dangling_else(policy, text, readings):
    class Statement(Element): ...

    @composition(policy)
    @prefix("if")
    class If(Statement):
        then: Statement
        otherwise: Annotated[Statement | None, prefix("else")]

    @prefix("while")
    class While(Statement):
        body: Statement

    @prefix("s")
    class S(Statement): ...

    assert shapes(generate(Statement), text) == readings


def calculator(side):
    class Expression(Element): ...

    @pattern(r"\d+")
    class Number(Expression):
        value: int

        def evaluate(self):
            return self.value

    @prefix("(")
    @suffix(")")
    class Group(Expression):
        inner: Expression

    @associativity(side)
    class Operator(Element): ...

    @priority(1)
    @prefix("+")
    class Plus(Operator):
        apply = staticmethod(int.__add__)

    @priority(1)
    @prefix("-")
    class Minus(Operator):
        apply = staticmethod(int.__sub__)

    @priority(2)
    @prefix("*")
    class Times(Operator):
        apply = staticmethod(int.__mul__)

    @priority(4)
    @associativity("right")
    @prefix("^")
    class Power(Operator):
        apply = staticmethod(pow)

    class Binary(Expression):
        left: Expression
        operator: Operator
        right: Expression

        def evaluate(self):
            return self.operator.apply(self.left.evaluate(), self.right.evaluate())

    @priority(3)
    @prefix("-")
    class Negation(Expression):
        operand: Expression

    return generate(Expression)


@pytest.mark.parametrize(("text", "value"), [("3*5*1-5+6*12+5", 87), ("2^3^2", 512)])
def test_priorities_on_operators_order_the_expression_that_holds_them(text, value):
    assert [reading.root.evaluate() for reading in calculator("left").parse_all(text)] == [value]


@pytest.mark.parametrize(("text", "readings"), [("3+5+5", 0), ("3+5*5", 1), ("3+(5+5)", 1)])
def test_operators_that_do_not_associate_reject_only_their_own_chains(text, readings):
    assert count(calculator("none"), text) == readings


def test_a_loose_prefix_operator_may_follow_a_tight_infix_one():
    parser = calculator("left")
    assert shapes(parser, "-2^2") == ["Negation(Binary(Number(2), Power, Number(2)))"]
    assert shapes(parser, "2^-2") == ["Binary(Number(2), Power, Negation(Number(2)))"]


# Order of members


@pytest.mark.parametrize(
    ("text", "readings"), [("a b c c", 1), ("a c b c", 1), ("a c c b", 1), ("b a c c", 0)]
)
def test_a_member_floats_within_its_list_and_no_further(text, readings):
    class Row(Element):
        a: A
        items: Annotated[list[C], repeat(min=1)]
        b: Annotated[B, position("items", "within")]

    assert shapes(generate(Row), text) == ["Row(A, [C, C], B)"] * readings


@pytest.mark.parametrize(
    ("text", "readings"), [("b b a", ["Bag(A, [B, B])"]), ("b a b", []), ("a", ["Bag(A, [])"])]
)
def test_a_list_in_free_order_stays_whole_and_an_empty_one_has_no_place(text, readings):
    @free_order
    class Bag(Element):
        a: A
        items: list[B]

    assert shapes(generate(Bag), text) == readings


# Probabilities


@pytest.mark.parametrize(
    ("text", "expected"), [("a", [0.064, 0.004]), ("a a", [0.008]), ("", [0.032])]
)
def test_an_absent_member_has_a_probability_too(text, expected):
    @probability(0.5)
    @prefix("a")
    class Item(Element): ...

    @probability(0.2)
    class Root(Element):
        first: Annotated[Item | None, probability(0.2)]
        second: Annotated[Item | None, probability(0.8)]

    assert probabilities(generate(Root), text) == expected


def test_probabilities_too_small_for_a_float_still_rank():
    class Root(Element): ...

    @probability(0.1)
    class Rare(Root): ...

    @probability(0.01)
    @prefix("x")
    class RareMore(Rare):
        rest: "RareMore | RareEnd"

    @probability(0.99)
    @prefix("z")
    class RareEnd(Rare): ...

    @probability(0.9)
    class Common(Root): ...

    @probability(0.01)
    @prefix("x")
    class CommonMore(Common):
        rest: "CommonMore | CommonEnd"

    @probability(0.99)
    @prefix("z")
    class CommonEnd(Common): ...

    best = generate(Root).parse_all("x " * 200 + "z").best()
    assert isinstance(best.root, Common)
    assert best.log_probability == pytest.approx(math.log(0.9 * 0.99) + 200 * math.log(0.01))
    assert best.log_probability == pytest.approx(-921.149, abs=1e-3)
    assert best.confidence == pytest.approx(0.9)


# Positions


def test_an_error_counts_characters_and_lines_as_an_editor_does():
    parser = holder(Annotated[list[str], pattern(r"[^\s?]+"), repeat(min=1)])
    error = rejection(parser, "a\tb\r\n\u00e9\U0001f600 ?")
    assert (error.offset, error.line, error.column) == (8, 2, 4)
    # The emoji is two cells wide.
    assert str(error).splitlines()[1:3] == ["  \u00e9\U0001f600 ?", "      ^"]


def test_an_error_says_what_was_expected_in_the_words_of_the_model():
    class Assignment(Element):
        name: Word
        operator: Literal[":=", "+="]
        number: int

    parser = generate(Assignment)
    error = rejection(parser, "k 7")
    assert (error.offset, error.found, error.expected) == (2, "7", ["+=", ":="])
    error = rejection(parser, "k :=")
    assert (error.offset, error.found) == (4, "end of input")
    assert len(error.expected) == 1
    assert "number" in error.expected[0]


def test_an_empty_element_has_an_empty_span_in_its_place():
    class Arguments(Element):
        values: list[int]

    class Call(Element):
        name: Word
        arguments: Annotated[Arguments, prefix("("), suffix(")")]

    place = span(generate(Call).parse("f()").arguments)
    assert (place.start, place.end, place.text) == (2, 2, "")
