"""Random models against a brute-force enumerator."""

import math
from functools import partial
from itertools import combinations, pairwise

import pytest
from hypothesis import given, note

from modelcc import AmbiguityError, ParseError
from modelcc.engine.chart import Chart
from tests.oracle.classes import build_parser, node_of, program_of
from tests.oracle.enumerator import TooMuchWork, enumerate_readings
from tests.oracle.strategies import SEEDED, Features, models_with_texts

MOST_READINGS = 150

FEATURES = {
    "plain": Features(),
    "probabilities": Features(probabilities=True),
    "free order": Features(free_order=True),
    "free order with probabilities": Features(free_order=True, probabilities=True),
    "position": Features(position=True),
    "position with probabilities": Features(position=True, probabilities=True),
    "prefer": Features(prefer=True),
}


def for_random_cases(features, check):
    """Call `check(parser, text, outcome)` on each random text that brute force can manage."""

    @SEEDED
    @given(models_with_texts(features))
    def run(case):
        model, texts = case
        program = program_of(model)
        note(program)
        parser = build_parser(program)
        for text in texts:
            note(f"text = {text!r}")
            try:
                outcome = enumerate_readings(model, text)
            except TooMuchWork:
                continue
            if outcome.has_lookalikes:
                check_no_reading_is_lost(parser, text, outcome, features)
                continue
            # A cycle hides readings from the enumerator that could displace others.
            if not (outcome.infinite and (features.prefer or features.composition)):
                check(parser, text, outcome)
                sizes.append(len(outcome.readings))

    sizes = []
    run()
    assert sum(size > 1 for size in sizes) > len(sizes) / 20, "the texts are too easy"


@pytest.mark.parametrize("features", FEATURES.values(), ids=FEATURES)
def test_the_forest_holds_exactly_the_readings_that_brute_force_finds(features):
    for_random_cases(features, partial(check_text, has_probabilities=features.probabilities))


def test_leo_chains_change_no_reading(monkeypatch):
    charts = []

    def chart_that_always_looks_for_chains(*arguments, **options):
        charts.append(Chart(*arguments, **options))
        charts[-1].chain_threshold = 0
        return charts[-1]

    monkeypatch.setattr("modelcc.engine.parse.Chart", chart_that_always_looks_for_chains)
    for_random_cases(Features(probabilities=True), partial(check_text, has_probabilities=True))
    assert charts


def test_eager_and_lazy_composition_remove_readings_but_never_the_last():
    def check(parser, text, outcome):
        if not outcome.readings:
            check_rejected(parser, text)
            return
        forest = parser.parse_all(text)
        roots = [node_of(reading.root) for reading in forest]
        assert roots
        assert set(roots) <= set(outcome.readings)
        assert forest.count() == len(roots)
        check_all_readings(forest, {root: outcome.readings[root] for root in roots})

    for_random_cases(Features(composition=True, probabilities=True), check)


def check_text(parser, text, outcome, has_probabilities):
    expected, infinite = outcome.readings, outcome.infinite
    if not expected:
        check_rejected(parser, text)
        return
    forest = parser.parse_all(text)
    assert forest.count() == (math.inf if infinite else len(expected))
    if not infinite:
        total = sum(path.probability for path in expected.values())
        assert forest.log_probability == pytest.approx(math.log(total), abs=1e-7)
        assert forest.best().confidence == pytest.approx(forest.best().probability / total)
    if infinite or len(expected) > MOST_READINGS:
        check_first_readings(forest, expected)
    else:
        check_all_readings(forest, expected)
    if has_probabilities:
        assert node_of(parser.parse(text)) == node_of(forest.best().root)
    elif not infinite:
        check_parse_never_guesses(parser, text, expected)


def check_no_reading_is_lost(parser, text, outcome, features):
    """Some readings look alike, so only the set of trees can be compared."""
    forest = parser.parse_all(text)
    if not (features.prefer or features.composition) and forest.count() <= MOST_READINGS:
        assert {node_of(reading.root) for reading in forest} == set(outcome.readings)


def check_rejected(parser, text):
    for call in (parser.parse, parser.parse_all):
        with pytest.raises(ParseError) as caught:
            call(text)
        assert not isinstance(caught.value, AmbiguityError)
        assert 0 <= caught.value.offset <= len(text)


def check_all_readings(forest, expected):
    readings = list(forest)
    roots = [node_of(reading.root) for reading in readings]
    assert set(roots) == set(expected)
    assert len(roots) == len(expected)
    assert node_of(forest.best().root) == roots[0]
    assert [node_of(reading.root) for reading in forest.top(3)] == roots[:3]
    for root, reading in zip(roots, readings, strict=True):
        probability = pytest.approx(expected[root].probability, rel=1e-6, abs=0)
        assert reading.probability == probability
        assert math.exp(reading.log_probability) == probability
        assert math.prod(factor.probability for factor in reading.explain()) == probability
    assert sum(reading.confidence for reading in readings) == pytest.approx(1)
    for earlier, later in combinations(roots, 2):
        assert not outranks(later, earlier, expected)


def check_first_readings(forest, expected):
    """The enumerator knows only the readings without a cycle, but the best one is among them."""
    readings = forest.top(10)
    roots = [node_of(reading.root) for reading in readings]
    assert len(set(roots)) == min(10, forest.count())
    for earlier, later in pairwise(readings):
        assert earlier.log_probability >= later.log_probability - 1e-7
    assert roots[0] in expected
    for index, (root, reading) in enumerate(zip(roots, readings, strict=True)):
        if not any(node.holds_itself() for node in root.walk()):
            assert reading.probability == pytest.approx(expected[root].probability, abs=0, rel=1e-6)
            remaining = expected.keys() - roots[:index]
            assert not any(outranks(other, root, expected) for other in remaining)


def check_parse_never_guesses(parser, text, expected):
    ranks = [(path.words, -path.symbols) for path in expected.values()]
    best = (max(words for words, _ in ranks), max(symbols for _, symbols in ranks))
    if ranks.count(best) == 1:
        assert node_of(parser.parse(text)) == list(expected)[ranks.index(best)]
    elif ranks.count(best) > 1:
        with pytest.raises(AmbiguityError):
            parser.parse(text)


def outranks(root, other, expected):
    """Whether one reading has to come before another.

    Where one wins on words and the other on symbols, either order is right.
    """
    mine, theirs = expected[root], expected[other]
    if not math.isclose(mine.probability, theirs.probability, rel_tol=1e-9):
        return mine.probability > theirs.probability
    if (mine.words, mine.symbols) != (theirs.words, theirs.symbols):
        return mine.words >= theirs.words and mine.symbols <= theirs.symbols
    return len(list(root.walk())) < len(list(other.walk()))
