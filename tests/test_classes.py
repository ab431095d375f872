"""Which classes make up a model, and the many ways to declare them."""

import dataclasses
import gc
import sys
from types import ModuleType
from typing import Annotated, Optional, Union

import attrs
import pytest

from modelcc import (
    Element,
    abstract,
    free_order,
    generate,
    pattern,
    prefix,
    separator,
    suffix,
)
from tests.helpers import A, B, Name, count, holder, shapes

FOREIGN_CLASSES = {
    "attrs": attrs.define,
    "frozen attrs": attrs.frozen,
    "attrs without slots": attrs.define(slots=False),
    "keyword-only attrs": attrs.define(kw_only=True),
    "dataclass": dataclasses.dataclass,
    "frozen dataclass": dataclasses.dataclass(frozen=True),
    "slotted dataclass": dataclasses.dataclass(slots=True),
    "keyword-only dataclass": dataclasses.dataclass(kw_only=True),
}


@pytest.fixture
def run_cell(monkeypatch):
    """Runs source in one module again and again, as a notebook does."""
    module = ModuleType("notebook")
    monkeypatch.setitem(sys.modules, module.__name__, module)

    def run(source):
        exec(source, vars(module))
        return module

    run("from typing import *\nfrom modelcc import *")
    return run


def test_a_composite_reads_itself_or_any_subclass():
    @prefix("go")
    class Move(Element):
        steps: int

    class Turn(Move):
        direction: str

    @prefix("run")
    class Run(Move): ...

    parser = generate(Move)
    assert shapes(parser, "go 1") == ["Move(1)"]
    assert shapes(parser, "go 1 left") == ["Turn(1, left)"]
    assert shapes(parser, "run 1") == ["Run(1)"]


def test_a_choice_is_never_an_instance_itself():
    class Choice(Element): ...

    @prefix("x")
    class Only(Choice): ...

    assert shapes(generate(Choice), "x") == ["Only"]
    assert shapes(generate(Choice), "") == []


def test_an_abstract_class_lends_its_members_and_its_subclasses_are_not_abstract():
    @abstract
    class Named(Element):
        name: str

    @suffix("!")
    class Shout(Named): ...

    class Repeated(Shout):
        times: int

    parser = generate(Named)
    assert shapes(parser, "x") == []
    assert shapes(parser, "x !") == ["Shout(x)"]
    assert shapes(parser, "x 2 !") == ["Repeated(x, 2)"]


def test_inherited_members_make_a_class_with_subclasses_a_composite():
    @abstract
    class Base(Element):
        a: A

    class Middle(Base): ...

    class Leaf(Middle):
        b: B

    assert shapes(generate(Base), "a") == ["Middle(A)"]


def test_a_subclass_inherits_free_order():
    @free_order
    class Base(Element):
        a: A

    class Derived(Base):
        b: B

    assert shapes(generate(Base), "b a") == ["Derived(A, B)"]


def test_two_routes_to_one_class_make_one_reading():
    class Top(Element): ...

    class Left(Top): ...

    class Right(Top): ...

    @prefix("x")
    class Both(Left, Right): ...

    assert shapes(generate(Top), "x") == ["Both"]
    assert shapes(holder(Left | Right | Both), "x") == ["Holder(Both)"]


def test_a_parser_knows_the_subclasses_that_existed_when_it_was_made():
    class Animal(Element): ...

    @prefix("cat")
    class Cat(Animal): ...

    before = generate(Animal)

    @prefix("dog")
    class Dog(Animal): ...

    assert shapes(before, "dog") == []
    assert shapes(generate(Animal), "dog") == ["Dog"]


def test_all_the_classes_that_a_factory_makes_count():
    class Colour(Element): ...

    def make(word):
        @prefix(word)
        class Made(Colour): ...

        return Made

    red, blue = make("red"), make("blue")
    assert holder(list[Colour]).parse("red blue").value == [red(), blue()]


def test_a_subclass_counts_even_if_nothing_else_holds_on_to_it():
    def language():
        class Colour(Element): ...

        @prefix("red")
        class Red(Colour): ...

        return Colour

    model = language()
    gc.collect()
    assert shapes(generate(model), "red") == ["Red"]


def test_a_class_defined_again_replaces_the_earlier_one(run_cell):
    run_cell("class Greeting(Element): ...")
    earlier = run_cell("@prefix('hi')\nclass Hello(Greeting): ...").Hello
    notebook = run_cell("@prefix('hello')\nclass Hello(Greeting): ...")
    parser = generate(notebook.Greeting)
    assert type(parser.parse("hello")) is notebook.Hello is not earlier
    assert count(parser, "hi") == 0


POSTPONED = """
from __future__ import annotations

def make(word):
    Label = Annotated[str, prefix(word)]

    class Tree(Element):
        label: Label
        children: Annotated[list[Branch], separator(word, word)]

    @prefix("(")
    @suffix(")")
    class Branch(Element):
        tree: Tree

    return Tree, Branch
"""


def test_each_call_of_a_function_with_postponed_annotations_has_its_own_classes(run_cell):
    make = run_cell(POSTPONED).make
    languages = {word: make(word) for word in ("@", "%")}
    for word, (tree, branch) in languages.items():
        root = generate(tree).parse(f"{word}x ({word}y)")
        assert root == tree("x", [branch(tree("y", []))])


def test_a_base_class_is_resolved_in_its_own_module(run_cell):
    base = run_cell(
        "from __future__ import annotations\n"
        "class Base(Element):\n    first: Annotated[Hidden, suffix(':')]\n"
        "@prefix('h')\nclass Hidden(Element): ..."
    ).Base

    class Derived(base):
        second: "Name"

    assert shapes(generate(Derived), "h: x") == ["Derived(Hidden, Name(x))"]


def test_a_class_nested_in_its_owner_can_be_named_in_quotes():
    class Outer(Element):
        @prefix("i")
        class Inner(Element): ...

        inner: "Inner"

    assert shapes(generate(Outer), "i") == ["Outer(Inner)"]


@pytest.mark.skipif(sys.version_info < (3, 12), reason="needs the type statement")
def test_a_type_statement_is_an_alias(run_cell):
    notebook = run_cell(
        "type Item = int | Group\n"
        "class Group(Element):\n    items: Annotated[list[Item], prefix('('), suffix(')')]"
    )
    assert shapes(generate(notebook.Group), "(1 (2))") == ["Group([1, Group([2])])"]


def test_an_alias_keeps_its_annotations_wherever_it_is_used():
    tag = Annotated[str, prefix("#")]

    class Post(Element):
        first: tag
        others: Annotated[list[tag], separator(",")]
        last: Annotated[tag, suffix(".")] | None

    assert shapes(generate(Post), "#x #y, #z #w.") == ["Post(x, [y, z], w)"]


def test_the_older_spellings_of_unions_work():
    class Old(Element):
        first: Union[A, "B"]
        second: Optional["Name"]

    assert shapes(generate(Old), "b") == ["Old(B, None)"]
    assert shapes(generate(Old), "a x") == ["Old(A, Name(x))"]


def test_metadata_meant_for_other_libraries_is_ignored():
    assert holder(Annotated[int, "in metres", prefix("="), range(9)]).parse("= 3").value == 3


@pytest.mark.parametrize("define", FOREIGN_CLASSES.values(), ids=FOREIGN_CLASSES)
def test_classes_that_users_already_have_work_as_elements(define):
    @define
    class Value: ...

    @pattern(r"\d+")
    @define
    class Number(Value):
        value: int

    @prefix("(")
    @suffix(")")
    @define
    class Pair(Value):
        name: Name
        rest: Annotated[Value | None, prefix(":")] = None

    forest = generate(Value).parse_all("(x: (y: 7))")
    expected = Pair(name=Name("x"), rest=Pair(name=Name("y"), rest=Number(value=7)))
    assert [reading.root for reading in forest] == [expected]


@pytest.mark.parametrize("define", FOREIGN_CLASSES.values(), ids=FOREIGN_CLASSES)
def test_annotations_survive_a_decorator_that_makes_the_class_anew(define):
    @define
    @prefix("=")
    class Setting:
        value: int

    assert generate(Setting).parse("= 1") == Setting(value=1)


def test_a_dataclass_is_built_through_its_own_initialiser():
    @dataclasses.dataclass
    class Square:
        side: int
        labels: Annotated[list[str] | None, prefix(":")] = dataclasses.field(default_factory=list)
        area: dict = dataclasses.field(init=False)

        def __post_init__(self):
            self.area = {"m2": self.side**2}

    square = generate(Square).parse("3")
    assert (square.side, square.labels, square.area) == (3, [], {"m2": 9})


def test_private_fields_and_converters_of_attrs_are_honoured():
    @attrs.define
    class Secret:
        _word: str = attrs.field(converter=str.upper)

    assert generate(Secret).parse("hush") == Secret(word="HUSH")
