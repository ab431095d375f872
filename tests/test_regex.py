"""The scanner's regex tables against `re`."""

import re

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from modelcc.engine.characters import Characters
from modelcc.engine.patterns import Regex

ATOMS = ["a", "b", "A", "é", ".", "[ab]", "[^a]", "[à-ÿ]", r"\d", r"\w", r"\W", r"\s", r"[^\W\d]"]
GUARDS = [r"\b", "$", "(?=a)", "(?!b)", "(?<=a)", ""]
REPEATS = ["*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{0,2}?", "{1,70}", "*+"]


def compound(inner):
    return st.one_of(
        st.tuples(inner, inner).map("".join),
        st.tuples(inner, inner, inner).map("".join),
        st.tuples(inner, inner).map(lambda arms: f"(?:{arms[0]}|{arms[1]})"),
        st.tuples(inner, st.sampled_from(REPEATS)).map(lambda parts: f"(?:{parts[0]}){parts[1]}"),
        st.tuples(st.sampled_from(["?i:", "?s:", "?a:", "?>"]), inner).map(
            lambda parts: f"({parts[0]}{parts[1]})"
        ),
    )


regexes = st.recursive(st.sampled_from(ATOMS * 4 + GUARDS), compound, max_leaves=6).map(re.compile)
texts = st.lists(st.text("aaabbA1 \né٣²€\u212a\u2003", max_size=6), min_size=8, max_size=8)


@settings(max_examples=600, derandomize=True, deadline=None)
@given(regexes, texts)
def test_a_table_gives_the_match_that_re_gives(regex, samples):
    table = Regex(regex)
    for text in samples:
        for start in range(len(text)):
            found = regex.match(text, start)
            end = found.end() if found and found.end() > start else -1
            assert table.match(Characters(text), start, len(text)) == end
            if end > 0 and text[start].isascii():
                assert table.can_start(ord(text[start]))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(regexes, texts)
def test_every_length_gives_each_end_at_which_the_regex_matches(regex, samples):
    assume("*+" not in regex.pattern)
    table = Regex(regex, every_length=True)
    for text in samples:
        ends = [end for end in range(1, len(text) + 1) if regex.fullmatch(text, 0, end)]
        assert table.every_end(Characters(text), 0) == ends


def test_a_regex_with_too_many_states_is_left_to_re():
    regex = re.compile("[ab]*a[ab]{12}")
    text = "ab" * 20 + "b" * 5
    assert Regex(regex).match(Characters(text), 0, len(text)) == regex.match(text).end()
