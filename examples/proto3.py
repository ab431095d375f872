"""Protocol Buffers, version 3: each type name in the text becomes the very message or enum.

python examples/proto3.py [IMPORTED.proto ...] [FILE.proto]

A name is looked up from the innermost message outwards, through the file's package, or from the top
if it starts with a dot. The package has to be declared before the definitions.
"""

from __future__ import annotations

import ast
import re
import sys
from typing import Annotated, Literal

import modelcc
from modelcc import (
    Element,
    constraint,
    flag,
    key,
    optional,
    pattern,
    prefix,
    reference,
    repeat,
    scope,
    separator,
    suffix,
)

SHOP = """
syntax = "proto3";
package shop.v1;

service Orders {
    rpc Watch (Order.Line) returns (stream Order);  // Both are declared further down.
}

message Order {
    enum State { OPEN = 0; PAID = 1; }
    message Line {
        string product = 1;
        State state = 2;
    }
    reserved 4, 8 to max;
    repeated Line lines = 1;
    map<string, Order> related = 2 [deprecated = true];
    oneof payment {
        Card card = 3;
        string voucher = 5;
    }
}

message Card { .shop.v1.Order.State state = 1; }
"""


def integer(text: str) -> int:
    return int(text, 16 if "x" in text.lower() else 8 if text.lstrip("-")[0] == "0" else 10)


def unquote(text: str) -> str:
    try:
        return str(ast.literal_eval(text))
    except SyntaxError as error:
        raise ValueError(text) from error


# Unlike a plain `str`, a pattern also reads keywords: a field may be called `message`.
Name = Annotated[str, pattern(r"[A-Za-z_][A-Za-z0-9_]*", name="name")]
dotted = reference(path=".", root=".")
Integer = Annotated[int, pattern(r"-?(?:0[xX][0-9a-fA-F]+|[0-9]+)\b", integer, name="integer")]
STRING = r""""(?:[^"\\\n]|\\[abfnrtvx0-7\\'"])*"|'(?:[^'\\\n]|\\[abfnrtvx0-7\\'"])*\'"""
String = Annotated[str, pattern(STRING, unquote, name="string")]
FLOAT = r"-?(?:(?:\d+\.\d*|\.\d+)(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+)"
Float = Annotated[float, pattern(FLOAT, name="float")]
KeyType = Literal[
    "int32", "int64", "uint32", "uint64", "sint32", "sint64",
    "fixed32", "fixed64", "sfixed32", "sfixed64", "bool", "string",
]  # fmt: skip
Scalar = KeyType | Literal["double", "float", "bytes"]


@pattern(r"(?!(?:true|false)\b)[A-Za-z_][A-Za-z0-9_.]*")
class Symbol(Element):
    name: str


class Text(Element):
    parts: Annotated[list[String], repeat(min=1)]


@suffix(optional(re.compile("[,;]")))
class Entry(Element):
    name: Annotated[Name, suffix(optional(":"))]
    value: Value


@prefix("{")
@suffix("}")
class Record(Element):
    entries: list[Entry]


@prefix("[")
@suffix("]")
class Array(Element):
    items: Annotated[list[Value], separator(",")]


Value = bool | Integer | Float | Text | Symbol | Record | Array


class Setting(Element):
    name: Annotated[str, pattern(r"(?:[A-Za-z_]\w*|\(\.?[A-Za-z_][\w.]*\))(?:\.[A-Za-z_]\w*)*")]
    value: Annotated[Value, prefix("=")]


Settings = Annotated[list[Setting] | None, prefix("["), separator(","), repeat(min=1), suffix("]")]


@prefix("option")
@suffix(";")
class Option(Element):
    setting: Setting


class Range(Element):
    first: Integer
    last: Annotated[Integer | Literal["max"] | None, prefix("to")]

    def __contains__(self, number: int) -> bool:
        last = self.first if self.last is None else self.last
        return self.first <= number and (last == "max" or number <= last)


@prefix("reserved")
@suffix(";")
class Reserved(Element):
    items: Annotated[list[Range | String], separator(","), repeat(min=1)]


class Named(Element):
    target: Annotated[Definition, dotted]


@prefix("map", "<")
@suffix(">")
class Map(Element):
    keys: Annotated[KeyType, suffix(",")]
    values: Scalar | Named


@suffix(";")
class Field(Element):
    label: Literal["optional", "repeated"] | None
    type: Scalar | Named | Map
    name: Annotated[Name, key]
    number: Annotated[Integer, prefix("=")]
    settings: Settings

    @constraint
    def has_no_label_if_a_map(self) -> bool:
        return self.label is None or not isinstance(self.type, Map)


@prefix("oneof")
class Oneof(Element):
    name: Name
    body: Annotated[list[Field | Option], prefix("{"), suffix("}")]


@suffix(";")
class Constant(Element):
    name: Annotated[Name, key]
    number: Annotated[Integer, prefix("=")]
    settings: Settings


@modelcc.abstract
@suffix(optional(";"))
class Definition(Element):
    """Messages and enums inherit one key, so that they may not share a name."""

    name: Annotated[Name, key]


@prefix("enum")
class Enum(Definition):
    body: Annotated[list[Constant | Option | Reserved], prefix("{"), suffix("}")]


@scope
@prefix("message")
class Message(Definition):
    body: Annotated[list[Field | Oneof | Definition | Option | Reserved], prefix("{"), suffix("}")]

    def fields(self) -> list[Field]:
        groups = (item.body if isinstance(item, Oneof) else [item] for item in self.body)
        return [item for group in groups for item in group if isinstance(item, Field)]

    @constraint
    def uses_each_number_once(self) -> bool:
        return len({field.number for field in self.fields()}) == len(self.fields())

    @constraint
    def uses_nothing_reserved(self) -> bool:
        reserved = [part for item in self.body if isinstance(item, Reserved) for part in item.items]
        return not any(
            field.number in part if isinstance(part, Range) else field.name == part
            for field in self.fields()
            for part in reserved
        )


@prefix("(")
@suffix(")")
class Payload(Element):
    stream: Annotated[bool, flag("stream")]
    message: Annotated[Message, dotted]


@prefix("{")
@suffix("}", optional(";"))
class Options(Element):
    options: list[Option]


@prefix("rpc")
class Method(Element):
    name: Annotated[Name, key]
    request: Payload
    response: Annotated[Payload, prefix("returns")]
    end: Options | Literal[";"]


@scope
@prefix("service")
class Service(Element):
    name: Annotated[Name, key]
    body: Annotated[list[Method | Option], prefix("{"), suffix("}", optional(";"))]


@prefix("import")
@suffix(";")
class Import(Element):
    kind: Literal["weak", "public"] | None
    path: String


@prefix("extend")
class Extension(Element):
    """What it extends is one of the options' messages, which are written in proto2."""

    message: Annotated[list[Name], separator("."), repeat(min=1)]
    fields: Annotated[list[Field], prefix("{"), suffix("}")]


Statement = Import | Option | Definition | Service | Extension


@scope(shared=True)
class Package(Element):
    """`package a.b;` is a package `b` inside a package `a`. Other files may add to either."""

    name: Annotated[Name, key]
    body: Annotated[Package, prefix(".")] | Annotated[list[Statement], prefix(";")]


class File(Element):
    syntax: Annotated[Literal['"proto3"', "'proto3'"], prefix("syntax", "="), suffix(";")]
    body: list[Statement]
    package: Annotated[Package | None, prefix("package")]


def describe(kind: Scalar | Named | Map) -> str:
    if isinstance(kind, Map):
        return f"map from {kind.keys} to {describe(kind.values)}"
    if isinstance(kind, Named):
        return f"{kind.target.name} of line {modelcc.span(kind.target).line}"
    return kind


parser = modelcc.generate(File, skip=[r"\s+", r"//[^\n]*", r"/\*[\s\S]*?\*/"])

if __name__ == "__main__":
    files: list[File] = []
    try:
        for path in sys.argv[1:]:
            files.append(parser.parse_file(path, known=files))
    except modelcc.ParseError as error:
        sys.exit(str(error))
    for element in modelcc.walk(files[-1] if files else parser.parse(SHOP)):
        if isinstance(element, Message):
            for field in element.fields():
                print(f"{element.name}.{field.name} = {field.number}: {describe(field.type)}")
