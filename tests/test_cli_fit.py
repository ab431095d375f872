"""`modelcc fit`, and `modelcc parse --weights`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from modelcc.cli import app

MODEL = """
from typing import Annotated
from modelcc import Element, generate, pattern, repeat

class Item(Element):
    count: int
    unit: Annotated[str | None, pattern("[a-zé]+", learn=True)]
    name: Annotated[list[str], pattern("[a-zé]+", learn=True), repeat(min=1)]

parser = generate(Item)
"""
ITEM = "shopping.py:Item"
ONIONS = {"$type": "Item", "count": 3, "name": ["red", "onions"]}
FLOUR = {"$type": "Item", "count": 2, "unit": "cups", "name": ["flour"]}


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("shopping.py").write_text(MODEL, "utf-8")
    Path("lines.txt").write_text("2 eggs\n1 café\n", "utf-8")


def run(*arguments):
    return CliRunner().invoke(app, arguments)


def fit(examples, *options, language=ITEM):
    return run("fit", language, examples, "--output", "w.json", *options)


def fit_records(*records):
    lines = (record if isinstance(record, str) else json.dumps(record) for record in records)
    Path("e.jsonl").write_text("\n".join(lines))
    return fit("e.jsonl")


def learned():
    return json.loads(Path("w.json").read_text())["learned"]


def test_labels_decide_what_parse_prefers():
    result = fit_records(
        {"text": "3 red onions", "root": ONIONS},
        {"text": "2 cups flour", "root": FLOUR},
        {"text": "1 onion"},
    )
    assert result.stdout == "Wrote w.json (examples: 2 labelled, 1 plain).\n"
    assert (result.exit_code, result.stderr) == (0, "")
    for text, unit in ("1 red flour", None), ("1 cups onions", "cups"):
        result = run("parse", ITEM, "--weights", "w.json", "--text", text, "--format", "json")
        assert json.loads(result.stdout)["unit"] == unit


def test_any_reading_that_parse_writes_can_be_fed_back():
    text = "1 egg\n2 cups flour"
    output = run("parse", ITEM, "--text", text, "--lines", "--top", "2", "--format", "json").stdout
    _, *readings = map(json.loads, output.splitlines())
    assert len(readings) == 2
    for reading in readings:
        assert fit_records({"text": "2 cups flour", **reading}).exit_code == 0
        assert sorted(learned()["words"]["Item.name"]) == reading["root"]["name"]


def test_a_grammar_file_learns_from_plain_texts():
    Path("g.cfg").write_text("S -> 'a' | 'b'\n")
    Path("ab.txt").write_text("a\na\nb\na\n")
    assert fit("ab.txt", "--smoothing", "0", "--iterations", "2", language="g.cfg").exit_code == 0
    result = run("parse", "g.cfg", "--weights", "w.json", "--text", "a", "--top", "1")
    assert "probability 0.75 " in result.stdout


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("\ufeff2 eggs\r\n\r\n \t\r\n1 café", "utf-8"),
        ("2 eggs\r1 café\r", "latin-1"),
        ("2 eggs\r\n1 café\r\n", "utf-16"),
    ],
)
def test_how_a_file_was_saved_makes_no_difference(text, encoding):
    fit("lines.txt")
    expected = learned()
    Path("saved.txt").write_bytes(text.encode(encoding))
    assert fit("saved.txt", "--encoding", encoding).exit_code == 0
    assert learned() == expected


def test_every_misfit_is_reported_by_its_line():
    result = fit_records(
        "\ufeff" + json.dumps({"text": "3 red onions", "root": ONIONS}),
        "",
        {"text": "eggs"},
        "3 eggs",
        {"text": "2 cups rice", "root": FLOUR},
        {"text": "2 cups flour", "roots": FLOUR},
        FLOUR,
        {"text": "2 cups flour", "root": "Item"},
    )
    first, *others = result.stderr.splitlines()
    assert first.startswith("e.jsonl:3: column 1: ")
    assert others == [
        "e.jsonl:4: column 3: this is not JSON (Extra data)",
        "e.jsonl:5: no reading of '2 cups rice' is the one given",
        'e.jsonl:6: there is "roots" but no "root"; for a plain text, add "root": null',
        'e.jsonl:7: expected an object with a string as its "text"',
        'e.jsonl:8: "root" has to be an object with a "$type"',
        "modelcc: 6 of 7 examples do not fit; nothing was written",
    ]
    assert result.exit_code == 1
    assert not Path("w.json").exists()


@pytest.mark.parametrize(
    "change", [{"$span": [0, 3]}, {"$type": "Other"}, {"units": "cups"}, {"unit": None}]
)
def test_all_that_a_root_says_has_to_hold(change):
    assert fit_records({"text": "2 cups flour", "root": FLOUR | change}).exit_code == 1


@pytest.mark.parametrize("text", ["x", "(" * 2000 + "y" + ")" * 2000], ids=["a token", "deep"])
def test_a_root_that_is_nothing_like_the_one_given_is_a_misfit(text):
    Path("g.lark").write_text('?start: X | nest\nnest: "(" nest ")" | "y"\nX: "x"')
    Path("e.jsonl").write_text(json.dumps({"text": text, "root": {"$type": "Tree"}}))
    assert fit("e.jsonl", language="g.lark").stderr.startswith("e.jsonl:1: no reading of ")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["missing.txt"], 2, "cannot read missing.txt"),
        ([os.devnull], 1, "has no examples"),
        (["lines.txt", "--encoding", "ascii"], 1, "this is not ascii text"),
        (["lines.txt", "--encoding", "klingon"], 2, "there is no encoding called"),
        (["lines.txt", "--encoding", "undefined"], 2, "there is no encoding called"),
        (["lines.txt", "--smoothing", "nan"], 2, "--smoothing is nan"),
        (["lines.txt", "--output", "lines.txt"], 2, "would overwrite lines.txt"),
        (["lines.txt", "--output", "shopping.py"], 2, "would overwrite shopping.py"),
        (["lines.txt", "--output", "no/w.json"], 2, "there is no directory no"),
    ],
)
def test_a_bad_call_says_why(arguments, status, message):
    result = fit(*arguments)
    assert result.exit_code == status
    assert message in result.stderr


@pytest.mark.parametrize("language", [ITEM, "g.cfg"])
@pytest.mark.parametrize(("file", "message"), [("no.json", "cannot read"), ("lines.txt", "JSON")])
def test_parse_rejects_bad_weights(language, file, message):
    Path("g.cfg").write_text("S -> 'a'\n")
    result = run("parse", language, "--weights", file, "--text", "a")
    assert result.exit_code == 2
    assert file in result.stderr and message in result.stderr


def test_a_terminal_gets_a_progress_bar():
    reader, terminal = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "modelcc", "fit", ITEM, "lines.txt", "--output", "w.json"]
    environment = os.environ | {"TERM": "xterm", "PYTHONPATH": str(Path(__file__).parents[1])}
    with open(reader, "rb", buffering=0) as screen, open(terminal, "wb") as errors:
        subprocess.run(command, stderr=errors, env=environment, check=True, timeout=60)
        errors.write(b".")
        errors.flush()
        assert b"Learning" in screen.read(4096)
