"""C's `T * x;`: each line is a declaration or a product, and only a reference can tell which."""

from typing import Annotated

from benchmarks.rows import Comparison, Contender, Row
from modelcc import Element, generate, key, prefix, reference, suffix


@suffix(";")
class Statement(Element): ...


@prefix("type")
class Type(Statement):
    name: Annotated[str, key]


@prefix("var")
class Variable(Statement):
    name: Annotated[str, key]


class Declaration(Statement):
    type: Annotated[Type, reference]
    name: Annotated[str, prefix("*")]


class Product(Statement):
    left: Annotated[Variable, reference]
    right: Annotated[str, prefix("*")]


class Program(Element):
    body: list[Statement]


def program(lines: int) -> str:
    return "type T; var v;\n" + "T * x;\nv * x;\n" * (lines // 2)


def kinds(root: Program) -> list[set[str]]:
    """The classes on the odd and on the even lines, which do not depend on the length."""
    return [{type(line).__name__ for line in root.body[start::2]} for start in (2, 3)]


ROW = Row(
    "declarations",
    program,
    size=10_000,
    quick_size=500,
    contenders={
        "modelcc": Contender(lambda: generate(Program).parse, kinds),
        "modelcc on 1,000 lines": Contender(lambda: generate(Program).parse, kinds, scale=0.1),
    },
    # Linear growth gives 10 and quadratic 100; the margin is for the processor's caches.
    comparisons=[Comparison("10,000 lines like `T * x;`", "modelcc on 1,000 lines", at_most=15)],
    expected=lambda text: [{"Declaration"}, {"Product"}],
)
