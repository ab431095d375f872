"""Parsers, forests and readings as objects: limits, pickles, threads and views."""

import pickle
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from threading import Barrier
from typing import Annotated

import networkx
import pytest

import modelcc
from modelcc import (
    AmbiguityError,
    Element,
    LimitError,
    Limits,
    Match,
    ModelError,
    ParseError,
    generate,
    pattern,
    prefix,
    probability,
    span,
    walk,
)
from tests.helpers import A, holder, shape, shapes


class Term(Element): ...


@pattern(r"\d+")
class Number(Term):
    value: int


class Minus(Term):
    left: Term
    right: Annotated[Term, prefix("-")]


def operands(how_many):
    return " - ".join(map(str, range(how_many)))


# Forests


def test_a_forest_can_be_gone_through_again_and_from_several_places_at_once():
    forest = generate(Term).parse_all(operands(5))
    ahead, behind = iter(forest), iter(forest)
    head = list(islice(ahead, 9))
    roots = [reading.root for reading in behind]
    assert len(set(roots)) == 14
    assert [reading.root for reading in (*head, *ahead)] == roots
    assert [reading.root for reading in forest.top(100)] == roots


def test_the_order_of_readings_does_not_depend_on_earlier_calls():
    used = generate(Term)
    used.parse_all(operands(7)).top(50)
    forest = used.parse_all(operands(5))
    assert (forest.count(), forest.top(0)) == (14, [])
    assert [shape(reading.root) for reading in forest] == shapes(generate(Term), operands(5))


def test_each_reading_has_its_own_objects():
    first, second = generate(Term).parse_all(operands(3))
    assert not {*map(id, walk(first.root))} & {*map(id, walk(second.root))}
    assert first.root is first.root


def test_empty_elements_and_lists_are_not_shared():
    class Blank(Element):
        items: list[A]

    class Pair(Element):
        first: Blank
        second: Blank

    root = generate(Pair).parse("")
    assert root.first is not root.second
    assert root.first.items is not root.second.items


def test_the_graph_of_a_reading_has_a_node_for_each_element_even_if_they_are_equal():
    graph = generate(Term).parse_all("1 - 1 - 1").best().to_networkx()
    assert networkx.is_arborescence(graph)
    assert sorted(degree for _, degree in graph.out_degree) == [0, 0, 0, 2, 2]


# Limits


def passed_limit(call, text):
    with pytest.raises(LimitError) as caught:
        call(text)
    assert f"Limits.{caught.value.limit}" in str(caught.value)
    return caught.value.limit


@pytest.mark.parametrize("method", ["parse", "parse_all", "scan"])
def test_the_length_of_the_input_is_limited(method):
    parser = generate(Term, limits=Limits(length=5))
    assert passed_limit(getattr(parser, method), "123456") == "length"
    assert parser.parse("12345") == Number(12345)


def test_the_length_of_a_file_is_limited(tmp_path):
    path = tmp_path / "long.txt"
    path.write_text("123456")
    assert passed_limit(generate(Term, limits=Limits(length=5)).parse_file, path) == "length"


@pytest.mark.parametrize("method", ["parse", "parse_all"])
def test_the_size_of_the_chart_is_limited_and_the_parser_survives(method):
    parser = generate(Term, limits=Limits(items=1000))
    assert passed_limit(getattr(parser, method), operands(100)) == "items"
    assert parser.parse("1 - 2") == Minus(Number(1), Number(2))


def test_time_is_limited_even_when_it_is_a_matcher_that_is_slow():
    def slow(text, start):
        time.sleep(0.001)
        return [Match(start + 1)] if start < len(text) else []

    parser = holder(Annotated[list[str], pattern(slow)], limits=Limits(seconds=0.05))
    assert passed_limit(parser.parse, "x" * 5000) == "seconds"


def test_time_is_limited_on_a_text_that_is_very_ambiguous():
    parser = generate(Term, limits=Limits(seconds=0.01))
    assert passed_limit(parser.parse_all, operands(600)) == "seconds"


def test_limits_can_be_lifted():
    parser = generate(Term, limits=Limits(length=None, items=None, candidates=None, seconds=None))
    assert parser.parse_all(operands(4)).count() == 5


# Pickles and threads


def test_a_pickled_parser_keeps_its_syntax_and_options():
    parser = generate(
        Term,
        syntax={(Minus, "right"): [prefix("less")], Number: [probability(0.5)]},
        skip="[ ~]",
        ignore_case=True,
        limits=Limits(length=30),
    )
    twin = pickle.loads(pickle.dumps(parser))
    text = "1~ LESS 2 less 3"
    assert shapes(twin, text) == shapes(parser, text) != []
    assert twin.parse_all(text).best().probability == pytest.approx(0.125)
    assert span(twin.parse(text)).text == text
    assert passed_limit(twin.parse, "1" * 31) == "length"


@pytest.mark.parametrize(
    ("kind", "fail"),
    [
        (ParseError, lambda: generate(Term).parse("1 -\n?")),
        (AmbiguityError, lambda: generate(Term).parse("1 - 2 - 3")),
        (LimitError, lambda: generate(Term, limits=Limits(length=1)).parse("12")),
        (ModelError, lambda: holder(dict)),
    ],
)
def test_errors_share_a_base_and_pickle_with_their_attributes(kind, fail):
    with pytest.raises(modelcc.Error) as caught:
        fail()
    twin = pickle.loads(pickle.dumps(caught.value))
    assert type(twin) is kind
    assert (str(twin), vars(twin)) == (str(caught.value), vars(caught.value))


def test_a_parser_is_immutable():
    parser = generate(Term)
    with pytest.raises(AttributeError):
        parser.limits = Limits(length=1)


def test_a_conversion_may_call_the_parser_that_is_running_it():
    class Quote(Element):
        before: int
        inner: (
            Annotated[object, pattern(r"<.*>", convert=lambda text: parser.parse(text[1:-1]))] | A
        )
        after: int

    parser = generate(Quote)
    assert shape(parser.parse("1 <2 <3 a 4> 5> 6")) == "Quote(1, Quote(2, Quote(3, A, 4), 5), 6)"


def test_threads_on_a_new_parser_get_what_one_thread_gets():
    texts = [operands(1 + index % 5) + " ?" * (index % 7 == 0) for index in range(70)]

    def outcomes(parser):
        return [shapes(parser, text) for text in texts]

    shared, start = generate(Term), Barrier(8)

    def work(_):
        start.wait()
        return outcomes(shared)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            results = list(pool.map(work, range(8)))
    finally:
        sys.setswitchinterval(interval)
    assert results == [outcomes(generate(Term))] * 8
