"""Files of weights."""

import json
import math
import os
import random
from pathlib import Path
from typing import Annotated, Literal

import pytest
from pytest import approx

from modelcc import Element, ModelError, ParseError, generate, omit, pattern, prefix
from tests.prediction_helpers import loaded

VERSION_1 = Path(__file__).with_name("weights_version_1.json")
"""Users have files like this one. Never write it again."""


class Drink(Element): ...


@prefix("tea")
class Tea(Drink): ...


class Other(Drink):
    name: Annotated[str, pattern(r"[^\W\d]+", learn=True), prefix("some")]


class Order(Element):
    size: Literal["small", "large"] | None
    drinks: list[Drink]


EXAMPLES = ["small tea", "tea some café", "large tea tea", "small some milk"]


def score(parser, text="small tea some café some yuzu"):
    return parser.parse_all(text).log_probability


@pytest.fixture
def path(tmp_path):
    generate(Order).fit(EXAMPLES).save_weights(tmp_path / "weights.json")
    return tmp_path / "weights.json"


def test_weights_come_back_exactly(path):
    parser, before = generate(Order, weights=path), path.read_bytes()
    assert score(parser) == score(generate(Order).fit(EXAMPLES)) < 0
    parser.save_weights(str(path))
    assert path.read_bytes() == before


def test_the_first_version_of_the_format_still_loads():
    # small 1/2, drinks 1, tea 2/3, more 1/3, some 1/3, café 1/2, stop 2/3
    parser = generate(Order, weights=VERSION_1)
    assert parser.parse_all("small tea some café").best().probability == approx(1 / 81)


def test_a_parser_that_has_learned_nothing_saves_that(path):
    generate(Order).save_weights(path)
    assert score(generate(Order, weights=path)) == 0


def test_a_fitted_parser_does_not_pass_for_one_that_has_learned_nothing(path):
    generate(Order).save_weights(path)
    with pytest.raises(ModelError, match="nothing was learned, and this parser is fitted"):
        generate(Order).fit(EXAMPLES).with_weights(path)


@pytest.mark.parametrize(
    ("suffix", "grammar"),
    [
        ("cfg", "S -> 'a' S | 'b'"),
        ("pcfg", "S -> 'a' S [0.1] | 'b' [0.9]"),
        ("lark", 'start: "a" start | "b"\n%ignore " "'),
    ],
)
def test_grammar_files_have_weights(suffix, grammar, path):
    loaded(path.parent, grammar, suffix).fit(["a a a b"], smoothing=0).save_weights(path)
    parser = loaded(path.parent, grammar, suffix, weights=path)
    assert parser.parse_all("a b").best().probability == approx(3 / 16)
    with pytest.raises(ModelError, match="no weight for"):
        loaded(path.parent, grammar.replace("b", "c"), suffix, weights=path)


def test_an_editor_may_add_a_byte_order_mark_and_change_line_ends(path):
    before = score(generate(Order, weights=path))
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert score(generate(Order, weights=path)) == before


def test_weights_for_another_model_are_refused(path):
    with pytest.raises(ModelError, match="for Order, not for Drink"):
        generate(Drink, weights=path)
    with pytest.raises(ModelError, match=r"nothing like its .*Order\.size"):
        generate(Order, syntax={(Order, "size"): [omit]}, weights=path)


def learned(**changes):
    return lambda content: content | {"learned": content["learned"] | changes}


def all_choices(value):
    def edit(content):
        choices = content["learned"]["choices"]
        return learned(choices={c: dict.fromkeys(choices[c], value) for c in choices})(content)

    return edit


@pytest.mark.parametrize(
    ("edit", "problem"),
    [
        (lambda content: [content], "not a file of weights"),
        (lambda content: content | {"version": 2}, "version 2, and this release reads 1"),
        (lambda content: content | {"version": "1"}, "'version' cannot be '1'"),
        (lambda content: content | {"root": None}, "'root' cannot be None"),
        (lambda content: content | {"learned": 3}, "'learned' cannot be 3"),
        (
            lambda content: {k: content[k] for k in content if k != "learned"},
            "'learned' is missing",
        ),
        (learned(choices=[]), "'choices' cannot be"),
        (learned(choices={"Order.size": 1}), "'Order.size' cannot be 1"),
        (learned(backs_off="no"), "'backs_off' cannot be 'no'"),
        (learned(backsoff=False), "'backsoff' has no place"),
        (learned(words={"Other.name": {"milk": -1}}), "'milk' in 'Other.name' is -1"),
        (learned(words={}), "no weight for"),
        *((all_choices(value), "is not a probability") for value in (math.nan, "0.5", None, 2)),
        (all_choices(0.9), "the probabilities of 'Order.* sum to 1.8"),
    ],
)
def test_damaged_content_is_refused(edit, problem, path):
    path.write_text(json.dumps(edit(json.loads(path.read_bytes()))), encoding="utf-8")
    with pytest.raises(ModelError, match=problem) as caught:
        generate(Order, weights=path)
    assert str(path) in str(caught.value)


ODD_VALUES = [None, True, "", "1", [], {}, {"": {}}, -1, 0, 5e-324, 1e-199, 1, 1e300, 10**400]
ODD_VALUES += [math.nan, math.inf]


def mutated(content, dice):
    record = content
    while isinstance(record[key := dice.choice(list(record))], dict) and dice.random() < 0.9:
        record = record[key]
    if dice.random() < 0.2:
        del record[key]
    else:
        record[key] = dice.choice(ODD_VALUES)
    return content


def test_a_mutated_file_is_refused_or_gives_probabilities(path):
    parser, sound, scores = generate(Order), path.read_bytes(), []
    for seed in range(150):
        content = mutated(json.loads(sound), random.Random(seed))
        path.write_text(json.dumps(content), encoding="utf-8")
        try:
            scores.append(score(parser.with_weights(path)))
        except ModelError as error:
            assert error.where == str(path)
        except ParseError:  # An option has been given the probability 0.
            pass
    assert len(scores) > 10
    assert all(-math.inf < found <= 0 for found in scores)


@pytest.mark.parametrize(
    "data", [b"", b'{"format": "modelcc wei', b"\x80\x04\x95", b"[" * 100_000], ids=len
)
def test_what_is_not_json_is_refused(data, path):
    path.write_bytes(data)
    with pytest.raises(ModelError, match="not JSON"):
        generate(Order, weights=path)


def test_an_interrupted_save_leaves_the_old_file_and_no_other(path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        generate(Order).fit(["tea"]).save_weights(path)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == {path: before}
