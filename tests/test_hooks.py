"""Constraints, estimators, setup methods, their context, and the beam."""

import dataclasses
import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

import attrs
import pytest

from modelcc import (
    AmbiguityError,
    Element,
    LimitError,
    Limits,
    ModelError,
    ParseError,
    associativity,
    composition,
    constraint,
    fold,
    generate,
    key,
    pattern,
    prefer,
    prefix,
    probability,
    reference,
    repeat,
    setup,
    summary,
)
from tests.helpers import Name, Word, count, probabilities, rejection, shape, shapes


class Title(Element):
    words: Annotated[list[Word], repeat(min=1, more=0.9)]


class Place(Element):
    words: Annotated[list[Word], repeat(min=1, more=0.1)]


class Event(Element):
    title: Title
    place: Place


class Thing(Element): ...


@pattern("[a-z]+")
class Town(Thing):
    name: str


@pattern("[a-z]+")
class Pet(Thing):
    name: str


class Things(Element):
    things: list[Thing]


@prefix("def")
class Def(Element):
    name: Annotated[str, key]
    size: int | None


@prefix("use")
class Use(Element):
    target: Annotated[Def, reference]


class Program(Element):
    body: list[Def | Use]


def is_short(element, context):
    return len(context.span.text) <= 2


def brevity(element, context):
    return 1 / len(context.span.text)


def never(element, context):
    return False


def things(syntax, **options):
    return generate(Things, syntax=syntax, **options)


def test_a_constraint_that_vetoes_the_best_split_leaves_the_other():
    assert shape(generate(Event).parse("aa bb cc")) == "Event(Title([aa, bb]), Place([cc]))"
    parser = generate(Event, syntax={Title: [constraint(is_short)]})
    assert shapes(parser, "aa bb cc") == ["Event(Title([aa]), Place([bb, cc]))"]
    assert shape(parser.parse("aa bb cc")) == "Event(Title([aa]), Place([bb, cc]))"
    assert parser.parse_all("aa bb cc").best().confidence == pytest.approx(1)


def test_a_constraint_sees_the_target_of_a_forward_reference():
    has_size = constraint(lambda use, context: use.target.size is not None)
    parser = generate(Program, syntax={Use: [has_size]})
    assert parser.parse("use a def a 3").body[0].target.size == 3
    assert rejection(parser, "use a def a").offset == 0


def test_a_hook_that_catches_every_exception_still_sees_references_and_parents():
    def careful(use, context):
        try:
            return use.target.size == 3 and len(context.parent.body) == 2
        except Exception:
            return False

    assert count(generate(Program, syntax={Use: [constraint(careful)]}), "use a def a 3") == 1


def test_a_hook_that_only_tests_the_type_of_a_target_sees_the_real_one():
    is_def = constraint(lambda use, context: type(use.target) is Def)
    assert count(generate(Program, syntax={Use: [is_def]}), "use a def a") == 1


def test_methods_are_hooks_with_or_without_a_context_and_stay_methods():
    class Range(Element):
        low: int
        high: int

        @constraint
        def ascends(self):
            return self.low < self.high

        @probability
        def narrowness(self, context):
            return 1 / len(context.text)

    parser = generate(Range)
    assert probabilities(parser, "1 20") == [0.25]
    assert count(parser, "2 1") == 0
    assert Range(1, 2).ascends() is True


def test_hooks_are_inherited_and_add_up():
    class Number(Element):
        value: int

        @constraint
        def is_even(self):
            return self.value % 2 == 0

    @prefix("#")
    @constraint(lambda number, context: number.value % 3 == 0)
    class Marked(Number): ...

    fives = constraint(lambda number, context: number.value % 5 == 0)
    parser = generate(Number, syntax={Marked: [fives]})
    assert [count(parser, f"#{value}") for value in (30, 15, 10, 6)] == [1, 0, 0, 0]
    assert count(parser, "2") == 1


def test_an_overridden_hook_method_runs_in_place_of_the_original():
    class Number(Element):
        value: int

        @probability
        def chance(self):
            return 0.5

    @prefix("#")
    class Marked(Number):
        @probability
        def chance(self):
            return 0.2

    assert probabilities(generate(Number), "#1") == [0.2]


@pytest.mark.parametrize("define", [dataclasses.dataclass(frozen=True), attrs.frozen])
def test_classes_that_users_already_have_may_have_hooks(define):
    @define
    class Pair:
        first: list[int]
        second: list[int]

        @constraint
        def balances(self, context):
            return sum(self.first) == sum(self.second) and context.span.text == "1 2 3"

    assert generate(Pair).parse("1 2 3") == Pair([1, 2], [3])


def test_an_estimator_multiplies_with_a_constant_probability():
    parser = things({Town: [probability(0.5), probability(brevity)], Pet: [probability(0.1)]})
    assert probabilities(parser, "ab") == [0.25, 0.1]
    assert shape(parser.parse("abcdefgh")) == "Things([Pet(abcdefgh)])"


def test_an_estimator_on_a_member_gets_the_owner_and_counts_as_it_is_when_absent():
    chance = probability(lambda owner, context: 0.3 if owner.name == "a" else 0.9)
    parser = generate(Def, syntax={(Def, "size"): [chance]})
    assert probabilities(parser, "def a 1") == [0.3]
    assert probabilities(parser, "def a") == [0.3]


def test_a_reading_of_probability_zero_does_not_exist():
    nothing = probability(lambda thing, context: 0)
    assert shapes(things({Town: [nothing]}), "a") == ["Things([Pet(a)])"]
    assert count(things({Thing: [nothing]}), "a") == 0


@pytest.mark.parametrize("value", [1.5, -0.1, math.nan, None, "high"])
def test_an_estimate_that_is_no_probability_is_a_model_error(value):
    parser = generate(Def, syntax={Def: [probability(lambda element, context: value)]})
    with pytest.raises(ModelError, match="Def"):
        parser.parse_all("def a").best()


def test_explain_lists_the_estimators_factors():
    parser = things({Town: [probability(brevity)], Pet: [constraint(never)]})
    factors = parser.parse_all("ab cdef").best().explain()
    assert [(f.probability, f.span.text) for f in factors] == [(0.5, "ab"), (0.25, "cdef")]
    assert all("brevity" in factor.source for factor in factors)


def test_an_estimator_counts_as_a_probability_and_a_constraint_does_not():
    assert things({Thing: [probability(brevity)]}).parse("ab").things[0].name == "ab"
    with pytest.raises(AmbiguityError):
        things({Thing: [constraint(is_short)]}).parse("ab")
    assert shape(things({Town: [constraint(is_short)]}).parse("abc")) == "Things([Pet(abc)])"


@pytest.mark.parametrize("annotation", [constraint, probability])
@pytest.mark.parametrize("error", [ZeroDivisionError, ValueError, AttributeError, KeyError])
def test_the_exceptions_of_a_hook_propagate(annotation, error):
    def broken(element, context):
        raise error("mine")

    with pytest.raises(error, match="mine"):
        things({Town: [annotation(broken)]}).parse("a")


def test_a_hook_does_not_run_on_text_that_is_in_no_reading():
    def whole_title(title, context):
        assert len(title.words) < 3
        return True

    assert count(generate(Event, syntax={Title: [constraint(whole_title)]}), "a b c") == 2


def test_the_error_names_the_constraint_and_the_span():
    error = rejection(things({Thing: [constraint(is_short)]}), "ab\ncd long ef")
    assert (error.offset, error.line, error.column) == (6, 2, 4)
    assert "is_short" in str(error)
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_the_error_names_a_constraint_that_reads_the_root():
    def alone(thing, context):
        return len(context.root.things) == 1 or thing.name == "a"

    error = rejection(things({Thing: [constraint(alone)]}), "a b")
    assert error.offset == 2
    assert "alone" in str(error)


def test_the_context_shows_the_text_and_the_tree_around_an_element():
    seen = []

    def look(element, context):
        parent, root, graph = context.parent, context.root, context.graph
        assert any(data["element"] is element for _, data in graph.nodes(data=True))
        assert element is root if parent is None else element is parent.place
        seen.append((context.text, context.span.text, shape(root), len(graph), context.reference))
        return True

    generate(Event, syntax={Place: [constraint(look)], Event: [constraint(look)]}).parse(" a b ")
    whole = "Event(Title([a]), Place([b]))"
    assert set(seen) == {(" a b ", "b", whole, 3, None), (" a b ", "a b", whole, 3, None)}


def test_a_local_constraint_acts_before_prefer():
    parser = things({Town: [prefer(Pet), constraint(is_short)]})
    assert shapes(parser, "ab long") == ["Things([Town(ab), Pet(long)])"]


def test_a_constraint_of_the_owner_acts_before_prefer():
    has_no_town = constraint(lambda owner, context: Town("b") not in owner.things)
    parser = things({Town: [prefer(Pet)], Things: [has_no_town]})
    assert shapes(parser, "b") == ["Things([Pet(b)])"]


def test_a_constraint_that_reads_the_parent_acts_after_prefer():
    alone = constraint(lambda town, context: len(context.parent.things) == 1)
    assert count(things({Town: [prefer(Pet), alone]}), "a b") == 0


def test_a_local_constraint_acts_before_composition():
    @composition("eager")
    class Run(Element):
        names: Annotated[list[Name], repeat(min=1)]

        @constraint
        def is_brief(self):
            return len(self.names) <= 2

    class Runs(Element):
        runs: list[Run]

    assert shapes(generate(Runs), "a b c") == ["Runs([Run([Name(a), Name(b)]), Run([Name(c)])])"]


def test_priorities_act_before_constraints():
    class Term(Element): ...

    @prefix("n")
    class Atom(Term): ...

    @associativity("left")
    @constraint(lambda total, context: isinstance(total.left, Atom))
    class Total(Term):
        left: Term
        right: Annotated[Term, prefix("+")]

    assert [count(generate(Term), text) for text in ("n + n", "n + n + n")] == [1, 0]


def test_a_cycle_that_a_constraint_cuts_short_is_listed_until_the_limit():
    class Term(Element):
        @summary
        def depth(self):
            return min(3, self.inner.depth() + 1) if isinstance(self, Wrap) else 0

    @prefix(".")
    class Dot(Term): ...

    @probability(0.5)
    @constraint(lambda wrap, context: wrap.inner.depth() < 2)
    class Wrap(Term):
        inner: Term

    forest = generate(Term, limits=Limits(candidates=5000)).parse_all(".")
    assert [shape(r.root) for r in forest.top(3)] == ["Dot", "Wrap(Dot)", "Wrap(Wrap(Dot))"]
    for endless in (lambda: forest.top(4), forest.count):
        with pytest.raises(LimitError):
            endless()


def test_setup_runs_once_children_first_with_references_resolved():
    calls = []

    class Link(Element):
        name: Annotated[str, key]
        next: Annotated["Link", reference, prefix("->")]
        label: str = attrs.field(init=False, default="")

        @setup
        def describe(self):
            calls.append(self.name)
            self.label = self.name + self.next.name

    class Chain(Element):
        links: list[Link]

        @setup
        def collect(self, context):
            calls.append([context.text, *(link.label for link in self.links)])

    generate(Chain).parse("a -> b b -> a")
    assert calls == ["a", "b", ["a -> b b -> a", "ab", "ba"]]


def test_setup_runs_only_on_readings_that_are_handed_out():
    calls = []

    class Split(Element):
        first: list[int]
        second: list[int]

        @probability
        def evenness(self, context):
            return 1 / (1 + abs(len(context.root.first) - len(self.second)))

        @setup
        def note(self):
            calls.append(self)

    forest = generate(Split).parse_all("1 2 3 4")
    assert forest.count() == 5
    assert calls == []
    best = forest.best()
    assert best.root is best.root
    assert best.confidence == pytest.approx(1 / (1 + 2 / 3 + 2 / 5))
    best.explain()
    assert [id(split) for split in calls] == [id(best.root)]


def test_a_beam_runs_whole_graph_hooks_on_just_the_best_trees():
    def taste(title, context):
        return 0.001 if len(context.root.place.words) < 3 else 1.0

    def best_title(beam):
        parser = generate(Event, syntax={Title: [probability(taste)]}, beam=beam)
        forest = parser.parse_all("a b c d")
        assert parser.parse("a b c d") == forest.best().root
        return len(forest.best().root.title.words), forest.count()

    assert [best_title(beam) for beam in (1, 2, 3, None)] == [(3, 1), (3, 2), (1, 3), (1, 3)]


def test_a_beam_leaves_local_hooks_exact():
    parser = generate(Event, syntax={Title: [constraint(is_short)]}, beam=1)
    assert parser.parse("a b c d").title.words == ["a"]


@pytest.mark.parametrize("beam", [0, -1, 1.5, "3"])
def test_a_beam_is_a_positive_whole_number(beam):
    with pytest.raises(ModelError, match="beam"):
        generate(Event, beam=beam)


def test_a_parser_with_hooks_pickles_with_its_options():
    parser = things({Town: [probability(brevity)], Pet: [constraint(is_short)]})
    assert probabilities(pickle.loads(pickle.dumps(parser)), "ab long") == [0.25, 0.125]


def test_threads_and_an_estimator_that_calls_the_parser_change_nothing():
    def new_parser():
        def echo(town, context):
            if len(town.name) == 1:
                return 0.5
            return 0.9 * parser.parse_all(town.name[1:]).best().probability

        parser = things({Town: [probability(echo)], Pet: [probability(0.44)]})
        return parser

    def results(parser):
        found = []
        for text in texts:
            try:
                found.append([(shape(r.root), r.probability) for r in parser.parse_all(text)])
            except ParseError as error:
                found.append(error.offset)
        return found

    texts = [f"{'a' * (n % 3 + 1)} {'b' * (n % 4)}{'?' * (n % 7 == 0)}" for n in range(50)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(results, [new_parser()] * 8)) == [results(new_parser())] * 8


@pytest.mark.parametrize(
    "syntax",
    [
        lambda: {Town: [constraint(3)]},
        lambda: {Town: [constraint(lambda: True)]},
        lambda: {Town: [probability(lambda a, b, c: 1.0)]},
        lambda: {(Town, "name"): [fold(max)]},
        lambda: {Things: [fold(max)]},
        lambda: {(Things, "things"): [summary(len)]},
    ],
    ids=["no function", "no element", "three", "fold of one", "fold on a class", "member summary"],
)
def test_a_hook_that_cannot_work_is_a_model_error(syntax):
    with pytest.raises(ModelError):
        things(syntax())


def test_a_summary_that_is_not_hashable_is_a_model_error():
    syntax = {Thing: [summary(lambda thing: [thing.name])], Things: [probability(brevity)]}
    with pytest.raises(ModelError, match="hashable"):
        things(syntax).parse_all("a b").count()
