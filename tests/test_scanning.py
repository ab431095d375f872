"""Patterns, literals, matchers, skipped text and the lexical graph."""

import re
from datetime import date
from typing import Annotated, Literal

import networkx
import pytest

from modelcc import (
    Element,
    Error,
    Match,
    ModelError,
    ParseError,
    flag,
    generate,
    pattern,
    prefix,
    separator,
    skip,
    span,
    suffix,
)
from tests.helpers import A, B, Name, count, holder, probabilities, rejection, shapes

# Patterns


def values(parser, text):
    return sorted(reading.root.value for reading in parser.parse_all(text))


def test_a_regex_gives_the_one_match_that_re_gives():
    assert values(holder(Annotated[list[str], pattern("a+")]), "aaa") == [["aaa"]]
    assert count(holder(Annotated[str, pattern("a|ab")]), "ab") == 0
    assert values(holder(Annotated[list[str], pattern("a+?")]), "aa") == [["a", "a"]]


def test_every_length_gives_each_length_that_matches():
    parser = holder(Annotated[list[str], pattern("a+", every_length=True)])
    assert values(parser, "aaa") == [["a", "a", "a"], ["a", "aa"], ["aa", "a"], ["aaa"]]
    assert values(holder(Annotated[str, pattern("a|ab", every_length=True)]), "ab") == ["ab"]


@pytest.mark.parametrize(
    ("regex", "text", "tokens"),
    [
        (re.compile("[a-z]+", re.IGNORECASE), "Ab cD", ["Ab", "cD"]),
        ("(?i)k", "k K \u212a", ["k", "K", "\u212a"]),
        (r"(['\"]).*?\1", '\'a"b\' "c"', ["'a\"b'", '"c"']),
        (r"x|(?<=x)y", "xy", ["x", "y"]),
        (r"\d(?=\w)|[a-z]", "1a", ["1", "a"]),
        (r"\d+", "\u0663\u0664 5", ["\u0663\u0664", "5"]),
        (r"[^\sa]+", "\U0001f600\x00 \ud800", ["\U0001f600\x00", "\ud800"]),
        (r"(?s)<.*?>", "<a\nb>", ["<a\nb>"]),
    ],
)
def test_a_regex_means_what_it_means_to_re(regex, text, tokens):
    assert values(holder(Annotated[list[str], pattern(regex)]), text) == [tokens]


@pytest.mark.parametrize(("keywords", "readings"), [(True, 1), (False, 0)])
def test_a_pattern_can_be_kept_off_the_literals_of_the_language(keywords, readings):
    parser = holder(Annotated[str, prefix("let"), pattern("[a-z]+", keywords=keywords)])
    assert count(parser, "let let") == readings
    assert count(parser, "let lets") == 1


def test_messages_call_a_token_by_the_name_of_its_pattern():
    @pattern("#[0-9a-f]+", name="colour")
    class Hex(Element):
        text: str

    @pattern("-+", name="dashes")
    class Rule(Element): ...

    class Cell(Element):
        value: Hex | Rule | Annotated[date, pattern(r"[\d-]{10}", date.fromisoformat, name="date")]

    with pytest.raises(ParseError) as caught:
        generate(Cell).parse("?")
    assert caught.value.problem == "expected colour, dashes or date, found '?'"
    assert caught.value.expected == ["colour", "dashes", "date"]


@pytest.mark.parametrize("name", ["", "a date", 1])
def test_the_name_of_a_pattern_is_an_identifier(name):
    class Cell(Element):
        value: Annotated[str, pattern("x", name=name)]

    with pytest.raises(ModelError) as caught:
        generate(Cell)
    assert str(caught.value) == (
        f'Cell.value: name={name!r} cannot name a token; give an identifier, such as name="date"'
    )


def test_a_conversion_that_raises_value_error_is_no_match():
    @pattern(r"[\d-]+", convert=date.fromisoformat)
    class Day(Element):
        value: date

    @pattern(r"[\d-]+")
    class Code(Element): ...

    parser = holder(Day | Code)
    assert sorted(shapes(parser, "2024-02-29")) == ["Holder(Code)", "Holder(Day(2024-02-29))"]
    assert shapes(parser, "2023-02-29") == ["Holder(Code)"]
    assert rejection(generate(Day), " 2023-02-29").offset == 1


def test_text_that_the_type_of_a_member_cannot_take_is_no_match():
    parser = holder(Annotated[int, pattern(r"\w+")])
    assert (count(parser, "12"), count(parser, "x")) == (1, 0)


def test_any_other_exception_of_a_conversion_propagates():
    parser = holder(Annotated[int, pattern(r"\w+", convert={"one": 1}.__getitem__)])
    with pytest.raises(KeyError, match="two"):
        parser.parse("two")


def test_each_reading_has_its_own_converted_values():
    class Row(Element):
        letters: Annotated[object, pattern("x+", convert=list)]
        first: A | None
        second: A | None

    first, second = generate(Row).parse_all("xx a")
    assert first.root.letters == second.root.letters == ["x", "x"]
    assert first.root.letters is not second.root.letters


# Matchers


def test_a_matcher_gives_ends_probabilities_and_values():
    def roman(text, start):
        for numeral, value, chance in [("I", 1, 0.5), ("II", 2, 0.2), ("II", 11, 0.01)]:
            if text.startswith(numeral, start):
                yield Match(start + len(numeral), chance, value)

    parser = holder(Annotated[list[int], pattern(roman)])
    assert shapes(parser, " II") == ["Holder([1, 1])", "Holder([2])", "Holder([11])"]
    assert probabilities(parser, " II") == [0.25, 0.2, 0.01]


def test_a_match_holds_its_text_unless_it_says_otherwise():
    parser = holder(Annotated[str, pattern(lambda text, start: [Match(len(text))])])
    assert parser.parse("  all of it").value == "all of it"
    assert probabilities(parser, "x") == [1]


def test_matches_that_agree_are_one_reading():
    parser = holder(Annotated[str, pattern(lambda text, start: [Match(len(text))] * 2)])
    assert shapes(parser, "x") == ["Holder(x)"]


def test_a_match_of_probability_zero_does_not_exist():
    parser = holder(Annotated[str, pattern(lambda text, start: [Match(len(text), 0.0)])])
    assert count(parser, "x") == 0


@pytest.mark.parametrize("match", [Match(99), Match(-1), Match(1, 1.5), Match(1, float("nan"))])
def test_an_impossible_match_is_reported(match):
    parser = holder(Annotated[str, pattern(lambda text, start: [match])])
    with pytest.raises((ValueError, Error)) as caught:
        parser.parse("x")
    assert not isinstance(caught.value, ParseError)


# Literals


@pytest.mark.parametrize(
    ("literal", "text", "readings"),
    [
        ("if", "if x", 1),
        ("if", "ifx", 0),
        ("if", "if_", 0),
        ("if", "ifé", 0),
        ("if", "if(", 1),
        ("if(", "if(x", 1),
        ("-v", "-vx", 0),
        ("é", "éx", 0),
        ("not in", "not \n\t in x", 1),
        ("not in", "not /* so */ in x", 1),
        ("not in", "notin x", 0),
        ("not in", "not inx", 0),
    ],
)
def test_where_a_literal_ends(literal, text, readings):
    parser = holder(Annotated[str, prefix(literal), pattern(r"\S")], skip=[r"\s+", r"/\*.*?\*/"])
    assert count(parser, text) == readings


def test_a_word_may_follow_a_literal_where_nothing_is_skipped():
    assert holder(Annotated[int, prefix("v")], skip=None).parse("v12").value == 12
    assert holder(Annotated[int, prefix("v"), skip(None)]).parse("v12").value == 12


def test_ignore_case_applies_to_literals_only():
    @prefix("Select")
    class Query(Element):
        distinct: Annotated[bool, flag("distinct")]
        column: Annotated[str, pattern("[a-z]+")]
        order: Literal["asc", "é"]

    parser = generate(Query, ignore_case=True)
    assert shapes(parser, "SELECT Distinct x ASC") == ["Query(True, x, asc)"]
    assert shapes(parser, "select x É") == ["Query(False, x, é)"]
    assert shapes(parser, "select X asc") == []
    assert shapes(generate(Query), "select x asc") == []


def test_ignoring_case_reserves_a_keyword_in_every_case():
    parser = holder(Annotated[str, prefix("let")], ignore_case=True)
    assert (count(parser, "let LET"), parser.parse("LET Mixed").value) == (0, "Mixed")


def test_ignoring_case_does_not_shift_offsets():
    # In lower case, the dotted capital I is two characters.
    parser = holder(list[Annotated[str, pattern("İ+")] | A], ignore_case=True)
    assert span(parser.parse("İİ A").value[1]).start == 3


# Skipped text


@pytest.mark.parametrize(
    ("skipped", "good", "bad"),
    [
        (r"\s+", "\t1\r\n\u00a0\u20032\f", "1_2"),
        ("_", "_1___2_", "1 2"),
        ([" ", r"#.*\n"], "# x\n# y\n 1 # z\n2", "1\n2"),
        ([r"\s+", " ", r"\s"], "  1   2  ", "1 # 2"),
        (r"\s*", " 1 2 ", "1,2"),
        (None, "12", "1 2"),
    ],
)
def test_skipped_text_may_stand_before_any_token_and_adds_no_reading(skipped, good, bad):
    parser = holder(Annotated[list[int], pattern(r"\d")], skip=skipped)
    assert values(parser, good) == [[1, 2]]
    assert count(parser, bad) == 0


def test_skip_on_a_class_holds_inside_it_and_not_around_it():
    class Fraction(Element):
        digits: Annotated[Name, prefix(".")]

    @skip(None)
    class Dotted(Element):
        head: Name
        tail: Fraction

    parser = holder(list[Dotted | Annotated[Fraction, prefix("!")]])
    assert count(parser, "  x.y  z.w ! . v ") == 1
    assert [count(parser, text) for text in ("x .y", "x. y")] == [0, 0]


def test_the_innermost_skip_wins():
    @skip(r"\s+")
    @prefix("{")
    @suffix("}")
    class Hole(Element):
        names: list[Name]

    @skip(None)
    @prefix('"')
    @suffix('"')
    class Template(Element):
        pieces: list[Hole | Annotated[str, pattern(r'[^"{]+')]]

    template = holder(Template).parse('  " a { x  y } b "  ').value
    assert template.pieces == [" a ", Hole([Name("x"), Name("y")]), " b "]
    assert span(template.pieces[1]).text == "{ x  y }"


def test_skip_on_a_member_leaves_its_siblings_alone():
    class Version(Element):
        name: Name
        numbers: Annotated[list[int], separator("."), skip(None)]
        mark: Annotated[A, prefix("!")]

    parser = generate(Version)
    assert shapes(parser, "x  1.2  ! a") == ["Version(Name(x), [1, 2], A)"]
    assert shapes(parser, "x 1. 2 ! a") == []


def test_skip_on_the_root_governs_both_ends_of_the_text():
    @skip("_")
    class Pair(Element):
        a: Literal["<"]
        b: Literal[">"]

    parser = generate(Pair)
    assert [count(parser, text) for text in ("_<_>_", " <_>", "<_> ")] == [1, 0, 0]


# The lexical graph


def test_the_lexical_graph_holds_every_token_whatever_the_grammar():
    @pattern(r"\d+")
    class Whole(Element): ...

    @pattern(r"\d+\.\d+")
    class Real(Element): ...

    @suffix(".")
    class Sentence(Element):
        first: Whole
        second: Real

    graph = generate(Sentence).scan(" 1.5")
    tokens = sorted((token.start, token.end, token.text, token.name) for token in graph.tokens)
    assert tokens == [
        (1, 2, "1", "Whole"),
        (1, 4, "1.5", "Real"),
        (2, 3, ".", "."),
        (3, 4, "5", "Whole"),
    ]
    assert graph.count() == 2


@pytest.mark.parametrize(
    ("text", "sequences"), [("x y", 1), ("a b", 4), ("a " * 100, 2**100), ("", 1), ("a ?", 0)]
)
def test_the_lexical_graph_counts_complete_sequences(text, sequences):
    assert holder(Name | A | B).scan(text).count() == sequences


def test_a_token_of_the_lexical_graph_has_its_matchers_probability():
    parser = holder(
        Annotated[str, pattern(lambda text, start: [Match(len(text), 0.25)][: 1 - start])]
    )
    assert [token.probability for token in parser.scan("x").tokens] == pytest.approx([0.25])


def test_the_lexical_graph_is_a_directed_graph_without_cycles():
    graph = holder(Name | A | B).scan("a x b").to_networkx()
    assert networkx.is_directed_acyclic_graph(graph)
    assert networkx.dag_longest_path_length(graph) >= 2
