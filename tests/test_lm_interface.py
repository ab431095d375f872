"""What all language models share: texts, vocabularies, queries, mixtures and files."""

import math
from functools import cache, partial
from itertools import groupby

import numpy as np
import pytest

from modelcc.lm import (
    Corpus,
    GoodTuringBigram,
    LanguageModel,
    MaxEnt,
    Mixture,
    NGram,
    SVDBigram,
    SyntaxNGram,
    ValenceModel,
    Vocabulary,
    reporting,
    tokenize,
)
from modelcc.lm.prediction import TransitionPredictor

TRAIN = Corpus.from_text(
    "The dog saw a cat.\nA cat in the garden sleeps.\nThe dog that we saw sleeps.\n\n"
    "We saw the garden.\nThe old dog sleeps in a garden.\nWe saw a cat.\n"
)
TEST = [tokenize("The cat saw a zebra."), [], ["we", "</s>", "<s>", "saw"]]
METHODS = ["best", "nodes", "v", "n", "vn", "1a", "1b", "2a", "2b"]
TRAINERS = {
    "ngram": NGram.train,
    "pruned": partial(NGram.train, prune=True),
    "good-turing": GoodTuringBigram.train,
    "svd": partial(SVDBigram.train, dimensions=2),
    "mixture": lambda text: Mixture.fit([NGram.train(text), SVDBigram.train(text)], TEST),
    "control": partial(SyntaxNGram.train, dev=TEST, control=True),
    "syntax, no dev": partial(SyntaxNGram.train, order=1),
    "syntax, pruned": partial(SyntaxNGram.train, dev=TEST, prune=True),
    **{method: partial(SyntaxNGram.train, dev=TEST, method=method) for method in METHODS},
}


@cache
def trained(kind):
    return TRAINERS[kind](TRAIN)


class Repeater(LanguageModel):
    """Prefers the words of the sentence before."""

    def __init__(self, vocabulary):
        self.vocabulary = vocabulary

    def _probabilities(self, history, document):
        scores = np.array([1.0 + (bool(document) and w in document[-1]) for w in self.vocabulary])
        return scores / scores.sum()


@pytest.mark.parametrize("kind", TRAINERS)
def test_distributions_sum_to_one_and_all_queries_agree(kind):
    model, expected = trained(kind), []
    for sentence in TEST:
        for length, word in enumerate([*sentence, None]):
            word = "</s>" if word is None else word.replace("</s>", "<unk>")
            distribution = model.distribution(sentence[:length])
            assert list(distribution) == list(model.vocabulary)
            assert sum(distribution.values()) == pytest.approx(1, abs=1e-9)
            expected.append(math.log(distribution.get(word, distribution["<unk>"])))
            assert model.log_probability(word, sentence[:length]) == pytest.approx(expected[-1])
    assert np.log(model.token_probabilities(TEST)) == pytest.approx(expected, abs=1e-5)
    assert model.perplexity(iter(TEST)) == pytest.approx(math.exp(-np.mean(expected)), 1e-5)


@pytest.mark.parametrize("kind", TRAINERS)
@pytest.mark.parametrize("text", [[[]], [["a"]], [["a", "a", "<unk>", "a"], ["<unk>"], []] * 9])
def test_any_text_is_enough_to_train_on(kind, text):
    model = TRAINERS[kind](iter(text) if kind != "mixture" else text)
    for history in [], ["a"], ["b", "a"]:
        assert model.probabilities(history).sum() == pytest.approx(1)
        assert model.probabilities(history).min() > 0


@pytest.mark.parametrize("kind", TRAINERS)
def test_a_saved_model_is_the_same_model(kind, tmp_path):
    trained(kind).save(tmp_path / "model")
    loaded = LanguageModel.load(tmp_path / "model")
    assert type(loaded) is type(trained(kind))
    assert loaded.perplexity(TEST) == pytest.approx(trained(kind).perplexity(TEST), 1e-12)
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_a_text_has_sentences_in_documents():
    corpus = Corpus.from_text("\nDon't, Ántonia!\r\nYes\n \n\nNo\n")
    assert corpus.documents() == [[("don't", ",", "ántonia", "!"), ("yes",)], [("no",)]]
    assert corpus[1:].documents() == [[("yes",)], [("no",)]]
    assert corpus.positions.tolist() == [0, 1, 2, 3, 4, 0, 1, 0, 1]


def test_a_vocabulary_keeps_the_most_frequent_words():
    text = [["c", "b", "a", "b", "d", "a", "b", "<s>"]]
    assert list(Vocabulary.count(text, size=3)) == ["</s>", "<unk>", "b", "a", "c"]
    assert list(Vocabulary.count(text, min_count=2, unknown="b")) == ["</s>", "b", "a"]


def test_a_string_is_not_taken_for_its_letters():
    model = trained("ngram")
    for mistake in (
        lambda: NGram.train(["the dog"]),
        lambda: model.distribution("the dog"),
        lambda: model.perplexity(["the dog"]),
        lambda: model.log_probability("dog", [], document=["the dog"]),
        lambda: model.log_probability("dog", [], document="the dog"),
        lambda: NGram.train("the dog"),
        lambda: Corpus.from_documents(["the dog"]),
        lambda: Vocabulary("the dog"),
        lambda: Vocabulary.count(["the dog"]),
    ):
        with pytest.raises(TypeError, match="not the string 'the dog'"):
            mistake()


def test_only_strings_are_words():
    model = trained("ngram")
    for mistake in (
        lambda: NGram.train([[1, 2]]),
        lambda: Vocabulary(["the", None]),
        lambda: model.perplexity([b"the dog".split()]),
        lambda: model.log_probability(("the", "dog")),
    ):
        with pytest.raises(TypeError, match="a word must be a string, not "):
            mistake()


@pytest.mark.parametrize("kind", ["ngram", "svd", "best"])
@pytest.mark.parametrize("wrap", [iter, np.array])
def test_any_iterable_of_words_is_a_sentence(kind, wrap):
    model, words = TRAINERS[kind](map(wrap, TRAIN)), ["we", "saw"]
    expected = trained(kind)
    assert model.distribution(wrap(words), document=iter(TEST)) == expected.distribution(words)
    assert model.perplexity([wrap(words)]) == expected.perplexity([words])


def test_each_sentence_is_read_before_the_next_is_taken():
    def sentences():
        return (words for has_words, words in groupby(["a", "b", "", "c"], bool) if has_words)

    assert list(Corpus(sentences())) == [("a", "b"), ("c",)]
    assert list(Corpus.from_documents([sentences()])) == [("a", "b"), ("c",)]
    assert Vocabulary.count(sentences())[2:] == ("a", "b", "c")


@pytest.mark.parametrize("order", [0, 2.5, "3", None])
def test_an_order_is_a_positive_whole_number(order):
    with pytest.raises(ValueError, match="order must be a whole number of at least 1, not "):
        NGram.train(TRAIN, order)


def test_a_list_is_no_vocabulary():
    with pytest.raises(TypeError, match=r"not a list; use Vocabulary\(words\)"):
        NGram.train(TRAIN, vocabulary=["the", "dog"])


def test_numpy_numbers_are_saved_as_plain_ones(tmp_path):
    MaxEnt.train(TRAIN, np.int64(2), predictions=np.False_).save(tmp_path / "maxent")
    trained("svd").with_strength(np.float32(0.5)).save(tmp_path / "svd")
    assert MaxEnt.load(tmp_path / "maxent").order == 2
    assert SVDBigram.load(tmp_path / "svd").strength == 0.5


def test_all_models_share_one_parse_of_a_corpus(monkeypatch):
    calls, details = [], TransitionPredictor.details_all
    monkeypatch.setattr(
        TransitionPredictor, "details_all", lambda *call: calls.append(call) or details(*call)
    )
    corpus = Corpus(TRAIN)
    for train in SyntaxNGram.train, ValenceModel.train, partial(MaxEnt.train, predictions=True):
        train(corpus)
    assert len(calls) == 1


def test_empty_texts_are_refused():
    with pytest.raises(ValueError, match="no sentences to train on"):
        NGram.train([])
    with pytest.raises(ValueError, match="no sentences to score"):
        trained("ngram").perplexity([])
    with pytest.raises(ValueError, match="no development sentences"):
        Mixture.fit([trained("ngram")], [])


def test_earlier_sentences_count_within_their_document():
    model = Mixture([Repeater(Vocabulary(["a", "b"]))])
    assert model.token_probabilities([["a"], ["a"]])[2] == 2 / 5
    assert model.token_probabilities(Corpus([["a"], ["a"]], [1]))[2] == 1 / 4
    assert model.token_probabilities([["a"]], document=[["a"]]).tolist() == [2 / 5, 1 / 5]
    assert model.likely([], 1, document=[["b"]]) == [("b", 2 / 5)]


def test_fitted_weights_beat_their_neighbours():
    models = [NGram.train(TRAIN, 1), NGram.train(TRAIN, 3)]
    dev = [*TRAIN[:1], ["garden", "dog", "the", "a", "saw", "we"]]
    best = Mixture.fit(models, dev)
    for step in (-0.02, 0.02):
        rival = Mixture(models, [best.weights[0] + step, best.weights[1] - step])
        assert best.perplexity(dev) < rival.perplexity(dev)


def test_models_mix_however_they_number_their_words():
    model = trained("ngram")
    other = NGram.train(TRAIN, vocabulary=Vocabulary(sorted(model.vocabulary)))
    mixture = Mixture([model, other], [1, 3])
    assert mixture.distribution(["the"]) == pytest.approx(model.distribution(["the"]))
    assert mixture.log_probability("dog") == pytest.approx(model.log_probability("dog"))
    with pytest.raises(ValueError, match="only some of the models know 'b'"):
        Mixture([NGram.train([["a"]]), NGram.train([["a", "b"]])])


@pytest.mark.parametrize("weights", [[1], [0, 0], [2, -1], [1, math.nan]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weights"):
        Mixture([trained("ngram")] * 2, weights)


def test_progress_is_reported():
    calls = []
    with reporting(lambda *call: calls.append(call)):
        NGram.train(TRAIN, 2)
    assert calls == [("Counting", 0, 2), ("Counting", 1, 2), ("Counting", 2, 2)]


def test_a_curly_apostrophe_is_the_plain_one():
    assert tokenize("Don’t") == ["don't"]
