"""A parser, and verb valence, as language models."""

import math
from typing import Annotated

import numpy as np
import pytest

import modelcc
from modelcc import Element, Lexicon, pattern, prefix, probability
from modelcc.languages.valence import Valence
from modelcc.lm import LanguageModel, Mixture, NGram, ParserModel, ValenceModel, Vocabulary

PCFG = """
S -> NP 'sleeps' [0.7] | NP 'sees' NP [0.3]
NP -> 'ann' [0.5] | 'bob' [0.3] | NP 'and' NP [0.2]
"""
WORDS = Vocabulary(["ann", "bob", "and", "sees", "sleeps"])
TEXT = [
    line.split()
    for line in [
        "she wants to leave .",
        "he wants to see the dog .",
        "we took the dog .",
        "they took the book .",
        "i told him to leave .",
        "she told her to go .",
        "we bought it .",
    ]
]
HISTORIES = [[], ["we", "took"], ["i", "told", "him"], ["the", "zorgle", "of"], ["</s>", ""]]
PLACES = Lexicon({"york": {"N": 6}, "rome": {"N": 3}, "oslo": {"N": 1}}, given="tag")


class Command(Element): ...


@prefix("go to")
@probability(0.75)
class Go(Command):
    place: Annotated[str, pattern(PLACES.matcher("N"))]


@prefix("wait")
@probability(0.25)
class Wait(Command):
    minutes: int


@pytest.fixture(scope="module")
def pcfg(tmp_path_factory):
    path = tmp_path_factory.mktemp("grammar") / "g.pcfg"
    path.write_text(PCFG)
    return modelcc.load(path)


@pytest.fixture(scope="module", params=["parser", "valence"])
def model(request):
    if request.param == "parser":
        return ParserModel.train(TEXT)
    return ValenceModel.train(TEXT, NGram.train(TEXT[1:], 2), dev=TEXT[:1])


def possible(model, history):
    return {word: p for word, p in model.distribution(history).items() if p > 1e-12}


def test_a_sentence_gets_the_sum_of_its_trees(pcfg):
    model = ParserModel(pcfg, WORDS, smoothing=0)
    words = ["ann", "and", "bob", "and", "ann", "sleeps"]
    both_trees = 2 * 0.7 * 0.2**2 * 0.5 * 0.3 * 0.5
    assert model.token_probabilities([words]).prod() == pytest.approx(both_trees)
    assert possible(model, []) == pytest.approx({"ann": 5 / 8, "bob": 3 / 8})
    assert possible(model, ["ann"]) == pytest.approx({"and": 0.2, "sleeps": 0.56, "sees": 0.24})
    assert model.log_probability("ann", ["ann"]) == -math.inf


def test_a_history_that_does_not_parse_starts_afresh(pcfg):
    model = ParserModel(pcfg, WORDS)
    assert model.distribution(["ann", "bob"]) == model.distribution(["bob"])
    assert model.distribution(["ann", "?"]) == model.distribution([])
    assert math.isfinite(model.perplexity([["and", "and", "?"]]))


def test_tokens_share_their_probability_among_their_words():
    vocabulary = Vocabulary(["go", "to", "york", "rome", "wait", "1", "2"])
    model = ParserModel(modelcc.generate(Command), vocabulary, smoothing=0)
    assert possible(model, []) == pytest.approx({"go": 0.75, "wait": 0.25})
    assert possible(model, ["go"]) == pytest.approx({"to": 1})
    assert possible(model, ["go", "to"]) == pytest.approx({"york": 0.6, "rome": 0.3, "<unk>": 0.1})
    assert possible(model, ["wait"]) == pytest.approx({"1": 0.5, "2": 0.5})
    assert possible(model, ["wait", "77"]) == pytest.approx({"</s>": 1})


def test_training_counts_the_words_of_each_token(tmp_path):
    text = [["wait", minutes] for minutes in "1112"]
    model = ParserModel.train(text, modelcc.generate(Command), smoothing=0)
    assert possible(model, ["wait"]) == pytest.approx({"1": 0.75, "2": 0.25})
    assert possible(model, []) == pytest.approx({"<unk>": 0.75, "wait": 0.25})
    with pytest.raises(TypeError, match="your own parser"):
        model.save(tmp_path / "m.npz")


def test_a_distribution_takes_one_parse(pcfg, monkeypatch):
    model, fed, feed = ParserModel(pcfg, WORDS), [], modelcc.Prefix.feed
    monkeypatch.setattr(modelcc.Prefix, "feed", lambda p, more: fed.append(more) or feed(p, more))
    model.distribution(["ann", "sees"])
    assert fed == ["ann ", "sees "]


def test_training_parses_only_the_start_of_a_long_line(pcfg, monkeypatch):
    fed, feed = [], modelcc.Prefix.feed
    monkeypatch.setattr(modelcc.Prefix, "feed", lambda p, more: fed.append(more) or feed(p, more))
    ParserModel.train([["ann", "and"] * 200], pcfg)
    assert len(fed) == 100


@pytest.mark.parametrize("history", HISTORIES)
def test_distributions_sum_to_one(model, history):
    mixed = Mixture([model, NGram.train(TEXT, 2, vocabulary=model.vocabulary)])
    for each in (model, mixed):
        assert each.probabilities(history).min() > 0
        assert each.probabilities(history).sum() == pytest.approx(1, abs=1e-9)


def test_scoring_a_text_agrees_with_its_distributions_after_a_file(model, tmp_path):
    model.save(tmp_path / "m.npz")
    text = [*TEXT[3:5], [], ["a", "zorgle", "took"]]
    slow = [
        model.log_probability(word, words[:length])
        for words in text
        for length, word in enumerate([*words, "</s>"])
    ]
    loaded = LanguageModel.load(tmp_path / "m.npz")
    assert np.log(loaded.token_probabilities(text)) == pytest.approx(slow)


def test_a_verb_that_the_text_lacks_gets_the_words_of_its_frames():
    frames = {"want": {"inf-S": 99}, "need": {"inf-S": 99}, "take": {"NP": 99}, "buy": {"NP": 99}}
    frames |= {"tell": {"NP inf-S": 99}, "ask": {"NP inf-S": 99}}
    lemmas = {"wants": "want", "needs": "need", "took": "take", "bought": "buy"}
    valence = Valence(frames, lemmas | {"told": "tell", "asked": "ask"}, frozenset(), {})
    vocabulary = Vocabulary.count([*TEXT, ["needs", "asked"]])
    model = ValenceModel.train(TEXT[:6] * 200, valence=valence, vocabulary=vocabulary)

    def after(history):
        return model.distribution(history.split())

    assert after("she needs")["to"] > 3 * after("she bought")["to"]
    assert after("she bought")["the"] > 3 * after("she needs")["the"]
    assert after("she asked the dog")["to"] > 3 * after("she bought the dog")["to"]
    assert after("she asked the") == after("the dog") == model.base.distribution()


def test_bad_arguments_are_refused(pcfg):
    with pytest.raises(ValueError, match="from 0 to 1"):
        ParserModel(pcfg, WORDS, smoothing=2)
    with pytest.raises(ValueError, match="not that of the base"):
        ValenceModel.train(TEXT, NGram.train(TEXT, 1), vocabulary=WORDS)
    with pytest.raises(ValueError, match="no development sentences"):
        ValenceModel.train(TEXT, dev=[])
