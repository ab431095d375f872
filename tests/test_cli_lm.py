"""`modelcc lm`, and the command that makes the language models' table."""

import lzma
import math
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from typer.testing import CliRunner

from benchmarks import language_models
from modelcc.cli import app
from modelcc.cli.lm.training import Kind
from modelcc.lm import Corpus, NGram

TEXT = "The dog saw a cat.\nThe dog sleeps.\n\nA cat saw the dog.\nWe saw the garden.\n"


@pytest.fixture(autouse=True)
def directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text").write_text(TEXT)
    Path("dev").write_text("The cat saw a zebra.\n")
    NGram.train(Corpus.from_text(TEXT), 2).save("plain")


def run(command, status=0):
    result = CliRunner().invoke(app, ["lm", *command.split()], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


def test_train_score_and_next_agree_with_the_library():
    model = NGram.train(Corpus.from_text(TEXT), 3)
    assert run("train text --order 3 --output m") == "Wrote m (25 tokens, a vocabulary of 11).\n"
    perplexity = model.perplexity(Corpus.read("dev"))
    expected = f"Sentences   1\nTokens      7\nUnknown     1\nPerplexity  {perplexity:.2f}\n"
    assert run("score m dev") == expected
    total = -7 * math.log(perplexity)
    assert run("score m dev --sentences") == f"{total:.4f}\tthe cat saw a zebra .\n"
    assert run("next m The --top 1") == f"{model.distribution(['the'])['dog']:.4f}\tdog\n"


@pytest.mark.parametrize(
    "options",
    [
        *(f"--kind {kind}" for kind in Kind),
        "--kind syntax --dev dev --method 2b --prune --control --order 3",
        "--kind svd --dev dev --dimensions 2",
        "--kind lsa --dev dev --dimensions 2 --order 2",
        "--kind valence --base plain --dev dev",
        "--kind maxent --predictions --epochs 1 --seed 1 --order 2",
        "--kind rnn --layer input --hidden 4 --epochs 1",
        "--tokenized --min-count 2 --vocabulary-size 3",
    ],
)
def test_every_kind_trains_and_answers(options):
    if "rnn" in options and not find_spec("torch"):
        pytest.skip("needs PyTorch")
    run(f"train text --output m {options}")
    assert len(run("next m the --top 3 --document dev").splitlines()) == 3


def test_models_convert_and_mix():
    run("convert plain m.arpa.gz")
    assert run("score m.arpa.gz dev") == run("score plain dev")
    assert run("mix plain m.arpa.gz --dev dev --output both") == (
        "0.5000\tplain\n0.5000\tm.arpa.gz\nWrote both.\n"
    )
    assert run("score both dev") == run("score plain dev")


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("train none --output m", 2, "cannot read none: No such file or directory"),
        ("train empty --output m", 1, "empty has no sentences"),
        ("train bad.gz --output m", 1, "bad.gz: the gzip data is cut short"),
        ("train latin --output m", 1, "latin:1: this is not UTF-8 text"),
        ("train text --output text", 2, "would overwrite text, which is an input"),
        ("train text --output none/m", 2, "there is no directory none"),
        ("train text --output m --dev dev", 2, "--dev does not apply to --kind ngram"),
        ("train text --output m --kind syntax --method x", 2, "there is no method 'x'"),
        ("train text --output m.arpa --kind svd", 2, "can only hold a plain n-gram model"),
        ("train text --output m --kind lsa --base plain --order 2", 2, "brings its own"),
        ("score text text", 1, "text: this is not a saved language model"),
        ("next plain --unknown UNK", 2, "--unknown is for ARPA files"),
        ("mix plain --dev dev --output m --unknown UNK", 2, "--unknown is for ARPA files"),
    ],
)
def test_failures_say_what_is_wrong(command, status, message):
    Path("empty").touch()
    Path("bad.gz").write_bytes(b"\x1f\x8b\x08")
    Path("latin").write_bytes(b"caf\xe9")
    assert message in run(command, status)
    assert not Path("m").exists()


def test_a_model_splits_texts_as_it_was_trained():
    model = NGram.train(Corpus.from_text(TEXT, str.split))
    perplexity = model.perplexity(Corpus.read("dev", str.split))
    run("train text --tokenized --output cased")
    run("convert cased copy")
    run("mix cased copy --dev dev --output mixed")
    for name in ("cased", "copy", "mixed"):
        assert run(f"score {name} dev").endswith(f"Perplexity  {perplexity:.2f}\n")
        assert run(f"next {name} The --top 1").endswith("\tdog\n")
    assert "(21 tokens," in run("train text --kind valence --base cased --output built")
    assert run("score built dev") == run("score built dev --tokenized")


def test_another_way_of_splitting_is_refused():
    run("train text --output lower")
    run("train text --tokenized --output cased")
    assert run("score lower dev --tokenized", 2) == (
        "modelcc: lower was trained without --tokenized, so leave that out\n"
    )
    assert run("mix lower cased --dev dev --output m", 2) == (
        "modelcc: cased was trained with --tokenized, and lower without\n"
    )


def test_a_file_with_no_record_of_splitting_warns_of_words_out_of_reach():
    def warning(*arguments):
        return CliRunner().invoke(app, ["lm", "score", *arguments, "dev"]).stderr

    run("train text --tokenized --output m.arpa")
    assert warning("m.arpa") == "modelcc: m.arpa has words such as 'The', which need --tokenized\n"
    assert warning("m.arpa", "--tokenized") == warning("plain") == ""


def test_other_commands_do_not_load_the_models():
    code = "import sys, modelcc.cli; sys.exit('modelcc.lm' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[1]).returncode == 0
    )


def test_a_saved_model_answers_without_scipy():
    code = (
        "import sys; from modelcc.lm import NGram;"
        "NGram.load(sys.argv[1]).likely(); sys.exit('scipy' in sys.modules)"
    )
    command = [sys.executable, "-c", code, Path("plain").resolve()]
    assert subprocess.run(command, cwd=Path(__file__).parents[1]).returncode == 0


def test_the_table_is_made_from_any_texts(capsys):
    for name in ("train", "dev", "test"):
        Path(f"{name}.txt.xz").write_bytes(lzma.compress(TEXT.encode()))
    language_models.main([".", "--only", "ngrams", "--only", "splits", "--only", "bigrams"])
    lines = capsys.readouterr().out.splitlines()
    assert {line.count("|") for line in lines} == {8}
    assert any(line.startswith("| Mix best, random |") for line in lines)
