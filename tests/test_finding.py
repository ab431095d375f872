"""Sentences inside free text."""

import random
import re
from typing import Annotated, Literal

from examples import json_model
from modelcc import Element, Match, constraint, generate, pattern, prefix, span


class Length(Element):
    number: Annotated[int, pattern(r"\d+")]
    unit: Literal["m", "cm"]
    more: Annotated["Length | None", prefix("and")]


def found(parser, text):
    return [span(reading.root).text for reading in parser.find(text)]


def test_matches_are_leftmost_and_longest():
    assert found(generate(Length), "I ran 5 m and 20cm and then 3 mice, x7 m, 8 m.") == [
        "5 m and 20cm",
        "8 m",
    ]


def test_spans_index_the_whole_text():
    [reading] = json_model.parser.find('log:\r\n  sent {"a": [1]} ok')
    assert (span(reading.root).line, span(reading.root).column) == (2, 8)


def test_a_shorter_match_stands_where_a_constraint_rejects_the_longest():
    falling = constraint(lambda length: not length.more or length.more.number < length.number)
    assert found(generate(Length, syntax={Length: [falling]}), "1 m and 2 m") == ["1 m", "2 m"]


def test_an_empty_sentence_is_no_match():
    class Numbers(Element):
        numbers: list[int]

    assert found(generate(Numbers), "a 1 2 b") == ["1 2"]


def test_it_agrees_with_a_regex_of_the_same_language():
    one = r"\d+\s*(?:m|cm)\b"
    regex, parser = re.compile(rf"\b{one}(?:\s*and\b\s*{one})*"), generate(Length)
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices(["1", "22 ", "m", " m", " cm ", " and ", " ", "x", ","], k=14))
        assert found(parser, text) == regex.findall(text), text


def test_the_work_grows_with_the_text_and_no_faster():
    calls = []

    def digit(text, start):
        calls.append(start)
        return [Match(start + 1)] if text[start].isdigit() else []

    class Pair(Element):
        first: Annotated[str, pattern(digit)]
        second: Annotated[str, pattern(digit), prefix("-")]

    parser, totals = generate(Pair), []
    for size in (100, 1000):
        calls.clear()
        assert len(found(parser, "a 1-2, 3 " * size)) == size
        totals.append(len(calls))
    assert totals[1] == 10 * totals[0]
