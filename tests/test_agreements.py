"""Constraints induced from examples."""

import math
import pickle
from typing import Annotated

from pytest import approx

from modelcc import Agreement, Element, generate, pattern, summary
from tests.prediction_helpers import parses


class Noun(Element):
    text: Annotated[str, pattern("cats?|dogs?|sheep")]

    @summary
    def is_plural(self):
        return None if self.text == "sheep" else self.text.endswith("s")


class Verb(Element):
    text: Annotated[str, pattern("sees?")]

    @summary
    def is_plural(self):
        return self.text == "see"


class Clause(Element):
    subject: Noun
    verb: Verb
    objects: list[Noun]


TEXTS = ["cat sees dog", "cat sees dogs", "cats see dog", "dogs see cats cat", "sheep see"] * 3


def test_only_what_always_agrees_is_offered():
    (found,) = generate(Clause).agreements(TEXTS)
    assert (found.cls, found.examples) == (Clause, 12)
    assert found.chance == approx(1 / math.comb(12, 6))
    assert str(found) == (
        "Clause: subject.is_plural() == verb.is_plural()  (12 examples, by chance 0.001)"
    )


def test_elements_and_pairs_show_the_same_as_texts():
    parser = generate(Clause)
    roots = [parser.parse(text) for text in TEXTS]
    assert parser.agreements(roots) == parser.agreements(TEXTS)
    assert parser.agreements(zip(TEXTS, roots, strict=True)) == parser.agreements(TEXTS)


def test_chance_and_a_single_exception_rule_an_agreement_out():
    parser = generate(Clause)
    assert parser.agreements([*TEXTS, "cat see"]) == []
    assert parser.agreements(["cat sees"] * 50) == []
    assert parser.agreements(TEXTS[:5]) == []
    assert len(parser.agreements(TEXTS[:5], chance=0.2)) == 1


def test_an_accepted_agreement_is_a_constraint():
    strict = generate(Clause, syntax=Agreement.syntax(generate(Clause).agreements(TEXTS)))
    for parser in (strict, pickle.loads(pickle.dumps(strict))):
        texts = [*TEXTS, "sheep sees", "cat see", "dogs sees cat"]
        assert [text for text in texts if not parses(parser, text)] == texts[-2:]
