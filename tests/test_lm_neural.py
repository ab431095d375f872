"""The maximum-entropy model and the RNN. Only the tests of RNN training need PyTorch."""

import importlib.util
import math
import random
import subprocess
import sys

import numpy as np
import pytest

from modelcc.lm import RNN, Corpus, FormatError, LanguageModel, MaxEnt, Vocabulary
from modelcc.lm.neural import due
from modelcc.lm.neural.batches import Batch, Layout, scoring_batches
from modelcc.lm.neural.classes import WordClasses
from modelcc.lm.neural.softmax import Softmax
from modelcc.lm.prediction import NOUN, VERB, english_predictor

needs_torch = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="needs PyTorch")

NOUNS = ["dog", "cat", "man", "girl"]
VERBS = ["saw", "liked", "found"]
PLACES = [None, "input", "output"]
ODD = [[], ["unheard", "the", "</s>", "<s>", "dog"], ["the", "cat"] * 20]


def text(seed, count=300):
    """Whether a sentence ends after "the dog" depends on whether it has had its verb."""
    choose = random.Random(seed).choice
    return Corpus(["the", choose(NOUNS), choose(VERBS), "the", choose(NOUNS)] for _ in range(count))


BEST = (4 * 3 * 4) ** (1 / 6)
TRAIN, TEST = text(0), text(1, 100)
VOCABULARY = Vocabulary.count(TRAIN)
CLASSES = WordClasses.cluster(TRAIN, VOCABULARY, 4)


def random_rnn(place):
    layout, generator = Layout(CLASSES, 5, place), np.random.default_rng(0)
    weights = {n: generator.standard_normal(s, np.float32) for n, s in layout.shapes.items()}
    return RNN(VOCABULARY, layout, weights), layout, weights


@pytest.fixture(scope="module", params=[False, True, *PLACES], ids=str)
def model(request):
    if isinstance(request.param, bool):
        return MaxEnt.train(TRAIN, 3, predictions=request.param)
    return random_rnn(request.param)[0]


@pytest.mark.parametrize("history", [["the"], *ODD])
def test_distributions_sum_to_one(model, history):
    probabilities = model.probabilities(history)
    assert probabilities.sum() == pytest.approx(1, 1e-12)
    assert probabilities.min() > 0


def test_a_corpus_scores_as_its_tokens_do_one_by_one(model):
    """The slow way is given only each prefix, so this also shows that no later word leaks."""
    corpus = Corpus([*TEST[:3], *ODD])
    slow = LanguageModel._score(model, corpus)
    assert model.token_probabilities(corpus) == pytest.approx(slow, rel=1e-9)


def test_one_long_sentence_does_not_pad_many_short_ones():
    corpus = Corpus([["the"] * 1500, *TRAIN])
    encoded = Layout(CLASSES, 5, None).encode(corpus, VOCABULARY)
    grids = [Batch.of(encoded, each, CLASSES).inputs for each in scoring_batches(encoded, 8192)]
    assert sum(grid.size for grid in grids) <= 2 * corpus.token_count


def test_a_saved_model_is_the_same(model, tmp_path):
    model.save(tmp_path / "model.npz")
    assert type(model).load(tmp_path / "model.npz").perplexity(TEST) == model.perplexity(TEST)


def test_a_model_of_another_predictor_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(due, "settings", lambda place: {"predictions": place, "predictor": "old"})
        random_rnn("input")[0].save(tmp_path / "model.npz")
    with pytest.raises(FormatError, match="another version of the English predictor"):
        RNN.load(tmp_path / "model.npz")


def test_a_damaged_model_is_refused(model, tmp_path):
    model.save(tmp_path / "model.npz")
    with np.load(tmp_path / "model.npz") as archive:
        arrays = dict(archive)
    for name in arrays.keys() - {"header"}:
        np.savez(tmp_path / "cut.npz", **{**arrays, name: arrays[name][:1]})
        with pytest.raises(FormatError, match="damaged"):
            LanguageModel.load(tmp_path / "cut.npz")


def test_the_signs_are_the_papers():
    states = english_predictor().predict(TEST[0])
    expected = [[0.5 if state & bit else -0.5 for bit in (VERB, NOUN)] for state in states]
    assert due.signs(TEST[:1], VOCABULARY).tolist() == expected


def test_words_with_the_same_neighbours_share_a_class():
    classes = WordClasses.cluster(TRAIN, VOCABULARY, 3)
    nouns, verbs = (set(classes.of[VOCABULARY.ids(words)]) for words in (NOUNS, VERBS))
    assert len(nouns) == len(verbs) == 1
    assert nouns != verbs


def test_learning_is_adagrad_on_the_log_likelihood():
    generator = np.random.default_rng(0)
    starts, widths = generator.integers(0, 3, (30, 2)) + np.array([0, 9]), np.tile([1, 3, 6], 10)
    outcomes = generator.integers(0, widths)
    weights, squares = np.zeros(20), np.ones(20)
    for row, width, outcome in zip(starts, widths, outcomes, strict=True):
        shares = np.exp(sum(weights[start : start + width] for start in row))
        gradient = shares / shares.sum() - np.eye(width)[outcome]
        for run in (slice(start, start + width) for start in row):
            squares[run] += gradient**2
            weights[run] -= 0.5 * gradient / np.sqrt(squares[run])
    found = np.zeros(20, np.float32)
    Softmax(found).learn(starts, widths, outcomes, np.ones(20, np.float32), 0.5)
    assert found == pytest.approx(weights, abs=1e-5)


@pytest.mark.parametrize(("start", "width", "outcome"), [(-1, 2, 0), (3, 2, 0), (0, 2, 2)])
def test_the_table_is_never_read_out_of_bounds(start, width, outcome):
    softmax = Softmax(np.zeros(4, np.float32))
    with pytest.raises(ValueError, match=r"outside|outcomes"):
        softmax.log_probabilities(np.array([[start]]), np.array([width]), np.array([outcome]))


def test_maxent_approaches_the_relative_frequencies():
    sentences = [["a", "b"]] * 300 + [["a", "c"]] * 100
    model = MaxEnt.train(sentences, 2, epochs=5)
    assert model.distribution(["a"])["b"] == pytest.approx(0.75, abs=0.04)


def test_predictions_tell_maxent_what_its_window_cannot():
    plain, told = (MaxEnt.train(TRAIN, 2, predictions=p).perplexity(TEST) for p in (False, True))
    assert plain == pytest.approx(BEST * 2 ** (2 / 6), rel=0.03)
    assert told == pytest.approx(BEST, rel=0.06)


@pytest.mark.parametrize("options", [{"size": 1}, {"classes": 1}, {"classes": 99}, {"order": 1}])
@pytest.mark.parametrize("sentences", [[[]], TRAIN[:5]])
def test_maxent_trains_at_the_extremes(sentences, options):
    assert MaxEnt.train(sentences, **options).probabilities(["the"]).sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (MaxEnt, {"order": 0}),
        (MaxEnt, {"size": 0}),
        (MaxEnt, {"rate": math.nan}),
        (MaxEnt, {"classes": 0}),
        (RNN, {"hidden": 0}),
        (RNN, {"predictions": True}),
        (RNN, {"dropout": 1}),
        (RNN, {"epochs": 0}),
    ],
)
def test_bad_options_are_refused(kind, options):
    with pytest.raises(ValueError, match=next(iter(options))[:5]):
        kind.train(TRAIN, **options)


def test_without_pytorch_an_rnn_scores_but_does_not_train(tmp_path):
    random_rnn("output")[0].save(tmp_path / "rnn.npz")
    code = (
        "import sys; sys.modules['torch'] = None; from modelcc.lm import RNN;"
        "print(len(RNN.load(sys.argv[1]).likely(['the'], 3))); RNN.train([['a']])"
    )
    command = [sys.executable, "-c", code, tmp_path / "rnn.npz"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.stdout == "3\n"
    assert "training an RNN needs PyTorch; install modelcc with its `rnn` extra" in result.stderr


@pytest.fixture
def torch():
    """With one thread, since several only wait for each other on so little work."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield torch
    torch.set_num_threads(threads)


@needs_torch
@pytest.mark.parametrize("place", PLACES)
def test_numpy_computes_what_pytorch_does(place, torch):
    from modelcc.lm.neural.training import Network

    (model, layout, weights), corpus = random_rnn(place), Corpus([*TEST[:3], *ODD])
    batch = Batch.of(layout.encode(corpus, VOCABULARY), np.arange(len(corpus)), CLASSES)
    expected = Network(layout, weights).loss(batch).item()
    assert -np.log(model.token_probabilities(corpus)).sum() == pytest.approx(expected, rel=1e-5)


@needs_torch
@pytest.mark.parametrize("place", PLACES)
def test_the_rnn_learns_the_language(place, torch):
    model = RNN.train(TRAIN, 16, predictions=place, epochs=2, rate=0.05)
    assert model.perplexity(TEST) == pytest.approx(BEST, rel=0.04)
    assert all(array.any() for array in model.state().arrays.values())


@needs_torch
def test_training_depends_on_its_own_seed_alone(torch):
    before = torch.get_rng_state()
    found = [RNN.train(TRAIN[:5], 4, epochs=1, seed=seed).perplexity(TEST) for seed in (0, 1, 0)]
    assert found[0] == found[2] != found[1]
    assert torch.equal(before, torch.get_rng_state())
