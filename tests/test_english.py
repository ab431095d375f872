"""English with the bundled parameters: words, readings, passages and training."""

import math
import pickle
import runpy
from pathlib import Path

import pytest

import modelcc
from modelcc import span, walk
from modelcc.languages import english, xbar

SPELLING = english.LANGUAGE.spelling
PAPER = "I saw a picture of New York"


def parts(root, cls):
    found = sorted((span(e) for e in walk(root) if isinstance(e, cls)), key=lambda s: s.start)
    return [place.text for place in found]


def test_the_sentence_of_the_paper():
    forest = english.parser().parse_all(PAPER)
    root = forest.best().root
    assert 1 < forest.count() < math.inf
    assert parts(root, xbar.Verb) == ["saw"]
    assert parts(root, xbar.ProperNoun) == ["New York"]
    [argument] = root.clause.predicate.complements
    assert argument.complement.noun == xbar.CommonNoun("picture")
    assert parts(argument.complement.complements[0], xbar.PrepositionalPhrase) == ["of New York"]


def test_the_lexical_graph_has_a_name_whole_and_in_parts():
    tokens = {(token.text, token.name) for token in english.parser().scan(PAPER).tokens}
    assert {("New York", "ProperNoun"), ("New", "Adjective"), ("York", "ProperNoun")} <= tokens


@pytest.mark.parametrize(
    ("text", "cls", "expected"),
    [
        ("She went to Boston.", xbar.Oblique, ["to Boston"]),
        ("She read the end of the letter.", xbar.Qualifier, ["of the letter"]),
        ("They book a room.", xbar.Verb, ["book"]),
        ("They read the book.", xbar.CommonNoun, ["book"]),
        ("The blorps glimmed a snarf.", xbar.Verb, ["glimmed"]),
        ("We met Zorblat yesterday.", xbar.ProperNoun, ["Zorblat"]),
        ("He met John\nSmith.", xbar.ProperNoun, ["John\nSmith"]),
        ("WE WANT THE MONEY", xbar.Verb, ["WANT"]),
        ("I don’t know.", xbar.Word, ["I", "do", "n’t", "know", "."]),
        ("It costs 1,234.56 dollars.", xbar.Numeral, ["1,234.56"]),
        ("The dog's owner left.", xbar.Possessor, ["The dog's"]),
        ("Cats and dogs need water.", xbar.NominalComposite, ["Cats and dogs"]),
        ("She wants to leave.", xbar.InfinitiveClause, ["to leave"]),
        ("It's good.", xbar.CopularPhrase, ["'s good"]),
        ("Great food!", xbar.Fragment, ["Great food"]),
    ],
)
def test_best_readings(text, cls, expected):
    assert parts(english.parser().parse(text), cls) == expected


def test_a_verb_group_is_one_phrase():
    predicate = english.parser().parse("She has never really seen it.").clause.predicate
    assert [verb.text for verb in predicate.verbs] == ["has", "seen"]
    assert [span(modifier).text for modifier in predicate.modifiers] == ["has", "never", "really"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("can't cannot dont I'm", "ca n't can not do nt I 'm"),
        ("see http://example.com/a?b=1.", "see http://example.com/a?b=1 ."),
        ("ann@example.com, 10:30...", "ann@example.com , 10:30 ..."),
        ("'well-known' cafe\u0301?!", "' well - known ' cafe\u0301 ?!"),
    ],
)
def test_words(text, words):
    assert [word.group() for word in SPELLING.word.finditer(text)] == words.split()


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. Lee met J. Smith in the U.S. Senate.", "So did I.", "Why?"],
        ['"Stop!" she said.', '"No."', "(It was 3.5 miles.)", "Fine"],
        ['"Who is he?" I asked.', '"I only meant—"', "He left No. 15 at once."],
        ["It ended... or did it?!", "42 people think so."],
    ],
)
def test_sentence_bounds(sentences):
    text = " \n".join(sentences)
    assert [text[start:end] for start, end in SPELLING.sentence_bounds(text)] == sentences


def test_a_passage_has_spans_into_itself():
    text = "\ufeff A short title\r\n\r\nShe saw the\r\ndog.  It ran away.\n"
    spans = [span(sentence) for sentence in english.parse(text)]
    assert [text[s.start : s.end] for s in spans] == [
        "A short title",
        "She saw the\r\ndog.",
        "It ran away.",
    ]
    assert [(s.line, s.column) for s in spans] == [(1, 2), (3, 1), (4, 7)]


def test_files_that_were_joined_have_their_sentences():
    text = "\ufeffIt rained.\n\ufeffWe left.\n\n\ufeff\n\n"
    assert [span(sentence).text for sentence in english.parse(text)] == ["It rained.", "We left."]


def test_a_blank_passage_has_no_sentences():
    assert english.parse(" \n") == []


def test_the_parser_is_cached_and_pickles():
    assert english.parser() is english.parser()
    assert pickle.loads(pickle.dumps(english.parser())).parse(PAPER) == english.parse(PAPER)[0]


def test_complements_carry_their_functions():
    clause = english.parser().parse("She gave him a book yesterday.").clause
    found = [clause.subject, *clause.predicate.complements]
    assert [each.function for each in found] == ["subject", "indirect object", "object", "modifier"]
    assert [each.relation for each in found] == ["nsubj", "iobj", "obj", "obl:unmarked"]


def test_a_constraint_of_the_user_changes_the_reading():
    syntax = english.syntax() | {xbar.Qualifier: [modelcc.constraint(lambda _: False)]}
    root = modelcc.generate(xbar.Sentence, syntax=syntax).parse("I saw a man with a dog")
    assert parts(root, xbar.Oblique) == ["with a dog"]


@pytest.mark.parametrize(("text", "agrees"), [("They have left", True), ("They has left", False)])
def test_a_pronoun_agrees_with_its_verb(text, agrees):
    clauses = [reading.root.clause for reading in english.parser().parse_all(text).top(20)]
    simple = [c for c in clauses if isinstance(c, xbar.SimpleClause) and span(c).text == text]
    found = [(type(c.subject.head_word), len(parts(c.predicate, xbar.Support))) for c in simple]
    assert ((xbar.Pronoun, 1) in found) == agrees


def test_readings_with_auxiliaries_can_be_counted():
    assert english.parser().parse_all("She has seen the zoo and he is eating.").count() > 1


def test_the_factors_explain_the_probability():
    best = english.parser().parse_all(PAPER).best()
    assert math.prod(factor.probability for factor in best.explain()) == pytest.approx(
        best.probability
    )


def test_constant_probabilities_alone_read_a_sentence():
    clause = english.parser(scorer=False).parse("She saw the picture.").clause
    assert (span(clause.subject).text, clause.subject.function) == ("She", "subject")
    assert parts(clause, xbar.Object) == ["the picture"]


@pytest.mark.parametrize(
    "text",
    [
        "!",
        "- - -",
        "\ufeff😀 \x00 ",
        "x" * 100_000,
        "buffalo " * 5000,
        "he told her that his dog saw their cat and " * 19,
        "he are and they is and " * 10,
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_any_text_has_a_reading(text):
    assert span(english.parser().parse(text)).text == text.strip("\ufeff ")


def test_a_passage_has_a_long_sentence_in_parts():
    parts = [span(sentence).text for sentence in english.parse("we saw a dog, " * 100)]
    assert len(parts) > 1
    assert all(part.startswith("we") and part.endswith(",") for part in parts)


def test_the_example(capsys):
    runpy.run_path(str(Path(__file__).parents[1] / "examples/english_xbar.py"))["main"](PAPER)
    output = capsys.readouterr().out
    assert f"{english.parser().scan(PAPER).count():,} token sequences" in output
    assert modelcc.format_tree(english.parser().parse(PAPER)) in output
