"""Elements as Python objects: fields, repr, equality, copies, pickles, spans and walks."""

import copy
import pickle
import threading
from typing import Annotated, ClassVar

import attrs
import pytest

import modelcc
from modelcc import Element, generate, pattern, prefix, separator, span, suffix, walk
from tests.helpers import A, B, Name, holder, shape

DEPTH = 100_000


@prefix("[")
@suffix("]")
class Nest(Element):
    items: Annotated[list["Nest | Name"], separator(",")]


@prefix("(")
@suffix(")")
class Link(Element):
    label: int
    next: "Link | None"


def ring(*labels):
    links = [Link(label, None) for label in labels]
    for link, following in zip(links, links[1:] + links[:1], strict=True):
        link.next = following
    return links[0]


def repickled(value):
    return pickle.loads(pickle.dumps(value))


def test_an_element_is_a_slotted_attrs_class_with_inherited_members_first():
    class Base(Element):
        first: int

    class Derived(Base):
        second: str
        kind: ClassVar[str] = "not a member"

    assert [field.name for field in attrs.fields(Derived)] == ["first", "second"]
    assert not hasattr(Derived(1, "x"), "__dict__")
    assert generate(Derived).parse("1 x") == Derived(first=1, second="x")


@pytest.mark.parametrize(
    "name", ["span", "start", "end", "text", "source", "parent", "line", "self", "cls", "_span"]
)
def test_no_field_name_is_reserved(name):
    owner = type(Element)("Owner", (Element,), {"__annotations__": {name: int}})
    element = generate(owner).parse(" 42")
    assert getattr(element, name) == 42
    assert (span(element).start, span(element).end) == (1, 3)


def test_keyword_only_members_let_a_default_come_first():
    class Term(Element, kw_only=True):
        factor: int | None = 1
        name: str

    assert generate(Term).parse("x") == Term(name="x") == Term(factor=1, name="x")
    assert generate(Term).parse("3 x") == Term(factor=3, name="x")


def test_a_field_that_is_not_initialised_is_not_syntax():
    class Counted(Element):
        name: str
        uses: list[dict] = attrs.field(init=False, factory=list)

    parser = generate(Counted)
    assert parser.parse("x").uses == []
    assert parser.parse("x").uses is not parser.parse("x").uses


def test_methods_of_an_element_can_call_super():
    class Base(Element):
        value: int

        def describe(self):
            return f"<{self.value}>"

    class Derived(Base):
        def describe(self):
            return super().describe() + "!"

    assert generate(Derived).parse("1").describe() == "<1>!"


def test_an_initialiser_hook_of_attrs_runs_on_parsed_elements():
    class Doubled(Element):
        value: int
        twice: int = attrs.field(init=False)

        def __attrs_post_init__(self):
            self.twice = 2 * self.value

    assert generate(Doubled).parse("21").twice == 42


def test_repr_reads_like_the_constructor_call():
    root = generate(Nest).parse("[x, []]")
    assert repr(root) == "Nest(items=[Name(text='x'), Nest(items=[])])"


def test_a_repr_of_the_users_own_is_kept_inside_other_elements():
    @pattern(r"\d+")
    class Amount(Element):
        value: int

        def __repr__(self):
            return f"${self.value}"

    assert repr(holder(list[Amount]).parse("1 2")) == "Holder(value=[$1, $2])"


def test_equality_and_hashes_ignore_positions():
    parser = generate(Nest)
    tight, loose = parser.parse("[x,[y]]"), parser.parse("  [ x ,\n [ y ] ]")
    by_hand = Nest([Name("x"), Nest([Name("y")])])
    assert tight == loose == by_hand
    assert len({tight, loose, by_hand}) == 1


@pytest.mark.parametrize("other", ["[x, [z]]", "[x, [y, y]]", "[[y], x]", "[x]", "[x, y]"])
def test_elements_that_differ_anywhere_are_unequal(other):
    parser = generate(Nest)
    assert parser.parse("[x, [y]]") != parser.parse(other)


def test_elements_of_different_classes_are_unequal():
    assert A() == A()
    assert A() != B()
    assert Name("x") != "x"


def test_elements_work_in_match_statements():
    match generate(Nest).parse("[x]"):
        case Nest([Name(text)]):
            assert text == "x"
        case other:
            pytest.fail(f"{other} did not match")


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, repickled])
def test_a_copy_is_equal_and_keeps_its_spans(clone):
    root = generate(Nest).parse("[x,\n [y]]")
    twin = clone(root)
    assert twin == root
    assert twin is not root
    assert (twin.items[1] is root.items[1]) == (clone is copy.copy)
    assert [span(element) for element in walk(twin)] == [span(element) for element in walk(root)]
    assert (span(twin.items[1]).line, span(twin.items[1]).column) == (2, 2)


@pytest.mark.parametrize("clone", [copy.deepcopy, repickled])
def test_a_copy_keeps_shared_elements_shared(clone):
    shared = Name("x")
    twin = clone(Nest([shared, Nest([shared])]))
    assert twin.items[0] is twin.items[1].items[0]


@pytest.mark.parametrize("clone", [copy.deepcopy, repickled])
def test_elements_copied_together_still_share_their_parts(clone):
    root = generate(Nest).parse("[x, [y]]")
    twin, inner = clone([root, root.items[1]])
    assert twin.items[1] is inner


@pytest.mark.parametrize("clone", [copy.deepcopy, repickled])
def test_a_copy_of_a_cycle_is_a_cycle(clone):
    original = ring(1, 2, 3)
    twin = clone(original)
    assert twin.next.next.next is twin
    assert twin is not original
    assert twin == original
    assert hash(twin) == hash(original)


def test_cycles_compare_and_print():
    assert ring(1, 2) == ring(1, 2)
    assert ring(1, 2) != ring(1, 3)
    assert repr(ring(1, 2)).startswith("Link(label=1, next=Link(label=2, next=")
    assert len(repr(ring(1, 2))) < 100


@pytest.fixture(scope="module")
def deep():
    return generate(Nest).parse("[" * DEPTH + "x" + "]" * DEPTH)


def test_a_deep_element_prints(deep):
    # Compared apart from the assertion, so that a failure does not print megabytes.
    same = repr(deep) == "Nest(items=[" * DEPTH + "Name(text='x')" + "])" * DEPTH
    assert same


def test_a_deep_element_compares_and_hashes(deep):
    twin = leaf = Name("x")
    for _ in range(DEPTH):
        twin = Nest([twin])
    before = (twin == deep, hash(twin) == hash(deep))
    leaf.text = "y"
    assert (*before, twin == deep) == (True, True, False)


@pytest.mark.parametrize("clone", [copy.deepcopy, repickled])
def test_a_deep_element_is_copied_with_its_spans(deep, clone):
    *nests, leaf = walk(clone(deep))
    assert (len(nests), leaf, span(leaf).start) == (DEPTH, Name("x"), DEPTH)


def test_walk_gives_parents_first_in_member_order():
    class Pair(Element):
        first: Nest
        number: int
        missing: B | None
        rest: tuple[Name, ...]

    root = generate(Pair).parse("[x, [y]] 1 z w")
    texts = [span(element).text for element in walk(root)]
    assert texts == ["[x, [y]] 1 z w", "[x, [y]]", "x", "[y]", "y", "z", "w"]


def test_a_span_has_no_skipped_text_at_either_end():
    root = generate(Nest).parse("\n  [ x ,\n\t[ y ]  ]  \n")
    place = span(root.items[1])
    assert (place.start, place.end, place.line, place.column) == (10, 15, 3, 2)
    assert place.text == "[ y ]"
    assert span(root).text == "[ x ,\n\t[ y ]  ]"


def test_a_span_holds_the_delimiters_of_its_class_but_not_those_of_its_member():
    root = holder(Annotated[Link, prefix("<"), suffix(">")]).parse("< (1) >")
    assert (span(root).text, span(root.value).text) == ("< (1) >", "(1)")


def test_an_empty_element_sits_right_after_the_previous_token():
    class Gap(Element):
        content: B | None

    class Row(Element):
        first: A
        middle: Gap
        number: int
        last: Gap

    root = generate(Row).parse(" a   1   ")
    assert shape(root) == "Row(A, Gap(None), 1, Gap(None))"
    assert [(span(gap).start, span(gap).end) for gap in (root.middle, root.last)] == [
        (2, 2),
        (6, 6),
    ]


def test_an_empty_first_member_does_not_stretch_its_owner_over_skipped_text():
    class Gap(Element):
        content: B | None

    class Item(Element):
        gap: Gap
        number: int

    assert [span(item).text for item in holder(list[Item]).parse("  1   2 ").value] == ["1", "2"]


def test_sets_on_a_cycle_find_their_items_when_parsed_copied_and_unpickled():
    a, b = modelcc.generate(Web).parse("n a [1] {b} n b [2] {a}").knots
    for first, second in (a, b), copy.deepcopy((a, b)), pickle.loads(pickle.dumps((a, b))):
        assert second in first.to
        assert first in second.to


def test_a_class_may_say_what_of_it_is_copied():
    guarded = Guarded(3)
    for again in copy.copy(guarded), copy.deepcopy(guarded), pickle.loads(pickle.dumps(guarded)):
        assert again.value == 3
        assert again.lock is not guarded.lock


class Knot(Element):
    name: Annotated[str, modelcc.key, modelcc.prefix("n")]
    tags: Annotated[frozenset[int], modelcc.prefix("["), modelcc.suffix("]")]
    to: Annotated[set["Knot"], modelcc.reference, modelcc.prefix("{"), modelcc.suffix("}")]


class Web(Element):
    knots: list[Knot]


class Guarded(Element):
    value: int
    lock: object = attrs.field(init=False, factory=threading.Lock)

    def __getstate__(self):
        return self.value

    def __setstate__(self, value):
        self.value, self.lock = value, threading.Lock()
