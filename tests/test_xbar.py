"""The general model under small languages of its own, and treebank trees converted to it."""

import math

import conllu
import pytest

import modelcc
from modelcc import Lexicon, ModelError, ParseError, omit, pattern, position, span, walk
from modelcc.languages import parameters, xbar
from modelcc.languages.parameters import Parameters
from modelcc.languages.training.conversion import ConversionError, to_sentence
from modelcc.languages.training.counting import count
from modelcc.languages.training.dependencies import dependency_tree

# With one class for each word, whatever is ambiguous comes from the model.
WORDS = {
    xbar.CommonNoun: "dog|cat|park",
    xbar.Pronoun: "she|it",
    xbar.Determiner: "the",
    xbar.PossessiveMarker: "'s",
    xbar.Verb: "seen|run|ran|slept|gave|said",
    xbar.Auxiliary: "has|been",
    xbar.InfinitiveMarker: "to",
    xbar.Adjective: "old|big",
    xbar.Adverb: "never|really",
    xbar.AdnominalPreposition: "of",
    xbar.ObliquePreposition: "in",
    xbar.Particle: "up",
    xbar.Conjunction: "and",
    xbar.Subordinator: "that",
    xbar.Punctuation: "[,.]",
}
SYNTAX = {cls: [pattern(WORDS.get(cls, "unused"))] for cls in xbar.WORD_CLASSES}
PARSER = modelcc.generate(xbar.Sentence, syntax=SYNTAX)


def found(text, cls, parser=PARSER):
    """The instances of a class in any reading of a text."""
    return [e for reading in parser.parse_all(text) for e in walk(reading.root) if type(e) is cls]


def texts(elements):
    return [span(element).text for element in elements]


@pytest.mark.parametrize(
    ("cls", "text", "part"),
    [
        (xbar.SimpleClause, "ran .", "ran"),
        (xbar.InfinitiveClause, "she said to run", "to run"),
        (xbar.CoordinateClause, "she ran and it slept", "she ran and it slept"),
        (xbar.NominalPhrase, "the dog of it ran", "the dog of it"),
        (xbar.NominalComposite, "dog , cat and it ran", "dog , cat and it"),
        (xbar.NominalClause, "said the that it ran", "the that it ran"),
        (xbar.Nominalization, "the old ran", "the old"),
        (xbar.Possessor, "the dog's cat ran", "the dog's"),
        (xbar.VerbalComposite, "she ran and slept", "ran and slept"),
        (xbar.AdjectivalPhrase, "the really old dog", "really old"),
        (xbar.AdjectivalComposite, "the old and big dog", "old and big"),
        (xbar.AdjectivalClause, "the dog that ran", "that ran"),
        (xbar.AdverbialPhrase, "ran really never", "really never"),
        (xbar.AdverbialComposite, "ran never and really", "never and really"),
        (xbar.AdverbialClause, "ran that it slept", "that it slept"),
        (xbar.ObliquePhrase, "ran in the park", "in the park"),
        (xbar.PrepositionalComposite, "ran in it and in park", "in it and in park"),
    ],
)
def test_each_construction_has_a_reading(cls, text, part):
    assert part in texts(found(text, cls))


def test_verbs_float_and_stay_one_group():
    groups = [
        (texts(phrase.verbs), texts(phrase.modifiers))
        for phrase in found("has never been really seen", xbar.VerbalPhrase)
    ]
    assert (["has", "been", "seen"], ["never", "really"]) in groups


@pytest.mark.parametrize("text", ["gave up it", "gave it up"])
def test_the_preposition_of_a_verb_floats(text):
    phrases = found(text, xbar.VerbalPhrase)
    assert (xbar.Particle("up"), ["it"]) in [(p.preposition, texts(p.complements)) for p in phrases]


@pytest.mark.parametrize("text", ["", "the", "and", "ran in", "dog and", "the the", "has"])
def test_incomplete_phrases_have_no_reading(text):
    with pytest.raises(ParseError):
        PARSER.parse_all(text)


@pytest.mark.parametrize("text", ["ran", "old", "she said it ran", "dog and cat ."])
def test_readings_are_finite(text):
    forest = PARSER.parse_all(text)
    assert forest.count() < math.inf
    assert forest.count() == len(list(forest))


def test_a_syntax_can_have_postpositions():
    syntax = SYNTAX | {(xbar.PrepositionalPhrase, "preposition"): [position("head", "after")]}
    parser = modelcc.generate(xbar.Sentence, syntax=syntax)
    assert "park in" in texts(found("park in ran", xbar.ObliquePhrase, parser))
    with pytest.raises(ParseError):
        parser.parse_all("in park")


def test_a_syntax_can_insist_on_a_verb():
    parser = modelcc.generate(xbar.Sentence, syntax=SYNTAX | {xbar.Fragment: [omit]})
    assert found("the dog", xbar.Fragment)
    with pytest.raises(ParseError):
        parser.parse_all("the dog")


def converted(words, names=()):
    """Converts a tree written as form/tag/head/relation."""
    rows = [word.split("/") for word in words.split()]
    lines = [
        f"{index}\t{form}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t_"
        for index, (form, tag, head, relation) in enumerate(rows, 1)
    ]
    return to_sentence(dependency_tree(conllu.parse("\n".join(lines))[0], names))


def outline(root):
    """The functions, composites and words of a tree, parents first."""
    shown = xbar.Word | xbar.Dependent | xbar.Composite | xbar.Possessor | xbar.Fragment
    return " ".join(
        f"{type(e).__name__}:{e.text}" if isinstance(e, xbar.Word) else type(e).__name__
        for e in walk(root)
        if isinstance(e, shown)
    )


TREES = {
    "Ann/PROPN/4/nsubj is/AUX/4/cop very/ADV/4/advmod old/ADJ/0/root ./PUNCT/4/punct": (
        "ProperNoun:Ann Verb:is Predicative Modifier Adverb:very Adjective:old Punctuation:."
    ),
    "Ann/PROPN/3/nsubj Lee/PROPN/1/flat left/VERB/0/root because/ADP/6/case of/ADP/4/fixed "
    "rain/NOUN/3/obl": (
        "Compound ProperNoun:Ann ProperNoun:Lee Verb:left "
        "Oblique ObliquePreposition:because of CommonNoun:rain"
    ),
    "Ann/PROPN/3/nmod 's/PART/1/case map/NOUN/0/root of/ADP/6/case New/ADJ/6/amod "
    "York/PROPN/3/nmod": (
        "Fragment Argument Possessor ProperNoun:Ann PossessiveMarker:'s CommonNoun:map "
        "Qualifier AdnominalPreposition:of ProperNoun:New York"
    ),
    "we/PRON/2/nsubj ate/VERB/0/root ,/PUNCT/4/punct drank/VERB/2/conj and/CCONJ/6/cc "
    "left/VERB/2/conj": (
        "Pronoun:we VerbalComposite Conjunction:and Punctuation:, Verb:ate Verb:drank Verb:left"
    ),
    "men/NOUN/2/nsubj came/VERB/0/root with/ADP/4/case hats/NOUN/1/nmod": (
        "CommonNoun:men Verb:came Oblique ObliquePreposition:with CommonNoun:hats"
    ),
}


@pytest.mark.parametrize(("tree", "expected"), TREES.items())
def test_dependency_trees_convert(tree, expected):
    assert outline(converted(tree, {"New York"})) == expected


def test_a_tree_that_does_not_fit_is_refused():
    with pytest.raises(ConversionError, match="a predicate needs a verb"):
        converted("go/VERB/0/root and/CCONJ/3/cc thanks/NOUN/1/conj")


@pytest.fixture(scope="module")
def counted():
    return count(converted(tree, {"New York"}) for tree in TREES)


def test_counts_are_smoothed_relative_frequencies(counted):
    assert counted.words["Ann"] == {"ProperNoun": 3}
    assert counted.classes["Fragment"] == pytest.approx(1.5 / 6)
    assert counted.present["Sentence.closing"] == pytest.approx(1.5 / 6)
    assert counted.more["VerbalComposite.conjuncts"] == (2, pytest.approx(1.5 / 3))


@pytest.mark.parametrize("tree", TREES)
def test_a_counted_language_reads_its_own_trees(counted, tree):
    lexicon = Lexicon(counted.words, given="tag")
    parser = modelcc.generate(xbar.Sentence, syntax=counted.syntax(lexicon))
    text = " ".join(word.partition("/")[0] for word in tree.split())
    readings = parser.parse_all(text).top(200)
    assert converted(tree, {"New York"}) in [reading.root for reading in readings]


def test_parameters_round_trip_and_check_their_version(counted, tmp_path, monkeypatch):
    path = tmp_path / "language.json.xz"
    counted.save(path)
    assert Parameters.load(path) == counted
    monkeypatch.setattr(parameters, "FORMAT_VERSION", 2)
    with pytest.raises(ModelError, match="version 1, not 2; train the language again"):
        Parameters.load(path)
