"""The general model under small languages of its own, and treebank trees converted to it."""

import math
from itertools import product

import numpy as np
import pytest

import modelcc
from modelcc import Lexicon, ModelError, ParseError, omit, pattern, position, span, walk
from modelcc.languages import parameters, xbar
from modelcc.languages.conversion import to_sentence
from modelcc.languages.dependencies import to_tokens
from modelcc.languages.network import Encoding
from modelcc.languages.parameters import Parameters
from modelcc.languages.scorer import Scorer
from modelcc.languages.spelling import SPACED
from modelcc.languages.training.counting import count
from modelcc.languages.treebank import ROOT, Token, TreebankError

# With one class for each word, whatever is ambiguous comes from the model.
WORDS = {
    xbar.CommonNoun: "dog|cat|park",
    xbar.Pronoun: "she|it",
    xbar.Determiner: "the",
    xbar.Verb: "seen|run|ran|slept",
    xbar.Auxiliary: "has|is",
    xbar.Particle: "to",
    xbar.Adjective: "old|big",
    xbar.Adverb: "never|really",
    xbar.Preposition: "in",
    xbar.Conjunction: "and",
    xbar.Subordinator: "that",
    xbar.Punctuation: "[,.]",
}
SYNTAX = {cls: [pattern(WORDS.get(cls, "unused"))] for cls in xbar.WORD_CLASSES}
SYNTAX[xbar.Stray] = [omit]
SYNTAX[xbar.Sentence, "strays"] = [omit]
PARSER = modelcc.generate(xbar.Sentence, syntax=SYNTAX)


def found(text, cls, parser=PARSER):
    """The text of each instance of a class, in any reading."""
    elements = (e for reading in parser.parse_all(text) for e in walk(reading.root))
    return (span(element).text for element in elements if type(element) is cls)


@pytest.mark.parametrize(
    ("cls", "text"),
    [
        (xbar.SimpleClause, "dog ran"),
        (xbar.InfinitiveClause, "to run"),
        (xbar.SubordinateClause, "that ran"),
        (xbar.NominalComposite, "dog and cat"),
        (xbar.VerbalComposite, "ran and slept"),
        (xbar.CopularPhrase, "is old"),
        (xbar.AdjectivalPhrase, "really old"),
        (xbar.PrepositionalPhrase, "in the park"),
    ],
)
def test_each_construction_has_a_reading(cls, text):
    assert text in found(text, cls)


@pytest.mark.parametrize("text", ["ran", "old", "dog ran", "the dog ."])
def test_readings_are_finite(text):
    forest = PARSER.parse_all(text)
    assert math.inf > forest.count() == len(list(forest))


def test_a_syntax_can_have_postpositions():
    syntax = SYNTAX | {(xbar.PrepositionalPhrase, "preposition"): [position("head", "after")]}
    parser = modelcc.generate(xbar.Sentence, syntax=syntax)
    assert "park in" in found("park in", xbar.PrepositionalPhrase, parser)


def test_a_syntax_can_insist_on_a_verb():
    parser = modelcc.generate(xbar.Sentence, syntax=SYNTAX | {xbar.Fragment: [omit]})
    assert "the dog" in found("the dog", xbar.Fragment)
    with pytest.raises(ParseError):
        parser.parse_all("the dog")


def tokens(words):
    """A tree written as form/tag/head/relation."""
    rows = [word.split("/") for word in words.split()]
    return [Token(form, tag, int(head) - 1, relation) for form, tag, head, relation in rows]


def outline(root):
    """The functions, composites and words of a tree, parents first."""
    shown = xbar.Word | xbar.Dependent | xbar.Composite | xbar.Fragment
    elements = [element for element in walk(root) if isinstance(element, shown)]
    return " ".join(getattr(element, "text", type(element).__name__) for element in elements)


TREES = {
    "Ann/PROPN/4/nsubj is/AUX/4/cop very/ADV/4/advmod old/ADJ/0/root ./PUNCT/4/punct": (
        "Ann is Modifier very old ."
    ),
    "Ann/PROPN/3/nsubj Lee/PROPN/1/flat left/VERB/0/root because/ADP/6/case of/ADP/4/fixed "
    "rain/NOUN/3/obl": "Ann Lee left Oblique because Satellite of rain",
    "Ann/PROPN/3/nmod:poss 's/PART/1/case map/NOUN/0/root of/ADP/6/case New/ADJ/6/amod "
    "York/PROPN/3/nmod": "Fragment Possessor Ann Postmodifier 's map Qualifier of New York",
    "we/PRON/2/nsubj ate/VERB/0/root ,/PUNCT/4/punct drank/VERB/2/conj and/CCONJ/6/cc "
    "left/VERB/2/conj": "we VerbalComposite ate , drank and left",
    "we/PRON/2/nsubj ate/VERB/0/root and/CCONJ/5/cc you/PRON/5/nsubj left/VERB/2/conj": (
        "CoordinateClause we ate and you left"
    ),
    "will/AUX/3/aux you/PRON/3/nsubj give/VERB/0/root me/PRON/3/iobj one/NUM/3/obj": (
        "Support will you give IndirectObject me Object one"
    ),
}


@pytest.mark.parametrize(("tree", "expected"), TREES.items())
def test_dependency_trees_convert_and_come_back(tree, expected):
    sentence = to_sentence(tokens(tree))
    assert outline(sentence) == expected
    assert to_tokens(sentence) == tokens(tree)


def test_an_arc_that_crosses_is_lifted():
    tree = tokens("men/NOUN/2/nsubj came/VERB/0/root with/ADP/4/case hats/NOUN/1/nmod")
    assert [token.head for token in to_tokens(to_sentence(tree))] == [1, ROOT, 3, 1]


@pytest.mark.parametrize("tree", ["a/X/2/dep b/X/1/dep", "a/X/0/root b/X/0/root", ""])
def test_what_is_no_tree_is_refused(tree):
    with pytest.raises(TreebankError, match="do not form a tree"):
        to_sentence(tokens(tree))


def test_a_tree_too_deep_to_convert_is_refused():
    with pytest.raises(TreebankError, match="nested too deeply"):
        to_sentence([Token("a", "NOUN", index - 1, "nmod") for index in range(1000)])


class Oracle:
    """A network that is sure of one tree."""

    def __init__(self, tree):
        self.tree = tree
        self.tags = sorted(set(xbar.TAGS.values()))
        self.relations = sorted({token.relation for token in tree})

    def encode(self, words):
        tags = [[token.tag == tag for tag in self.tags] for token in self.tree]
        heads = [at if token.head == ROOT else token.head for at, token in enumerate(self.tree)]
        return Encoding(30.0 * np.array(tags), 30 * np.eye(len(words))[heads], None, None)

    def label(self, encoding, dependents, heads):
        own = [self.relations.index(self.tree[word].relation) for word in dependents]
        return 30 * np.eye(len(self.relations))[own]


@pytest.mark.parametrize("words", TREES)
def test_the_grammar_finds_the_tree_that_its_tables_are_sure_of(words):
    tree = tokens(words)
    syntax = Scorer(Oracle(tree), SPACED, {}, frozenset()).syntax()
    sentence = modelcc.generate(xbar.Sentence, syntax=syntax).parse(" ".join(t.form for t in tree))
    assert sentence == to_sentence(tree)
    assert to_tokens(sentence) == tree


def test_any_tags_come_back_from_any_place():
    for head, dependent in product(set(xbar.TAGS.values()), repeat=2):
        tree = tokens(f"a/{dependent}/2/dep b/{head}/0/root c/{dependent}/2/dep")
        assert to_tokens(to_sentence(tree)) == tree


@pytest.fixture(scope="module")
def counted():
    return count(to_sentence(tokens(tree)) for tree in TREES)


def test_counts_are_smoothed_relative_frequencies(counted):
    assert counted.words["Ann"] == {"ProperNoun": 2}
    assert counted.present["Sentence.closing"] == pytest.approx(1.5 / 7, abs=1e-5)
    assert counted.more["VerbalComposite.others"] == (1, pytest.approx(1.5 / 3))


@pytest.mark.parametrize("tree", TREES)
def test_a_counted_language_reads_its_own_trees(counted, tree):
    lexicon = Lexicon(counted.words, given="tag")
    parser = modelcc.generate(xbar.Sentence, syntax=counted.syntax(lexicon))
    readings = parser.parse_all(" ".join(token.form for token in tokens(tree))).top(50)
    assert to_sentence(tokens(tree)) in [reading.root for reading in readings]


def test_parameters_round_trip_and_check_their_version(counted, tmp_path, monkeypatch):
    path = tmp_path / "language.json.xz"
    counted.save(path)
    assert Parameters.load(path) == counted
    monkeypatch.setattr(parameters, "FORMAT", parameters.FORMAT._replace(version=99))
    with pytest.raises(ModelError, match="not 99; train the language again"):
        Parameters.load(path)
