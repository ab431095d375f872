"""Texts, ARPA files and saved models as other systems write them, and when they are damaged."""

import gzip
import io
import json
import random
import unicodedata
import zipfile
from functools import cache, partial
from pathlib import Path

import numpy as np
import pytest

from modelcc.lm import (
    LSA,
    Corpus,
    FormatError,
    LanguageModel,
    MaxEnt,
    Mixture,
    NGram,
    ParserModel,
    SVDBigram,
    SyntaxNGram,
    ValenceModel,
)

TEXT = "the dog saw a cat\na cat sleeps\n\nwe saw the café\n"
TRAIN = Corpus.from_text(TEXT)
TEST = [["the", "cat", "saw", "a", "zebra"]]
TRAINERS = {
    "ngram": partial(NGram.train, order=2),
    "svd": partial(SVDBigram.train, dimensions=2),
    "lsa": partial(LSA.train, order=1, dimensions=2),
    "maxent": partial(MaxEnt.train, size=16),
    "parser": ParserModel.train,
    "valence": ValenceModel.train,
    "syntax": partial(SyntaxNGram.train, order=2, method="v"),
    "control": partial(SyntaxNGram.train, order=2, method="v", control=True),
    "mixture": lambda text: Mixture([NGram.train(text, 1), NGram.train(text, 2)]),
}


@cache
def trained(kind):
    return TRAINERS[kind](TRAIN)


@pytest.fixture(autouse=True)
def directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def refusal(read, name, content=None):
    if content is not None:
        Path(name).write_bytes(content)
    with pytest.raises(FormatError) as caught:
        read(name)
    return str(caught.value)


def mutations(data, count):
    generator = random.Random(0)
    for _ in range(count):
        place = generator.randrange(len(data))
        flipped = data[place] ^ 1 << generator.randrange(8)
        yield data[:place]
        yield data[:place] + bytes([flipped]) + data[place + 1 :]


@pytest.mark.parametrize("split", [{}, {"split": str.split}])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("windows", TEXT.replace("\n", "\r\n").encode("utf-8-sig")),
        ("mac", TEXT.replace("\n", "\r").encode()),
        ("marked", "\n".join(s and f"<s> {s} </s>\r" for s in TEXT.split("\n")).encode()),
        ("TEXT.GZ", gzip.compress(TEXT.encode())),
    ],
    ids=["windows", "mac", "marked", "packed"],
)
def test_a_text_reads_the_same_however_it_was_saved(name, content, split):
    Path(name).write_bytes(content)
    assert Corpus.read(name, **split).documents() == TRAIN.documents()


def test_an_accent_is_the_same_joined_or_loose():
    assert Corpus.from_text(unicodedata.normalize("NFD", TEXT)).documents() == TRAIN.documents()


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_an_arpa_file_reads_the_same_however_it_was_saved(line_end):
    trained("ngram").write_arpa("m.arpa")
    content = Path("m.arpa").read_text("utf-8").replace("\n", line_end)
    Path("m.arpa").write_bytes(content.encode("utf-8-sig"))
    expected = trained("ngram").distribution(["the"])
    assert NGram.read_arpa("m.arpa").distribution(["the"]) == pytest.approx(expected)


def test_a_text_in_another_encoding_is_refused_with_its_line():
    assert refusal(Corpus.read, "text", TEXT.encode("cp1252")) == (
        "text:4: this is not UTF-8 text (byte 0xe9); save it as UTF-8"
    )


@pytest.mark.parametrize("read", [Corpus.read, NGram.read_arpa])
@pytest.mark.parametrize("content", ["ab".encode("utf-16"), "ab".encode("utf-16-le")], ids=str)
def test_utf16_is_named(read, content):
    assert refusal(read, "file", content).startswith("file: this is UTF-16 or binary, not UTF-8")


def test_an_arpa_file_is_packed_whatever_the_case_of_its_name():
    trained("ngram").write_arpa("M.ARPA.GZ")
    assert gzip.decompress(Path("M.ARPA.GZ").read_bytes()).startswith(b"\\data\\")


def test_the_unknown_word_must_be_in_the_arpa_file():
    trained("ngram").write_arpa("m.arpa")
    assert refusal(partial(NGram.read_arpa, unknown="UNK"), "m.arpa") == (
        "m.arpa: the unknown word 'UNK' is not among the 1-grams"
    )


def test_a_mutated_arpa_file_is_refused_or_usable():
    trained("ngram").write_arpa("m.arpa")
    for content in mutations(Path("m.arpa").read_bytes(), 100):
        Path("m.arpa").write_bytes(content)
        try:
            model = NGram.read_arpa("m.arpa")
        except FormatError as error:
            assert error.path == "m.arpa"
        else:
            assert np.isfinite(model.token_probabilities(TEST)).all()


def test_a_file_of_version_1_gives_the_perplexities_that_it_gave():
    """It holds an NGram, an SVDBigram, an LSA, a MaxEnt, an RNN and a SyntaxNGram."""
    mixture = Mixture.load(Path(__file__).with_name("lm_version_1.npz"))
    expected = [9.85889, 9.56257, 460.66931, 8.53297, 9.83126, 10.99509]
    assert [model.perplexity(TEST) for model in mixture.models] == pytest.approx(expected, 1e-5)
    assert mixture.tokenized is None


def test_a_mutated_model_is_refused_or_the_same():
    trained("ngram").save("m")
    for content in mutations(Path("m").read_bytes(), 200):
        Path("m").write_bytes(content)
        try:
            model = LanguageModel.load("m")
        except FormatError as error:
            assert error.path == "m"
        else:
            assert model.perplexity(TEST) == trained("ngram").perplexity(TEST)


def test_an_array_is_read_to_its_end():
    """`np.load` would stop where the shape says, before the checksum is compared."""
    np.save(member := io.BytesIO(), np.zeros(90_000, np.uint8))
    with zipfile.ZipFile("m", "w") as archive:
        archive.writestr("header.npy", member.getvalue())
    content = Path("m").read_bytes().replace(b"(90000,)", b"(10000,)")
    assert refusal(LanguageModel.load, "m", content) == (
        "m: the array 'header' cannot be read (it is longer than its shape)"
    )


def test_another_kind_of_model_is_refused():
    trained("svd").save("m")
    assert refusal(NGram.load, "m") == "m: holds a model of type SVDBigram, not NGram"


def changed(kind, change):
    """Why the file is refused after `change(header, arrays)`."""
    trained(kind).save("m.npz")
    with np.load("m.npz") as archive:
        arrays = dict(archive)
    header = json.loads(arrays.pop("header").tobytes())
    change(header, arrays)
    np.savez("m.npz", header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    return refusal(LanguageModel.load, "m.npz")


@pytest.mark.parametrize(
    ("kind", "keys", "value", "problem"),
    [
        ("ngram", ["version"], 3, "in format 3, and this modelcc reads formats 1 to 2"),
        ("ngram", ["format"], "x", "this is not a saved language model"),
        ("ngram", ["models"], [], "the header is damaged: it lists no model"),
        ("ngram", ["models", 0, "kind"], "Path", "no model of type 'Path'"),
        ("ngram", ["models", 0, "tokenized"], "no", "'tokenized' cannot be 'no'"),
        ("ngram", ["models", 0, "arrays"], [], "model 0 (NGram) is damaged: it lacks 'shape'"),
        ("ngram", ["vocabularies", 0, 0], "x", "a vocabulary must start with </s>"),
        ("ngram", ["vocabularies", 0, 2], 7, "a word must be a string, not 7"),
        ("mixture", ["models", 2, "parts", 0], -1, "there is no model -1"),
        ("lsa", ["models", 1, "settings"], {}, "it lacks 'strengths'"),
        ("svd", ["models", 2, "parts"], [0], "it must hold one GoodTuringBigram"),
        ("syntax", ["models", 0, "settings", "predictor"], "", "train the model again"),
        ("syntax", ["models", 0, "settings", "splits", 0, 0], 5, "no method splits by 5"),
        ("syntax", ["models", 0, "settings", "splits", 0, 1], [], "a level for each feature"),
    ],
)
def test_a_changed_header_is_refused(kind, keys, value, problem):
    def change(header, _):
        for key in keys[:-1]:
            header = header[key]
        header[keys[-1]] = value

    assert problem in changed(kind, change)


@pytest.mark.parametrize(
    ("kind", "name", "change", "problem"),
    [
        ("ngram", "0.shape", lambda _: np.array([{}]), "allow_pickle"),
        ("ngram", "0.shape", lambda array: array * [1, 9], "does not match its vocabulary"),
        ("ngram", "0.entries1", np.flip, "out of order"),
        ("ngram", "0.probabilities1", lambda array: array + 1, "no probability"),
        ("svd", "2.left", lambda array: array * np.nan, "other than finite numbers"),
        ("svd", "2.right", np.transpose, "'right' cannot be float32 of shape (2, 10)"),
        ("svd", "2.pairs", np.flip, "do not match its vocabulary"),
        ("lsa", "1.weights", np.atleast_2d, "one vector and one weight"),
        ("maxent", "0.weights", lambda array: array * 1j, "other than finite numbers"),
        ("parser", "0.words0", lambda array: array + 99, "no distribution"),
        ("valence", "1.words", np.negative, "do not sum to 1"),
        ("syntax", "0.coefficients", np.atleast_3d, "'coefficients' cannot be"),
        ("control", "0.frequencies", np.zeros_like, "random states are out of range"),
    ],
)
def test_a_changed_array_is_refused(kind, name, change, problem):
    assert problem in changed(kind, lambda _, arrays: arrays.update({name: change(arrays[name])}))
