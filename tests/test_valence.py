import lzma
import math
import pickle
from functools import cache

import pytest

from modelcc import Limits, ModelError, constraint, generate, walk
from modelcc.languages import english, xbar
from modelcc.languages.english import valence
from modelcc.languages.english.valence import train
from modelcc.languages.english.valence.comparison import comparison
from modelcc.languages.language import combined
from modelcc.languages.treebank import read_treebank, read_trees
from modelcc.languages.valence import FRAMES, Estimator, Valence

# Each word is form/tag/head/relation, and the verb that matters has the lemma "do".
TREES = [
    ("0", "did/VERB/0/root", "0"),
    ("PP", "did/VERB/0/root in/ADP/3/case it/PRON/1/obl", "PP"),
    ("inf-S", "did/VERB/0/root to/PART/3/mark go/VERB/1/xcomp", "inf-S"),
    ("inf-S PP", "did/VERB/0/root for/SCONJ/4/mark us/PRON/4/nsubj go/VERB/1/ccomp", "inf-S PP"),
    ("wh-S", "did/VERB/0/root who/PRON/3/nsubj left/VERB/1/ccomp", "wh-S"),
    ("that-S", "did/VERB/0/root we/PRON/3/nsubj left/VERB/1/ccomp", "that-S"),
    ("verb-ing", "did/VERB/0/root going/VERB/1/xcomp", "verb-ing"),
    ("perception", "did/VERB/0/root us/PRON/1/obj go/VERB/1/xcomp", "perception"),
    ("NP", "what/PRON/2/obj did/VERB/0/root", "0"),
    ("NP NP", "did/VERB/0/root us/PRON/1/iobj it/PRON/1/obj", "NP NP"),
    ("NP PP", "did/VERB/0/root it/PRON/1/obj to/ADP/4/case us/PRON/1/obl", "NP PP"),
    ("NP inf-S", "did/VERB/0/root us/PRON/1/obj to/PART/4/mark go/VERB/1/xcomp", "NP inf-S"),
    ("NP wh-S", "did/VERB/0/root us/PRON/1/iobj why/ADV/1/ccomp", "NP wh-S"),
    ("NP that-S", "did/VERB/0/root us/PRON/1/iobj we/PRON/4/nsubj go/VERB/1/ccomp", "NP that-S"),
    ("other", "did/VERB/0/root it/PRON/1/obj easy/ADJ/1/xcomp", "other"),
    ("passive", "was/AUX/2/aux:pass done/VERB/0/root by/ADP/4/case us/PRON/2/obl:agent", "PP"),
    ("quote", "go/VERB/2/ccomp did/VERB/0/root", "0"),
]


def conllu(tree):
    rows = []
    for number, word in enumerate(tree.split(), 1):
        form, tag, head, relation = word.split("/")
        lemma, features = "do" if head == "0" else form, "Voice=Pass" if form == "done" else "_"
        rows.append(f"{number}\t{form}\t{lemma}\t{tag}\t_\t{features}\t{head}\t{relation}\t_\t_\n")
    return "".join(rows) + "\n"


@pytest.mark.parametrize(("frame", "tree", "shown"), TREES, ids=FRAMES)
def test_each_frame_is_counted(frame, tree, shown):
    counted = train.train(read_trees(conllu(tree)))
    assert counted.frames["do"] == {frame: 1}
    assert shown in counted.shown[frame]


def test_the_command_saves_and_compares(tmp_path, capsys):
    (tmp_path / "trees").write_text(conllu(TREES[1][1]) * 20)
    (tmp_path / "report").write_text(f"| VERB | 1. [O] |\n| do | 0 | 7 {'| 0 ' * 14}|\n")
    options = [f"--output={tmp_path / 'out'}", f"--compare={tmp_path / 'report'}"]
    train.main([str(tmp_path / "trees"), *options])
    assert "| do | 7 | 20 | PP 100% | PP 100% | 0.00 |" in capsys.readouterr().out
    assert Valence.load(tmp_path / "out") == train.train(read_treebank(tmp_path / "trees"))


def test_divergence_is_one_without_a_common_frame():
    counted = Valence({"do": {"NP": 20}}, {}, [], {"NP": {"NP": 20}})
    assert "| PP 100% | NP 100% | 1.00 |" in comparison(counted, f"| do | 0 | 7 {'| 0 ' * 14}|")


@cache
def bundled():
    return Valence.load(valence.FRAMES)


@pytest.mark.parametrize("lemma", ["tell", "debate", "no such verb"])
def test_smoothing_leaves_every_frame_possible(lemma):
    distribution = bundled().distribution(lemma)
    assert sum(distribution.values()) == pytest.approx(1) and min(distribution.values()) > 0


def test_a_participle_may_lack_its_object():
    frames = {"elect": {"passive": 50, "NP": 50}}
    shown = {"passive": {"0": 100}, "NP": {"NP": 500}, "0": {"0": 400}}
    counted = Valence(frames, {"elected": "elect", "elects": "elect"}, ["elected"], shown)
    assert counted.odds("elected")["0"] > 0.9 > 0.2 > counted.odds("elects")["0"]


def frame_factor(text):
    estimator = Estimator(bundled(), valence.clause_slot, 1)
    phrases = (each for each in walk(english.parse(text)[0]) if isinstance(each, xbar.VerbalPhrase))
    return estimator.frame_probability(next(phrases))


def test_a_verbs_rare_frames_are_marked_down():
    assert frame_factor("We want to leave.") == frame_factor("We said that it works.") == 1
    assert frame_factor("We want that it works.") < 0.2
    assert frame_factor("We arrived the box.") < 0.5


@pytest.mark.parametrize(("scorer", "text"), [(False, "told dogs"), (True, "We want to go")])
def test_promises_do_not_change_the_sums(scorer, text):
    base = english.syntax(scorer=scorer)
    estimator = Estimator(bundled(), valence.clause_slot, 1)
    promised = estimator.added_to(base, [english.agreement.agrees])
    lapsed = combined(promised, {xbar.Sentence: [constraint(lambda sentence: True)]})
    with_promises, without, plain = (
        generate(xbar.Sentence, syntax=syntax).parse_all(text)
        for syntax in (promised, lapsed, base)
    )
    assert with_promises.count() == without.count() == plain.count()
    assert with_promises.log_probability == pytest.approx(without.log_probability)
    assert with_promises.log_probability < plain.log_probability


def test_sums_stay_polynomial():
    syntax = valence.added_to(english.syntax(scorer=False))
    parser = generate(xbar.Sentence, syntax=syntax, limits=Limits(seconds=60))
    forest = parser.parse_all("We gave Ann books" + " in town" * 4)
    assert 10**9 < forest.count() < math.inf


def test_a_parser_with_valence_pickles_and_explains():
    parser = generate(xbar.Sentence, syntax=valence.added_to(english.syntax(scorer=False)))
    reading = pickle.loads(pickle.dumps(parser)).parse_all("We arrived the box").best()
    assert "frame_probability" in str(reading.explain())


def test_bad_arguments_are_model_errors(tmp_path):
    with pytest.raises(ModelError, match="the weight is -1"):
        valence.added_to({}, weight=-1)
    (path := tmp_path / "frames").write_bytes(lzma.compress(b'{"version": 0}'))
    with pytest.raises(ModelError, match="version 0, not 1; count the frames again"):
        valence.added_to({}, path=path)
