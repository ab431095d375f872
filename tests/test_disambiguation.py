"""Priorities, composition, preferences, and what happens when nothing settles a tie."""

from typing import Annotated, Literal

import pytest

from modelcc import (
    AmbiguityError,
    Element,
    Match,
    ParseError,
    associativity,
    composition,
    generate,
    pattern,
    prefer,
    prefix,
    priority,
    probability,
    repeat,
    separator,
    span,
    suffix,
    walk,
)
from tests.helpers import A, B, Name, Word, count, holder, shape, shapes

# Priorities


class Expression(Element): ...


@pattern("[a-e]")
class Atom(Expression): ...


@priority(1)
@associativity("right")
class Conditional(Expression):
    test: Expression
    then: Annotated[Expression, prefix("?"), suffix(":")]
    otherwise: Expression


@priority(2)
@associativity("left")
class And(Expression):
    left: Expression
    right: Annotated[Expression, prefix("and")]


@priority(3)
@associativity("none")
class Between(Expression):
    value: Expression
    low: Annotated[Expression, prefix("between"), priority(4)]
    high: Annotated[Expression, prefix("and"), priority(4)]


@priority(3)
@associativity("none")
class Chain(Expression):
    links: Annotated[list[Expression], separator("<"), repeat(min=2), priority(4)]


@priority(4)
@associativity("left")
class Additive(Expression): ...


class Sum(Additive):
    left: Expression
    right: Annotated[Expression, prefix("+")]


class Difference(Additive):
    left: Expression
    right: Annotated[Expression, prefix("-")]


@priority(5)
class Call(Expression):
    function: Expression
    arguments: Annotated[list[Expression], prefix("["), suffix("]"), separator(",")]


def bracketed(parser, text):
    """Each reading as the text, with brackets around every element that holds others."""
    readings = []
    for reading in parser.parse_all(text):
        characters = list(text)
        for element in walk(reading.root):
            place = span(element)
            if element is not reading.root and place.end - place.start > 1:
                characters[place.start] = "(" + characters[place.start]
                characters[place.end - 1] += ")"
        readings.append("".join(characters))
    return sorted(readings)


@pytest.mark.parametrize(
    "expected",
    [
        "((a - b) + c) - d",
        "a ? b : (c ? d : e)",
        "a ? (b ? c : d) : e",
        "(a and b) ? (c and d) : (d and e)",
        "(a between b and c) and d",
        "a and (b between (c + d) and (d + e))",
        "a < (b + c) < d",
        "(a < b < c) and d",
        "a + (b[(c ? d : e), (a and b)])",
        "(a[b])[c]",
    ],
)
def test_priorities_restrict_the_operands_at_open_edges(expected):
    text = expected.replace("(", "").replace(")", "")
    assert bracketed(generate(Expression), text) == [expected]


def test_a_priority_on_a_member_turns_looser_operands_away():
    assert count(generate(Expression), "a between b < c and d") == 0


def sums_and_products(on_sum, on_product):
    class Term(Element): ...

    @pattern("[a-e]")
    class Letter(Term): ...

    class Plus(Term):
        left: Term
        right: Annotated[Term, prefix("+")]

    class Times(Term):
        left: Term
        right: Annotated[Term, prefix("*")]

    return generate(Term, syntax={Plus: on_sum, Times: on_product})


@pytest.mark.parametrize(
    ("on_sum", "on_product", "text", "readings"),
    [
        ([priority(1)], [], "a+b*c", ["(a+b)*c", "a+(b*c)"]),
        ([priority(1)], [priority(2)], "a+b+c", ["(a+b)+c", "a+(b+c)"]),
        ([priority(-5)], [priority(0)], "a+b*c", ["a+(b*c)"]),
        ([associativity("left")], [associativity("left")], "a+b*c+d", ["((a+b)*c)+d"]),
        ([associativity("right")], [priority(1)], "a+b+c", ["a+(b+c)"]),
        ([associativity("left")], [priority(1)], "a+b*c", ["(a+b)*c", "a+(b*c)"]),
    ],
)
def test_what_is_not_declared_restricts_nothing(on_sum, on_product, text, readings):
    assert bracketed(sums_and_products(on_sum, on_product), text) == readings


def test_the_priority_of_an_operator_overrides_that_of_its_composite():
    class Term(Element): ...

    @pattern("[a-e]")
    class Letter(Term): ...

    @prefix("+")
    class Plus(Element): ...

    @priority(2)
    @prefix("*")
    class Times(Element): ...

    @priority(1)
    @associativity("left")
    class Binary(Term):
        left: Term
        operator: Plus | Times | Literal["-"]
        right: Term

    assert bracketed(generate(Term), "a+b*c*d-e") == ["(a+((b*c)*d))-e"]


def test_an_operand_is_whatever_is_read_last():
    class Term(Element): ...

    @pattern("[a-e]")
    class Letter(Term): ...

    @priority(1)
    @associativity("left")
    class Plus(Term):
        left: Term
        right: Annotated[Term, prefix("+")]

    @priority(2)
    @prefix("@")
    class Marked(Term):
        operand: Term
        note: Annotated[int | None, prefix(":")]

    parser = generate(Term)
    assert bracketed(parser, "@a+b") == ["(@a)+b"]
    assert bracketed(parser, "@a+b:1") == ["@(a+b):1"]


def test_juxtaposition_can_be_an_operator():
    class Term(Element): ...

    @pattern("[a-e]")
    class Letter(Term): ...

    @priority(2)
    @associativity("left")
    class Apply(Term):
        function: Term
        argument: Term

    @priority(1)
    @prefix("\\")
    class Lambda(Term):
        parameter: Annotated[Letter, suffix(".")]
        body: Term

    assert bracketed(generate(Term), r"a b \c.c d e") == [r"(a b) (\c.((c d) e))"]


# Composition


def conditionals(policy):
    class Statement(Element): ...

    @composition(policy)
    @prefix("if")
    class If(Statement):
        then: Statement
        otherwise: Annotated[Statement | None, prefix("else")]

    @prefix("s")
    class S(Statement): ...

    return generate(Statement)


@pytest.mark.parametrize(
    ("policy", "text", "reading"),
    [
        ("eager", "if if s else s", "If(If(S, S), None)"),
        ("lazy", "if if s else s", "If(If(S, None), S)"),
        ("eager", "if if if s else s else s", "If(If(If(S, S), S), None)"),
        ("lazy", "if if if s else s else s", "If(If(If(S, None), S), S)"),
        ("eager", "if if s else if s else s", "If(If(S, If(S, S)), None)"),
        ("lazy", "if s else s", "If(S, S)"),
        ("lazy", "if if s else s else s", "If(If(S, S), S)"),
        ("explicit", "if s else if s else s", "If(S, If(S, S))"),
    ],
)
def test_composition_says_who_gets_a_tail(policy, text, reading):
    parser = conditionals(policy)
    assert shapes(parser, text) == [reading]
    assert shape(parser.parse(text)) == reading


@pytest.mark.parametrize(
    ("policy", "readings"),
    [
        ("eager", ["Holder([Run([1, 2, 3])])"]),
        ("lazy", ["Holder([Run([1]), Run([2]), Run([3])])"]),
        ("explicit", []),
    ],
)
def test_composition_governs_a_repeated_tail(policy, readings):
    @composition(policy)
    class Run(Element):
        numbers: Annotated[list[int], repeat(min=1)]

    assert shapes(holder(list[Run]), "1 2 3") == readings


@pytest.mark.parametrize("policy", ["eager", "lazy", "explicit"])
def test_composition_never_removes_the_last_reading(policy):
    @composition(policy)
    class Run(Element):
        numbers: list[int]

    class Row(Element):
        run: Run
        last: int

    assert shapes(generate(Row), "1 2 3") == ["Row(Run([1, 2]), 3)"]


def test_composition_wins_over_probabilities():
    @composition("eager")
    class Item(Element):
        a: A | None
        b: Annotated[B | None, probability(0.01)]

    class Row(Element):
        item: Item
        b: B | None

    forest = generate(Row).parse_all("a b")
    assert [shape(reading.root) for reading in forest] == ["Row(Item(A, B), None)"]
    assert forest.best().confidence == pytest.approx(1)


# Preferences


def test_a_preferred_class_displaces_another_only_over_the_same_text():
    class Statement(Element): ...

    class Product(Statement):
        left: Word
        right: Annotated[Word | int, prefix("*")]

    @prefer(Product)
    class Declaration(Statement):
        kind: Word
        name: Annotated[Word, prefix("*")]

    parser = holder(Annotated[list[Statement], separator(";")])
    assert shapes(parser, "t * x; t * 2") == ["Holder([Declaration(t, x), Product(t, 2)])"]


def test_a_preference_does_not_reach_a_place_where_the_preferred_class_cannot_stand():
    @prefer(Name)
    @pattern("[a-z]+")
    class Keyword(Element): ...

    class Row(Element):
        first: Name | Keyword
        second: Name

    assert shapes(generate(Row), "x y") == ["Row(Keyword, Name(y))"]


def test_a_preference_wins_over_probabilities():
    @probability(0.01)
    @prefer(Name)
    @pattern("[a-z]+")
    class Rare(Element): ...

    forest = holder(Name | Rare).parse_all("x")
    assert [shape(reading.root) for reading in forest] == ["Holder(Rare)"]
    assert forest.best().confidence == pytest.approx(1)


def test_a_preference_over_a_choice_covers_its_subclasses():
    class General(Element): ...

    @pattern(r"\w+")
    class Anything(General): ...

    @prefer(General)
    @pattern(r"\d+")
    class Digits(Element): ...

    assert shapes(holder(list[General | Digits]), "1 x") == ["Holder([Digits, Anything])"]


def test_priorities_act_before_preferences():
    class Term(Element): ...

    @pattern("[a-e]")
    class Letter(Term): ...

    @priority(1)
    class Plus(Term):
        left: Term
        right: Annotated[Term, prefix("+")]

    @prefer(Plus)
    @priority(2)
    class Times(Term):
        left: Term
        right: Annotated[Term, prefix("*")]

    assert bracketed(generate(Term), "a+b*c") == ["a+(b*c)"]


# Ties


def test_a_word_is_taken_as_a_literal_before_it_is_taken_as_a_pattern():
    for annotation in (Name | A, A | Name):
        parser = holder(annotation)
        assert shapes(parser, "a") == ["Holder(A)", "Holder(Name(a))"]
        assert parser.parse("a").value == A()


def test_a_symbol_is_taken_as_a_literal_before_it_is_taken_as_a_pattern():
    @pattern(r"\S+")
    class Anything(Element): ...

    assert holder(list[Anything | Literal["*"]]).parse("x *").value == [Anything(), "*"]


def test_a_likelier_pattern_beats_a_literal():
    parser = holder(Name | A, syntax={A: [probability(0.99)]})
    assert parser.parse("a").value == Name("a")


def test_fewer_elements_order_tied_readings_but_do_not_settle_them():
    class Wrapper(Element):
        inner: A

    parser = holder(Wrapper | A)
    assert shapes(parser, "a") == ["Holder(A)", "Holder(Wrapper(A))"]
    with pytest.raises(AmbiguityError):
        parser.parse("a")


def test_an_ambiguity_shows_the_smallest_span_both_readings_and_a_remedy():
    class Term(Element): ...

    @pattern(r"\d")
    class Digit(Term):
        value: int

    class Minus(Term):
        left: Term
        right: Annotated[Term, prefix("-")]

    parser = holder(Annotated[list[Term], separator(";")])
    with pytest.raises(AmbiguityError) as caught:
        parser.parse("1 - 2;\n3 - 4 - 5; 6")
    error = caught.value
    assert isinstance(error, ParseError)
    assert (error.span.text, error.offset, error.line, error.column) == ("3 - 4 - 5", 7, 2, 1)
    assert len(set(error.readings)) == 2
    assert all(reading in str(error) for reading in error.readings)
    assert "associativity" in error.hint
    assert "Minus" in error.hint


def remedy(parser, text):
    with pytest.raises(AmbiguityError) as caught:
        parser.parse(text)
    return caught.value.hint


def test_two_operators_are_told_apart_by_priority():
    assert "priority" in remedy(sums_and_products([], []), "a+b*c")


def test_two_classes_over_one_text_are_told_apart_by_a_preference():
    @pattern(r"\w+")
    class Other(Element): ...

    assert "prefer" in remedy(holder(Name | Other), "x")


def test_a_dangling_tail_is_settled_by_composition():
    @prefix("if")
    class If(Element):
        then: "If | A"
        otherwise: Annotated[B | None, prefix("else")]

    assert "composition" in remedy(generate(If), "if if a else b")


def test_a_tie_below_first_place_is_no_error():
    @pattern(r"\w+")
    class Other(Element): ...

    assert holder(Name | Other | A).parse("a").value == A()


@pytest.mark.parametrize(
    "declaration",
    [
        probability(0.5),
        repeat(more=0.5),
        pattern(lambda text, start: [Match(start + 1, 0.5)] if text[start:] == "1" else []),
    ],
    ids=["probability", "more", "matcher"],
)
def test_any_declared_probability_lets_parse_take_the_first_of_a_tie(declaration):
    class Row(Element):
        first: A | None
        second: A | None
        rest: Annotated[list[int], declaration]

    parser = generate(Row)
    forest = parser.parse_all("a 1")
    assert forest.count() == 2
    assert parser.parse("a 1") == forest.best().root
