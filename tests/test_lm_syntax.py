"""N-grams split by predictions, with a predictor simple enough to check by hand."""

import random

import numpy as np
import pytest

from modelcc.lm import Corpus, NGram, SyntaxNGram, Vocabulary
from modelcc.lm.syntax.chance import Chance
from tests.oracle import ngrams as oracle

TRAIN, DEV, TEST = oracle.text(1), oracle.text(2, 60), oracle.text(3, 12)
VOCABULARY = Vocabulary(f"w{number}" for number in range(40))
TOKENS = [(word, s[:i]) for s in TEST for i, word in enumerate([*s, "</s>"])]


def state(prefix):
    return prefix.count("w0") % 2 | prefix.count("w1") % 2 << 1


class Parities:
    def __init__(self):
        self.calls = []

    def __call__(self, sentences):
        self.calls.append(sentences)
        return np.array([state(s[:length]) for s in sentences for length in range(len(s) + 1)])


def train(method, text=TRAIN, dev=DEV, **options):
    options = {"vocabulary": VOCABULARY, "predictor": Parities(), **options}
    return SyntaxNGram.train(text, 3, dev, method=method, **options)


def by_the_book(masks, prune):
    """Each token's probability from the counts of all the bins that its state falls into."""
    pairs = list(zip(oracle.events(TRAIN, 3), Parities()(TRAIN), strict=True))
    models = []
    for value in range(4):
        parts = [[gram for gram, found in pairs if found & m == value & m] for m in masks]
        grams = [gram for gram, found in pairs if any(found & m == value & m for m in masks)]
        models.append(oracle.KneserNey(grams, VOCABULARY, 3, prune, parts))
    return np.array([models[state(history)].probability(word, history) for word, history in TOKENS])


@pytest.mark.parametrize("prune", [False, True])
@pytest.mark.parametrize(
    ("method", "parts"),
    [
        ("v", [[1]]),
        ("n", [[2]]),
        ("vn", [[3]]),
        ("1a", [[1], [2]]),
        ("1b", [[1, 2]]),
        ("2a", [[0], [3]]),
        ("2b", [[0], [1, 2]]),
    ],
)
def test_the_methods_are_those_of_the_paper(method, parts, prune):
    model = train(method, prune=prune)
    expected = np.array(model.weights()) @ [by_the_book(masks, prune) for masks in parts]
    assert model.token_probabilities(TEST) == pytest.approx(expected, rel=1e-9)


def remembering(seed):
    """The last word tells the state, whose cause lies further back than a trigram sees."""
    generator = random.Random(seed)
    bodies = [generator.choices(["w0", "w1", "w2"], k=6) for _ in range(300)]
    return [[*body, "w3", "w3", f"w{10 + state(body)}"] for body in bodies]


@pytest.mark.parametrize("method", ["2b", "nodes", "best"])
def test_predictions_beat_the_plain_model_and_the_control(method):
    text, dev, test = map(remembering, range(3))
    plain = NGram.train(text, 3, vocabulary=VOCABULARY).perplexity(test)
    control = train(method, text, dev, control=True).perplexity(test)
    assert train(method, text, dev).perplexity(test) < 0.96 * min(plain, control)


def test_the_gate_follows_the_context_and_beats_equal_weights():
    model = train("best")
    assert model.weights(["w0"]) != model.weights(["w39", "w38"])
    assert model.perplexity(DEV) < train("best", dev=None).perplexity(DEV)


def test_a_distribution_takes_one_parse_of_the_history_as_the_model_reads_it():
    predictor = Parities()
    model = train("best", predictor=predictor)
    predictor.calls.clear()
    model.distribution(["w0", "zebra"])
    assert predictor.calls == [[["w0", "<unk>"]]]


def test_models_share_the_parse_of_a_corpus():
    corpus, predictor = Corpus(TRAIN), Parities()
    for method in ("v", "n"):
        train(method, corpus, predictor=predictor)
    assert len(predictor.calls) == 1


def test_random_states_are_as_frequent_and_depend_on_the_prefix_alone():
    generator = random.Random(0)
    text = Corpus(generator.choices(VOCABULARY[2:], k=50) for _ in range(400))
    chance = Chance.like(np.repeat([0, 2, 3], [1, 6, 3]))
    states = chance.states(text, VOCABULARY)
    assert np.bincount(states) / len(states) == pytest.approx([0.1, 0, 0.6, 0.3], abs=0.03)
    assert chance.states(Corpus([text[1][:20]]), VOCABULARY).tolist() == states[51:72].tolist()


def test_mistakes_are_named(tmp_path):
    with pytest.raises(ValueError, match="no method '3c'; choose from best, nodes, v, n, vn, 1a"):
        train("3c")
    with pytest.raises(ValueError, match="no development sentences"):
        train("2b", dev=[])
    with pytest.raises(TypeError, match="a predictor of its own cannot be saved"):
        train("v").save(tmp_path / "model")
