"""Every call, on random models and on good and spoilt texts: the calls have to agree."""

import copy
import math
from contextlib import suppress

import pytest
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st

from modelcc import AmbiguityError, DivergenceError, LimitError, ParseError, span
from tests.oracle.classes import build_parser, program_of
from tests.oracle.languages import program_for, random_language, random_text
from tests.oracle.strategies import SEEDED, Features, models_with_texts
from tests.test_random_hooks import MIXES

FEW = settings(SEEDED, max_examples=SEEDED.max_examples // 8, phases=[Phase.generate])
STRAYS = ["", " ", "a", ",", "(", "\0", "\r\n", "\ufeff", "\ud800", "é", "😀"]
FEATURES = [
    Features(probabilities=True),
    Features(free_order=True),
    Features(position=True, probabilities=True),
    Features(prefer=True, composition=True),
]


@pytest.mark.parametrize("features", FEATURES, ids=["plain", "free order", "position", "filters"])
def test_the_calls_agree_on_models_without_hooks(features):
    @FEW
    @given(models_with_texts(features), st.randoms(use_true_random=True))
    def run(case, random):
        note(program := program_of(case[0]))
        parser = build_parser(program)
        for text in case[1]:
            for each in text, spoilt(text, random):
                parsed.append(check(parser, each, "dictionary" in program))

    parsed = []
    run()
    assert any(parsed) and not all(parsed)


@pytest.mark.parametrize("name", ["summaries and references", "explicit references with hooks"])
def test_the_calls_agree_on_models_with_hooks_and_references(name):
    @FEW
    @given(st.randoms(use_true_random=True))
    def run(random):
        language = random_language(random, MIXES[name])
        note(program := program_for(language))
        parser, text = build_parser(program), random_text(random, language.model)
        for each in text, spoilt(text, random):
            parsed.append(check(parser, each, "dictionary" in program))

    parsed = []
    run()
    assert any(parsed) and not all(parsed)


def spoilt(text, random):
    start = random.randint(0, len(text))
    return text[:start] + random.choice(STRAYS) + text[start + random.randint(0, 2) :]


def check(parser, text, has_matcher):
    """Says whether the text has a reading."""
    note(f"text = {text!r}")
    with suppress(LimitError):
        assert all(span(found.root).text in text for found in parser.find(text))
        try:
            best = parser.parse_all(text).best()
        except ParseError:
            assert parser.recover(text).errors
            with suppress(ParseError):
                assert not parser.prefix(text).complete
            return False
        assert parser.scan(text).count() > 0
        check_recovery(parser, text)
        if not has_matcher:  # These cannot say where a token is unfinished, nor how it is spelled.
            assert isinstance(parser.unparse(best.root, check=False), str)
            check_prefixes(parser, text)
        check_reading(parser, best)
    return True


def check_recovery(parser, text):
    recovery = parser.recover(text)
    try:
        assert (recovery.root, recovery.errors) == (parser.parse(text), [])
    except AmbiguityError:
        assert recovery.errors


def check_prefixes(parser, text):
    with suppress(DivergenceError):
        fed = parser.prefix()
        for character in text:
            fed = fed.feed(character)
            assert sum(found.probability for found in fed.expected()) == pytest.approx(1)
            assert fed.predict().confidence <= 1
        assert fed.complete
        assert fed.log_probability == pytest.approx(parser.prefix(text).log_probability)


def check_reading(parser, reading):
    root = reading.root
    product = math.prod(factor.probability for factor in reading.explain())
    assert product == pytest.approx(reading.probability)
    assert copy.deepcopy(root) == root
    assert parser.fit([root]).parse_all(span(root).source.text)
