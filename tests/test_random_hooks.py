"""Random languages with references, hooks and calculi against brute force."""

import math
from itertools import pairwise

import pytest
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st

from modelcc import AmbiguityError, ParseError, span, walk
from tests.oracle.classes import build_parser
from tests.oracle.enumerator import TooMuchWork
from tests.oracle.hooks import REFERENCES, held
from tests.oracle.languages import Mix, program_for, random_language, random_text
from tests.oracle.meanings import degrees_of_readings, fingerprint
from tests.oracle.strategies import SEEDED

LOCAL = ("own", "children", "span")
OUTER = ("parent", "siblings", "root", "graph")
LINKS = ("link", "tree link", "targets")
EVERYTHING = LOCAL + OUTER + LINKS * 2

MIXES = {
    "local hooks": Mix(LOCAL),
    "outer hooks": Mix(LOCAL + OUTER),
    "summaries": Mix(("summary", "summary", "span"), summaries=True),
    "summaries and references": Mix(
        ("summary", "link", "parent"), explicit=True, implicit=True, summaries=True
    ),
    "explicit references": Mix(explicit=True),
    "explicit references with hooks": Mix(EVERYTHING, explicit=True),
    "implicit references": Mix(implicit=True),
    "implicit references with hooks": Mix(EVERYTHING, implicit=True),
    "both kinds of reference with hooks": Mix(EVERYTHING, explicit=True, implicit=True),
    "prefer": Mix(("own", "span", "parent", "root"), prefer=True),
    "prefer and references": Mix(("own", "link", "targets"), True, True, prefer=True),
    "possibility": Mix(EVERYTHING, True, True, calculus="Possibility"),
    "belief": Mix(EVERYTHING, True, True, calculus="Belief"),
    "belief with summaries": Mix(("summary",), summaries=True, calculus="Belief"),
    "a part with its own calculus": Mix(EVERYTHING, True, True, has_part=True),
}


@pytest.mark.parametrize("mix", MIXES.values(), ids=MIXES)
def test_readings_scores_and_sums_are_those_of_brute_force(mix):
    @settings(SEEDED, max_examples=SEEDED.max_examples // 4, phases=[Phase.generate])
    @given(st.randoms(use_true_random=True))
    def run(random):
        language = random_language(random, mix)
        program = program_for(language)
        note(program)
        parser = build_parser(program)
        for _ in range(3):
            text = random_text(random, language.model)
            note(f"text = {text!r}")
            try:
                expected = degrees_of_readings(language, text)
            except TooMuchWork:
                continue
            sizes.append(len(expected))
            if expected:
                check_forest(parser, text, expected)
                check_parse(parser, text, language, expected)
            else:
                check_rejected(parser, text)

    sizes = []
    run()
    assert sum(size >= 4 for size in sizes) > len(sizes) / 6, "the texts are too easy"


def fingerprints(readings):
    return [fingerprint(reading.root, span) for reading in readings]


def check_forest(parser, text, expected):
    forest = parser.parse_all(text)
    readings = list(forest)
    found = fingerprints(readings)
    assert set(found) == set(expected)
    assert len(found) == forest.count() == len(expected)
    total = sum(expected.values())
    assert forest.log_probability == pytest.approx(math.log(total), abs=1e-7)
    for mark, reading in zip(found, readings, strict=True):
        assert reading.probability == pytest.approx(expected[mark], rel=1e-6, abs=0)
        assert reading.confidence == pytest.approx(expected[mark] / total, rel=1e-6, abs=0)
        own = {id(element) for element in walk(reading.root)}
        assert all(id(t) in own for e in walk(reading.root) for t in held(e, REFERENCES))
    for earlier, later in pairwise(found):
        assert expected[earlier] >= expected[later] * (1 - 1e-7)

    counted_first = parser.parse_all(text)
    assert counted_first.count() == len(expected)
    assert fingerprints(counted_first.top(8)) == found[:8]
    assert fingerprints([parser.parse_all(text).best()]) == found[:1]


def check_parse(parser, text, language, expected):
    is_weighted = any(cls.probability for cls in language.model.classes)
    is_weighted |= any(hook.role != "constraint" for hook in language.hooks)
    if is_weighted or len(expected) == 1:
        best = parser.parse_all(text).best().root
        assert fingerprint(parser.parse(text), span) == fingerprint(best, span)
    elif language.calculus == "Probability" and not language.possibilistic:
        with pytest.raises(AmbiguityError):
            parser.parse(text)


def check_rejected(parser, text):
    for call in (parser.parse, parser.parse_all):
        with pytest.raises(ParseError) as caught:
            call(text)
        assert not isinstance(caught.value, AmbiguityError)
        assert 0 <= caught.value.offset <= len(text)
