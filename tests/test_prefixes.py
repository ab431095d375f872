"""`Prefix`: its probabilities, what it expects, and feeding it in pieces."""

import math
import random
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, product
from typing import Annotated, Literal

import pytest
from pytest import approx

from examples import calculator, json_model, scopes
from modelcc import (
    NEWLINE,
    Element,
    Lexicon,
    LimitError,
    Limits,
    ParseError,
    constraint,
    generate,
    key,
    pattern,
    prefix,
    probability,
    reference,
    repeat,
    scope,
    separator,
    suffix,
)
from tests.helpers import holder
from tests.oracle.prefixes import Sums, as_pcfg, random_grammar
from tests.prediction_helpers import END, FEATURES, chances, for_random_models, loaded, parses


@prefix("set")
class Size(Element):
    amount: int
    unit: Literal["px", "pt"] | None


def offers(found):
    return [(expected.text, expected.start) for expected in found.expected()]


def test_half_a_word_is_completed():
    parser = generate(Size)
    assert offers(parser.prefix("se")) == [("set", 0)]
    assert offers(parser.prefix("set 12 ")) == [(END, 7), ("pt", 7), ("px", 7)]
    assert chances(parser.prefix("set 12 ")) == approx({END: 0.5, "pt": 0.25, "px": 0.25})
    assert offers(parser.prefix("set 12p")) == [("pt", 6), ("px", 6)]
    assert [parser.prefix(t).complete for t in ("se", "set 12 ", "set 12p")] == [False, True, False]


@pytest.mark.parametrize("cut", range(5))
def test_what_nothing_can_follow_is_an_error(cut):
    with pytest.raises(ParseError) as caught:
        generate(Size).prefix("set q"[:cut]).feed("set q"[cut:])
    assert caught.value.offset == 4


def test_completion_ignores_case():
    parser = holder(Annotated[str, prefix("OPEN", "DOOR")], ignore_case=True)
    assert offers(parser.prefix("open d")) == [("DOOR", 5)]


def catalan_tail(n, p):
    """P(at least n leaves | finite) for S -> S S [p] | a."""
    sizes = (math.comb(2 * k, k) / (k + 1) * p**k * (1 - p) ** (k + 1) for k in range(n - 1))
    return 1 - sum(sizes) / min(1, (1 - p) / p)


CLOSED_FORMS = {
    "left recursion": ("S -> S 'a' [0.7] | 'a' [0.3]", lambda n: 0.7 ** (n - 1)),
    "right recursion": ("S -> 'a' S [0.7] | 'a' [0.3]", lambda n: 0.7 ** (n - 1)),
    "to nothing": ("S -> 'a' S [0.7] | [0.3]", lambda n: 0.7**n),
    "from nothing": ("S -> S 'a' [0.7] | [0.3]", lambda n: 0.7**n),
    "unit cycle": (
        "S -> T [0.5] | 'a' S [0.3] | 'a' [0.2]\nT -> S [1.0]",
        lambda n: 0.6 ** (n - 1),
    ),
    "through units": ("S -> 'a' T [0.7] | 'a' [0.3]\nT -> S [1.0]", lambda n: 0.7 ** (n - 1)),
    "empty tail": ("S -> 'a' S E [0.7] | 'a' [0.3]\nE -> [1.0]", lambda n: 0.7 ** (n - 1)),
    "ambiguous chain": (
        "S -> 'a' S [0.3] | A S [0.4] | 'a' [0.3]\nA -> 'a' [1.0]",
        lambda n: 0.7 ** (n - 1),
    ),
    "both ends": ("S -> 'a' S [0.3] | S 'a' [0.4] | 'a' [0.3]", lambda n: 0.7 ** (n - 1)),
    "branching": ("S -> S S [0.4] | 'a' [0.6]", lambda n: catalan_tail(n, 0.4)),
    "critical": ("S -> S S [0.5] | 'a' [0.5]", lambda n: catalan_tail(n, 0.5)),
    "inconsistent": ("S -> S S [0.7] | 'a' [0.3]", lambda n: catalan_tail(n, 0.7)),
}


@pytest.mark.parametrize("name", CLOSED_FORMS)
def test_prefix_probabilities_have_their_closed_forms(name, tmp_path):
    text, form = CLOSED_FORMS[name]
    found = loaded(tmp_path, text).prefix()
    for length in range(1, 41):
        found = found.feed("a ")
        assert math.exp(found.log_probability) == approx(form(length), rel=1e-5)
        assert chances(found)["a"] == approx(form(length + 1) / form(length), rel=1e-5)


def test_a_long_prefix_does_not_underflow(tmp_path):
    found = loaded(tmp_path, "S -> 'a' S [0.01] | 'a' [0.99]").prefix("a " * 2000)
    assert found.log_probability == approx(1999 * math.log(0.01))
    assert chances(found) == approx({"a": 0.01, END: 0.99})


@pytest.mark.parametrize("seed", range(25))
def test_random_grammars_agree_with_the_definition(seed, tmp_path):
    rules = random_grammar(random.Random(seed))
    sums, parser = Sums(rules), loaded(tmp_path, as_pcfg(rules))
    for word in ("".join(w) for length in range(4) for w in product("ab", repeat=length)):
        text = "".join(f"{letter} " for letter in word)
        if not (total := sums.prefix(word)):
            with pytest.raises(ParseError):
                parser.prefix(text)
            continue
        found = parser.prefix(text)
        following = {"a": sums.prefix(word + "a"), "b": sums.prefix(word + "b")}
        following[END] = sums.sentence(word)
        assert math.exp(found.log_probability) == approx(total)
        assert chances(found) == approx({t: p / total for t, p in following.items() if p})
        assert found.complete == bool(following[END])
        assert found.predict().probability <= total * (1 + 1e-9)


def test_a_model_has_its_declared_probabilities():
    class Order(Element):
        counts: Annotated[list[int], separator(","), repeat(min=1, more=0.25)]
        note: Annotated[str | None, prefix("for"), probability(0.1)]

    found = generate(Order).prefix("1, 2 ")
    assert math.exp(found.log_probability) == approx(0.25)
    assert chances(found) == approx({",": 0.25, "for": 0.075, END: 0.675})


def state(found):
    expected = found.expected()
    assert sum(e.probability for e in expected) == approx(1)
    listed = sorted((e.text, e.start, round(e.probability, 9)) for e in expected)
    return found.text, found.complete, round(found.log_probability, 9), listed


def check_feeding(parser, text):
    fed = parser.prefix()
    for end, character in enumerate(text, 1):
        fed = fed.feed(character)
        assert state(fed) == state(parser.prefix(text[:end]))
        assert fed.complete == parses(parser, text[:end])
        assert state(fed.feed(text[end:])) == state(parser.prefix(text))
        fed.predict()


@pytest.mark.parametrize("features", FEATURES.values(), ids=FEATURES)
def test_random_models_continue_every_beginning_of_their_sentences(features):
    for_random_models(features, lambda parser, texts: [check_feeding(parser, t) for t in texts])


PLACES = Lexicon({"New": {"ADJ": 1}, "New York": {"NAME": 2}, "York": {"NAME": 1}})


class Place(Element):
    kind: Annotated[str | None, pattern(PLACES.matcher("ADJ"))]
    name: Annotated[str, pattern(PLACES.matcher("NAME"))]


@suffix(NEWLINE)
class Line(Element):
    left: Annotated[str, pattern(r'[a-z]+|"[^"]*"')]
    operator: Literal["not in", "in", "<", "<=", "/"]
    right: float | Place


COMMENTS = [r"\s+", r"#[^\r\n]*", r"/\*(?s:.*?)\*/"]


@pytest.mark.parametrize(
    "text",
    [
        'a <= 1.5e3\r\n\r\n"x # y" < 2 # c\r\nb in 3',
        "a /* one\n * two */ / /**/ 2\rb/2\n",
        "a not \t in New  York\nnot not /* c */ in New York # end",
        "\ufeff# first\n\na in 1\n\n  # last",
    ],
)
def test_feeding_in_pieces_changes_nothing(text):
    check_feeding(holder(list[Line], skip=COMMENTS), text)


def test_feeding_json_in_pieces_changes_nothing():
    check_feeding(json_model.parser, '{"a\\"\\u00e9": [-1.5e+3, true, null]}')


def test_one_prefix_is_continued_in_many_ways_at_once():
    parser, endings = calculator.parser, [f"{n} {op} (" for n in range(15) for op in "+*-"]
    shared = parser.prefix("1 + (2 * 3")
    before = state(parser.prefix(shared.text))
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda more: state(shared.feed(more)), endings))
    assert found == [state(parser.prefix(shared.text + more)) for more in endings]
    with pytest.raises(ParseError):
        shared.feed(")))")
    assert state(shared) == before


@pytest.mark.parametrize("grammar", ["S -> S 'a' | 'a'", "S -> 'a' S | 'a'"])
def test_a_token_adds_as_much_to_the_chart_late_as_early(grammar, tmp_path):
    def growth(length):
        found = parser.prefix("a " * length)
        before = found._session.store.node_count
        following = found.feed("a ")
        assert following._session is found._session
        assert len(following._frontier.tail) < 300
        return found._session.store.node_count - before

    parser = loaded(tmp_path, grammar, "cfg")
    assert growth(3000) == growth(100)


def test_feeding_does_not_scan_the_old_text_again():
    starts = []

    def words(text, start):
        starts.append(start)
        return PLACES.matcher("NAME")(text, start)

    def calls(length):
        found = parser.prefix("York " * length)
        starts.clear()
        found.feed("York ")
        return len(starts)

    parser = holder(list[Annotated[str, pattern(words)]])
    assert 0 < calls(2000) == calls(100)


def test_a_prefix_outlives_a_limit_that_its_continuation_passed():
    found = holder(list[int], limits=Limits(length=50)).prefix("1 2 ")
    with pytest.raises(LimitError):
        found.feed("3 " * 50)
    assert found.feed("3").complete


def test_other_continuations_do_not_use_up_the_limit_on_items():
    shared = holder(list[int], limits=Limits(items=500)).prefix("1 ")
    assert all(shared.feed(f"{n} 3 4 5 ").complete for n in range(100))


def test_a_prefix_still_answers_after_a_continuation_filled_the_chart():
    parser = holder(list[Line], limits=Limits(items=500))
    whole, begun = parser.prefix("a in 1"), parser.prefix("a i")
    for found, more in ((whole, "\n"), (begun, "n 1\n")):
        with pytest.raises(LimitError):
            found.feed(more + "a in 1\n" * 200)
    assert whole.complete
    assert begun.predict().root.value[0].left == "a"


def test_a_prefix_keeps_one_link_for_each_item(tmp_path):
    # With all their links these would be over 160,000.
    parser = loaded(tmp_path, "S -> S S [0.4] | 'a' [0.6]", limits=Limits(items=60_000))
    assert parser.prefix("a " * 100).complete


def test_the_time_limit_stops_the_rounds_of_a_cycle(tmp_path, monkeypatch):
    grammar = "S -> T [0.9999999] | 'a' [0.0000001]\nT -> S [1.0]"
    parser = loaded(tmp_path, grammar, limits=Limits(seconds=50))
    monkeypatch.setattr(time, "monotonic", count().__next__)
    with pytest.raises(LimitError, match="time ran out"):
        parser.prefix("a ")


def test_a_text_that_only_sentences_of_probability_0_start_with_is_an_error():
    class Call(Element):
        name: Annotated[str | None, probability(0.5)]
        count: Annotated[int, prefix("#")]
        rest: "Annotated[Call | None, prefix(','), probability(1)]"

    with pytest.raises(ParseError):
        generate(Call).prefix("a # ")


def test_an_open_comment_may_follow_the_last_token():
    found = generate(Size, skip=COMMENTS).prefix("set 1 px /* so")
    assert not found.complete
    assert math.exp(found.log_probability) == approx(0.25)
    assert chances(found) == {END: 1}
    assert found.predict().root == Size(1, "px")


def test_a_whole_token_is_not_also_counted_as_half_a_comment():
    with_comments, without = (holder(Line, skip=skip) for skip in (COMMENTS, r"\s+"))
    assert state(with_comments.prefix("a /")) == state(without.prefix("a /"))


def test_hooks_and_references_decide_whether_it_is_complete():
    parser = holder(Annotated[int, constraint(lambda holder, _: holder.value > 9)])
    assert [parser.prefix(text).complete for text in ("1", "12")] == [False, True]
    assert not scopes.parser.prefix("let a = pi;").complete
    assert scopes.parser.prefix("let a = pi;", known=scopes.BUILT_INS).complete


NESTED = "let top = 1; module m { let inner = 2; } module n { let own = 3; let x = "


@pytest.mark.parametrize(
    ("text", "offered", "hidden"),
    [
        (NESTED, {"top", "own", "pi"}, set()),
        (NESTED + "t", {"top"}, {"own", "pi"}),
        (NESTED + "1; } let y = ", {"top", "pi", "m"}, {"own", "inner"}),
        (NESTED + "m.", {"inner"}, {"top", "own"}),
        (NESTED + "m.i", {"inner"}, {"top", "own"}),
        ("module a { let b = 1; module c { let d = 1; } } let e = a.c.", {"d"}, {"b", "e"}),
        (NESTED + "1; let ", set(), {"top", "own"}),
    ],
)
def test_the_visible_names_are_offered_where_a_reference_is_due(text, offered, hidden):
    found = chances(scopes.parser.prefix(text, known=scopes.BUILT_INS))
    assert offered <= set(found)
    assert not hidden & set(found)


@prefix("def")
class Definition(Element):
    name: Annotated[
        str, key(normalize=str.casefold), pattern(r'[A-Za-z]+|"[a-z]*"', keywords=False)
    ]


class Use(Element):
    target: Annotated[Definition, reference]


@scope
@prefix("{")
@suffix("}")
class Block(Element):
    items: "list[Definition | Use | Block]"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("{ def Top { def In ", {"Top", "In"}),
        ("{ def Top { def In } ", {"Top"}),
        ("{ def Top { def In { } ", {"Top", "In"}),
        ("{ def Top { def In } {", {"Top"}),
        ("{ def Top { def In I", {"In"}),
        ("{ def Top { def In } I", set()),
        ('{ def Top "a', set()),
    ],
)
def test_a_closed_scope_offers_no_names(text, names):
    start = len(text.rstrip('I"a'))
    found = generate(Block).prefix(text).expected()
    assert {e.text for e in found if e.is_literal and e.start == start} - {"{", "}", "def"} == names


def test_every_beginning_of_a_text_with_references_can_be_continued():
    check_feeding(generate(Block), '{ def "a" { def B b "a" } }')
    check_feeding(scopes.parser, "module m { module n { let a = 1; } let b = m.n.a; }")


def test_a_trailing_separator_shares_the_probability_of_stopping():
    parser = holder(Annotated[list[int], separator(",", trailing=True), repeat(min=1, more=0.2)])
    assert chances(parser.prefix("1 ")) == approx({",": 0.6, END: 0.4})
    assert chances(parser.prefix("1, "))[END] == approx(2 / 3)


def test_lists_that_nest_and_may_trail_have_a_finite_sum():
    @prefix("[")
    @suffix("]")
    class Nest(Element):
        items: "Annotated[list[Nest], separator(',', trailing=True)]"

    assert generate(Nest).prefix("[[],]").complete
