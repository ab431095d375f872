"""English with the bundled parameters: words, readings, passages and training."""

import math
import pickle
import runpy
from pathlib import Path

import pytest

import modelcc
from modelcc import ParseError, span, walk
from modelcc.languages import english, xbar
from modelcc.languages.english import spelling, train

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
        ("She sent the letter to Boston.", xbar.Oblique, ["to Boston"]),
        ("She read the end of the letter.", xbar.Qualifier, ["of the letter"]),
        ("They book a room.", xbar.Verb, ["book"]),
        ("They read the book.", xbar.CommonNoun, ["book"]),
        ("The blorps glimmed a snarf.", xbar.Verb, ["glimmed"]),
        ("We met Zorblat yesterday.", xbar.ProperNoun, ["Zorblat"]),
        ("He likes ice\ncream.", xbar.CommonNoun, ["ice\ncream"]),
        ("WE WANT THE MONEY", xbar.Verb, ["WANT"]),
        ("I don’t know.", xbar.Word, ["I", "do", "n’t", "know", "."]),
        ("It costs 1,234.56 dollars.", xbar.Numeral, ["1,234.56"]),
        ("The dog's owner left.", xbar.Possessor, ["The dog's"]),
        ("Cats and dogs need water.", xbar.NominalComposite, ["Cats and dogs"]),
        ("She wants to leave.", xbar.InfinitiveClause, ["to leave"]),
        ("It's good.", xbar.Verb, ["'s"]),
        ("Great food!", xbar.Fragment, ["Great food"]),
    ],
)
def test_best_readings(text, cls, expected):
    assert parts(english.parser().parse(text), cls) == expected


def test_a_verb_group_is_one_phrase():
    predicate = english.parser().parse("She has never really seen it.").clause.predicate
    assert [verb.text for verb in predicate.verbs] == ["has", "seen"]
    assert [span(modifier).text for modifier in predicate.modifiers] == ["never", "really"]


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
    assert [word.group() for word in spelling.WORD.finditer(text)] == words.split()


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. Lee met J. Smith in the U.S. Senate.", "So did I.", "Why?"],
        ['"Stop!" she said.', '"No."', "(It was 3.5 miles.)", "Fine"],
        ["It ended... or did it?!", "42 people think so."],
    ],
)
def test_sentence_bounds(sentences):
    text = " \n".join(sentences)
    assert [text[start:end] for start, end in spelling.sentence_bounds(text)] == sentences


def test_a_passage_has_spans_into_itself():
    text = "\ufeff A short title\r\n\r\nShe saw the\r\ndog.  It ran away.\n"
    spans = [span(sentence) for sentence in english.parse(text)]
    assert [text[s.start : s.end] for s in spans] == [
        "A short title",
        "She saw the\r\ndog.",
        "It ran away.",
    ]
    assert [(s.line, s.column) for s in spans] == [(1, 2), (3, 1), (4, 7)]


def test_a_blank_passage_has_no_sentences():
    assert english.parse(" \n") == []


def test_an_error_points_into_the_passage():
    with pytest.raises(ParseError) as caught:
        english.parse("It works.\n\n!")
    assert caught.value.line == 3


def test_the_parser_is_cached_and_pickles():
    assert english.parser() is english.parser()
    assert pickle.loads(pickle.dumps(english.parser())).parse(PAPER) == english.parse(PAPER)[0]


def test_training_from_files(tmp_path, capsys):
    (tmp_path / "tiny.conllu").write_text(
        "1\tPort\t_\tPROPN\t_\t_\t2\tcompound\t_\t_\n"
        "2\tTown\t_\tPROPN\t_\t_\t3\tnsubj\t_\t_\n"
        "3\tsleeps\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    )
    (tmp_path / "data.noun").write_text(
        "  1 A licence\n"
        "1 15 n 02 Port_Town 0 Old_Port 0 001 @i 9 n 0000 | a town\n"
        "2 13 n 02 ice_cream 0 cream_ice 0 001 @ 9 n 0000 | a food\n"
    )
    (tmp_path / "index.noun").write_text("cream_ice n 1 1 @ 1 0 2\nice_cream n 1 1 @ 1 1 2\n")
    output = tmp_path / "tiny.json.xz"
    train.main([str(tmp_path / "tiny.conllu"), f"--wordnet={tmp_path}", f"--output={output}"])
    assert capsys.readouterr().out == "1 of 1 trees converted, 4 entries\n"
    parser = modelcc.generate(xbar.Sentence, syntax=english.syntax(output))
    assert parts(parser.parse("Old Port sleeps"), xbar.ProperNoun) == ["Old Port"]


def test_the_example(capsys):
    runpy.run_path(str(Path(__file__).parents[1] / "examples/english_xbar.py"))["main"](PAPER)
    output = capsys.readouterr().out
    assert f"{english.parser().scan(PAPER).count():,} token sequences" in output
    assert modelcc.format_tree(english.parser().parse(PAPER)) in output
