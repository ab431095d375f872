"""The command line."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import modelcc
from modelcc.cli import app

ROOT = Path(__file__).parents[1]
CALCULATOR = f"{ROOT / 'examples' / 'calculator.py'}:Expression"
JSON = "examples.json_model:parser"


def run(*arguments, input=None):
    return CliRunner().invoke(app, ["parse", *map(str, arguments)], input=input)


def test_the_version_says_which_engine_runs():
    command = [sys.executable, "-m", "modelcc", "--version"]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert output == f"modelcc {modelcc.__version__} (compiled engine)\n"


def test_a_tree_is_the_default_format():
    result = run(CALCULATOR, "--text", "1 + 2")
    assert result.exit_code == 0
    assert result.stdout == "Sum sign='+'\n  left: Number 1.0\n  right: Number 2.0\n"


def test_json_has_types_spans_and_members():
    result = run(JSON, "--format", "json", input=b'["\xc3\xa9"]')
    assert json.loads(result.stdout) == {
        "$type": "Array",
        "$span": [0, 5],
        "items": [{"$type": "String", "$span": [1, 4], "value": "é"}],
    }


def test_lines_are_parsed_apart_and_a_bad_one_is_reported_in_place(tmp_path):
    path = tmp_path / "sums.txt"
    path.write_bytes(b"\xef\xbb\xbf1\r\n\r\n2 +\r\n3")
    result = run(CALCULATOR, path, "--lines")
    assert result.exit_code == 1
    assert result.stdout == "Number 1.0\nNumber 3.0\n"
    assert result.stderr.startswith(f"{path}:3:4: expected Number, '(' or '-', found end of input")


def test_top_gives_ranked_readings_with_their_scores():
    result = run("english", "--text", "I saw a picture of New York", "--top", 3, "--format", "json")
    readings = [json.loads(line) for line in result.stdout.splitlines()]
    assert [reading["rank"] for reading in readings] == [1, 2, 3]
    assert 1 > readings[0]["confidence"] > readings[1]["confidence"] > 0
    assert readings[0]["root"]["$type"] == "Sentence"


def test_a_passage_gives_a_result_for_each_sentence():
    result = run("english", "--text", "I saw a dog. It barked.", "--format", "json")
    assert [json.loads(line)["$span"] for line in result.stdout.splitlines()] == [[0, 12], [13, 23]]


@pytest.mark.parametrize("format", ["tree", "json"])
def test_deep_nesting_prints_in_linear_space(format):
    result = run(JSON, "--format", format, input="[" * 20_000 + "]" * 20_000)
    assert result.stdout.count("Array") == 20_000
    assert len(result.stdout) < 20_000 * 120


def test_terminal_escapes_in_the_input_stay_text():
    good = run(JSON, "--text", r'"\u001b[31m"')
    bad = run(JSON, "--text", "[1, \x1b[31m]")
    assert r"\x1b[31m" in good.stdout and r"\x1b[31m" in bad.stderr
    assert "\x1b" not in good.stdout + bad.stderr


def test_a_file_in_another_encoding_is_refused_at_its_place_or_read_on_request(tmp_path):
    path = tmp_path / "latin.json"
    path.write_bytes(b'[\n"caf\xe9"]')
    refused = run(JSON, path)
    assert refused.exit_code == 1
    assert f"{path}:2:5: this is not utf-8 text" in refused.stderr
    assert "café" in run(JSON, path, "--encoding", "latin-1").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["klingon", "--text", "x"], "'klingon' is not a language"),
        (["missing.py:Model", "--text", "x"], "there is no file missing.py"),
        (["no_such_module:Model", "--text", "x"], "cannot import no_such_module"),
        (["examples.calculator:Nothing", "--text", "x"], "has nothing called Nothing"),
        (["examples.calculator:OPERATIONS", "--text", "x"], "this is not an element class"),
        ([JSON, "missing.json"], "cannot read missing.json"),
        ([JSON, "a.json", "--text", "1"], "not both"),
    ],
)
def test_a_bad_call_exits_with_2_and_names_the_cause(arguments, message):
    result = run(*arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def in_a_process(*arguments, **environment):
    command = [sys.executable, "-m", "modelcc", *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, env=os.environ | environment)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode()


def test_a_picture_is_utf8_whatever_the_locale():
    arguments = "parse", JSON, "--text", '"日本"', "--format", "dot"
    assert ">日本<" in in_a_process(*arguments, PYTHONIOENCODING="latin-1")


def test_a_model_file_does_not_take_the_place_of_a_library(tmp_path):
    path = tmp_path / "railroad.py"
    path.write_text("import modelcc\nclass Train(modelcc.Element):\n    wagons: int\n")
    assert ">wagons<" in in_a_process("draw", f"{path}:Train", "--what", "railroad")


def test_a_picture_shows_the_reading_that_larks_rules_choose(tmp_path):
    path = tmp_path / "g.lark"
    path.write_text('start: word | keyword\nword: /[a-z]+/\nkeyword: "on"')
    assert run(path, "--text", "on").stdout == "start\n  word 'on'\n"
    assert "<b>word</b>" in run(path, "--text", "on", "--format", "dot").stdout


def test_terminal_escapes_in_a_grammar_or_a_file_name_stay_text(tmp_path):
    path = tmp_path / "g.cfg"
    path.write_text("S -> '\x1b[31m'")
    for arguments in ["check", str(path)], ["parse", JSON, "\x1b[31m.json"]:
        output = CliRunner().invoke(app, arguments, color=True).output
        assert r"\x1b[31m" in output and "\x1b" not in output


def test_the_list_of_commands_cuts_no_summary_short():
    commands = CliRunner().invoke(app, ["--help"]).stdout.partition("Commands:")[2]
    assert "parse" in commands and "..." not in commands


def test_a_terminal_gets_a_progress_bar_while_the_results_go_elsewhere():
    reader, terminal = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "modelcc", "parse", JSON, "--lines", "--text", "1\n2"]
    environment = os.environ | {"TERM": "xterm"}
    with open(reader, "rb", buffering=0) as screen, open(terminal, "wb") as errors:
        output = subprocess.check_output(command, cwd=ROOT, stderr=errors, env=environment)
        errors.write(b".")
        errors.flush()
        assert b"Parsing" in screen.read(4096)
    assert output == b"Number 1\nNumber 2\n"
