"""Every error from one call, and what is kept around them."""

import pickle
import random
from dataclasses import dataclass
from typing import Annotated

import pytest

from benchmarks.workloads import recovery
from examples import indented_language, json_model, scopes
from modelcc import (
    AmbiguityError,
    Damaged,
    Element,
    ParseError,
    constraint,
    generate,
    span,
    suffix,
    walk,
)
from tests.helpers import rejection


@suffix(";")
class Setting(Element):
    name: Annotated[str, suffix("=")]
    value: int


class Settings(Element):
    settings: list[Setting]


parser = generate(Settings)


def places(result):
    return [(error.line, error.column) for error in result.errors]


def kinds(items):
    return [item.text if isinstance(item, Damaged) else item.name for item in items]


def test_a_clean_text_gives_what_parse_gives():
    result = parser.recover("a = 1; b = 2;")
    assert (result.root, result.errors) == (parser.parse("a = 1; b = 2;"), [])


@pytest.mark.parametrize(
    ("line", "column", "marked"),
    [
        ("b = 2", 6, "b = 2"),
        ("b 2;", 3, "b 2;"),
        ("b = ;", 5, "b = ;"),
        ("= 2;", 1, "= 2;"),
        ("b = = 2;", 5, "b = = 2;"),
        ("b = x;", 5, "b = x;"),
        ("b = ? ! ? 2 3;", 5, "b = ? ! ? 2 3;"),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_damaged_line_is_marked_and_its_neighbours_are_kept(line, column, marked, end):
    result = parser.recover(end.join(["a = 1;", line, "c = 3;", "d = 4;", "e = 5;"]))
    assert places(result) == [(2, column)]
    assert [text.strip() for text in kinds(result.root.settings)] == ["a", marked, "c", "d", "e"]


def test_stray_text_between_items_is_marked_there():
    result = parser.recover("a = 1;\n) b = 2;\nc = 3; d = 4;")
    assert (places(result), kinds(result.root.settings)) == ([(2, 1)], ["a", ")", "b", "c", "d"])


def test_a_damaged_item_keeps_what_could_be_read():
    [damaged] = parser.recover("b = ;").root.settings
    assert (damaged.partial.name, damaged.partial.value) == ("b", Damaged(""))
    assert span(damaged).start == 0


def test_a_text_that_breaks_off_is_closed():
    result = json_model.parser.recover('{"a": [1, {"b": 2')
    assert [error.found for error in result.errors] == ["end of input"]
    assert [e.value for e in walk(result.root) if isinstance(e, json_model.Number)] == [1, 2]


def test_with_nothing_to_keep_there_is_no_root():
    result = json_model.parser.recover("@ @ @")
    assert (result.root, places(result)) == (None, [(1, 1)])


def test_bad_indentation_is_one_error():
    result = indented_language.parser.recover("if a:\n    b = 1\n  c = 2\nd = 3\ne = 4\nf = 5\n")
    assert places(result) == [(3, 3)]
    assert result.root.statements[-1].name == "f"


def test_unknown_names_and_duplicates_come_with_the_syntax_errors():
    result = scopes.parser.recover("let a = b;\nlet c = 1\nlet a = 2;\nlet d = c * e;")
    assert [(error.line, error.problem) for error in result.errors] == [
        (1, "there is no Constant called 'b'"),
        (2, "expected '*' or ';' here"),
        (3, "Constant 'a' is declared twice"),
        (4, "there is no Constant called 'e'"),
    ]


def test_every_failed_constraint_is_reported():
    positive = generate(Settings, syntax={Setting: [constraint(lambda setting: setting.value > 0)]})
    assert places(positive.recover("a = 0;\nb = 1;\nc = -1;")) == [(1, 1), (3, 1)]


def test_an_ambiguity_is_an_error_with_a_root():
    class Two(Element):
        first: list[int]
        second: list[int]

    result = generate(Two).recover("1")
    assert isinstance(result.root, Two)
    assert [type(error) for error in result.errors] == [AmbiguityError]


def test_a_constructor_that_cannot_take_damage_does_not_stop_recovery():
    @dataclass
    class Positive:
        value: Annotated[int, suffix(";")]

        def __post_init__(self):
            assert self.value > 0

    @dataclass
    class Numbers:
        numbers: tuple[Positive, ...]

    result = generate(Numbers).recover("1; ; 3; 4;")
    assert len(result.errors) == 1
    assert [n.value for n in result.root.numbers if isinstance(n, Positive)] == [1, 3, 4]


def test_a_result_pickles():
    result = parser.recover("a = 1; b = ; c = 3;")
    copy = pickle.loads(pickle.dumps(result))
    assert (copy.root, places(copy)) == (result.root, places(result))


def test_errors_all_over_a_program_are_found_on_their_lines():
    right, elsewhere, lost = recovery.score(recovery.clean(2000), errors=40, seed=7)
    assert right >= 38
    assert elsewhere <= 2
    assert lost == 0


@pytest.mark.parametrize("example", [json_model, scopes, indented_language])
def test_any_damage_gives_errors_exactly_if_parse_refuses(example):
    rng = random.Random(0)
    for seed in range(60):
        characters = list(example.parser.unparse(example.parser.sample(seed, max_tokens=60)))
        for _ in range(rng.randint(1, 4)):
            at = rng.randint(0, len(characters))
            characters[at : at + rng.randint(0, 3)] = rng.choice(
                ["", "(", "}", '"', ";", " ", "\n", "é"]
            )
        result = example.parser.recover(text := "".join(characters))
        assert all(isinstance(e, ParseError) and 0 <= e.offset <= len(text) for e in result.errors)
        if result.errors:
            rejection(example.parser, text)
        else:
            assert result.root == example.parser.parse(text)


def test_an_unknown_name_is_reported_though_it_is_part_of_a_damaged_word():
    errors = scopes.parser.recover("let a = 1; stray let b = t;").errors
    assert [error.column for error in errors] == [12, 26]


def test_only_the_first_unknown_names_are_searched_for_near_ones():
    errors = scopes.parser.recover("".join(f"let name{n} = nam{n};" for n in range(30))).errors
    assert ["did you mean" in error.problem for error in errors] == [True] * 20 + [False] * 10
