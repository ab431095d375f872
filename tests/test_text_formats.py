"""`format_tree` and `format_json`."""

import json
from decimal import Decimal
from enum import Enum
from typing import Annotated, Any

import modelcc
from modelcc import Element, format_json, format_tree, key, prefix, reference, suffix


class Colour(Enum):
    RED = "red"


class Box(Element):
    content: Any


class Label(Element):
    name: Annotated[str, key, prefix("label")]
    jumps: Annotated[list[Annotated["Label", reference] | int], prefix("("), suffix(")")]


def test_plain_values_of_every_kind():
    box = Box([Colour.RED, Decimal("1.50"), float("inf"), 0.5, True, None, "é\n", (1, [])])
    content = ["red", "1.50", "inf", 0.5, True, None, "é\n", [1, []]]
    assert format_json(box) == json.dumps({"$type": "Box", "content": content})
    assert format_tree(box) == r"Box ['red', Decimal('1.50'), inf, 0.5, True, None, 'é\n', (1, [])]"


def test_a_plain_value_among_references_is_shown_as_itself():
    label = modelcc.generate(Label).parse("label a (a 7)")
    assert format_tree(label) == "Label 'a'\n  jumps: -> Label 'label a (a 7)' at 1:1\n  jumps: 7"


def test_a_long_target_loses_its_middle():
    label = modelcc.generate(Label).parse(f"label a (a{' 7' * 100} 8)")
    target = "label a (a 7 7 7 7...7 7 7 7 7 7 7 7 8)"
    assert format_tree(label).splitlines()[1] == f"  jumps: -> Label '{target}' at 1:1"


def test_an_element_inside_itself_is_written_once():
    box, tree = Box(None), modelcc.Tree("S", [])
    box.content = box
    tree.children.append(tree)
    assert json.loads(format_json(box)) == {"$type": "Box", "content": {"$ref": "Box"}}
    assert (format_tree(box), format_tree(tree)) == ("Box\n  content: Box", "S\n  S")


def test_json_writes_a_shared_element_in_full_each_time():
    assert json.loads(format_json([Box(1)] * 2)) == [{"$type": "Box", "content": 1}] * 2


def test_a_list_of_roots_gives_a_tree_for_each():
    assert format_tree([Box(Box(1)), Box(2)]) == "Box\n  content: Box 1\nBox 2"
