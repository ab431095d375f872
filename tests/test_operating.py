"""Callbacks that return nonsense, files as editors save them, and long inputs."""

import gc
import json
import math
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from typing import Annotated

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits
from typer.testing import CliRunner

import modelcc
from modelcc import (
    Element,
    LimitError,
    Limits,
    Match,
    ModelError,
    Scores,
    generate,
    pattern,
    probability,
    separator,
    span_table,
)
from modelcc.cli import app
from modelcc.languages import english
from modelcc.languages.treebank import read_trees
from tests.helpers import Name, holder, rejection

Numbers = Annotated[list[int], separator(",")]

CALLS = {
    "parse": lambda parser: parser.parse("a"),
    "parse_all": lambda parser: parser.parse_all("a").count(),
    "recover": lambda parser: parser.recover("a"),
    "find": lambda parser: list(parser.find("a")),
    "prefix": lambda parser: parser.prefix("a").complete,
}


def matching(results, texts=None):
    def matcher(text, start):
        return results

    matcher.texts = texts
    return holder(Annotated[str, pattern(matcher)])


def assert_every_call_is_refused(parser, problem):
    for call in CALLS.values():
        with pytest.raises(ModelError, match=problem):
            call(parser)


@pytest.mark.parametrize(
    "texts", [{}, ["a"], {1: 1}, {"a": "1"}, {"a": 0}, {"a": 2, "b": -1}, {"a": math.nan}], ids=str
)
def test_a_matcher_whose_texts_cannot_be_drawn_is_named(texts):
    with pytest.raises(ModelError, match="its matcher has the `texts`"):
        matching([Match(1)], texts).sample()


@pytest.mark.parametrize("weight", [np.array([0.5, 0.5]), Decimal("NaN")], ids=str)
def test_a_match_with_no_number_for_its_probability_is_refused(weight):
    assert_every_call_is_refused(matching([Match(1, weight)]), "give an offset and a number")


@pytest.mark.parametrize("container", [list, tuple])
def test_a_match_too_unlikely_for_a_float_is_no_token(container):
    assert rejection(matching(container([Match(1, Fraction(1, 10**400))])), "a").offset == 0


def test_rival_matches_may_have_arrays_as_values():
    parser = matching([Match(1, 0.2, np.array([1, 2])), Match(1, 0.8, np.array([1, 3]))])
    assert list(parser.parse("a").value) == [1, 3]


def test_a_constraint_whose_result_has_no_truth_value_is_named():
    class Checked(Element):
        value: int

        @modelcc.constraint
        def is_positive(self):
            return np.array([self.value, 1]) > 0

    with pytest.raises(modelcc.ModelError, match=r"Checked\.is_positive: .* ndarray, is neither"):
        modelcc.generate(Checked).parse("1")


def test_an_estimate_too_large_for_a_float_is_no_probability():
    parser = holder(Annotated[str, probability(lambda element: 10**400)])
    assert_every_call_is_refused(parser, "is not a number from 0 to 1")


@pytest.mark.parametrize(
    ("tables", "problem"),
    [
        (np.ones((1, 1)), "tables without names"),
        (None, "tables without names"),
        ({"t": np.array([[0.5j]])}, "not of numbers"),
        ({"t": [["0.5"]]}, "not of numbers"),
        ({"t": [[10**400]]}, "not of numbers"),
    ],
)
def test_tables_that_are_not_real_numbers_by_name_are_refused(tables, problem):
    scored = {Name: [span_table(lambda text: Scores([(0, 1)], tables), "t")]}
    assert_every_call_is_refused(generate(Name, syntax=scored), problem)


@pytest.mark.parametrize("line_end", ["\r\n", "\r", "\r\r\n"])
def test_a_lark_grammar_may_have_any_line_ends(line_end, tmp_path):
    path = tmp_path / "g.lark"
    path.write_bytes(line_end.join(["// A comment", "start: x", 'x: "a"', ""]).encode())
    assert modelcc.load(path).parse("a").label == "start"


@pytest.mark.parametrize("character", ["\xa0", "\u201c", "\x1a"])
def test_a_stray_character_in_a_lark_grammar_is_shown(character, tmp_path):
    path = tmp_path / "g.lark"
    path.write_text(f'start:{character}"a"\n', encoding="utf-8")
    with pytest.raises(ModelError) as caught:
        modelcc.load(path)
    assert caught.value.where == f"{path}:1:7"
    assert caught.value.problem == f"Unexpected input {character!r}"


@pytest.mark.parametrize(
    ("rule", "problem"),
    [
        ("(" * 2000 + '"a"' + ")" * 2000, "nested too deeply"),
        ("/" + "(" * 2000 + "a" + ")" * 2000 + "/", "nested too deeply"),
        ("/a{99999999999}/", "too large"),
    ],
    ids=["rule", "regex", "repetition"],
)
def test_a_lark_grammar_that_is_too_much_for_its_readers_is_refused(rule, problem, tmp_path):
    path = tmp_path / "g.lark"
    path.write_text(f"start: {rule}\n")
    with pytest.raises(ModelError, match=problem):
        modelcc.load(path)


@pytest.fixture
def weights(tmp_path):
    """A parser, and the file of what it has learned."""
    parser = holder(list[Annotated[str, pattern("[a-z]", learn=True)]]).fit(["a b", "a"])
    parser.save_weights(tmp_path / "weights.json")
    return parser, tmp_path / "weights.json"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_weights_are_read_as_windows_saves_them(encoding, weights):
    parser, path = weights
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    loaded = parser.with_weights(path)
    assert loaded.parse_all("a b").log_probability == parser.parse_all("a b").log_probability


def test_a_weight_too_large_for_a_float_is_damage(weights):
    parser, path = weights
    content = json.loads(path.read_text())
    content["learned"]["choices"] = {"choice": {"one": 0.5, "other": 10**400}}
    path.write_text(json.dumps(content))
    with pytest.raises(ModelError, match="damaged"):
        parser.with_weights(path)


@pytest.mark.parametrize("counts", [{"a": 0}, {"a": 0, "b": 1}, {"a": 5e-324, "b": 1}], ids=str)
def test_a_text_with_a_count_of_nothing_was_not_seen(counts, weights):
    parser, path = weights
    content = json.loads(path.read_text())
    content["learned"]["words"] = dict.fromkeys(content["learned"]["words"], counts)
    path.write_text(json.dumps(content))
    loaded = parser.with_weights(path)
    assert -math.inf < loaded.parse_all("a c").log_probability < 0
    assert any(loaded.sample(seed).value for seed in range(5))


def test_an_error_costs_no_more_on_a_long_line():
    def seconds(length):
        place = modelcc.span(holder(int).parse("1" + " " * length))
        assert place.line == 1  # This indexes the lines, once for all errors.
        start = time.process_time()
        for _ in range(200):
            modelcc.ParseError(place, "wrong")
        return time.process_time() - start

    assert seconds(1_000_000) < 10 * seconds(1_000) + 0.1


@pytest.mark.parametrize(
    ("text", "excerpt"),
    [
        ("\ufeff!\r\n2", "  !\n  ^"),
        ("1,\r2 !\r3", "  2 !\n    ^"),
        ("1," * 200 + "!" + "2" * 400, f"  ...{'1,' * 30}!{'2' * 59}...\n{' ' * 65}^"),
    ],
    ids=["mark", "CR", "long"],
)
def test_an_excerpt_keeps_to_its_line_and_its_margins(text, excerpt):
    assert rejection(holder(Numbers), text).excerpt == excerpt


def test_the_time_of_unparsing_is_limited():
    class Row(Element):
        numbers: Numbers

    with pytest.raises(LimitError, match="the time ran out"):
        generate(Row, limits=Limits(seconds=0.01)).unparse(Row([1] * 20_000), check=False)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="it needs a timer's signal")
def test_an_interrupt_stops_a_long_parse_and_the_parser_survives():
    class Pair(Element):
        left: "Pair | int"
        right: "Pair | int"

    parser = generate(Pair)
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    start = time.process_time()
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
            parser.parse("1 " * 3_000)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    assert time.process_time() - start < 2
    assert parser.parse("1 2") == Pair(1, 2)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_joined_treebanks_are_read_with_any_line_end(end):
    file = end.join(["\ufeff# c", "1\ta\t_\tX\t_\t_\t0\troot\t_\t_", "", ""])
    assert [tree.text for tree in read_trees(file + file)] == ["a", "a"]


def test_parsing_english_leaves_the_number_of_threads_as_it_was():
    english.parse("I left.")
    with threadpool_limits(2, "blas"):
        before = threadpool_info()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(english.parse, [f"I saw {n} dogs." for n in range(20)]))
        assert threadpool_info() == before


def test_the_command_refuses_a_huge_file_without_reading_it_and_goes_on(tmp_path):
    huge, small = tmp_path / "huge.json", tmp_path / "small.json"
    with huge.open("wb") as file:
        file.truncate(2**31)
    small.write_text("[7]")
    result = CliRunner().invoke(app, ["parse", "examples.json_model:parser", str(huge), str(small)])
    assert f"{huge}: the text is too long" in result.stderr
    assert (result.exit_code, "7" in result.stdout) == (1, True)


def test_a_large_search_leaves_the_collector_as_it_was_even_if_a_hook_raises():
    seen = []

    class Item(Element):
        value: int

        @modelcc.constraint
        def is_small(self):
            seen.append(gc.get_threshold())
            return 1 / (self.value - 9)

    class Items(Element):
        items: list[Item]

    before = gc.get_threshold()
    with pytest.raises(ZeroDivisionError):
        modelcc.generate(Items).parse_all("1 " * 10_000 + "9")
    assert seen[0] != before
    assert (gc.isenabled(), gc.get_threshold()) == (True, before)
