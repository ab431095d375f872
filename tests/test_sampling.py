"""`Parser.sample`, and the Hypothesis strategy."""

import os
import re
import subprocess
import sys
import time
from collections import Counter
from decimal import Decimal
from itertools import count
from pathlib import Path
from typing import Annotated

import numpy as np
import pytest
from hypothesis import find, given, settings
from pytest import approx

from benchmarks.workloads import logs, programs, sql
from examples import calculator, json_model, pronouns, scopes, state_machine
from modelcc import (
    Element,
    Lexicon,
    LimitError,
    Limits,
    Match,
    ModelError,
    constraint,
    generate,
    pattern,
    prefix,
    probability,
    repeat,
    walk,
)
from modelcc.strategies import elements
from tests.helpers import A, B, holder
from tests.oracle.strategies import SEEDED, Features
from tests.prediction_helpers import for_random_models, loaded, text_of


def shares(values):
    counts = Counter(values)
    return {value: count / counts.total() for value, count in counts.items()}


def test_samples_of_an_explosive_grammar_all_end():
    class Expression(Element): ...

    class Sum(Expression):
        left: Expression
        right: Annotated[Expression, prefix("+")]

    class Product(Expression):
        left: Expression
        right: Annotated[Expression, prefix("*")]

    @prefix("n")
    class Number(Expression): ...

    parser = generate(Expression)
    sizes = shares(text_of(parser.sample(seed)).count("n") for seed in range(10_000))
    # Half of all derivations end. One has one leaf with 1/3, and two with 2/3 * 1/9.
    assert [sizes[1], sizes[2], sizes[3]] == approx([2 / 3, 4 / 27, 16 / 243], abs=0.015)


def test_lengths_and_options_follow_the_probabilities():
    class Row(Element):
        items: Annotated[list[A], repeat(min=1, more=0.25)]
        last: Annotated[B | None, probability(0.2)]

    parser = generate(Row)
    found = shares(text_of(parser.sample(seed)) for seed in range(6000))
    assert [found["a"], found["a b"], found["a a"]] == approx([0.6, 0.15, 0.15], abs=0.02)


def test_a_constraint_conditions_the_distribution():
    is_odd = constraint(lambda holder, _: len(holder.value) % 2 == 1)
    parser = holder(Annotated[list[A], repeat(min=1, more=0.5), is_odd])
    found = shares(len(parser.sample(seed).value) for seed in range(600))
    assert all(length % 2 for length in found)
    assert found[1] == approx(0.75, abs=0.05)


def test_a_constraint_that_nothing_meets_ends_at_the_limit():
    never = constraint(lambda *_: False)
    with pytest.raises(LimitError, match="easier to meet"):
        holder(Annotated[A, never], limits=Limits(candidates=2000)).sample(0)


def test_no_sample_is_longer_than_asked():
    parser = holder(Annotated[list[A], repeat(min=1, more=0.9)])
    assert {len(parser.sample(seed, max_tokens=3).value) for seed in range(40)} == {1, 2, 3}


@pytest.mark.parametrize("most", [-1, None, "3", float("nan")])
def test_max_tokens_has_to_be_a_number_of_tokens(most):
    with pytest.raises(ValueError, match="max_tokens is"):
        json_model.parser.sample(0, max_tokens=most)


def test_a_seed_may_be_numpys():
    assert json_model.parser.sample(np.int64(7)) == json_model.parser.sample(7)


def test_the_time_limit_stops_one_long_draw(monkeypatch):
    endless = Annotated[list[A], repeat(min=1, more=1 - 1e-9)]
    parser = holder(endless, limits=Limits(seconds=2))
    monkeypatch.setattr(time, "monotonic", count().__next__)
    with pytest.raises(LimitError, match="time ran out"):
        parser.sample(0, max_tokens=10**9)


PARSERS = {
    "calculator": lambda: calculator.parser,
    "json": lambda: json_model.parser,
    "pronouns": lambda: pronouns.parser,
    "scopes": lambda: scopes.parser,
    "states": lambda: state_machine.parser,
    "logs": lambda: generate(logs.Log),
    "programs": lambda: generate(programs.Program, skip=programs.SKIP),
    "sql": lambda: generate(sql.Script, ignore_case=True),
}


@pytest.mark.parametrize("name", PARSERS)
def test_a_sample_is_a_reading_of_its_text(name):
    parser = PARSERS[name]()
    for root in map(parser.sample, range(30)):
        assert any(reading.root == root for reading in parser.parse_all(text_of(root)))


@pytest.mark.parametrize("features", [Features(free_order=True), Features(position=True)])
def test_samples_of_random_models_are_sentences(features):
    def check(parser, texts):
        for seed in range(4 if texts else 0):
            parser.parse_all(text_of(parser.sample(seed, max_tokens=40)))

    for_random_models(features, check)


def test_references_hold_elements_of_the_sample_or_known_ones():
    targets = Counter()
    for seed in range(60):
        inside = list(walk(scopes.parser.sample(seed, scopes.BUILT_INS)))
        for name in (element for element in inside if isinstance(element, scopes.Name)):
            is_own = any(name.constant is element for element in inside)
            assert is_own or name.constant is scopes.BUILT_INS[0]
            targets[is_own] += 1
    assert targets[True] and targets[False]


def test_a_seed_gives_the_same_sample_under_any_hash_seed():
    script = (
        "from examples import json_model as j, scopes as s\n"
        "print(ascii([m.parser.sample(n) for n in range(12) for m in (j, s)]))"
    )
    there = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | {"PYTHONHASHSEED": "7"},
        cwd=Path(__file__).parents[1],
        capture_output=True,
        text=True,
        check=True,
    )
    here = [module.parser.sample(n) for n in range(12) for module in (json_model, scopes)]
    assert there.stdout.strip() == ascii(here)


@pytest.mark.parametrize(
    "regex",
    [
        r"\d{4}-\d\d",
        r"[α-ω]{12}",
        r"(?i)x[^\W\d]",
        r"a(?!b)\w",
        r'"(\\.|[^"\\])*"',
        r"[^\x00-\x7f]",
        r"[\u4e00-\u9fff]+",
        r"привет|здравствуйте",
        r"[a-f]{256}",
        r"([a-z]{5})-\1",
        r"(<)?(?>\w+)(?(1)>|;)",
    ],
)
def test_tokens_match_their_regexes(regex):
    parser = holder(Annotated[str, pattern(regex)])
    texts = {parser.sample(seed).value for seed in range(20)}
    assert len(texts) > 1
    assert all(re.fullmatch(regex, text) for text in texts)


@pytest.mark.parametrize("kind", [int, float, Decimal, bool, str])
def test_plain_values_have_their_types(kind):
    assert {type(holder(kind).sample(seed).value) for seed in range(3)} == {kind}


def test_words_follow_a_lexicon():
    lexicon = Lexicon({"New York": {"N": 3}, "Rome": {"N": 1}, "go": {"V": 9}})
    parser = holder(Annotated[str, pattern(lexicon.matcher("N"))])
    found = shares(parser.sample(seed).value for seed in range(600))
    assert found == approx({"New York": 0.75, "Rome": 0.25}, abs=0.05)


def test_words_follow_what_was_learned():
    parser = holder(Annotated[str, pattern("[a-z]+", learn=True)]).fit(["tea"] * 3 + ["milk"])
    found = shares(parser.sample(seed).value for seed in range(600))
    assert found == approx({"tea": 0.75, "milk": 0.25}, abs=0.05)


def test_a_matchers_texts_are_read_once():
    class Dots:
        reads = 0

        def __call__(self, text, start):
            return [Match(start + 1)]

        @property
        def texts(self):
            self.reads += 1
            return {".": 1}

    parser = holder(Annotated[str, pattern(dots := Dots())])
    assert [parser.sample(seed).value for seed in range(5)] == ["."] * 5
    assert dots.reads == 1


def test_a_matcher_without_texts_is_named():
    parser = holder(Annotated[str, pattern(lambda text, start: [Match(start + 1)])])
    with pytest.raises(ModelError, match="no way to make up a text"):
        parser.sample(0)


@pytest.mark.parametrize(
    ("suffix", "grammar"),
    [
        ("cfg", "S -> 'a' S 'b' | 'c' |"),
        ("lark", 'start: item ("," item)*\n?item: W | "(" start ")"\nW: /[a-z]+/\n%ignore " "'),
    ],
)
def test_grammar_files_are_sampled(suffix, grammar, tmp_path):
    parser = loaded(tmp_path, grammar, suffix)
    for root in map(parser.sample, range(20)):
        assert parser.parse(text_of(root)) == root


@settings(SEEDED, max_examples=25)
@given(elements(state_machine.parser))
def test_the_strategy_resolves_references(machine):
    assert state_machine.parser.parse(text_of(machine)) == machine


def test_the_strategy_shrinks():
    parser = holder(list[A | B])
    has_two = find(elements(parser), lambda root: root.value.count(B()) > 1, settings=SEEDED)
    assert has_two.value == [B(), B()]


def test_the_strategy_gets_past_a_simplest_text_that_is_a_keyword():
    parser = holder(Annotated[list[str], prefix("a"), repeat(min=1)])
    (name,) = find(elements(parser), lambda _: True, settings=SEEDED).value
    assert parser.parse(f"a {name}").value == [name]


def test_the_strategy_takes_a_parser():
    with pytest.raises(TypeError, match="generate or load"):
        elements(A)


def test_the_strategy_respects_constraints_as_it_shrinks():
    parser = holder(Annotated[list[A], constraint(lambda holder, _: len(holder.value) > 1)])
    assert find(elements(parser), lambda _: True, settings=SEEDED).value == [A(), A()]
