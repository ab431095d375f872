"""Estimators that score a whole input at once."""

import math
import re
from itertools import product
from typing import Annotated

import numpy as np
import pytest

import modelcc
from modelcc import (
    Element,
    ModelError,
    Scores,
    arc_table,
    constraint,
    free_order,
    generate,
    head,
    head_table,
    pattern,
    prefix,
    probability,
    repeat,
    span,
    span_table,
    suffix,
    walk,
)
from tests.helpers import Name, probabilities


class Term(Element): ...


@pattern("[a-z]+")
class Leaf(Term): ...


class Branch(Term):
    left: Term
    right: Term


class Phrase(Element):
    before: list["Phrase"]
    word: Annotated[Name, head]
    after: list["Phrase"]


class Sentence(Element):
    phrase: Annotated[Phrase, head]


class Scorer:
    """Fixed random tables over the words between white space."""

    def __init__(self, size, **tables):
        random = np.random.default_rng(size)
        self.pairs = random.uniform(0.05, 1, (size, size))
        self.singles = random.uniform(0.05, 1, size)
        self.tables = {"pairs": self.pairs, "singles": self.singles} | tables
        self.calls = 0

    def __call__(self, text):
        self.calls += 1
        return Scores([match.span() for match in re.finditer(r"\S+", text)], self.tables)


def words(count):
    return " ".join("w" * count)


def bracketings(table, first, last):
    """The weight of every binary tree over some words."""
    if first == last:
        return [1.0]
    return [
        table[first][last] * left * right
        for split in range(first, last)
        for left in bracketings(table, first, split)
        for right in bracketings(table, split + 1, last)
    ]


def projective_trees(size):
    """Each as the governor of every word, with -1 for the root's."""

    def governs(heads, governor, word):
        for _ in range(size + 1):
            if word in (governor, -1):
                return word == governor
            word = heads[word]
        return False

    return [
        heads
        for heads in product(range(-1, size), repeat=size)
        if heads.count(-1) == 1
        and all(governs(heads, -1, word) for word in range(size))
        and all(
            governs(heads, governor, between)
            for word, governor in enumerate(heads)
            for between in range(min(word, governor) + 1, max(word, governor))
        )
    ]


def governors(sentence):
    heads = {span(sentence.phrase.word).start // 2: -1}
    for phrase in walk(sentence):
        for dependent in phrase.before + phrase.after if isinstance(phrase, Phrase) else []:
            heads[span(dependent.word).start // 2] = span(phrase.word).start // 2
    return tuple(heads[word] for word in sorted(heads))


def dependencies(scorer, *hooks):
    arcs = [arc_table(scorer, "pairs")]
    root = [head_table(scorer, "singles"), *hooks]
    return generate(
        Sentence, syntax={(Phrase, "before"): arcs, (Phrase, "after"): arcs, Sentence: root}
    )


def tree_weight(scorer, heads):
    return math.prod(
        scorer.singles[word] if governor < 0 else scorer.pairs[governor, word]
        for word, governor in enumerate(heads)
    )


@pytest.mark.parametrize("as_lists", [False, True])
def test_a_span_table_weighs_every_bracketing(as_lists):
    scorer = Scorer(6)
    if as_lists:
        scorer.tables["pairs"] = scorer.pairs.tolist()
    parser = generate(Term, syntax={Branch: [span_table(scorer, "pairs")]})
    expected = sorted(bracketings(scorer.pairs, 0, 5), reverse=True)
    assert probabilities(parser, words(6)) == expected
    forest = parser.parse_all(words(6))
    assert forest.log_probability == pytest.approx(math.log(sum(expected)))
    assert parser.parse(words(6)) == forest.best().root


def test_arc_and_head_tables_weigh_every_projective_tree():
    scorer = Scorer(5)
    expected = {heads: tree_weight(scorer, heads) for heads in projective_trees(5)}
    forest = dependencies(scorer).parse_all(words(5))
    readings = list(forest)
    assert forest.count() == len(expected) == 143
    assert [governors(r.root) for r in readings] == sorted(expected, key=expected.get, reverse=True)
    for reading in readings:
        weight = expected[governors(reading.root)]
        assert reading.probability == pytest.approx(weight)
        assert reading.confidence == pytest.approx(weight / sum(expected.values()))
        assert math.prod(f.probability for f in reading.explain()) == pytest.approx(weight)
    assert scorer.calls == 1


def test_tables_combine_with_hooks():
    scorer = Scorer(4)
    hooks = [
        constraint(lambda sentence, context: governors(sentence)[0] != 1),
        probability(lambda sentence, context: 1 / (1 + len(context.root.phrase.after))),
    ]
    expected = [
        tree_weight(scorer, heads) / (1 + heads[heads.index(-1) :].count(heads.index(-1)))
        for heads in projective_trees(4)
        if heads[0] != 1
    ]
    assert probabilities(dependencies(scorer, *hooks), words(4)) == sorted(expected, reverse=True)


def test_a_long_sentence_is_counted_and_decoded_without_listing_its_trees():
    size = 25
    scorer = Scorer(size, pairs=0.1 + 0.9 * np.eye(size, k=1), singles=np.ones(size))
    forest = dependencies(scorer).parse_all(words(size))
    assert governors(forest.best().root) == tuple(range(-1, size - 1))
    assert forest.count() == math.comb(3 * size - 2, size - 1) // size


def test_a_zero_in_a_table_removes_readings():
    scorer = Scorer(3)
    scorer.pairs[0, 1] = 0
    parser = generate(Term, syntax={Branch: [span_table(scorer, "pairs")]})
    assert parser.parse_all(words(3)).count() == 1
    assert probabilities(parser, words(3)) == [scorer.pairs[0, 2] * scorer.pairs[1, 2]]


def test_without_a_head_member_the_first_word_is_the_head():
    scorer = Scorer(3)

    @head_table(scorer, "singles")
    @prefix("(")
    @suffix(")")
    class Group(Element):
        name: Name

    assert probabilities(generate(Group), "( a )") == [scorer.singles[0]]
    with pytest.raises(ModelError, match="needs a head"):
        generate(Group, syntax={(Group, "name"): [arc_table(scorer, "pairs")]})


def test_the_first_item_of_a_head_list_is_the_head_and_has_no_arc():
    scorer = Scorer(4)

    @prefix("(")
    class Flat(Element):
        names: Annotated[list[Name], head, repeat(min=1), arc_table(scorer, "pairs")]

    assert probabilities(generate(Flat), "( a b c") == [scorer.pairs[1, 2] * scorer.pairs[1, 3]]


def test_an_empty_element_gets_no_factor():
    scorer = Scorer(1)

    @span_table(scorer, "pairs")
    @head_table(scorer, "singles")
    class Blank(Element):
        number: int | None

    class Line(Element):
        name: Annotated[Name, head]
        blank: Annotated[Blank, arc_table(scorer, "pairs")]

    assert probabilities(generate(Line), "a") == [1]


@pytest.mark.parametrize(
    "table",
    [np.ones(2), np.ones((2, 3)), np.ones((1, 1)), [[1, 1], [1]], "table", None]
    + [np.full((2, 2), value) for value in (math.nan, 1.5, -0.5)],
)
def test_a_table_of_the_wrong_shape_or_values_is_a_model_error(table):
    parser = generate(Term, syntax={Branch: [span_table(Scorer(2, pairs=table), "pairs")]})
    with pytest.raises(ModelError, match="pairs"):
        parser.parse(words(2))


def test_a_missing_table_is_a_model_error():
    parser = generate(Term, syntax={Branch: [span_table(Scorer(2), "other")]})
    with pytest.raises(ModelError, match="other"):
        parser.parse(words(2))


@pytest.mark.parametrize("result", [None, Scores([(2, 3), (0, 1)], {"pairs": np.ones((2, 2))})])
def test_a_scorer_has_to_give_scores_with_sorted_words(result):
    parser = generate(Term, syntax={Branch: [span_table(lambda text: result, "pairs")]})
    with pytest.raises(ModelError):
        parser.parse(words(2))


def test_arcs_do_not_go_with_a_free_order():
    syntax = {Branch: [free_order], (Branch, "left"): [arc_table(Scorer(2), "pairs")]}
    syntax[Branch, "right"] = [head]
    with pytest.raises(ModelError, match="free order"):
        generate(Term, syntax=syntax)


def test_the_head_is_one_required_member():
    class Loose(Element):
        name: Annotated[Name | None, head]

    with pytest.raises(ModelError, match=r"Loose\.name"):
        generate(Loose)
    with pytest.raises(ModelError, match="Branch"):
        generate(Term, syntax={(Branch, "left"): [head], (Branch, "right"): [head]})


@modelcc.pattern(r"\w+ \w+")
class TwoWords(modelcc.Element): ...


def parser_with_heads(heads):
    def scorer(text):
        return modelcc.Scores([(0, 3), (4, 8)], {"heads": [0.2, 0.7]}, heads)

    return modelcc.generate(TwoWords, syntax={TwoWords: [modelcc.head_table(scorer, "heads")]})


@pytest.mark.parametrize(("heads", "expected"), [({}, 0.2), ({(0, 1): 1}, 0.7)])
def test_a_token_of_several_words_has_the_head_that_the_scores_name(heads, expected):
    best = parser_with_heads(heads).parse_all("New York").best()
    assert best.probability == pytest.approx(expected)
    assert [factor.probability for factor in best.explain()] == [pytest.approx(expected)]


@pytest.mark.parametrize("heads", [{(0, 1): 2}, {0: 1}, None])
def test_a_head_outside_its_token_is_refused(heads):
    with pytest.raises(modelcc.ModelError, match="gave the heads"):
        parser_with_heads(heads).parse("New York")
