"""`Lexicon`: what matches, with which probability, and what it refuses."""

import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import modelcc
from modelcc import Element, Lexicon, Match, ModelError, pattern

ENTRIES = {
    "saw": {"NOUN": 3, "VERB": 97},
    "New": {"ADJ": 2},
    "New York": {"PROPN": 1},
    "New York City": {"PROPN": 1},
    "U.S.": {"PROPN": 2},
    "cafe": {"NOUN": 7},
    "the": {"DET": 500},
    "walking": {"VERB": 1},
    "talking": {"VERB": 2},
    "kindness": {"NOUN": 1},
    "darkness": {"NOUN": 1},
    "Paris": {"PROPN": 1},
    "Rome": {"PROPN": 1},
    "1984": {"NUM": 1},
}


def tags_of(lexicon, word):
    matches = {tag: list(lexicon.matcher(tag)(word, 0)) for tag in lexicon.tags}
    return {tag: m.probability for tag in matches for m in matches[tag] if m.end == len(word)}


@pytest.mark.parametrize(
    ("tag", "text", "start", "ends"),
    [
        ("NOUN", "a saw.", 2, [5]),
        ("NOUN", "sawdust", 0, []),
        ("NOUN", "jigsaw", 3, []),
        ("NOUN", "Saw", 0, []),
        ("NOUN", " saw", 0, []),
        ("NOUN", "saw", 3, []),
        ("NOUN", "cafe\u0301", 0, []),
        ("ADJ", "New York", 0, [3]),
        ("PROPN", "New \r\n\tYork", 0, [11]),
        ("PROPN", "New\xa0York City", 0, [8, 13]),
        ("PROPN", "NewYork", 0, []),
        ("PROPN", "New Yorker", 0, []),
        ("PROPN", "U.S. law", 0, [4]),
        ("PROPN", "U. S.", 0, []),
    ],
)
def test_entries_match_whole_words(tag, text, start, ends):
    assert [match.end for match in Lexicon(ENTRIES).matcher(tag)(text, start)] == ends


def test_default_is_the_tag_given_the_word():
    assert list(Lexicon(ENTRIES).matcher("NOUN")("saw", 0)) == [Match(3, 0.03)]


def test_word_given_tag_sums_to_one_over_the_entries():
    lexicon = Lexicon(ENTRIES, given="tag")
    assert tags_of(lexicon, "saw") == pytest.approx({"NOUN": 3 / 12, "VERB": 97 / 100})
    for tag in lexicon.tags:
        assert sum(tags_of(lexicon, word).get(tag, 0) for word in ENTRIES) == pytest.approx(1)


def test_a_zero_count_is_no_match():
    lexicon = Lexicon({"a": {"X": 0, "Y": 2}, "b": {"X": 0}}, given="tag", smoothing=1)
    assert tags_of(lexicon, "a") == {"Y": 1}
    assert tags_of(lexicon, "b") == {}


def test_entries_that_differ_in_white_space_add_up():
    lexicon = Lexicon({"a b": {"X": 1}, " a\n b": {"X": 1, "Y": 2}})
    assert tags_of(lexicon, "a b") == {"X": 0.5, "Y": 0.5}


def test_smoothing_opens_every_tag_to_entries_only():
    lexicon = Lexicon(ENTRIES, smoothing=1)
    tags = tags_of(lexicon, "saw")
    assert sorted(tags) == lexicon.tags
    assert 97 / 101 < tags["VERB"] < 98 / 101
    assert tags_of(lexicon, "blorp") == {}
    assert tags_of(lexicon, "New York") == {"PROPN": 1}


@pytest.mark.parametrize(
    ("word", "tag"),
    [("blorking", "VERB"), ("blorpness", "NOUN"), ("Blorp", "PROPN"), ("2001", "NUM")],
)
def test_unknown_words_are_guessed_by_shape_and_ending(word, tag):
    tags = tags_of(Lexicon(ENTRIES, guess=True, threshold=0.01), word)
    tags.pop("DET", None)  # It has most of this tiny corpus, and so of the prior.
    assert max(tags, key=tags.get) == tag


def test_guessing_leaves_entries_alone_and_takes_one_word():
    lexicon = Lexicon(ENTRIES, guess=True)
    assert tags_of(lexicon, "saw") == {"NOUN": 0.03, "VERB": 0.97}
    assert tags_of(lexicon, "New Blorp") == {}


def test_threshold_keeps_seen_tags_and_the_best_guess():
    lexicon = Lexicon(ENTRIES, smoothing=1, guess=True, threshold=1)
    assert sorted(tags_of(lexicon, "saw")) == ["NOUN", "VERB"]
    assert list(tags_of(lexicon, "blorking")) == ["VERB"]


@pytest.mark.parametrize(
    ("case", "word", "expected"),
    [
        ("exact", "Bill", {"PROPN": 1}),
        ("exact", "BILL", {}),
        ("ignore", "BILL", {"PROPN": 0.2, "NOUN": 0.8}),
        ("prefer", "Bill", {"PROPN": 6 / 8, "NOUN": 2 / 8}),
        ("prefer", "BILL", {"PROPN": 0.2, "NOUN": 0.8}),
        ("prefer", "GROSSE strasse", {"PROPN": 1}),
    ],
)
def test_letter_case(case, word, expected):
    entries = {"Bill": {"PROPN": 6}, "bill": {"NOUN": 24}, "Große Straße": {"PROPN": 1}}
    assert tags_of(Lexicon(entries, case=case), word) == pytest.approx(expected)


def test_own_words_and_spellings():
    entries = {"l'": {"DET": 1}, "eau": {"NOUN": 1}}
    lexicon = Lexicon(entries, word=r"\w+['’]?", normalize=lambda word: word.replace("’", "'"))
    assert list(lexicon.matcher("DET")("l’eau", 0)) == [Match(2)]
    assert list(lexicon.matcher("NOUN")("l’eau", 2)) == [Match(5)]


@given(st.from_regex(r"[a-zA-Z0-9]{1,9}", fullmatch=True), st.sampled_from(["exact", "prefer"]))
def test_any_word_gets_a_distribution(word, case):
    options = {"smoothing": 0.5, "guess": True, "case": case}
    assert sum(tags_of(Lexicon(ENTRIES, **options), word).values()) == pytest.approx(1)
    assert all(0 < p <= 1 for p in tags_of(Lexicon(ENTRIES, given="tag", **options), word).values())


def test_tags_asked_at_one_place_share_a_look_up():
    seen = []
    lexicon = Lexicon(ENTRIES, normalize=lambda word: seen.append(word) or word)
    seen.clear()
    assert len(tags_of(lexicon, "saw")) == 2
    assert seen == ["saw"]


def test_matchers_pickle_without_the_text_they_read():
    matcher = Lexicon(ENTRIES, guess=True).matcher("VERB")
    expected = matcher("blorking in private", 0)
    data = pickle.dumps(matcher)
    assert b"private" not in data
    assert pickle.loads(data)("blorking", 0) == expected != ()


def test_threads_share_a_matcher():
    matcher = Lexicon(ENTRIES, guess=True).matcher("VERB")
    words = [f"{'x' * (n % 40)}ing" for n in range(4000)]
    with ThreadPoolExecutor(4) as pool:
        ends = list(pool.map(lambda word: matcher(word, 0)[0].end, words))
    assert ends == [len(word) for word in words]


def test_matchers_give_a_parser_its_tokens_and_probabilities():
    lexicon = Lexicon(ENTRIES)

    @pattern(lexicon.matcher("PROPN"))
    class Name(Element):
        text: str

    @pattern(lexicon.matcher("VERB"))
    class Action(Element):
        text: str

    class Event(Element):
        who: Name
        what: Action

    best = modelcc.generate(Event).parse_all("New\nYork saw").best()
    assert best.root == Event(Name("New\nYork"), Action("saw"))
    assert best.probability == pytest.approx(0.97)


@pytest.mark.parametrize("count", [-1, math.nan, math.inf, "3", None, True])
def test_bad_counts_name_the_entry(count):
    with pytest.raises(ModelError) as caught:
        Lexicon({"saw": {"NOUN": count}})
    assert str(caught.value) == (
        f"Lexicon: the count of 'saw' as NOUN is {count!r}; give a finite number, 0 or more"
    )


@pytest.mark.parametrize(
    ("entries", "options", "problem"),
    [
        (["saw"], {}, "the entries are not a mapping"),
        ({"saw": "NOUN"}, {}, "'saw': 'NOUN' is not a word with counts"),
        ({"saw": {1: 1}}, {}, "the tag 1 of 'saw' is not a string"),
        ({"saw": {"X": 10**400}}, {}, "the count of 'saw' as X is over 1e+100"),
        ({" ": {"X": 1}}, {}, "the entry '' is not made of words"),
        ({"a-b": {"X": 1}}, {"word": r"\w+"}, "the entry 'a-b' is not made of words"),
        ({}, {"word": "("}, "word is not a regex"),
        ({}, {"given": "both"}, "given is 'both'"),
        ({}, {"case": True}, "case is True"),
        ({}, {"smoothing": -1}, "smoothing is -1"),
        ({}, {"threshold": 2}, "threshold is 2"),
    ],
)
def test_bad_arguments(entries, options, problem):
    with pytest.raises(ModelError) as caught:
        Lexicon(entries, **options)
    assert caught.value.problem.startswith(problem)


def test_an_unknown_tag_lists_the_known_ones():
    with pytest.raises(ModelError) as caught:
        Lexicon({"saw": {"VERB": 1, "NOUN": 1}}).matcher("noun")
    assert str(caught.value) == "Lexicon: no entry has the tag 'noun'; use one of NOUN, VERB"
