"""`parse_many` on executors, and the command line's many inputs."""

import json
import multiprocessing
import os
import signal
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import count, islice

import pytest
from distributed import Client, LocalCluster
from typer.testing import CliRunner

from examples import json_model, state_machine
from modelcc import ParseError, span
from modelcc.cli import app

JSON = "examples.json_model:parser"
TEXTS = [f"\n [{number}]" if number % 7 else f"[{number} ?" for number in range(600)]


def summary(result):
    if isinstance(result, ParseError):
        return result.line, result.column, result.expected, str(result)
    return result, span(result).line, span(result).start, span(result.items[0]).text


EXPECTED = [summary(result) for result in json_model.parser.parse_many(TEXTS)]


def test_a_failed_text_gives_its_error_as_a_value():
    assert EXPECTED[0][:3] == (1, 4, [",", "]"])
    assert EXPECTED[1] == (json_model.Array([json_model.Number(1)]), 2, 2, "1")


def test_a_spawned_pool_gives_equal_results_and_gets_the_parser_only_at_first():
    class Counting(ProcessPoolExecutor):
        def submit(self, function, *arguments):
            sent.append(len(arguments) > 2)
            return super().submit(function, *arguments)

    sent = []
    with Counting(2, multiprocessing.get_context("spawn")) as pool:
        assert [*map(summary, json_model.parser.parse_many(TEXTS * 10, pool))] == EXPECTED * 10
        [machine] = state_machine.parser.parse_many(["start a state a { x -> a }"], pool)
    assert 0 < sum(sent) < len(sent) / 3
    assert machine == state_machine.parser.parse("start a state a { x -> a }")


@pytest.mark.parametrize("threads", [0, 3])
def test_an_endless_input_is_read_only_a_little_ahead(threads):
    numbers = count()
    with ThreadPoolExecutor(threads or 1) as pool:
        results = json_model.parser.parse_many(map(str, numbers), pool if threads else None)
        assert [number.value for number in islice(results, 100)] == list(range(100))
    assert next(numbers) < 100 + 4 * 64 * max(threads, os.cpu_count())


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"
    ) as local:
        yield local


def test_a_worker_killed_midway_loses_and_doubles_nothing(cluster):
    with Client(cluster) as client:
        victim, found = min(client.run(os.getpid).values()), []
        for result in json_model.parser.parse_many(TEXTS * 3, client.get_executor()):
            found.append(summary(result))
            if len(found) == 300:
                os.kill(victim, signal.SIGKILL)
        assert victim not in client.run(os.getpid, on_error="ignore").values()
    assert found == EXPECTED * 3


def run(*arguments, input=None):
    return CliRunner().invoke(app, ["parse", *map(str, arguments)], input=input)


def test_the_command_gives_the_same_lines_however_it_works(cluster):
    lines = "\n".join(text.strip() for text in TEXTS[:50])
    ways = [[], ["--jobs", 2], ["--scheduler", cluster.scheduler_address]]
    first, *others = [run(JSON, "--lines", "--format", "json", *way, input=lines) for way in ways]
    assert [json.loads(line)["items"][0]["value"] for line in first.stdout.splitlines()] == [
        n for n in range(50) if n % 7
    ]
    assert "line 8, column 4: expected" in first.stderr
    assert [(o.exit_code, o.stdout, o.stderr) for o in others] == [
        (1, first.stdout, first.stderr)
    ] * 2


def test_every_error_of_every_file_is_reported_with_its_place(tmp_path, monkeypatch):
    for name, data in {"a": b"[1,\n2 3, 4, 5,\n{6}, 7, 8]", "b": b"[\xff]", "c": b"null"}.items():
        (tmp_path / name).write_bytes(data)
    result = run(JSON, *(tmp_path / name for name in "abc"))
    places = [
        line.split(": ")[0] for line in result.stderr.splitlines() if not line.startswith(" ")
    ]
    assert places == [str(tmp_path / place) for place in ("a:2:3", "a:3:2", "b:1:2")]
    assert (result.exit_code, result.stdout) == (1, "Null\n")


@pytest.mark.parametrize("format", ["tree", "json", "dot", "html"])
def test_hostile_text_stays_text(format):
    result = run(
        JSON, "--format", format, "--text", json.dumps("<script>alert(1)</script>\\\x1b[2J")
    )
    assert result.exit_code == 0
    assert "\x1b" not in result.stdout
    assert format != "html" or "<script>alert" not in result.stdout


def test_an_error_shows_terminal_escapes_as_text():
    result = run(JSON, "--text", "[1, \x1b[2J, 2, 3]")
    assert "\\x1b[2J" in result.stderr
    assert "\x1b" not in result.stderr
