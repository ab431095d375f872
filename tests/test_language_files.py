"""Damaged and oddly saved files: treebanks, examples, and what training writes."""

import gzip
import json
import lzma
import re
import shutil

import attrs
import numpy as np
import pytest

from modelcc import Error, ModelError
from modelcc.languages import contractions, english
from modelcc.languages.english import pronouns, valence
from modelcc.languages.english.pronouns.evaluation import read_examples
from modelcc.languages.english.pronouns.wordlists import word_lists
from modelcc.languages.english.valence import train as frames
from modelcc.languages.network import Weights
from modelcc.languages.parameters import Parameters
from modelcc.languages.treebank import TreebankError, format_conllu, read_treebank, read_trees
from modelcc.languages.valence import Valence
from tests.test_languages import TREEBANK, run

NETWORK = english.LANGUAGE.directory / "network.npz"
EMPTY = {
    Parameters: {"version": 2, "words": {}, "classes": {}, "present": {}, "more": {}},
    Valence: {"version": 1, "frames": {}, "lemmas": {}, "participles": [], "shown": {}},
    pronouns.Model: {"version": 1, "words": {}, "weights": {}},
}


@pytest.fixture
def file(tmp_path):
    def write(content, name="file"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def packed(content):
    return lzma.compress(json.dumps(content).encode(), preset=0)


@pytest.mark.parametrize("cls", [*EMPTY, Weights])
@pytest.mark.parametrize(
    "content", [b"", b"text", packed({})[:-9], packed([]), packed({})], ids=len
)
def test_a_file_of_another_kind_is_a_model_error(file, cls, content):
    with pytest.raises(ModelError) as caught:
        cls.load(path := file(content))
    assert caught.value.where == str(path)


@pytest.mark.parametrize(
    ("cls", "field", "value"),
    [
        (Parameters, "words", None),
        (Parameters, "words", {"dog": {"NOUN": 1}}),
        (Parameters, "classes", {"Verb": "0.5"}),
        (Parameters, "present", {"Sentence.nothing": 0.5}),
        (Parameters, "more", {"Sentence.strays": [0]}),
        (Valence, "frames", {"do": {"NP": -1}}),
        (Valence, "shown", {"NP": {"NP": 0}}),
        (Valence, "participles", "done"),
        (pronouns.Model, "words", {"NOUN": ["dog"]}),
        (pronouns.Model, "weights", {"none": [1, 1, 1]}),
        (pronouns.Model, "weights", {"none": [1, 1, 1, -1e9]}),
    ],
)
def test_a_malformed_field_is_named(file, cls, field, value):
    assert isinstance(cls.load(file(packed(EMPTY[cls]))), cls)
    with pytest.raises(ModelError, match=f"its field '{field}' is missing or malformed"):
        cls.load(file(packed(EMPTY[cls] | {field: value})))


@pytest.mark.parametrize(
    "damage", [lambda values: values[1:], lambda values: values * np.nan, None]
)
def test_a_network_with_a_wrong_array_is_refused(tmp_path, damage):
    weights = Weights.load(NETWORK)
    bias = weights.arrays.pop("tags.bias")
    weights.arrays.update({"tags.bias": damage(bias)} if damage else {})
    weights.save(tmp_path / "network.npz")
    with pytest.raises(ModelError, match=r"its array 'tags\.bias' is missing or malformed"):
        Weights.load(tmp_path / "network.npz")


@pytest.mark.parametrize("words", ['"do not"', '["don"]', '["do", ""]', '["do", 1]', "null"])
def test_a_bad_contraction_is_named(file, tmp_path, words):
    shutil.copy(NETWORK, tmp_path)
    file(f'{{"dont": {words}}}', "contractions.json")
    with pytest.raises(ModelError, match="'dont' needs a list of two or more words"):
        attrs.evolve(english.LANGUAGE, directory=tmp_path).parse("I dont")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_contractions_may_be_edited_on_windows(file, encoding):
    path = file('{\r\n"às": ["a", "as"]\r\n}'.encode(encoding))
    assert contractions.load(path) == {"às": ["a", "as"]}


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + TREEBANK.replace("\n", "\r\n"),
        TREEBANK.replace("\n", " \n"),
        TREEBANK.replace("nsubj\t_\t_", "nsubj\t_\tCorrectSpaceAfter=No"),
        gzip.compress(TREEBANK.encode()),
        lzma.compress(TREEBANK.encode()),
    ],
    ids=["windows", "trailing spaces", "a similar note", "gzip", "xz"],
)
def test_a_treebank_is_the_same_however_it_is_saved(file, content):
    assert read_treebank(str(file(content))) == list(read_trees(TREEBANK))


def test_lemmas_and_features_are_kept():
    text = TREEBANK.replace("know\t_\tVERB\t_\t_", "know\tknow\tVERB\t_\tVerbForm=Inf")
    [tree] = read_trees(text)
    assert format_conllu(tree) + "\n" == text


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("2-3", "2-1", "line 3 is not CoNLL-U: the range 2-1 needs two words or more"),
        ("2-3", "2-", "line 3 is not CoNLL-U: '2-' is not the number of a word"),
        ("5\t.", "5.\t.", "line 7 is not CoNLL-U: '5.' is not the number of a word"),
        ("3\tn't", "3-4\tn't", "line 5 is not CoNLL-U: word 3 should come next"),
        ("4\taux", "4.0\taux", "line 4 is not CoNLL-U: the head '4.0' is not the number of a word"),
    ],
)
def test_a_bad_number_in_a_treebank_is_explained(file, old, new, problem):
    with pytest.raises(TreebankError) as caught:
        read_treebank(path := file(TREEBANK.replace(old, new)))
    assert str(caught.value) == f"{path}: {problem}"


def test_a_treebank_without_heads_is_not_scored(file):
    result = run("evaluate", "english", path := file(TREEBANK.replace("\t4\t", "\t_\t")))
    assert result.exit_code == 1
    assert f"{path}: before line 8: the heads of" in result.stderr


def test_a_treebank_with_other_tags_is_not_trained_on(file, tmp_path):
    path = file(TREEBANK.replace("PRON", "PRP"))
    result = run("train", "english", path, "--epochs", 0, "--output", tmp_path / "model")
    assert (result.exit_code, "has the tag 'PRP'" in result.stderr) == (1, True)
    assert not (tmp_path / "model").exists()


def test_frames_are_not_replaced_by_none(file, capsys):
    output = file(valence.FRAMES.read_bytes(), "frames")
    with pytest.raises(SystemExit):
        frames.main([str(file("")), f"--output={output}"])
    assert "the files have no verb" in capsys.readouterr().err
    assert output.read_bytes() == valence.FRAMES.read_bytes()


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (b'{"text": 1, "pronoun": [0, 2], "antecedents": []}', '"text" is not a string'),
        (b'{"text": "He", "pronoun": ["0", 2], "antecedents": []}', "'0' is not an offset"),
        (b'{"text": "He", "pronoun": [0, 2], "antecedents": [[7, 9]]}', "7 is not an offset"),
        (b'{"text": "caf\xe9"}', "byte 0xe9 is not UTF-8"),
        (packed({})[:20], "the xz data is cut short"),
    ],
)
def test_a_bad_pronoun_example_is_explained(file, line, problem):
    with pytest.raises(Error, match=f"line 1: {re.escape(problem)}"):
        read_examples(file(line))


def test_a_wordnet_index_that_does_not_fit_its_data_is_reported(file, tmp_path):
    file("", "data.noun")
    file("\naunt n 1 0 1 0 00000001\n", "index.noun")
    with pytest.raises(Error, match=r"index\.noun, line 2: it lists no sense"):
        word_lists(file(TREEBANK), tmp_path, file("", "text"))
