"""The predictors of verbs and nouns, their gold standard, and their training."""

import json

import numpy as np
import pytest

from modelcc import LimitError, Limits, generate
from modelcc.languages import english, xbar
from modelcc.languages.treebank import read_trees
from modelcc.lm import FormatError
from modelcc.lm.prediction import (
    NOUN,
    STATES,
    TAG,
    VERB,
    Node,
    TransitionPredictor,
    english_predictor,
    network,
    training,
    transitions,
)
from modelcc.lm.prediction.__main__ import main
from modelcc.lm.prediction.analysis import example_of
from modelcc.lm.prediction.chart import ChartPredictor
from modelcc.lm.prediction.evaluation import evaluate
from modelcc.lm.prediction.moves import POPS, Moves
from modelcc.lm.prediction.nodes import DEPTH, due, packed, unpacked

WORLD = (
    "The/DET/2/det world/NOUN/5/nsubj of/ADP/4/case politics/NOUN/2/nmod has/VERB/0/root "
    "no/DET/7/det rules/NOUN/5/obj ./PUNCT/5/punct"
)
WANTS = "She/PRON/2/nsubj wants/VERB/0/root to/PART/4/mark leave/VERB/2/xcomp"
MAIL = "I/PRON/4/nsubj do/AUX/4/aux n't/PART/4/advmod e-mail/VERB/0/root"
SENTENCES = [
    ["the", "old", "man", "in", "the", "house", "has", "never", "seen", "a", "zorgle", "."],
    [],
    ["UNK", ")", "", "\0", "</s>", "İ", "12"],
    ["if", "it", "rains", ",", "we"],
]


def conllu(*sentences):
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            form, tag, head, relation = word.split("/")
            notes = "SpaceAfter=No" if form == "do" else "_"
            lines.append(f"{number}\t{form}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t{notes}")
        lines.append("")
    return "\n".join(lines)


def examples(*sentences):
    return [example_of(tree) for tree in read_trees(conllu(*sentences))]


def test_the_gold_standard_holds_what_open_elements_lack():
    (example,) = examples(WORLD)
    assert [unpacked(stack) for stack in example.stacks] == [
        (Node.CLAUSE,),
        (Node.NOUN_HEAD, Node.PREDICATE),
        (Node.PREDICATE,),
        (Node.PREPOSITIONAL_OBJECT, Node.PREDICATE),
        (Node.PREDICATE,),
        (),
        (Node.NOUN_HEAD,),
        (),
        (),
    ]


def test_the_gold_standard_is_cut_as_a_corpus_is():
    (example,) = examples(MAIL)
    assert example.words == ["i", "don't", "e", "-", "mail"]
    assert [due(stack) for stack in example.stacks] == [VERB, VERB, VERB, 0, 0, 0]


def test_the_gold_standard_takes_loose_accents():
    (example,) = examples("Cafe\u0301s/NOUN/2/nsubj close/VERB/0/root")
    assert example.words == ["caf\xe9s", "close"]


def test_precision_and_recall_leave_out_the_empty_prefix():
    class AlwaysVerb:
        def predict_all(self, sentences):
            return np.full(sum(len(words) + 1 for words in sentences), VERB, np.uint8)

    found = evaluate(AlwaysVerb(), examples(WORLD))
    assert (found.verb, found.noun, found.prefixes) == ((4, 8, 4), (0, 0, 3), 8)
    assert found.both[:] == (4, 8, 7)
    assert (found.both.precision, found.both.recall, found.both.f) == (4 / 8, 4 / 7, 8 / 15)


def test_moves_do_to_integers_what_they_would_to_lists():
    random, nodes = np.random.default_rng(0), list(Node)
    pushes = [(), (Node.NOUN_HEAD,), (Node.MARKER, Node.CLAUSE, Node.SUBJECT)]
    moves, every = Moves([packed(push) for push in pushes]), np.arange(len(POPS) * len(pushes))
    for depth in range(DEPTH + 1):
        stack = tuple(nodes[i] for i in random.integers(len(nodes), size=depth))
        wanted = [(push + stack[pop:])[:DEPTH] for pop in POPS for push in pushes]
        stacks = np.array([packed(stack)])
        assert [unpacked(each) for each in moves.results(stacks, every).tolist()] == wanted
        chances = random.dirichlet(np.ones(len(every)))
        bits = np.array([sum({node & 3 for node in each}) for each in wanted])
        best = np.argmax(chances * (bits == np.bincount(bits, chances).argmax()))
        assert unpacked(int(moves.taken(stacks, chances[None])[0])) == wanted[best]


@pytest.mark.parametrize("make", [english_predictor, ChartPredictor])
def test_an_answer_depends_on_no_later_word_and_no_other_sentence(make):
    predictor = make()
    alone = [predictor.states(s[:n])[-1] for s in SENTENCES for n in range(len(s) + 1)]
    assert predictor.states_all(iter(SENTENCES)).tolist() == alone
    assert predictor.predict_all(SENTENCES).tolist() == [state & 3 for state in alone]
    assert max(alone) < STATES
    assert len(predictor.predict_all([])) == 0
    with pytest.raises(TypeError, match="sequence of words"):
        predictor.predict("the dog")


@pytest.mark.parametrize("make", [english_predictor, ChartPredictor])
def test_english_predictions(make):
    found = make().predict(["the", "price", "of", "it", "rose"])
    assert found[:5].tolist() == [VERB, VERB | NOUN, VERB, VERB | NOUN, VERB]
    assert make().virtual_nodes(["the"]) == (Node.NOUN_HEAD, Node.PREDICATE)


def test_details_are_the_same_in_any_batch(monkeypatch):
    predictor = english_predictor()
    alone = [predictor.details_all([s[:n]])[-1] for s in SENTENCES for n in range(len(s) + 1)]
    monkeypatch.setattr(transitions, "_CHUNK", 3)
    monkeypatch.setattr(transitions, "_BATCH", 2)
    details = predictor.details_all(SENTENCES)
    assert details.tolist() == alone
    assert (details % STATES == predictor.states_all(SENTENCES)).all()
    tags = [network.TAGS[each] for each in (details[1:4] & TAG) >> transitions.TAG_SHIFT]
    assert tags == ["DET", "ADJ", "NOUN"]


def test_feeding_one_word_at_a_time_agrees_with_the_batch():
    predictor, words = english_predictor(), SENTENCES[0]
    progress = predictor.start()
    for length, word in enumerate(words, 1):
        progress.feed("because")
        progress = progress.feed(word)
        assert progress.virtual_nodes == predictor.virtual_nodes(words[:length])
        bits = progress.verb_due * VERB | progress.noun_due * NOUN
        assert bits == predictor.predict(words)[length]


def test_the_chart_predictor_starts_afresh_where_the_parser_gives_up():
    syntax = english.syntax(scorer=False, tokenized=True)
    parser = generate(xbar.Sentence, syntax=syntax, limits=Limits(length=10))
    with pytest.raises(LimitError):
        parser.prefix("we saw it the ")
    found = ChartPredictor(parser).predict(["we", "saw", "it", "the", "x" * 20])
    assert found[-2:].tolist() == [VERB | NOUN, VERB]


def test_gradients_agree_with_finite_differences():
    data = examples(WORLD, WANTS, MAIL) * 2
    learner = training.Learner(data, (3, 4, 5), np.random.default_rng(0))
    learner.weights = network.Weights(*(5.0 * each.astype(float) for each in learner.weights))
    batch, directions = learner.batch(data), np.random.default_rng(1)

    def run():
        learner.random = np.random.default_rng(2)
        return learner.gradients(batch)

    for array, gradient in zip(learner.weights, run()[1], strict=True):
        step = directions.standard_normal(array.shape) * 1e-7
        array += step
        above = run()[0]
        array -= 2 * step
        assert (above - run()[0]) / 2 == pytest.approx((gradient * step).sum(), rel=1e-4)
        array += step


def test_training_learns_a_small_treebank_and_survives_a_file(tmp_path):
    data = examples(WORLD, WANTS, MAIL)
    predictor = training.train(data * 10, epochs=400, sizes=(16, 24, 24))
    predictor.save(tmp_path / "p.npz")
    loaded = TransitionPredictor.load(tmp_path / "p.npz")
    assert evaluate(loaded, data).both.f == 1
    assert loaded.fingerprint == predictor.fingerprint != english_predictor().fingerprint


def test_a_damaged_file_is_refused(tmp_path):
    path = tmp_path / "p.npz"
    training.train(examples(WANTS), epochs=1, sizes=(2, 2, 2)).save(path)
    whole, arrays = path.read_bytes(), dict(np.load(path))
    np.savez(path, **arrays | {"moves": arrays["moves"][:, 1:]})
    misshapen, header = path.read_bytes(), json.loads(arrays["header"].tobytes())
    header["pushes"][0] = 1.5
    np.savez(path, **arrays | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)})
    for content in (misshapen, path.read_bytes(), whole[:200], b"", b"words"):
        path.write_bytes(content)
        with pytest.raises(FormatError, match=r"not a saved predictor|damaged"):
            TransitionPredictor.load(path)


def test_the_command_trains_and_scores(tmp_path, capsys):
    treebank, model = str(tmp_path / "t.conllu"), str(tmp_path / "p.npz")
    (tmp_path / "t.conllu").write_text(conllu(WORLD, WANTS))
    main([treebank, "--train", treebank, "--model", model, "--chart"])
    assert capsys.readouterr().out.count("on 12 prefixes") == 2
    with pytest.raises(SystemExit, match="2"):
        main([str(tmp_path / "missing")])
