"""Calculi other than probability."""

import pickle
from typing import Annotated

import pytest

from modelcc import (
    Element,
    Match,
    ModelError,
    calculus,
    constraint,
    generate,
    pattern,
    prefix,
    probability,
    suffix,
)
from modelcc.uncertainty import Belief, Calculus, Mass, Possibility, Probability
from tests.helpers import probabilities, shape, shapes


class Piece(Element): ...


@probability(0.6)
@pattern("o")
class Single(Piece): ...


@probability(0.5)
@pattern("oo")
class Double(Piece): ...


@probability(0.9)
@prefix("(")
@suffix(")")
class Group(Piece):
    pieces: list[Piece]


class Row(Element):
    pieces: list[Piece]


class Penalty(Calculus):
    """Values are penalties, which add up."""

    neutral = 0.0
    monotone = True

    def __init__(self, scale=10):
        self.scale = scale

    def value(self, declared):
        return self.scale * (1 - declared)

    def combine(self, a, b):
        return a + b

    def degree(self, value):
        return 1 / (1 + value)


def scores(parser, text):
    return pytest.approx([reading.score for reading in parser.parse_all(text)])


def evidence(support, against):
    return probability(lambda element, context: Mass(support, against))


@pytest.mark.parametrize("uncertainty", [None, Probability, Probability()])
def test_the_score_is_the_probability_by_default(uncertainty):
    assert scores(generate(Row, uncertainty=uncertainty), "oo") == [0.5, 0.36]


@pytest.mark.parametrize("uncertainty", [Possibility, Possibility()])
def test_possibility_ranks_by_the_weakest_factor(uncertainty):
    parser = generate(Row, uncertainty=uncertainty)
    assert shapes(parser, "oo") == ["Row([Single, Single])", "Row([Double])"]
    assert scores(parser, "oo") == [0.6, 0.5]
    assert shape(parser.parse("oo")) == "Row([Single, Single])"
    assert parser.parse_all("oo").best().confidence == pytest.approx(0.6 / 1.1)


def test_possibility_counts_and_ranks_without_listing():
    forest = generate(Row, uncertainty=Possibility).parse_all("oo " * 60)
    assert [reading.score for reading in forest.top(2)] == pytest.approx([0.6, 0.5])
    assert forest.count() == 2**60
    assert forest.best().confidence == pytest.approx(0.6 / (0.5 * 2**60), abs=0, rel=1e-6)


def test_an_absent_member_is_a_factor_of_the_calculus():
    class Pair(Element):
        first: Annotated[Single | None, probability(0.7)]
        second: Annotated[Single | None, probability(0.8)]

    assert scores(generate(Pair, uncertainty=Possibility), "o") == [0.3, 0.2]


def test_belief_adds_up_simple_supports():
    best, other = generate(Row, uncertainty=Belief).parse_all("oo")
    assert (best.score.support, best.score.against) == pytest.approx((1 - 0.4 * 0.4, 0))
    assert (best.probability, other.probability) == pytest.approx((0.92, 0.75))
    assert best.confidence == pytest.approx(0.92 / (0.92 + 0.75))


def test_belief_shares_out_conflict_by_dempsters_rule():
    parser = generate(Row, syntax={Row: [evidence(0, 0.5)]}, uncertainty=Belief)
    score = parser.parse_all("o").best().score
    assert (score.support, score.against) == pytest.approx((0.3 / 0.7, 0.2 / 0.7))


def test_belief_without_evidence_is_vacuous():
    reading = generate(Row, uncertainty=Belief).parse_all("").best()
    assert reading.score == Mass(0, 0)
    assert reading.probability == pytest.approx(0.5)


def test_certain_evidence_against_a_reading_removes_it():
    parser = generate(Row, syntax={Single: [evidence(0, 1)]}, uncertainty=Belief)
    assert shapes(parser, "oo") == ["Row([Double])"]


def test_total_conflict_is_no_reading():
    syntax = {Single: [evidence(0, 1)], Row: [evidence(1, 0)]}
    assert shapes(generate(Row, syntax=syntax, uncertainty=Belief), "oo") == ["Row([Double])"]


def test_plain_matches_and_passing_constraints_are_no_evidence():
    @constraint(lambda element, context: True)
    @pattern(lambda text, start: [Match(start + 1)] if start < len(text) else [])
    class Character(Element): ...

    assert probabilities(generate(Character, uncertainty=Belief), "x") == [0.5]


@pytest.mark.parametrize(("support", "against"), [(0.7, 0.7), (-0.1, 0), (0, float("nan"))])
def test_a_mass_has_to_be_one(support, against):
    with pytest.raises((ValueError, ModelError)):
        Mass(support, against)


def test_a_calculus_of_ones_own_gives_the_score_and_the_order():
    assert scores(generate(Row, uncertainty=Penalty), "oo") == [5, 8]
    parser = pickle.loads(pickle.dumps(generate(Row, uncertainty=Penalty(scale=100))))
    assert scores(parser, "oo") == [50, 80]
    assert probabilities(parser, "oo") == [1 / 51, 1 / 81]


def test_a_part_has_its_own_calculus_and_is_cast_at_the_boundary():
    parser = generate(Row, syntax={Group: [calculus(Possibility)]})
    assert scores(parser, "o (oo) o") == [0.6 * 0.6 * 0.6, 0.6 * 0.5 * 0.6]
    assert scores(parser, "() ()") == [0.9 * 0.9]


def test_a_part_may_be_probabilistic_inside_another_calculus():
    parser = generate(Row, syntax={Group: [calculus(Probability)]}, uncertainty=Possibility)
    assert scores(parser, "o (oo)") == [0.9 * 0.5, 0.9 * 0.36]


def test_a_calculus_may_say_how_foreign_values_are_cast():
    class Sceptic(Penalty):
        def cast(self, value, source):
            return 100 * value.support if isinstance(source, Belief) else value

    parser = generate(Row, syntax={Group: [calculus(Belief)]}, uncertainty=Sceptic)
    assert scores(parser, "o (o)") == [4 + 96]


@pytest.mark.parametrize("uncertainty", [min, "Possibility", int])
def test_what_is_no_calculus_is_a_model_error(uncertainty):
    with pytest.raises(ModelError):
        generate(Row, uncertainty=uncertainty)
    with pytest.raises(ModelError):
        generate(Row, syntax={Group: [calculus(uncertainty)]})
