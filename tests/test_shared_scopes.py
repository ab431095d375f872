"""Scopes that are opened more than once, and paths that start at the root."""

from __future__ import annotations

import itertools
import random
from typing import Annotated

import pytest

import modelcc
from modelcc import Element, ModelError, generate, key, omit, prefix, reference, scope, suffix
from tests.helpers import rejection


@prefix("let")
class Let(Element):
    name: Annotated[str, key]


@prefix("use")
class Use(Element):
    target: Annotated[Let, reference(path="::", root="::")]


@scope(shared=True)
@prefix("space")
class Space(Element):
    name: Annotated[str, key]
    body: Annotated[list[Let | Use | Space | Block], prefix("{"), suffix("}")]


@scope
@prefix("block")
class Block(Element):
    name: Annotated[str, key]
    body: Annotated[list[Let | Use | Space | Block], prefix("{"), suffix("}")]


class Program(Element):
    body: list[Let | Use | Space | Block]


parser = generate(Program)


def targets(root):
    return [found.target for found in modelcc.walk(root) if isinstance(found, Use)]


def test_each_opening_sees_the_names_of_the_others():
    root = parser.parse("space a { use y let x } space a { let y use x } use a::y")
    x, y = root.body[0].body[1], root.body[1].body[0]
    assert [*map(id, targets(root))] == [id(y), id(x), id(y)]


def test_a_name_is_declared_once_in_all_openings():
    assert "declared twice" in rejection(parser, "space a { let x } space a { let x }").problem


def test_other_scopes_of_that_name_stay_apart():
    error = rejection(parser, "space a { space b { let x } }\nspace b { use x }")
    assert error.problem == "there is no Let called 'x'; there is one inside the Space at line 1"


def test_a_text_adds_to_known_scopes_and_leaves_them_unchanged():
    known = [parser.parse("space a { space b { let x } }"), parser.parse("space a { let y }")]
    x, y = known[0].body[0].body[0].body[0], known[1].body[0].body[0]
    root = parser.parse("space a { let z space b { use x use y } } use a::b::x", known)
    assert [*map(id, targets(root))] == [id(x), id(y), id(x)]
    with pytest.raises(modelcc.ParseError, match="no Let called 'z' in 'a'"):
        parser.parse("use a::z", known)


def test_a_name_of_the_text_hides_a_known_one():
    root = parser.parse("space a { let x } use a::x", [parser.parse("space a { let x }")])
    assert root.body[1].target is root.body[0].body[0]


def test_a_path_from_the_root_passes_what_is_nearer_and_is_written_back():
    text = "let x block b { let x use ::x use x }"
    root = parser.parse(text)
    assert [*map(id, targets(root))] == [id(root.body[0]), id(root.body[1].body[0])]
    assert parser.unparse(root).replace(":: ", "::") == text


def test_a_prefix_offers_the_names_of_a_known_opening():
    known = [parser.parse("space a { let far }")]
    offered = {e.text for e in parser.prefix("space a { let near } use ::a::", known).expected()}
    assert {"far", "near"} <= offered


def test_a_shared_scope_needs_a_key():
    with pytest.raises(ModelError, match="Program: a scope is shared by"):
        generate(Program, syntax={Program: [scope(shared=True)]})


def test_a_root_needs_a_path():
    with pytest.raises(ModelError, match=r"Use\.target: only a path can start at the root"):
        generate(Program, syntax={(Use, "target"): [reference(root="/")]})


def random_items(rng, depth=0):
    """A name, or a scope's name with its items."""
    return [
        (rng.choice("ab"), random_items(rng, depth + 1))
        if depth < 2 and rng.random() < 0.5
        else rng.choice("xy")
        for _ in range(rng.randint(1, 3 - depth))
    ]


def written(items):
    return " ".join(
        f"n {i}" if isinstance(i, str) else f"s {i[0]} {{ {written(i[1])} }}" for i in items
    )


def is_reading(items, choices):
    """Each choice makes a name a declaration or a use, and a scope shared or not."""
    declared, used = [], []

    def visit(items, path):
        for item in items:
            is_first_kind = next(choices)
            if isinstance(item, str):
                (declared if is_first_kind else used).append((path, item))
            else:
                declared.extend([] if is_first_kind else [(path, item[0])])
                visit(item[1], (*path, item[0] if is_first_kind else object()))

    visit(items, ())
    found = (any((p[:n], name) in declared for n in range(len(p) + 1)) for p, name in used)
    return len(set(declared)) == len(declared) and all(found)


@pytest.mark.parametrize("blocks", [True, False])
def test_ambiguous_texts_have_the_readings_that_brute_force_finds(blocks):
    syntax = {Let: [prefix("n")], Use: [prefix("n")], Space: [prefix("s")]}
    vague = generate(Program, syntax=syntax | {Block: [prefix("s") if blocks else omit]})
    rng, tried = random.Random(0), 0
    while tried < 40:
        text = written(items := random_items(rng))
        words = [word for word in text.split() if word in ("n", "s")]
        if len(words) > 7:
            continue
        options = [(True, False) if blocks or word == "n" else (True,) for word in words]
        expected = sum(is_reading(items, iter(each)) for each in itertools.product(*options))
        assert (vague.parse_all(text).count() if expected else 0) == expected, text
        tried += 1


def test_a_known_element_keeps_its_scope_whichever_is_given_first():
    outer = parser.parse("block a { let x }")
    inner = outer.body[0].body[0]
    for known in [outer, inner], [inner, outer]:
        assert parser.parse("use a::x", known).body[0].target is inner
    with pytest.raises(TypeError, match="put this one in a list"):
        parser.parse("use a::x", outer)


@pytest.mark.parametrize("text", ["space a { let x use a:: }", "let let let use x let x"])
def test_a_missing_name_is_no_unknown_or_repeated_one(text):
    problems = [error.problem for error in parser.recover(text).errors]
    assert problems
    assert not [found for found in problems if "there is no" in found or "twice" in found]


def test_the_grammar_shows_a_root_only_where_a_path_has_one():
    assert '[root:"::"]' in str(parser.grammar)
    plain = generate(Program, syntax={(Use, "target"): [reference(path="::")]})
    assert "root:" not in str(plain.grammar)
