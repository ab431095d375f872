"""Two models written apart, with overlapping tokens and different calculi, used as one."""

import pytest

from examples.composite_language import Amount, Duration, Hour, Note, Time
from modelcc import calculus, constraint, generate, probability, span
from modelcc.uncertainty import Belief, Possibility, Probability

TEXT = "5 second helpings"
WHOLE = (("Amount", "5 second helpings"),)
TIMED = (("Duration", "5 second"), ("Amount", "helpings"))
AT_FIVE = (("Hour", "5"), ("Amount", "second helpings"))


def parts(note):
    return tuple((type(part).__name__, span(part).text) for part in note.parts)


def check(parser, expected):
    """`expected` has the degree of every reading, best first."""
    forest, total = parser.parse_all(TEXT), sum(expected.values())
    assert [parts(reading.root) for reading in forest] == list(expected)
    assert [reading.probability for reading in forest] == pytest.approx(list(expected.values()))
    assert [r.confidence * total for r in forest] == pytest.approx(list(expected.values()))
    assert forest.count() == len(expected)
    assert parts(parser.parse(TEXT)) == next(iter(expected))


def test_each_model_works_alone():
    assert generate(Time).parse("5 second") == Duration(5, "second")
    assert generate(Amount).parse_all(TEXT).best().score == pytest.approx(min(0.8, 0.4, 0.7))


def test_a_possibility_is_one_factor_of_the_product_around_it():
    expected = {
        WHOLE: min(0.8, 0.4, 0.7),
        TIMED: 0.3 * min(0.2, 0.7),
        AT_FIVE: 0.1 * min(0.2, 0.4, 0.7),
    }
    check(generate(Note), expected)


def test_a_syntax_replaces_the_calculus_of_a_part():
    expected = {WHOLE: 0.8 * 0.4 * 0.7, TIMED: 0.3 * 0.2 * 0.7, AT_FIVE: 0.1 * 0.2 * 0.4 * 0.7}
    check(generate(Note, syntax={Amount: [calculus(Probability)]}), expected)


def test_three_calculi_meet_in_one_reading():
    parser = generate(Note, syntax={Time: [calculus(Belief)]})
    check(parser, {WHOLE: 0.4, TIMED: (0.3 + 0.7 / 2) * 0.2, AT_FIVE: (0.1 + 0.9 / 2) * 0.2})


def test_under_belief_each_possibility_is_a_simple_support():
    expected = {WHOLE: 1 - 0.6 / 2, TIMED: 1 - 0.7 * 0.8 / 2, AT_FIVE: 1 - 0.9 * 0.8 / 2}
    check(generate(Note, uncertainty=Belief), {k: expected[k] for k in (TIMED, WHOLE, AT_FIVE)})


def test_an_estimator_counts_in_the_calculus_of_its_element():
    half = probability(lambda element: 0.5)
    parser = generate(Note, syntax={Amount: [half], Hour: [half]})
    check(parser, {WHOLE: 0.4, TIMED: 0.3 * 0.2, AT_FIVE: 0.1 * 0.5 * 0.2})


def test_a_constraint_of_the_whole_reads_both_models():
    has_time = constraint(lambda note: any(isinstance(part, Time) for part in note.parts))
    check(generate(Note, syntax={Note: [has_time]}), {TIMED: 0.06, AT_FIVE: 0.02})
    parser = generate(Note, syntax={Note: [has_time]}, uncertainty=Possibility)
    check(parser, {TIMED: 0.2, AT_FIVE: 0.1})


def test_many_parts_are_counted_and_summed_without_listing():
    forest = generate(Note).parse_all(" ".join(["5 second helpings"] * 30))
    assert forest.best().score == pytest.approx(0.4**30, abs=0, rel=1e-6)
    assert forest.count() == 3**30
    assert forest.best().confidence == pytest.approx((0.4 / 0.48) ** 30)
