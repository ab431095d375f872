"""Latent semantic analysis, against a dense SVD and the formulas written out word by word."""

import math
import random
from collections import Counter

import numpy as np
import pytest

import modelcc
from modelcc import Element, pattern, probability
from modelcc.lm import LSA, Corpus, LanguageModel, NGram, SemanticSpace, Vocabulary, coherence
from modelcc.lm.lsa import topics

SEA = ["ship", "sail", "deck", "river", "water"]
TRADE = ["money", "loan", "tax", "price", "debt"]


def text(seed, documents=12):
    """Each document keeps to one topic, of which the last word, "the", says nothing."""
    choose = random.Random(seed).choice
    return Corpus.from_documents(
        [["the", choose(topic), "and", "the", choose(topic)] for _ in range(6)]
        for topic in [SEA, TRADE] * (documents // 2)
    )


@pytest.fixture(scope="module")
def model():
    return LSA.train(text(0), 2, dev=text(1), dimensions=2, passage=None)


def dense_cosines(columns, words, dimensions):
    counts = np.array([[Counter(column)[word] for column in columns] for word in words])
    shares = counts / counts.sum(axis=1, keepdims=True)
    entropies = np.array([-sum(p * math.log(p) for p in row if p) for row in shares])
    weights = 1 - entropies / math.log(len(columns))
    left, values, _ = np.linalg.svd(np.log1p(counts) * weights[:, None], full_matrices=False)
    rows = (left * values)[:, :dimensions]
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return weights, rows @ rows.T


@pytest.mark.parametrize(("passage", "dimensions"), [(None, 2), (4, 5), (1, 300)])
def test_the_space_is_that_of_a_dense_svd(passage, dimensions):
    corpus, words, step = text(0), SEA + TRADE, passage or 6
    corpus = Corpus.from_documents([[s[1::3] for s in d] for d in corpus.documents()])
    columns = [
        [word for sentence in document[i : i + step] for word in sentence]
        for document in corpus.documents()
        for i in range(0, 6, step)
    ]
    weights, cosines = dense_cosines(columns, words, dimensions)
    space = SemanticSpace.train(corpus, dimensions, passage=passage)
    assert space.weights[space.vocabulary.ids(words)] == pytest.approx(weights, abs=1e-6)
    found = [[space.similarity([a], [b]) for b in words] for a in words]
    assert np.array(found) == pytest.approx(cosines, abs=1e-4)


def test_words_that_never_meet_are_close_through_their_company():
    sentences = [["computer", "disk"], ["workstation", "disk"], ["cat", "fur"], ["dog", "fur"]]
    space = SemanticSpace.train(sentences, 2, passage=1)
    assert space.similarity(["computer"], ["workstation"]) == pytest.approx(1)
    assert space.similarity(["computer"], ["dog"]) == pytest.approx(0, abs=1e-6)
    assert space.similarity(["computer"], ["unheard"]) == 0
    assert {word for word, _ in space.nearest(["cat"], 2)} == {"dog", "fur"}


def test_the_distribution_is_the_base_reweighted_by_cosines(model):
    space, (a, b, c) = model.space, model.strengths
    before = ["the", "ship", "</s>", "tax", "unheard", "sail", "the"]
    ids = [model.vocabulary.id(word) for word in reversed(before)]
    total = sum(model.decay**k * space.weights[i] * space.vectors[i] for k, i in enumerate(ids))
    products = []
    for word, vector, weight in zip(model.vocabulary, space.vectors, space.weights, strict=True):
        excess = vector @ total / np.linalg.norm(total) - vector @ model.centre
        score = a * weight * excess + b * excess + c * weight
        products.append(math.exp(model.base.log_probability(word, before[3:]) + score))
    found = model.probabilities(before[3:], document=[before[:2]])
    assert found == pytest.approx(np.array(products) / sum(products), rel=1e-4)


@pytest.mark.parametrize("history", [[], ["the"], ["unheard"], ["ship", "</s>", "the"]])
@pytest.mark.parametrize("document", [[], [["loan"], []]])
def test_distributions_sum_to_one(model, history, document):
    assert sum(model.distribution(history, document=document).values()) == pytest.approx(1, 1e-12)


def test_without_a_topic_it_is_the_base_model(model):
    assert model.distribution(["the"]) == model.base.distribution(["the"])


def test_a_corpus_scores_as_its_tokens_do_one_by_one(model):
    corpus = Corpus.from_documents([*text(2, 8).documents(), [[], ["unheard", "tax"]]])
    slow = LanguageModel._score(model, corpus)
    assert model.token_probabilities(corpus) == pytest.approx(slow, rel=1e-4)


@pytest.mark.parametrize("decay", [1, 0.985, 1e-3])
def test_scoring_stays_exact_where_words_cancel_and_across_blocks(decay, monkeypatch):
    monkeypatch.setattr(topics, "_SCORED_AT_ONCE", 50)
    base = NGram.train([["up", "down", "left"]], 1)
    vectors = [[0, 0], [0, 0], [0.6, 0.8], [-0.8, 0.6], [-0.6, -0.8]]
    space = SemanticSpace(base.vocabulary, vectors, [0, 0, 0.3, 0.7, 0.3])
    model = LSA(base, space, np.zeros(2), (1, 1, 0), decay)
    words = random.Random(0).choices(["up", "down", "unheard"], k=120)
    corpus = Corpus.from_documents([[words], [["left", *["unheard"] * 20, "up"]]])
    slow = LanguageModel._score(model, corpus)
    assert model.token_probabilities(corpus) == pytest.approx(slow, rel=1e-4)


def test_the_topic_lowers_perplexity(model):
    # Knowing it halves the choice for two tokens in six.
    gain = model.base.perplexity(text(2)) / model.perplexity(text(2))
    assert 1.15 < gain < 1.05 * 2 ** (2 / 6)


def test_no_strengths_nearby_suit_the_development_text_better(model):
    best = model.perplexity(text(1))
    for change in [*np.eye(3), *-np.eye(3)]:
        other = LSA(model.base, model.space, model.centre, model.strengths + change)
        assert other.perplexity(text(1)) > best * 0.995


def test_a_saved_model_is_the_same(model, tmp_path):
    model.save(tmp_path / "lsa.npz")
    history = ["ship", "the"]
    assert LSA.load(tmp_path / "lsa.npz").distribution(history) == model.distribution(history)


@pytest.mark.parametrize("sentences", [[[]], [["a"]], [["a", "b"]] * 12])
def test_a_text_without_topics_still_trains(sentences):
    model = LSA.train(sentences, dev=sentences)
    assert model.probabilities(["a"]).sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dimensions": 0}, "at least 1"),
        ({"passage": 0}, "at least 1"),
        ({"decay": 0}, "decay"),
        ({"dev": []}, "no development sentences"),
        ({"base": NGram.train([["a"]]), "vocabulary": Vocabulary(["b"])}, "of the base"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        LSA.train(text(0), **options)


class Bank(Element):
    """A word with two senses."""


@pattern("bank")
class Shore(Bank): ...


@pattern("bank")
class Lender(Bank): ...


class Phrase(Element):
    word: str
    bank: Bank


def gloss(bank):
    return "river water" if isinstance(bank, Shore) else "money loan"


@pytest.mark.parametrize(
    ("phrase", "document", "sense"),
    [("Ship bank", [], Shore), ("debt bank", [], Lender), ("my bank", [["tax"]], Lender)],
)
def test_coherence_chooses_the_sense_that_suits_what_came_before(model, phrase, document, sense):
    estimator = coherence(model.space, of=gloss, document=document, strength=2)
    parser = modelcc.generate(Phrase, syntax={Bank: [probability(estimator)]})
    best, other = parser.parse_all(phrase)
    assert type(best.root.bank) is sense
    assert (best.probability, other.probability) == pytest.approx((1, math.exp(-2)), abs=1e-3)


class Group(Element):
    first: str
    others: list[str]


class Groups(Element):
    left: Group
    right: Group


def test_coherence_chooses_an_attachment(model):
    estimator = coherence(model.space, to=lambda group: group.first)
    parser = modelcc.generate(Groups, syntax={Group: [probability(estimator)]})
    assert parser.parse("ship sail tax loan debt").right.first == "tax"
