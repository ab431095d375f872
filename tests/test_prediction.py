"""`Prefix.predict`: the likeliest reading of an unfinished text."""

import sys
import threading
from dataclasses import dataclass
from typing import Annotated

import pytest
from pytest import approx

from examples import json_model, scopes
from modelcc import (
    Element,
    Tree,
    Virtual,
    associativity,
    format_tree,
    free_order,
    generate,
    prefix,
    priority,
    repeat,
    separator,
    setup,
    span,
    suffix,
)
from tests.helpers import A, B, C, Name, holder
from tests.prediction_helpers import loaded


class Expression(Element): ...


class Number(Expression):
    value: int


@prefix("(")
@suffix(")")
class Group(Expression):
    inner: Expression


@priority(1)
@associativity("left")
class Sum(Expression):
    left: Expression
    right: Annotated[Expression, prefix("+")]


@priority(2)
@associativity("left")
class Product(Expression):
    left: Expression
    right: Annotated[Expression, prefix("*")]


DUE = Virtual("Expression", Expression)
ONE, TWO = Number(1), Number(2)


@pytest.mark.parametrize(
    ("text", "root"),
    [
        ("", DUE),
        ("1", ONE),
        ("1 + ", Sum(ONE, DUE)),
        ("1 + 2 *", Sum(ONE, Product(TWO, DUE))),
        ("1 * 2 + ", Sum(Product(ONE, TWO), DUE)),
        ("1 + 2 + ", Sum(Sum(ONE, TWO), DUE)),
        ("1 * ((2", Product(ONE, Group(Group(TWO)))),
    ],
)
def test_what_must_come_is_attached_where_it_belongs(text, root):
    assert generate(Expression).prefix(text).predict().root == root


def test_a_virtual_node_is_at_the_end_of_the_text():
    root = generate(Expression).prefix("1 ").feed("+ 2 *").predict().root
    assert (span(root.right.left).text, span(root.right.right).start) == ("2", 7)
    assert "Virtual" in format_tree(root)


def test_an_explanation_keeps_its_spans_when_another_text_shares_the_chart():
    shared = json_model.parser.prefix("[1,")
    spaced = shared.feed("   2 ").predict()
    before = spaced.explain()
    later = shared.feed("   2 ").predict()
    shared.feed("2 ").predict()
    assert later.explain() == before


def test_threads_may_predict_while_others_ask_for_probabilities():
    shared, answers = json_model.parser.prefix("[1,"), []

    def ask(question):
        answers.append({question(shared.feed(f"{number} ")) for number in range(200)})

    questions = [lambda found: found.log_probability, lambda found: found.predict().confidence]
    threads = [threading.Thread(target=ask, args=[q], daemon=True) for q in questions * 2]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join(60)  # Only so that a deadlock fails the test instead of hanging it.
    finally:
        sys.setswitchinterval(interval)
    assert [len(answer) for answer in answers] == [1] * 4


def test_a_list_gets_the_items_that_it_lacks():
    parser = holder(Annotated[list[A | B], separator(","), repeat(min=3), suffix(";")])
    assert parser.prefix("a").predict().root.value[0] == A()
    assert [type(v) for v in parser.prefix("a").predict().root.value] == [A, Virtual, Virtual]
    assert parser.prefix("a,b,a").predict().root.value == [A(), B(), A()]
    assert parser.prefix("a,b,a,").predict().root.value[3].type in (A, B, A | B)


def test_a_free_order_gets_its_required_members_only():
    @free_order
    class Options(Element):
        a: A
        b: B
        c: C | None

    assert generate(Options).prefix("b ").predict().root == Options(Virtual("A", A), B(), None)


def test_values_are_typed_in_a_dataclass_too():
    @dataclass
    class Entry:
        name: Annotated[Name, suffix("=")]
        value: int

    root = generate(Entry).prefix("x").predict().root
    assert (root.name, root.value.type) == (Name("x"), int)


def test_the_likelier_reading_wins_with_its_share(tmp_path):
    grammar = "S -> 'a' B [0.25] | 'a' C [0.75]\nB -> 'bee' [1.0]\nC -> 'sea' [1.0]"
    parser = loaded(tmp_path, grammar)
    reading = parser.prefix("a ").predict()
    assert reading.root == Tree("S", ["a", Virtual("C")])
    assert [reading.probability, reading.confidence] == approx([0.75, 0.75])
    assert parser.prefix("a b").predict().root.children[1].label == "B"


def test_a_long_right_recursion_is_unfolded(tmp_path):
    node = loaded(tmp_path, "S -> 'a' S [0.9] | 'b' [0.1]").prefix("a " * 40 + "b").predict().root
    for _ in range(40):
        node = node.children[1]
    assert node == Tree("S", ["b"])


def test_a_lark_grammar_has_virtual_rules(tmp_path):
    parser = loaded(tmp_path, 'start: W "=" value\nvalue: W+\nW: /[a-z]/', "lark")
    assert parser.prefix("a=").predict().root == Tree("start", ["a", Virtual("value")])


def test_a_reference_has_its_target_or_awaits_one():
    first, second = scopes.parser.prefix("let a = 1; let b = a * later * 2").predict().root.body
    assert second.factors[0].constant is first
    assert second.factors[1].constant.type is scopes.Constant


def test_no_setup_runs_on_an_unfinished_reading():
    class Half(Element):
        a: A
        b: B

        @setup
        def finish(self):
            raise AssertionError

    assert generate(Half).prefix("a ").predict().root.b == Virtual("B", B)
