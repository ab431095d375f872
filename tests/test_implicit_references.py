"""References that take no text, and what a hook on a reference may know."""

from typing import Annotated

import pytest

import modelcc
from modelcc import (
    AmbiguityError,
    Element,
    constraint,
    generate,
    pattern,
    prefix,
    probability,
    reference,
    scope,
    span,
    suffix,
    walk,
)
from tests.helpers import probabilities, rejection


class Part(Element): ...


@pattern("cat|dog")
class Noun(Part):
    text: str


@pattern("it")
class Pronoun(Part):
    text: str
    antecedent: Annotated[Noun | None, reference(implicit=True)]


@pattern("that")
class Pointer(Part):
    antecedent: Annotated[Part, reference(implicit=True)]


@prefix("(")
@suffix(")")
class Aside(Part):
    parts: list[Part]


class Story(Element):
    parts: list[Part]


def stories(*notes):
    return generate(Story, syntax={(Pronoun, "antecedent"): list(notes)})


def antecedents(parser, text):
    """Where the antecedent of the first pronoun starts, in each reading."""
    pronouns = [
        next(element for element in walk(reading.root) if hasattr(element, "antecedent"))
        for reading in parser.parse_all(text)
    ]
    return [pronoun.antecedent and span(pronoun.antecedent).start for pronoun in pronouns]


def links(text, known=()):
    """What a hook on a pointer sees of each candidate, by the text of the target."""
    seen = {}

    def look(pointer, context):
        link = context.reference
        enclosing = type(link.enclosing).__name__
        seen[link.span.text] = (link.kind, link.distance, link.graph_distance, enclosing)
        return span(link.target).start == link.span.start

    parser = generate(Story, syntax={(Pointer, "antecedent"): [constraint(look)]})
    assert len(list(parser.parse_all(text, known=known))) == len(seen)
    return seen


def test_every_instance_is_a_candidate_and_so_is_none():
    found = antecedents(stories(), "cat it dog")
    assert sorted(found, key=str) == [0, 7, None]


def test_an_implicit_reference_is_not_a_tokens_value():
    assert stories().parse("it").parts == [Pronoun("it", None)]


def test_an_element_is_not_its_own_antecedent():
    assert antecedents(stories(), "that cat") == [5]
    assert rejection(stories(), " that").offset == 1


def test_equal_targets_in_different_places_are_different_readings():
    assert sorted(antecedents(stories(), "cat cat that")) == [0, 4]
    with pytest.raises(AmbiguityError):
        stories().parse("cat cat that")


def test_a_scope_hides_its_instances_from_outside():
    parser = generate(Story, syntax={Aside: [scope]})
    assert set(antecedents(parser, "cat (dog) it")) == {0, None}
    assert set(antecedents(parser, "cat (dog it)")) == {0, 5, None}


def test_an_estimator_runs_for_each_candidate_and_for_none():
    def nearness(pronoun, context):
        return 1 / context.reference.distance if context.reference else 0.01

    parser = stories(probability(nearness))
    assert antecedents(parser, "cat dog it") == [4, 0, None]
    assert probabilities(parser, "cat dog it") == [1 / 4, 1 / 8, 0.01]


def test_a_hook_on_a_reference_sees_it_resolved_in_its_owner():
    parser = stories(constraint(lambda it, context: it.antecedent == Noun("dog")))
    assert antecedents(parser, "cat it dog") == [7]


def test_a_constant_probability_weighs_a_target_against_none():
    assert probabilities(stories(probability(0.8)), "cat dog it") == [0.8, 0.8, 0.2]


def test_the_context_describes_the_way_to_the_target():
    assert links("cat (that dog)") == {
        "cat": ("anaphoric", 5, 3, "Story"),
        "(that dog)": ("recursive", 1, 1, "Aside"),
        "dog": ("cataphoric", 5, 2, "Aside"),
    }


def test_a_known_target_is_anaphoric_wherever_it_was_in_its_own_text():
    earlier = stories().parse("          cat")
    assert links("that", known=earlier.parts)["cat"][0] == "anaphoric"


def test_a_constraint_further_out_sees_the_chosen_targets():
    def differ(story, context):
        first, second = story.parts[2:]
        return first.antecedent is not second.antecedent

    parser = generate(Story, syntax={Story: [constraint(differ)]})
    assert parser.parse_all("cat dog it it").count() == 3 * 2


@pytest.mark.parametrize(("pronoun", "word"), [(0.9, 0.1), (0.1, 0.9)])
def test_a_reference_that_only_some_trees_hooks_reach_counts_once_in_each(pronoun, word):
    class Label(Element):
        name: Annotated[int, modelcc.key(unique=False), modelcc.prefix("$")]

    class Jump(Element):
        label: Annotated[Label, reference, modelcc.prefix("!")]

    @probability(word)
    @pattern("it")
    class Word(Element): ...

    @probability(pronoun)
    @pattern("it")
    class It(Element):
        antecedent: Annotated[Jump, reference(implicit=True)]

        @modelcc.constraint
        def has_a_label(self):
            return self.antecedent is not None

    class Text(Element):
        items: list[Label | Jump | Word | It]

    parser = generate(Text)
    forest = parser.parse_all("$1 $1 it !1")
    assert forest.count() == 4
    assert [found.probability for found in forest] == pytest.approx([0.9, 0.9, 0.1, 0.1])
    assert "no Label called '2'" in rejection(parser, "$1 it !2").problem
