"""The other bundled languages, CoNLL-U, and the commands that train and evaluate."""

import importlib
import json

import conllu
import numpy as np
import pytest
from typer.testing import CliRunner

from modelcc import Limits, ModelError, generate, span, walk
from modelcc.cli import app
from modelcc.languages import BUNDLED, contractions, english, network, xbar
from modelcc.languages.dependencies import to_tree
from modelcc.languages.evaluation import evaluate_text
from modelcc.languages.language import Language
from modelcc.languages.network import Weights
from modelcc.languages.treebank import TreebankError, format_conllu, read_trees

TREEBANK = """\
# text = I don't know.
1	I	_	PRON	_	_	4	nsubj	_	_
2-3	don't	_	_	_	_	_	_	_	_
2	do	_	AUX	_	_	4	aux	_	_
3	n't	_	PART	_	_	4	advmod	_	_
4	know	_	VERB	_	_	0	root	_	SpaceAfter=No
5	.	_	PUNCT	_	_	4	punct	_	_

"""


def run(*arguments, input=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=input)


def language(name):
    return importlib.import_module(f"modelcc.languages.{name}")


@pytest.fixture
def treebank(tmp_path):
    path = tmp_path / "tiny.conllu"
    path.write_text(TREEBANK * 3)
    return path


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("spanish", "El niño tiene la casa del rey.", "El niño tiene la casa de el rey ."),
        ("portuguese", "O menino viu a casa do rei.", "O menino viu a casa de o rei ."),
        ("french", "L'enfant voit la maison du roi.", "L' enfant voit la maison de le roi ."),
        ("italian", "Il ragazzo vede la casa del re.", "Il ragazzo vede la casa di il re ."),
        ("german", "Der Mann sieht das Haus am See.", "Der Mann sieht das Haus an dem See ."),
    ],
)
def test_each_language_finds_subject_and_object(name, text, words):
    [sentence] = language(name).parse(text)
    tree = to_tree(sentence)
    assert ([token.form for token in tree.tokens], tree.text) == (words.split(), text)
    assert [tree.tokens[index].relation for index in (1, 2, 4)] == ["nsubj", "root", "obj"]


@pytest.mark.parametrize("name", BUNDLED)
def test_each_language_has_constant_probabilities_and_credits(name):
    assert span(language(name).parser(scorer=False).parse("Maria")).text == "Maria"
    assert "CC BY" in (language(name).LANGUAGE.directory / "CREDITS.md").read_text("utf-8")


def test_a_pronoun_finds_a_noun_of_an_earlier_sentence():
    _, second = language("spanish").parse("Llegó María. Ella tiene hambre.")
    [pronoun] = [word for word in walk(second) if type(word) is xbar.Pronoun]
    assert pronoun.antecedent.text == "María"


@pytest.mark.parametrize(
    ("name", "text"),
    [("spanish", "Llegó el libro. Quiero hacerlo."), ("portuguese", "Vi Pedro. Eu falei dele.")],
)
def test_so_does_a_pronoun_inside_a_written_word(name, text):
    first, second = language(name).parse(text)
    [pronoun] = [word for word in walk(second) if type(word) is xbar.Pronoun]
    assert any(word is pronoun.antecedent for word in walk(first))


@pytest.mark.parametrize("name", BUNDLED)
@pytest.mark.parametrize(
    "text",
    ["", "\ufeff \ufeff", "?!... ,,", "👩\u200d👧 🇫🇷.", "a\0b \0", "\ud800 a\udc00", "x" * 9999],
    ids=lambda text: ascii(text[:5]),
)
def test_odd_text_is_read_whole(name, text):
    found = " ".join(to_tree(sentence).text for sentence in language(name).parse(text))
    assert found == text.strip("\ufeff ")


def test_conllu_is_written_as_it_was_read():
    [tree] = read_trees(TREEBANK)
    assert format_conllu(tree) + "\n" == TREEBANK


@pytest.mark.parametrize(
    "text",
    ["1\tonly", TREEBANK.replace("\t4\tnsubj", "\t9\tnsubj"), TREEBANK.replace("5\t.", "7\t.")],
)
def test_bad_conllu_is_refused_with_its_line(text):
    with pytest.raises(TreebankError, match=r"line \d is not CoNLL-U"):
        list(read_trees(text))
    assert run("parse", "english", "--input", "conllu", input=text).exit_code == 1


def test_the_command_writes_conllu():
    result = run("parse", "english", "--text", "I don't know.", "--format", "conllu")
    assert result.stdout == f"# sent_id = 1\n{TREEBANK}"


def test_each_line_is_one_tree_however_long():
    lines = ["It works. It does.", "we saw New York, " * 100]
    result = run("parse", "english", "--lines", "--format", "conllu", input="\n".join(lines))
    for line, sentence in zip(lines, conllu.parse(result.stdout), strict=True):
        assert sentence.metadata["text"] == line.strip()
        assert [token["deprel"] for token in sentence if token["head"] == 0] == ["root"]


def test_conllu_words_can_be_the_input(treebank):
    result = run("parse", "english", treebank, "--format", "conllu")
    assert list(read_trees(result.stdout)) == list(read_trees(TREEBANK * 3))
    ranked = run("parse", "english", treebank, "--top", 2, "--format", "json").stdout
    assert [json.loads(line)["rank"] for line in ranked.splitlines()] == [1, 2] * 3


def test_a_sentence_that_is_too_hard_to_rank_gives_its_best_reading(monkeypatch):
    limits = Limits(candidates=1000)
    parser = generate(xbar.Sentence, syntax=english.syntax(), limits=limits)
    monkeypatch.setattr(Language, "parser", lambda self: parser)
    text = "Her cook saw his duck and her fish fly by his watch\n\nGo home."
    result = run("parse", "english", "--text", text, "--top", 2, "--format", "json")
    assert [json.loads(line)["rank"] for line in result.stdout.splitlines()] == [1, 1, 2]
    assert "his watch' has too many readings to rank" in result.stderr


def test_other_models_have_no_conllu():
    assert run("parse", "examples.json_model:parser", "--format", "conllu").exit_code == 2


@pytest.mark.parametrize("options", [[], ["--raw"]])
def test_the_command_evaluates(treebank, options):
    assert "LAS             100.00" in run("evaluate", "english", treebank, *options).stdout


def test_wrong_heads_and_relations_lower_the_scores():
    other = TREEBANK.replace("4\tadvmod", "2\tadvmod").replace("nsubj", "obj")
    result = evaluate_text(list(read_trees(other)), english.parse)
    assert result[:4] == pytest.approx((1, 1, 0.8, 0.6))


def test_contractions_are_learned():
    assert contractions.learned(read_trees(TREEBANK * 2)) == {"don't": ("do", "n't")}


def test_counting_needs_no_network(treebank, tmp_path):
    assert run("train", "english", treebank, "--epochs", 0, "--output", tmp_path).exit_code == 0
    result = run("evaluate", "english", treebank, "--no-scorer", "--model", tmp_path)
    assert "UAS             100.00" in result.stdout
    result = run("evaluate", "english", treebank, "--model", tmp_path)
    assert (result.exit_code, "network.npz" in result.stderr) == (2, True)


def test_training_is_seeded_and_learns(treebank, tmp_path):
    pytest.importorskip("torch")
    for name in "ab":
        run("train", "english", treebank, "--epochs", 40, "--output", tmp_path / name)
    first, second = (Weights.load(tmp_path / name / "network.npz").arrays for name in "ab")
    assert all(np.array_equal(first[name], second[name]) for name in first)
    result = run("evaluate", "english", treebank, "--model", tmp_path / "a")
    assert "LAS             100.00" in result.stdout


def test_a_network_file_of_another_version_is_refused(tmp_path, monkeypatch):
    Weights([], [], [], [], {}).save(tmp_path / "network.npz")
    monkeypatch.setattr(network, "FORMAT", network.FORMAT._replace(version=99))
    with pytest.raises(ModelError, match="not 99; train the language again"):
        Weights.load(tmp_path / "network.npz")
