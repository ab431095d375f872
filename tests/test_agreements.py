"""Constraints induced from examples."""

import math
import pickle
from typing import Annotated

import pytest
from pytest import approx

from modelcc import Agreement, Element, ExampleError, generate, pattern, prefix, summary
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


def test_what_is_no_element_is_reported():
    with pytest.raises(ExampleError, match="2 of 3") as caught:
        generate(Clause).agreements([None, "cat sees", ("cat sees", lambda root: True)])
    assert list(caught.value.failures) == [0, 2]


@pytest.mark.parametrize("chance", [-1, 5, math.nan, "1"])
def test_chance_has_to_be_a_probability(chance):
    with pytest.raises(ValueError, match="chance is"):
        generate(Clause).agreements(TEXTS, chance=chance)


def test_a_summary_may_rest_on_a_long_chain_of_others():
    class Chain(Element):
        noun: Noun
        rest: "Annotated[Chain | None, prefix('of')]"

        @summary
        def is_plural(self):
            return (self.rest or self.noun).is_plural()

    found = generate(Chain).agreements([" of ".join([noun] * 1500) for noun in ("cat", "cats")])
    assert [(agreement.second.member, agreement.examples) for agreement in found] == [
        ("rest", 2998)
    ]


def test_an_accepted_agreement_is_a_constraint():
    strict = generate(Clause, syntax=Agreement.syntax(generate(Clause).agreements(TEXTS)))
    for parser in (strict, pickle.loads(pickle.dumps(strict))):
        texts = [*TEXTS, "sheep sees", "cat see", "dogs sees cat"]
        assert [text for text in texts if not parses(parser, text)] == texts[-2:]
