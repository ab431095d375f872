"""Hooks and references keep searches small where they can, and end in `LimitError` elsewhere."""

import math
from collections import Counter
from functools import cache, reduce
from typing import Annotated

import pytest

from modelcc import (
    Element,
    LimitError,
    Limits,
    composition,
    constraint,
    fold,
    generate,
    key,
    pattern,
    prefix,
    probability,
    reference,
    scope,
    span,
    suffix,
    summary,
    unread,
    walk,
)
from tests.helpers import rejection

LINES = 10_000


class Statement(Element): ...


@prefix("type")
@suffix(";")
class Type(Statement):
    name: Annotated[str, key]


@prefix("var")
@suffix(";")
class Variable(Statement):
    name: Annotated[str, key]


@suffix(";")
class Declaration(Statement):
    type: Annotated[Type, reference]
    name: Annotated[str, prefix("*")]


@suffix(";")
class Product(Statement):
    left: Annotated[Variable, reference]
    right: Annotated[str, prefix("*")]


@scope
@prefix("{")
@suffix("}")
class Block(Statement):
    body: list[Statement]


class Program(Element):
    body: list[Statement]


class Term(Element): ...


@pattern("[a-z]")
class Atom(Term):
    text: str


@pattern("[?]")
class Ditto(Term):
    antecedent: Annotated[Atom, reference(implicit=True)]


class Sum(Term):
    left: Term
    right: Annotated[Term, prefix("+")]


class Row(Element):
    terms: list[Term]


class Coin(Element): ...


@probability(0.6)
@pattern("o")
class Heads(Coin): ...


@probability(0.4)
@pattern("o")
class Tails(Coin): ...


class Tosses(Element):
    coins: list[Coin]


def catalan(operands):
    return math.comb(2 * operands - 2, operands - 1) // operands


def chain(operands):
    return " + ".join(operands)


def kinds(root):
    return Counter(type(element) for element in walk(root))


def test_declared_names_decide_each_of_many_lines():
    text = "type T; var v;\n" + "T * x;\nv * x;\n" * (LINES // 2)
    forest = generate(Program).parse_all(text)
    assert forest.count() == 1
    for root in (generate(Program).parse(text), forest.best().root):
        assert kinds(root)[Declaration] == kinds(root)[Product] == LINES // 2
        assert root.body[-2].type is root.body[0]


def test_one_misspelt_name_among_many_lines_is_found():
    half = "Thing * x;\n" * (LINES // 2)
    error = rejection(generate(Program), f"type Thing;\n{half}Thign * x;\n{half}")
    assert (error.line, error.column) == (LINES // 2 + 2, 1)


def test_a_name_may_be_a_type_in_one_scope_and_a_variable_in_the_next():
    lines = "T * x;\n" * 10
    text = f"{{ type T; {lines} }} {{ {lines} var T; }}\n" * (LINES // 20)
    forest = generate(Program).parse_all(text)
    assert forest.count() == 1
    root = generate(Program).parse(text)
    assert kinds(root)[Declaration] == kinds(root)[Product] == LINES // 2
    assert root.body[-1].body[0].left is root.body[-1].body[-1]


def test_lines_that_stay_ambiguous_are_counted_without_listing_them():
    parser = generate(Program, syntax={Declaration: [probability(0.5)]})
    forest = parser.parse_all("type T; var T;" + "T * x;" * 200)
    assert forest.count() == 2**200
    assert forest.best().confidence == pytest.approx((2 / 3) ** 200, abs=0, rel=1e-6)


def lean(term):
    """The length of the left spine, modulo 3."""
    if isinstance(term, Sum):
        spine = 1
        while isinstance(term := term.left, Sum):
            spine += 1
        return spine % 3
    return 0


def allows(left, right):
    return (left, right) != (1, 1)


def weight(left, right):
    return 0.9 - 0.2 * left - 0.1 * right


@cache
def by_lean(operands):
    """For each lean: the number of trees, the sum of their weights, and the ten best weights."""
    if operands == 1:
        return {0: (1, 1.0, [1.0])}
    table = {}
    for split in range(1, operands):
        for left, (left_count, left_sum, left_best) in by_lean(split).items():
            for right, (right_count, right_sum, right_best) in by_lean(operands - split).items():
                if allows(left, right):
                    count, total, best = table.get((left + 1) % 3, (0, 0.0, []))
                    factor = weight(left, right)
                    best = best + [factor * a * b for a in left_best for b in right_best]
                    table[(left + 1) % 3] = (
                        count + left_count * right_count,
                        total + factor * left_sum * right_sum,
                        sorted(best, reverse=True)[:10],
                    )
    return table


def test_a_summary_keeps_the_search_exact_among_astronomically_many_trees():
    hooks = [
        constraint(lambda term, context: allows(lean(term.left), lean(term.right))),
        probability(lambda term, context: weight(lean(term.left), lean(term.right))),
    ]
    parser = generate(Term, syntax={Term: [summary(lean)], Sum: hooks})
    forest = parser.parse_all(chain("n" * 40))
    counts, sums, bests = zip(*by_lean(40).values(), strict=True)
    best = sorted((weight for some in bests for weight in some), reverse=True)[:10]
    assert [reading.probability for reading in forest.top(10)] == pytest.approx(
        best, abs=0, rel=1e-6
    )
    assert forest.count() == sum(counts)
    assert forest.best().confidence == pytest.approx(best[0] / sum(sums), abs=0, rel=1e-6)


def test_a_summary_method_serves_sixty_operands_at_the_default_limits():
    class Expression(Element):
        @summary
        def is_sum(self):
            return isinstance(self, Plus)

    @prefix("n")
    class Number(Expression): ...

    @probability(0.5)
    class Plus(Expression):
        left: Expression
        right: Annotated[Expression, prefix("+")]

        @constraint
        def has_a_plain_operand(self):
            return not (self.left.is_sum() and self.right.is_sum())

    parser = generate(Expression)
    forest = parser.parse_all(chain("n" * 60))
    top = forest.top(10)
    assert len({repr(reading.root) for reading in top}) == 10
    assert forest.count() == 2**58
    assert top[0].log_probability == pytest.approx(59 * math.log(0.5))
    assert top[0].confidence == pytest.approx(0.5**58, abs=0, rel=1e-6)
    assert parser.parse(chain("n" * 60)) == top[0].root


def flip(odd, coin):
    return odd != isinstance(coin, Tails)


def test_a_fold_keeps_a_list_of_ambiguous_items_small():
    has_odd_tails = constraint(lambda tosses, context: reduce(flip, tosses.coins, False))
    syntax = {(Tosses, "coins"): [fold(flip, False)], Tosses: [has_odd_tails]}
    forest = generate(Tosses, syntax=syntax, limits=Limits(candidates=5000)).parse_all("o" * 200)
    assert forest.count() == 2**199
    assert kinds(forest.best().root)[Tails] == 1
    assert forest.log_probability == pytest.approx(math.log(0.5))


def test_a_member_that_no_hook_reads_may_be_as_ambiguous_as_it_likes():
    class Bet(Element):
        stake: int
        tosses: Annotated[Tosses, unread]

        @probability
        def caution(self):
            return 1 / self.stake

    forest = generate(Bet, limits=Limits(candidates=1000)).parse_all("4" + " o" * 100)
    assert forest.count() == 2**100
    assert forest.log_probability == pytest.approx(math.log(0.25))


def test_hooks_on_the_items_of_a_list_run_a_bounded_number_of_times_each():
    calls = []

    def luck(coin, context):
        calls.append(coin)
        return 0.5

    forest = generate(Tosses, syntax={Tails: [probability(luck)]}).parse_all("o" * 300)
    assert forest.count() == 2**300
    assert forest.best().confidence == pytest.approx(0.75**300, abs=0, rel=1e-6)
    assert len(calls) <= 5 * 300


@pytest.mark.parametrize("read", [lambda term, context: term, lambda term, context: context.root])
def test_an_impossible_search_ends_in_a_limit_error(read):
    hopeless = constraint(lambda *arguments: repr(read(*arguments)).count("Atom") < 30)
    parser = generate(Term, syntax={Sum: [hopeless]}, limits=Limits(candidates=2000))
    with pytest.raises(LimitError, match="candidates") as caught:
        parser.parse(chain("n" * 30))
    assert caught.value.limit == "candidates"


def test_the_best_reading_is_found_though_the_count_is_out_of_reach():
    def has_tails(tosses, context):
        return kinds(context.root)[Tails] >= 1

    syntax = {Tosses: [constraint(has_tails)]}
    forest = generate(Tosses, syntax=syntax, limits=Limits(candidates=5000)).parse_all("o" * 40)
    assert forest.best().log_probability == pytest.approx(math.log(0.6**39 * 0.4))
    with pytest.raises(LimitError, match="candidates"):
        forest.count()
    assert kinds(forest.best().root)[Tails] == 1


def test_an_unambiguous_text_spends_no_candidates():
    syntax = {Atom: [constraint(lambda atom, context: context.parent is context.root)]}
    parser = generate(Row, syntax=syntax, limits=Limits(candidates=10))
    assert len(parser.parse("a " * 2000).terms) == 2000


def test_eager_composition_settles_dangling_elses_under_a_root_constraint():
    class Command(Element): ...

    @prefix("s")
    class Simple(Command): ...

    @composition("eager")
    @prefix("if")
    class If(Command):
        then: Command
        otherwise: Annotated[Command | None, prefix("else")]

    class Script(Element):
        command: Command

        @constraint
        def is_modest(self):
            return kinds(self)[If] <= 60

    forest = generate(Script).parse_all("if " * 60 + "s" + " else s" * 30)
    ifs = [element for element in walk(forest.best().root) if isinstance(element, If)]
    assert [element.otherwise is not None for element in ifs] == [False] * 30 + [True] * 30
    assert forest.count() == 1


def test_implicit_references_in_an_unambiguous_text_multiply():
    def nearness(ditto, context):
        link = context.reference
        return (1 if link.kind == "anaphoric" else 0.5) / link.distance

    parser = generate(Row, syntax={(Ditto, "antecedent"): [probability(nearness)]})
    forest = parser.parse_all("a?" * 50)
    assert forest.count() == 50**50
    dittos = forest.best().root.terms[1::2]
    assert [span(ditto.antecedent).start for ditto in dittos] == list(range(0, 100, 2))
    sums = [
        sum((1 if atom < ditto else 0.5) / abs(ditto - atom) for atom in range(0, 100, 2))
        for ditto in range(1, 100, 2)
    ]
    assert forest.best().confidence == pytest.approx(1 / math.prod(sums), abs=0, rel=1e-6)
    assert [reading.probability for reading in forest.top(3)] == pytest.approx([1, 0.5, 0.5])


def test_implicit_references_between_tokens_of_a_very_ambiguous_text_are_counted_exactly():
    nearness = probability(lambda ditto, context: 1 / context.reference.distance)
    parser = generate(Term, syntax={(Ditto, "antecedent"): [nearness]})
    forest = parser.parse_all(chain("ab?" * 10))
    assert forest.count() == catalan(30) * 20**10
    assert forest.best().probability == pytest.approx(0.25**10, abs=0, rel=1e-6)
