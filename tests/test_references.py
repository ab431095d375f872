"""Keys, scopes, and references that are written in the text."""

import copy
import dataclasses
import json
import pickle
from typing import Annotated

import attrs
import pytest

from modelcc import (
    AmbiguityError,
    Element,
    ModelError,
    ParseError,
    format_json,
    format_tree,
    generate,
    key,
    pattern,
    prefix,
    probability,
    reference,
    scope,
    separator,
    span,
    suffix,
    walk,
)
from tests.helpers import Name, probabilities, rejection


class State(Element):
    name: Annotated[str, key, prefix("state")]
    next: Annotated["State", reference, prefix("->")]


class Machine(Element):
    states: list[State]


class Statement(Element): ...


@prefix("def")
class Def(Statement):
    name: Annotated[str, key]


@prefix("const")
class Const(Def): ...


@prefix("label")
class Label(Statement):
    name: Annotated[str, key]


@scope
@prefix("box")
class Box(Def):
    body: Annotated[list[Statement], prefix("{"), suffix("}")]


@prefix("use")
class Use(Statement):
    target: Annotated[Def, reference(path=".")]


class Program(Element):
    body: list[Statement]


def machines():
    return generate(Machine)


def programs(syntax=None):
    return generate(Program, syntax=syntax)


def test_a_reference_may_go_forward_backward_and_to_its_owner():
    a, b, c = machines().parse("state a -> b state b -> a state c -> c").states
    assert a.next is b
    assert b.next is a
    assert c.next is c


def test_a_long_ring_prints_compares_copies_and_pickles():
    size = 20_000
    text = "\n".join(f"state s{n} -> s{(n + 1) % size}" for n in range(size))
    machine = machines().parse(text)
    assert repr(machine).count("name=") == size
    for twin in (pickle.loads(pickle.dumps(machine)), copy.deepcopy(machine)):
        assert twin == machine
        assert twin.states[-1].next is twin.states[0]
        assert twin.states[0] is not machine.states[0]
    assert machine != machines().parse(text.replace("-> s0", "-> s1"))


def test_a_pickled_parser_still_resolves_references():
    state = pickle.loads(pickle.dumps(machines())).parse("state a -> a").states[0]
    assert state.next is state


def test_a_reference_may_hold_a_subclass():
    const, use = programs().parse("const a use a").body
    assert use.target is const


def test_a_reference_does_not_hold_another_class_with_that_key():
    assert rejection(programs(), "label a use a").offset == 12


def test_a_key_of_several_members_is_written_without_their_delimiters():
    class Cell(Element):
        row: Annotated[int, key, prefix("row")]
        note: Annotated[str, prefix(":")]
        column: Annotated[str, key, prefix("("), suffix(")")]

    class Sheet(Element):
        cells: list[Cell]
        chosen: Annotated[Cell, reference, prefix("at")]

    sheet = generate(Sheet).parse("row 1: x (a) row 1: y (b) row 2: z (b) at +01 b")
    assert sheet.chosen is sheet.cells[1]


def test_a_key_that_is_a_list_compares_in_order():
    class Route(Element):
        stops: Annotated[list[str], key, separator(","), prefix("["), suffix("]")]

    class Map(Element):
        routes: list[Route]
        chosen: Annotated[Route, reference, prefix("take", "["), suffix("]")]

    found = generate(Map).parse("[a,c,b] [b,a,c] take [b, a, c]")
    assert found.chosen is found.routes[1]


def test_a_key_that_is_an_element_compares_by_value():
    class Entry(Element):
        name: Annotated[Name, key, prefix("+")]

    class Index(Element):
        entries: list[Entry]
        chosen: Annotated[Entry, reference, prefix("?")]

    index = generate(Index).parse("+ a + b ? b")
    assert index.chosen is index.entries[1]


def test_the_value_of_a_token_may_be_its_key():
    @pattern("[a-z]")
    class Letter(Element):
        text: Annotated[str, key]

    class Line(Element):
        letters: list[Letter]
        chosen: Annotated[Letter, reference, prefix("?")]

    line = generate(Line).parse("a b ? b")
    assert line.chosen is line.letters[1]


@pytest.mark.parametrize("kind", [list[Def], tuple[Def, ...], set[Def], frozenset[Def]])
def test_a_container_of_references_holds_the_very_objects(kind):
    class Export(Element):
        definitions: list[Def]
        chosen: Annotated[kind, reference, prefix("export"), separator(",")]

    root = generate(Export).parse("def a def b def c export c, a")
    a, _, c = root.definitions
    assert type(root.chosen) is kind.__origin__
    assert {id(target) for target in root.chosen} == {id(a), id(c)}
    assert a in root.chosen
    if isinstance(root.chosen, list | tuple):
        assert list(root.chosen) == [c, a]


def test_a_set_of_elements_that_hold_references_can_be_searched():
    class Net(Element):
        states: set[State]

    states = generate(Net).parse("state a -> b state b -> a").states
    assert len(states) == 2
    assert all(state.next in states for state in states)


def test_an_optional_reference_may_be_absent_but_not_unknown():
    class Class(Element):
        name: Annotated[str, key, prefix("class")]
        base: Annotated["Class | None", reference, prefix(":")]

    class Module(Element):
        classes: list[Class]

    a, b = generate(Module).parse("class a class b : a").classes
    assert a.base is None
    assert b.base is a
    assert rejection(generate(Module), "class a : z").offset == 10


def test_a_reference_to_a_union_finds_either_class():
    class Jump(Element):
        body: list[Def | Label]
        targets: Annotated[list[Def | Label], reference, prefix("goto")]

    forest = generate(Jump).parse_all("def a label b goto b a")
    root = forest.best().root
    assert forest.count() == 1
    assert root.targets[0] is root.body[1]
    assert root.targets[1] is root.body[0]


@pytest.mark.parametrize(
    "define",
    [
        dataclasses.dataclass,
        dataclasses.dataclass(frozen=True, slots=True),
        attrs.define,
        attrs.frozen,
    ],
    ids=["dataclass", "frozen dataclass", "attrs", "frozen attrs"],
)
def test_classes_that_users_already_have_may_form_cycles(define):
    @define
    class Node:
        name: Annotated[str, key]
        next: Annotated["Node", reference, prefix("->")]

    @define
    class Ring:
        nodes: list[Node]

    ring = generate(Ring).parse("a -> b b -> a")
    a, b = ring.nodes
    assert a.next is b
    assert b.next is a
    assert [id(element) for element in walk(ring)] == [id(ring), id(a), id(b)]


def test_declared_names_decide_the_parse():
    class Variable(Element):
        name: Annotated[str, key]

    class Text(Element):
        items: list[Variable | Name]
        used: Annotated[Variable, reference, prefix("use")]

    forest = generate(Text).parse_all("a use a")
    root = forest.best().root
    assert forest.count() == 1
    assert root.used is root.items[0]
    assert generate(Text).parse("a use a") == root


def test_a_reference_does_not_multiply_its_targets_factors_again():
    assert probabilities(programs({Def: [probability(0.5)]}), "def a use a use a") == [0.5]


def test_each_reading_refers_to_its_own_objects():
    forest = programs().parse_all("def a use a")
    first, second = forest.best().root, forest.best().root
    assert first.body[0] is not second.body[0]
    assert first.body[1].target is first.body[0]
    assert second.body[1].target is second.body[0]


def test_the_innermost_key_wins():
    outer, box, after = programs().parse("def k box b { use k def k } use k").body
    assert box.body[0].target is box.body[1]
    assert after.target is outer


def test_a_key_inside_a_scope_is_not_visible_outside_or_next_door():
    assert rejection(programs(), "box b { def k } use k").offset == 20
    assert rejection(programs(), "box b { def k } box c { use k }").offset == 28


def test_a_scopes_own_key_belongs_to_the_scope_around_it():
    box, use = programs().parse("box b { def b use b } use b").body
    assert use.target is box
    assert box.body[1].target is box.body[0]


def test_an_inner_key_of_another_class_hides_nothing():
    outer, box = programs().parse("def k box b { label k use k }").body
    assert box.body[1].target is outer


def test_each_part_of_a_path_is_looked_up_inside_the_one_before():
    boxes = "box a { def k def m } box b { def k box c { def k } }"
    short, long, _, b = programs().parse(f"use b.k use b.c.k {boxes}").body
    assert short.target is b.body[0]
    assert long.target is b.body[1].body[0]
    assert rejection(programs(), f"use b.m {boxes}").offset == 6
    assert rejection(programs(), f"use b.a {boxes}").offset == 6


def test_normalize_changes_how_keys_compare_and_not_what_is_stored():
    parser = programs({(Def, "name"): [key(normalize=str.casefold)]})
    definition, use = parser.parse("def Straße use STRASSE").body
    assert use.target is definition
    assert definition.name == "Straße"
    assert rejection(parser, "def a def A").offset >= 6


def test_an_unknown_name_is_an_error_that_suggests_a_near_one():
    error = rejection(programs(), "def colour\nuse color")
    assert (error.offset, error.line, error.column) == (15, 2, 5)
    assert "colour" in str(error)
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_a_name_that_is_out_of_scope_is_not_suggested():
    assert "colour" not in str(rejection(programs(), "box b { def colour }\nuse color"))


def test_the_same_key_twice_is_an_error_that_shows_both():
    error = rejection(programs(), "def twice\ndef other\nconst twice")
    assert error.line == 3
    assert "line 1" in str(error)


def test_keys_clash_only_when_one_class_declares_both():
    definition, _, use = programs().parse("def a label a use a").body
    assert use.target is definition


def test_each_candidate_of_a_key_that_is_not_unique_is_a_reading():
    parser = programs({(Def, "name"): [key(unique=False)]})
    forest = parser.parse_all("def a def a use a use a")
    starts = [tuple(span(use.target).start for use in r.root.body[2:]) for r in forest]
    assert sorted(starts) == [(0, 0), (0, 6), (6, 0), (6, 6)]
    assert forest.count() == 4
    with pytest.raises(AmbiguityError):
        parser.parse("def a def a use a")


def test_a_hook_ranks_the_candidates_of_a_key_that_is_not_unique():
    nearness = probability(lambda use, context: 1 / context.reference.distance)
    parser = programs({(Def, "name"): [key(unique=False)], (Use, "target"): [nearness]})
    assert probabilities(parser, "def a def a use a") == [1 / 6, 1 / 12]
    _, nearer, use = parser.parse("def a def a use a").body
    assert use.target is nearer


def test_known_elements_are_the_outermost_scope():
    builtin, hidden = Def("print"), Def("k")
    own, first, second = programs().parse("def k use print use k", known=[builtin, hidden]).body
    assert first.target is builtin
    assert second.target is own


def test_the_root_of_another_file_may_be_known():
    parser = programs()
    library = parser.parse("def a box b { def k }")
    plain, dotted = parser.parse_all("use a use b.k", known=[library]).best().root.body
    assert plain.target is library.body[0]
    assert dotted.target is library.body[1].body[0]
    with pytest.raises(ParseError):
        parser.parse("use k", known=[library])


def test_known_may_be_an_iterator_and_is_forgotten_after_the_call():
    parser, builtin = programs(), Def("a")
    forest = parser.parse_all("use a", known=iter([builtin]))
    assert forest.count() == 1
    assert forest.best().root.body[0].target is builtin
    assert rejection(parser, "use a").offset == 4


def test_walk_does_not_follow_references():
    builtin = Def("print")
    root = programs().parse("use b use print def a def b", known=[builtin])
    assert [id(element) for element in walk(root)] == [id(root), *map(id, root.body)]
    assert len(list(walk(root.body[0]))) == 1


def test_walk_does_not_follow_the_references_of_a_pickled_result():
    root = pickle.loads(pickle.dumps(programs().parse("use a def a")))
    assert len(list(walk(root.body[0]))) == 1


def test_the_graph_tells_references_from_members():
    graph = machines().parse_all("state a -> b state b -> b").best().to_networkx()
    assert sorted(
        (a, b, data["member"], data["kind"]) for a, b, data in graph.edges(data=True)
    ) == [
        (0, 1, "states", "member"),
        (0, 2, "states", "member"),
        (1, 2, "next", "reference"),
        (2, 2, "next", "reference"),
    ]


def test_the_formats_write_a_target_out_only_where_it_is_declared():
    root = programs().parse("use b use b box b { label inside }")
    assert format_tree(root).count("Label") == 1
    assert format_json(root).count('"Label"') == 1
    assert "inside" in json.dumps(json.loads(format_json(root))["body"][2])


def test_models_from_different_modules_combine_though_their_tokens_overlap():
    class Project(Element):
        machine: Machine
        names: Annotated[list[Name], prefix(";")]
        program: Annotated[Program, prefix(";")]
        start: Annotated[State, reference, prefix("start")]

    project = generate(Project).parse("state a -> a ; state def ; def a use a start a")
    assert [name.text for name in project.names] == ["state", "def"]
    assert project.start is project.machine.states[0]
    assert project.program.body[1].target is project.program.body[0]


@pytest.mark.parametrize(
    "kind",
    [
        Annotated[Name, reference],
        Annotated[int, reference],
        Annotated[str, reference(implicit=True)],
        Annotated[Def, scope],
    ],
    ids=["no key", "a number", "an implicit string", "a scope on a member"],
)
def test_a_member_that_cannot_be_so_annotated_is_a_model_error(kind):
    class Holder(Element):
        value: kind

    with pytest.raises(ModelError) as caught:
        generate(Holder)
    assert caught.value.where == "Holder.value"


@pytest.mark.parametrize("annotation", [key, reference])
def test_keys_and_references_do_not_go_on_a_class(annotation):
    with pytest.raises(ModelError) as caught:
        programs({Label: [annotation]})
    assert caught.value.where == "Label"


def test_a_field_named_key_that_hides_the_annotation_is_a_model_error():
    class Setting(Element, kw_only=True):
        key: str | None = None
        name: Annotated[str, key]

    with pytest.raises(ModelError) as caught:
        generate(Setting)
    assert caught.value.where == "Setting.name"
