"""Constants in nested modules: the innermost name wins, and a dotted name looks inside."""

from __future__ import annotations

import math
from typing import Annotated

import modelcc
from modelcc import Element, key, prefix, reference, repeat, scope, separator, suffix

PROGRAM = """
let size = 10;
module circle {
    let size = 2;
    let area = pi * size * size;
}
module square {
    let area = size * size;
    module tiles { let area = square.area * count; }
}
let count = 3;
let volume = circle.area * size;
"""


class Name(Element):
    constant: Annotated[Constant, reference(path=".")]


@prefix("let")
@suffix(";")
class Constant(Element):
    name: Annotated[str, key, suffix("=")]
    factors: Annotated[list[float | Name], separator("*"), repeat(min=1)]

    def value(self) -> float:
        return math.prod(f.constant.value() if isinstance(f, Name) else f for f in self.factors)


@scope
@prefix("module")
class Module(Element):
    name: Annotated[str, key]
    body: Annotated[list[Constant | Module], prefix("{"), suffix("}")]


class Program(Element):
    body: list[Constant | Module]


def show(body: list[Constant | Module], path: str = "") -> None:
    for item in body:
        if isinstance(item, Module):
            show(item.body, f"{path}{item.name}.")
        else:
            print(f"{path}{item.name} = {item.value():g}")


parser = modelcc.generate(Program)
BUILT_INS = [Constant("pi", [math.pi])]

if __name__ == "__main__":
    show(parser.parse(PROGRAM, known=BUILT_INS).body)
    try:
        parser.parse(PROGRAM + "let wrong = circle.aera;", known=BUILT_INS)
    except modelcc.ParseError as error:
        print(f"\n{error}")
