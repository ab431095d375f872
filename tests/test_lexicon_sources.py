"""The samples here were written after the formats' documentation, and are not downloads."""

import gzip
import json
import pickle
import tracemalloc

import pytest

import modelcc
from modelcc import Lexicon, ModelError, generate, walk
from modelcc.languages import english, sources, xbar
from modelcc.languages.sources import SourceError


def entry(word, pos, *senses, language="en", **more):
    senses = [{"glosses": ["..."], "tags": tags.split()} for tags in senses or [""]]
    record = {"word": word, "pos": pos, "lang_code": language, "senses": senses, **more}
    return json.dumps(record, ensure_ascii=False)


FORMS = [
    {"form": "saws", "tags": ["present", "singular", "third-person"]},
    {"form": "saws", "tags": ["present"], "source": "conjugation"},
    {"form": "sawest", "tags": ["archaic"]},
    {"form": "will saw", "tags": ["future"]},
    {"form": "-", "tags": ["imperative"]},
    {"form": "en-conj", "tags": ["inflection-template"]},
]
WIKTIONARY = [
    entry("saw", "noun", "countable", "obsolete"),
    entry("saw", "verb", forms=FORMS),
    entry("New York", "name"),
    entry("can", "verb", "auxiliary modal", "transitive"),
    entry("-ness", "suffix"),
    entry("café", "noun", language="fr"),
    json.dumps({"title": "Saw", "redirect": "saw", "pos": "hard-redirect"}),
]
NGRAMS_2012 = [
    "saw\t1999\t100\t9",
    "saw_NOUN\t1999\t2\t1",
    "saw_NOUN\t2000\t1\t1",
    "saw_VERB\t1999\t97\t9",
    '"_.\t2000\t5\t1',
    "a_b_X\t2000\t1\t1",
    "the_DET saw_NOUN\t2000\t1\t1",
    "the _NOUN_\t2000\t7\t1",
    "_NOUN_\t2000\t9\t1",
    "_DET_ _NOUN_\t1999\t4\t1",
    "_DET_ _NOUN_\t2000\t4\t1",
    "_._ _END_\t2000\t3\t1",
]
NGRAMS_2020 = [
    "saw\t1999,100,9",
    "saw_NOUN\t1999,2,1\t2000,1,1",
    "saw_VERB\t1999,97,9",
    '"_.\t2000,5,1',
    "a_b_X\t2000,1,1",
    "the_DET saw_NOUN\t2000,1,1",
    "the _NOUN_\t2000,7,1",
    "_NOUN_\t2000,9,1",
    "_DET_ _NOUN_\t1999,4,1\t2000,4,1",
    "_._ _END_\t2000,3,1",
]
SAVED_AS = {
    "plain": lambda lines: ("\n".join(lines) + "\n").encode(),
    "windows": lambda lines: ("\ufeff" + "\r\n".join(lines)).encode(),
    "blank lines": lambda lines: ("\n" + "\n \t\n".join(lines) + "\n\n").encode(),
    "gzip": lambda lines: gzip.compress("\n".join(lines).encode()),
}


@pytest.fixture
def file(tmp_path):
    def write(content):
        path = tmp_path / "source"
        path.write_bytes(content if isinstance(content, bytes) else SAVED_AS["plain"](content))
        return path

    return write


@pytest.mark.parametrize("saved", SAVED_AS)
def test_wiktionary_weighs_senses_and_forms(file, saved):
    assert sources.read_wiktionary(file(SAVED_AS[saved](WIKTIONARY))) == {
        "saw": {"NOUN": 1.1, "VERB": 1},
        "saws": {"VERB": 1},
        "sawest": {"VERB": 0.1},
        "New York": {"PROPN": 1},
        "can": {"AUX": 1, "VERB": 1},
    }


def test_a_form_that_is_listed_twice_counts_as_its_usual_use(file):
    forms = [{"form": "saws"}, {"form": "saws", "tags": ["archaic"]}]
    assert sources.read_wiktionary(file([entry("saw", "verb", forms=forms)]))["saws"] == {"VERB": 1}


def test_wiktionary_options(file):
    assert sources.read_wiktionary(file(WIKTIONARY), language="fr") == {"café": {"NOUN": 1}}
    assert "saws" not in sources.read_wiktionary(file(WIKTIONARY), forms=False)
    with pytest.raises(modelcc.Error, match="no word in the files has the lang_code 'English'"):
        sources.read_wiktionary(file(WIKTIONARY), language="English")


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("lines", [NGRAMS_2012, NGRAMS_2020], ids=["2012", "2020"])
def test_ngrams_count_each_occurrence_once(file, lines, saved):
    path = file(SAVED_AS[saved](lines))
    words = {"saw": {"NOUN": 3, "VERB": 97}, '"': {"PUNCT": 5}, "a_b": {"X": 1}}
    assert sources.read_ngram_words(path) == words
    assert sources.read_ngram_tags(path) == {("NOUN",): 9, ("DET", "NOUN"): 8, ("PUNCT", "END"): 3}


@pytest.mark.parametrize("lines", [NGRAMS_2012, NGRAMS_2020], ids=["2012", "2020"])
def test_ngram_options(file, lines):
    path = file(lines)
    assert sources.read_ngram_words(path, years=range(2000, 2020))["saw"] == {"NOUN": 1}
    assert list(sources.read_ngram_words(path, min_count=3)) == ["saw", '"']
    assert sources.read_ngram_words(path, min_count=3)["saw"] == {"NOUN": 3, "VERB": 97}
    assert sources.read_ngram_tags(path, path, years=[1999]) == {("DET", "NOUN"): 8}


@pytest.mark.parametrize(
    ("read", "line", "problem"),
    [
        (sources.read_wiktionary, b"{", "this is not JSON"),
        (sources.read_wiktionary, b"[]", "this is not an object"),
        (sources.read_wiktionary, b"[" * 100_000, "this is nested too deeply"),
        (sources.read_wiktionary, b'{"lang_code": "en"}', "the entry needs a string as 'word'"),
        (sources.read_wiktionary, entry("a", "noun", forms=["b"]).encode(), "'forms' is not a"),
        (sources.read_wiktionary, b'{"word": "caf\xe9"}', "byte 0xe9 is not UTF-8"),
        (sources.read_ngram_words, b"saw_NOUN 1999 2 1", "expected an n-gram, a tab"),
        (sources.read_ngram_words, b"saw\t1999\t2\t2\t1", "expected an n-gram, a tab"),
        (sources.read_ngram_words, b"saw_NOUN\t1999,2,1\t2000,1", "expected an n-gram, a tab"),
        (sources.read_ngram_tags, b"_DET_\t1999\t-2\t1", "expected an n-gram, a tab"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_line_is_reported_with_file_and_line(file, read, line, problem):
    path = file(b"\r\n\n" + line)
    with pytest.raises(SourceError) as caught:
        read(path)
    assert str(caught.value).startswith(f"{path}, line 3: {problem}")
    assert pickle.loads(pickle.dumps(caught.value)).line == 3


def test_a_broken_download_is_reported(file):
    with pytest.raises(SourceError, match="the gzip data is cut short"):
        sources.read_ngram_words(file(SAVED_AS["gzip"](NGRAMS_2020)[:-20]))


def test_memory_follows_the_result_and_not_the_file(file):
    path = file([f"word{number}_NOUN\t1999,1,1\t2000,1,1" for number in range(20_000)])
    tracemalloc.start()
    try:
        assert sources.read_ngram_words(path, min_count=3) == {}
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 5
    finally:
        tracemalloc.stop()


def test_a_lexicon_takes_what_is_read(file):
    matcher = Lexicon(sources.read_ngram_words(file(NGRAMS_2020))).matcher("NOUN")
    assert [match.probability for match in matcher("saw", 0)] == [0.03]


def class_of(word, text, syntax):
    root = generate(xbar.Sentence, syntax=syntax).parse(text)
    return next(type(w) for w in walk(root) if isinstance(w, xbar.Word) and w.text == word)


@pytest.mark.parametrize("scorer", [True, False])
@pytest.mark.parametrize(("tag", "cls"), [("NOUN", xbar.CommonNoun), ("VERB", xbar.Verb)])
def test_a_source_decides_a_doubtful_tag(scorer, tag, cls):
    syntax = sources.with_words(english.syntax(scorer=scorer), {"work": {tag: 1}}, floor=1e-9)
    assert class_of("work", "Dogs work", syntax) is cls


def test_a_source_adds_words_to_the_counted_lexicon():
    words = {"Qux Bay": {"PROPN": 2}, "zorply": {"NOUN": 9}, "\u200b": {"X": 1}, " ": {"X": 1}}
    syntax = english.syntax(scorer=False, lexicon=sources.lexicon(english.LANGUAGE, words))
    assert class_of("Qux Bay", "I saw Qux Bay.", syntax) is xbar.ProperNoun
    assert class_of("zorply", "I saw zorply.", syntax) is xbar.CommonNoun


def test_a_coarse_tag_is_shared_as_in_the_treebank():
    lexicon = sources.lexicon(english.LANGUAGE, {"must": {"VERB": 10**9}})
    (as_auxiliary,) = lexicon.matcher("Auxiliary")("must", 0)
    assert as_auxiliary.probability > 0.5


def test_bad_arguments_are_model_errors():
    with pytest.raises(ModelError, match="'saw' has the unknown tag 'noun'; use one of ADJ"):
        sources.lexicon(english.LANGUAGE, {"saw": {"noun": 1}})
    with pytest.raises(ModelError, match="the count of 'saw' as NOUN is '3'"):
        sources.with_words({}, {"saw": {"NOUN": "3"}})
    with pytest.raises(ModelError, match="floor is 0"):
        sources.with_words({}, {}, floor=0)
    with pytest.raises(ModelError, match="the tag n-grams tell about no member"):
        sources.constructions({("DET", "NOUN"): 5})


def test_constructions_replace_a_members_probability():
    tags = {("ADV", "ADV"): 1, ("ADV", "VERB"): 8, ("ADV", "ADV", "VERB"): 1}
    assert list(sources.constructions(tags)) == [(xbar.AdverbialPhrase, "modifiers")]
    place, base = (xbar.AdverbialPhrase, "modifiers"), english.syntax(scorer=False)
    kept = [each for each in base[place] if isinstance(each, modelcc.repeat)]
    by_hand = base | {place: [*kept, modelcc.probability(0.15)]}
    found, wanted, before = (
        generate(xbar.Sentence, syntax=syntax).parse_all("very quickly").log_probability
        for syntax in (sources.with_constructions(base, tags), by_hand, base)
    )
    assert found == pytest.approx(wanted) and found != pytest.approx(before)
