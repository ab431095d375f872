"""JSON as typed objects.

python examples/json_model.py [FILE]
"""

import json
import sys
from typing import Annotated

import modelcc
from modelcc import Element, pattern, prefix, separator, suffix


def unquote(text: str) -> str:
    return json.loads(text) if "\\" in text else text[1:-1]


class Value(Element): ...


@pattern(r'"[^"\\\x00-\x1f]*(?:\\.[^"\\\x00-\x1f]*)*"', convert=unquote)
class String(Value):
    value: str


@pattern(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
class Number(Value):
    value: int | float


class Boolean(Value):
    value: bool


@prefix("null")
class Null(Value): ...


class Pair(Element):
    key: String
    value: Annotated[Value, prefix(":")]


@prefix("{")
@suffix("}")
class Object(Value):
    pairs: Annotated[list[Pair], separator(",")]


@prefix("[")
@suffix("]")
class Array(Value):
    items: Annotated[list[Value], separator(",")]


parser = modelcc.generate(Value, skip=r"[ \t\r\n]+")

if __name__ == "__main__":
    sample = '{"name": "modelcc", "tags": ["parser", 2, 0.5, true, null]}'
    document = parser.parse_file(sys.argv[1]) if sys.argv[1:] else parser.parse(sample)
    print(modelcc.format_tree(document))
