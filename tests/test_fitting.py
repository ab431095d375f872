"""`Parser.fit`: relative frequencies, expectation maximisation, and learned words."""

import math
import pickle
import random
import time
from collections import Counter
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Annotated, Literal

import numpy as np
import pytest
from pytest import approx

from examples import scopes
from modelcc import (
    Element,
    ExampleError,
    LimitError,
    Limits,
    ParseError,
    Tree,
    constraint,
    flag,
    generate,
    pattern,
    prefix,
    probability,
    span,
    suffix,
    walk,
)
from tests.helpers import A, B, Name, holder
from tests.oracle.prefixes import as_pcfg, random_grammar
from tests.prediction_helpers import FEATURES, chances, for_random_models, loaded, parses, text_of


@prefix("ho")
class Cry(Element):
    loud: Annotated[bool, flag("!")]


class Order(Element):
    count: int
    drink: Literal["tea"] | Name


class Pair(Element):
    left: A | B
    right: A | B


def chance(parser, text):
    return math.exp(parser.parse_all(text).log_probability)


TEXTS = ["ho"] * 4 + ["ho!"]
CRIES = [Cry(text == "ho!") for text in TEXTS]
PAIRS = list(zip(TEXTS, CRIES, strict=True))


@pytest.mark.parametrize("examples", [TEXTS, CRIES, PAIRS, TEXTS[:2] + PAIRS[2:4] + CRIES[4:]])
def test_without_smoothing_probabilities_are_relative_frequencies(examples):
    parser = generate(Cry)
    fitted = parser.fit(iter(examples), smoothing=0)
    assert [chance(fitted, "ho!"), chance(fitted, "ho")] == approx([0.2, 0.8])
    assert chances(fitted.prefix("ho "))["!"] == approx(0.2)
    assert chance(parser, "ho!") == 1


def test_smoothing_is_added_to_each_count():
    assert chance(generate(Cry).fit(CRIES, smoothing=1), "ho!") == approx(2 / 7)


def test_only_smoothing_keeps_what_was_never_seen():
    parser, teas = generate(Order), [Order(n, "tea") for n in range(5)]
    assert 0 < chance(parser.fit(teas), "2 yuzu") < 0.1
    assert parser.fit(teas).parse("2 tea") == Order(2, "tea")
    assert not parses(parser.fit(teas, smoothing=0), "2 yuzu")


def test_each_member_has_its_own_choices():
    fitted = generate(Pair).fit(
        [Pair(A(), B())] * 3 + [Pair(B(), B()), Pair(A(), A())], smoothing=0
    )
    assert [chance(fitted, "a b"), chance(fitted, "b a")] == approx([0.64, 0.04])


def test_a_list_learns_its_length_and_its_items():
    fitted = holder(list[A | B]).fit(["", "a", "a a b", "a b"], smoothing=0)
    assert chance(fitted, "") == approx(1 / 4)
    assert chance(fitted, "a b") == approx(3 / 4 * 2 / 3 * 1 / 2 * 1 / 3 * 1 / 2)


def test_dataclasses_are_examples():
    @dataclass
    class Point:
        x: int
        y: Annotated[int | None, prefix(",")] = None

    fitted = generate(Point).fit([Point(1), ("1", Point(1)), Point(1, 2)], smoothing=0)
    assert chance(fitted, "3, 4") == approx(1 / 3)


def test_a_pair_says_which_reading_is_meant():
    examples = [("1 tea", Order(1, Name("tea"))), ("1 tea", lambda o: o.drink == Name("tea"))]
    assert generate(Order).fit(examples).parse("2 tea") == Order(2, Name("tea"))


def test_a_pairs_function_may_answer_with_any_true_value():
    fitted = holder(list[A]).fit([("a a", lambda root: root.value)], smoothing=0)
    assert chance(fitted, "a") == approx(0.5)


def test_every_misfit_is_reported_by_number():
    examples = ["1 tea", "tea", Order(1, Name("X")), ("1 tea", Order(2, "tea")), Cry(True), None]
    with pytest.raises(ExampleError, match="5 of 6 examples") as caught:
        generate(Order).fit(examples)
    assert list(caught.value.failures) == [1, 2, 3, 4, 5]
    assert "Name(text='X')" in caught.value.failures[2]
    assert pickle.loads(pickle.dumps(caught.value)).failures == caught.value.failures


@pytest.mark.parametrize(
    "options",
    [
        *({"smoothing": value} for value in (-1, math.nan, math.inf, "1", None)),
        *({"iterations": value} for value in (0, 1.5, "2")),
        {"progress": 3},
        {"known": [3]},
    ],
    ids=str,
)
def test_senseless_options_are_refused(options):
    with pytest.raises((ValueError, TypeError), match=next(iter(options))):
        generate(Cry).fit(TEXTS, **options)


def test_options_may_be_numpys_numbers(tmp_path):
    fitted = generate(Cry).fit(TEXTS, smoothing=np.float32(1), iterations=np.int64(2))
    fitted.save_weights(tmp_path / "weights.json")
    assert chance(generate(Cry, weights=tmp_path / "weights.json"), "ho!") == approx(2 / 7)


@pytest.mark.parametrize("smoothing", [5e-324, 1e308, 10**400], ids=["tiny", "large", "huge"])
def test_no_smoothing_above_zero_loses_a_text(smoothing):
    assert generate(Cry).fit(["ho"] * 9, smoothing=smoothing).parse("ho!") == Cry(True)


@pytest.mark.parametrize("example", ["ho", b"ho", Cry(True)])
def test_one_example_is_not_taken_for_several(example):
    with pytest.raises(TypeError, match="in a list"):
        generate(Cry).fit(example)


def test_a_mapping_does_not_lose_its_labels():
    with pytest.raises(TypeError, match=r"items\(\)"):
        generate(Cry).fit(dict(PAIRS))


def test_a_class_is_no_label():
    with pytest.raises(ExampleError, match="no reading of 'ho' is the one given"):
        generate(Cry).fit([("ho", Cry)])


@pytest.mark.parametrize("examples", [TEXTS, PAIRS, CRIES])
def test_the_time_limit_is_for_all_the_examples(examples, monkeypatch):
    monkeypatch.setattr(time, "monotonic", count().__next__)
    with pytest.raises(LimitError, match="time ran out"):
        generate(Cry, limits=Limits(seconds=50)).fit(examples * 20)


def test_the_time_limit_stops_the_rounds_of_a_cycle(tmp_path, monkeypatch):
    grammar = "S -> S [0.9999999999] | 'a' [0.0000000001]"
    parser = loaded(tmp_path, grammar, limits=Limits(seconds=50))
    monkeypatch.setattr(time, "monotonic", count().__next__)
    with pytest.raises(LimitError, match="time ran out"):
        parser.fit(["a"])


def test_progress_counts_up_to_its_total():
    calls = []
    generate(Cry).fit(["ho", Cry(True)], iterations=2, progress=lambda *call: calls.append(call))
    assert calls == [(1, 3), (2, 3), (3, 3)]


def productions(tree):
    for node in walk(tree):
        yield node.label, "".join(c.label if isinstance(c, Tree) else c for c in node.children)


def test_one_pass_weighs_every_tree_by_its_confidence(tmp_path):
    rules = [("S", "SS", 0.2), ("S", "aS", 0.1), ("S", "Ab", 0.3), ("S", "a", 0.4)]
    rules += [("A", "", 0.3), ("A", "S", 0.5), ("A", "a", 0.2)]
    parser, texts = loaded(tmp_path, as_pcfg(rules)), ["a a b", "a b a a", "b a b", "a"]
    counts, heads = Counter(), Counter()
    for reading in (reading for text in texts for reading in parser.parse_all(text)):
        for head, body in productions(reading.root):
            counts[head, body] += reading.confidence
            heads[head] += reading.confidence
    fitted = parser.fit(texts, smoothing=0, iterations=1)
    for reading in fitted.parse_all("a b a a"):
        shares = (counts[rule] / heads[rule[0]] for rule in productions(reading.root))
        assert reading.probability == approx(math.prod(shares))


def test_a_unit_cycle_is_counted_as_often_as_it_is_gone_round(tmp_path):
    parser = loaded(tmp_path, "S -> S [0.75] | 'a' [0.125] | 'b' [0.125]")
    fitted = parser.fit(["a"], smoothing=0, iterations=1)
    assert fitted.parse_all("a").best().probability == approx(1 / 4)


@pytest.mark.parametrize("seed", range(8))
def test_no_pass_lowers_the_likelihood(seed, tmp_path):
    parser = loaded(tmp_path, as_pcfg(random_grammar(random.Random(seed))))
    texts = [text_of(parser.sample(n, max_tokens=6)) for n in range(8)]
    fits = [parser, *(parser.fit(texts, smoothing=0, iterations=n) for n in range(1, 5))]
    scores = [sum(fit.parse_all(text).log_probability for text in texts) for fit in fits]
    assert all(after >= before - 1e-9 for before, after in pairwise(scores))
    assert scores[-1] > scores[0]


@pytest.mark.parametrize("shown", [text_of, lambda root: root], ids=["texts", "trees"])
def test_fitting_on_samples_recovers_their_weights(shown, tmp_path):
    truth = loaded(tmp_path, "S -> 'a' S [0.3] | 'b' T [0.7]\nT -> 'c' [0.1] | [0.9]")
    samples = [shown(truth.sample(seed)) for seed in range(1000)]
    fitted = loaded(tmp_path, "S -> 'a' S | 'b' T\nT -> 'c' |", "cfg").fit(samples)
    for text in ("", "b "):
        assert chances(fitted.prefix(text)) == approx(chances(truth.prefix(text)), abs=0.03)


@pytest.mark.parametrize("features", FEATURES.values(), ids=FEATURES)
def test_random_models_learn_from_their_readings_and_lose_none(features):
    def check(parser, texts):
        roots = [parser.parse_all(text).best().root for text in texts]
        for fitted in (parser.fit(roots[:1]), parser.fit(texts[:1], iterations=1)):
            for text in texts:
                assert fitted.parse_all(text).count() == parser.parse_all(text).count()
        strict = parser.fit(roots, smoothing=0)
        assert all(parses(strict, text) for text in texts)

    for_random_models(features, check)


def test_a_lark_grammar_learns_to_settle_a_tie(tmp_path):
    parser = loaded(tmp_path, 'start: one | two\none: "x"\ntwo: "x" | "y"', "lark")
    second = Tree("start", [Tree("two", [])])
    assert parser.parse("x") != second
    for example in (("x", second), second):
        assert parser.fit([example] * 3).parse("x") == second


@pytest.mark.parametrize(
    ("grammar", "text"),
    [
        ('start: item ("," item)*\n?item: W | "(" start ")"\nW: /[a-z]/', "a,(b,c)"),
        ('start: _pair+\n_pair: W "=" W\nW: /[a-z]/', "a=bc=d"),
        ('?start: W | start "+" W -> sum\nW: /[a-z]/', "a+b+c"),
        ('?start: W | start "+" W -> sum\nW: /[a-z]/', "a"),
        ('!start: "a" ["b"] "c"', "ac"),
        ('start: x+\n?x: y | y "*" y\n?y: W | "(" x ")"\nW: /[a-z]/', "a(b*c)"),
    ],
)
def test_lark_trees_are_examples(grammar, text, tmp_path):
    parser = loaded(tmp_path, grammar, "lark")
    from_tree = parser.fit([parser.parse(text)], smoothing=0)
    assert chance(from_tree, text) == approx(chance(parser.fit([text], smoothing=0), text))


class Fruit(Element):
    name: Annotated[str, pattern("[a-z]+", learn=True)]


class Action(Element):
    name: Annotated[str, pattern("[a-z]+", learn=True)]


WORDS = [Fruit(name) for name in ("blueberry", "blackberry", "cranberry", "cranberry")]
WORDS += [Action(name) for name in ("chopping", "slicing", "mixing", "baking")]


class Word(Element):
    value: Fruit | Action


def test_unseen_words_are_told_apart_by_their_spelling():
    fitted = generate(Word).fit(map(Word, WORDS))
    assert fitted.parse("gooseberry").value == Fruit("gooseberry")
    assert fitted.parse("dicing").value == Action("dicing")
    assert chance(fitted, "cranberry") > chance(fitted, "blueberry") > chance(fitted, "gooseberry")
    assert chance(fitted, "x" * 5000) == 0 and parses(fitted, "x" * 5000)


def test_without_smoothing_words_have_their_frequencies():
    fitted = generate(Word).fit(map(Word, WORDS), smoothing=0)
    assert chance(fitted, "cranberry") == approx(2 / 8)
    with pytest.raises(ParseError):
        fitted.parse("gooseberry")


def test_ignoring_the_case_of_literals_keeps_that_of_words():
    parser = holder(Annotated[str, pattern("[A-Za-z]+", learn=True)], ignore_case=True)
    assert chance(parser.fit(["Bill", "bill", "bill"], smoothing=0), "Bill") == approx(1 / 3)


def test_texts_teach_words_beside_elements():
    fitted = generate(Word).fit([*map(Word, WORDS), *["gooseberry"] * 8])
    assert chance(fitted, "gooseberry") > chance(fitted, "cranberry")
    assert fitted.parse("gooseberry").value == Fruit("gooseberry")


def test_a_fitted_parser_pickles_and_is_fitted_again():
    fitted = generate(Word).fit(map(Word, WORDS))
    copy = pickle.loads(pickle.dumps(fitted))
    assert chance(copy, "dicing") == chance(fitted, "dicing")
    assert chance(copy.fit([Word(Action("x"))], smoothing=0), "x") == approx(1)


def test_readings_that_hooks_reject_are_not_counted():
    not_a_name = constraint(lambda order, _: order.count > 1 or order.drink == "tea")
    fitted = generate(Order, syntax={Order: [not_a_name]}).fit(["1 tea", "2 yuzu"], smoothing=0)
    assert chance(fitted, "2 yuzu") == approx(0.5)


@pytest.mark.parametrize("test", [lambda name: name.text != "x", lambda name, _: name.text != "x"])
def test_an_element_has_to_meet_the_constraints(test):
    parser = generate(Order, syntax={Name: [constraint(test)]})
    with pytest.raises(ExampleError) as caught:
        parser.fit([Order(1, Name("y")), Order(1, Name("x"))])
    assert list(caught.value.failures) == [1]
    assert caught.value.failures[1].startswith("Name(text='x') fails the constraint")


@pytest.mark.parametrize(
    "test", [lambda _, context: context.span.start > 1, lambda name: span(name).start > 1]
)
def test_a_constraint_that_needs_a_text_lets_an_element_pass(test):
    parser = generate(Order, syntax={Name: [constraint(test)]})
    assert chance(parser.fit([Order(1, Name("x"))], smoothing=0), "1 y") == approx(1)


def test_estimators_weigh_readings_and_stay():
    favour = probability(lambda order, _: 0.6 if order.drink == "tea" else 0.2)
    fitted = generate(Order, syntax={Order: [favour]}).fit(["1 tea"], smoothing=0, iterations=1)
    assert chance(fitted, "1 yuzu") == approx(0.25 * 0.2)


def test_references_are_resolved_and_not_followed():
    parser, known, text = scopes.parser, scopes.BUILT_INS, scopes.PROGRAM
    root = parser.parse(text, known)
    fits = [parser.fit([e], known=known, iterations=1) for e in (text, (text, root))]
    assert len({round(fit.parse_all(text, known).log_probability, 6) for fit in fits}) == 1
    assert parser.fit([root]).parse(text, known) == root
    with pytest.raises(ExampleError, match="pi"):
        parser.fit([text])


def test_an_element_may_be_deep():
    @prefix("(")
    class Nest(Element):
        inner: "Nest | None"

    root = None
    for _ in range(3000):
        root = Nest(root)
    fitted = generate(Nest).fit([root, ("(" * 3000, root)], smoothing=0)
    assert chance(fitted, "(") == approx(1 / 3000)


def test_no_list_and_an_empty_one_are_two_options():
    parser = holder(Annotated[list[A] | None, prefix("("), suffix(")")])
    assert chances(parser.prefix())["("] == approx(0.75)
    fitted = parser.fit(["", "", "", "()", "(a)"], smoothing=0)
    assert [chance(fitted, text) for text in ("", "()", "(a)")] == approx([0.6, 0.2, 0.2])
    assert chances(fitted.prefix())["("] == approx(0.4)


def test_being_a_list_is_another_choice_than_what_its_items_are():
    fitted = holder(A | list[B]).fit(["a", "a", "a", "b b b"], smoothing=0)
    assert [chance(fitted, "a"), chance(fitted, "b")] == approx([3 / 4, 1 / 4 * 1 / 3])
