"""A small programming language with comments, strings, and names in several scripts."""

import random
from typing import Annotated, Literal

from benchmarks.peers import beside_lark
from modelcc import Element, associativity, generate, pattern, prefix, priority, separator, suffix


class Expression(Element): ...


@pattern(r"\d+")
class Number(Expression):
    value: int


@pattern(r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"')
class String(Expression):
    text: str


class Name(Expression):
    text: str


class Call(Expression):
    function: str
    arguments: Annotated[list[Expression], prefix("("), separator(","), suffix(")")]


@prefix("[")
@suffix("]")
class Array(Expression):
    items: Annotated[list[Expression], separator(",")]


@prefix("(")
@suffix(")")
class Group(Expression):
    inner: Expression


@priority(1)
@associativity("left")
class Logical(Expression):
    left: Expression
    sign: Literal["&&", "||"]
    right: Expression


@priority(2)
@associativity("none")
class Comparison(Expression):
    left: Expression
    sign: Literal["==", "!=", "<", "<=", ">", ">="]
    right: Expression


@priority(3)
@associativity("left")
class Sum(Expression):
    left: Expression
    sign: Literal["+", "-"]
    right: Expression


@priority(4)
@associativity("left")
class Product(Expression):
    left: Expression
    sign: Literal["*", "/", "%"]
    right: Expression


@priority(5)
@prefix("-")
class Negation(Expression):
    operand: Expression


class Statement(Element): ...


@prefix("{")
@suffix("}")
class Block(Element):
    statements: list[Statement]


@prefix("let")
@suffix(";")
class Let(Statement):
    name: str
    value: Annotated[Expression, prefix("=")]


@suffix(";")
class Assignment(Statement):
    name: str
    value: Annotated[Expression, prefix("=")]


@suffix(";")
class Evaluation(Statement):
    expression: Expression


@prefix("return")
@suffix(";")
class Return(Statement):
    value: Expression | None


@prefix("if")
class If(Statement):
    condition: Expression
    then: Block
    otherwise: Annotated[Block | None, prefix("else")]


@prefix("while")
class While(Statement):
    condition: Expression
    body: Block


@prefix("fn")
class Function(Element):
    name: str
    parameters: Annotated[list[str], prefix("("), separator(","), suffix(")")]
    body: Block


class Program(Element):
    functions: list[Function]


SKIP = [r"\s+", r"//[^\n]*", r"/\*[\s\S]*?\*/"]

LARK = r"""
?start: program
program: function*
function: "fn" NAME "(" (NAME ("," NAME)*)? ")" block
block: "{" statement* "}"
?statement: "let" NAME "=" logical ";" -> let
          | NAME "=" logical ";" -> assignment
          | logical ";" -> evaluation
          | "return" logical? ";" -> return
          | "if" logical block ("else" block)? -> if
          | "while" logical block -> while
?logical: comparison | logical LOGICAL comparison
?comparison: sum | sum COMPARISON sum
?sum: product | sum ADDITIVE product
?product: unary | product MULTIPLICATIVE unary
?unary: INT -> number | STRING -> string | NAME -> name | "-" unary -> negation
      | NAME "(" _items? ")" -> call | "[" _items? "]" -> array | "(" logical ")" -> group
_items: logical ("," logical)*
LOGICAL: "&&" | "||"
COMPARISON: /[=!]=|[<>]=?/
ADDITIVE: /[-+]/
MULTIPLICATIVE: /[*\/%]/
INT: /\d+/
STRING: /"[^"\\\n]*(?:\\.[^"\\\n]*)*"/
NAME: /[^\W\d]\w*/
%ignore /\s+/
%ignore /\/\/[^\n]*/
%ignore /\/\*[\s\S]*?\*\//
"""

NAMES = [
    *("i", "n", "total", "index", "letter", "iffy", "returned", "buffer_size", "größe", "año"),
    *("durée", "счётчик", "сумма", "λ", "μήκος", "合計", "名前", "값"),
]
PHRASES = [
    *("check the bounds first", "Größe überschritten", "no se encontró el año", "готово"),
    *("結果を返す", "let x = 1; // not code", "all done 🎉", r"say \"hello\"\n"),
]


def program(size: int) -> str:
    rng = random.Random(0)

    def operand(depth: int) -> str:
        roll = rng.random()
        if depth < 2 and roll < 0.12:
            return f"{rng.choice(NAMES)}({items(depth + 1)})"
        if depth < 2 and roll < 0.16:
            return f"[{items(depth + 1)}]"
        if depth < 2 and roll < 0.22:
            return f"({expression(depth + 1)})"
        if roll < 0.7:
            return rng.choice([""] * 15 + ["-"]) + rng.choice(NAMES)
        return str(rng.randrange(1000)) if roll < 0.9 else f'"{rng.choice(PHRASES)}"'

    def items(depth: int) -> str:
        return ", ".join(expression(depth) for _ in range(rng.randint(0, 3)))

    def expression(depth: int = 0) -> str:
        rest = range(rng.choice([0, 0, 0, 1, 1, 2]))
        return operand(depth) + "".join(f" {rng.choice('++-*/%')} {operand(depth)}" for _ in rest)

    def condition() -> str:
        sign = rng.choice(["==", "!=", "<", "<=", ">", ">="])
        test = f"{expression(1)} {sign} {expression(1)}"
        return f"{test} {rng.choice(['&&', '||'])} {condition()}" if rng.random() < 0.25 else test

    def statement(depth: int) -> str:
        roll = rng.random()
        if depth < 3 and roll < 0.15:
            otherwise = f" else {block(depth)}" if rng.random() < 0.4 else ""
            return f"if {condition()} {block(depth)}{otherwise}"
        if depth < 3 and roll < 0.22:
            return f"while {condition()} {block(depth)}"
        if roll < 0.7:
            return f"{rng.choice(['let ', ''])}{rng.choice(NAMES)} = {expression()};"
        if roll < 0.8:
            return f"{rng.choice(NAMES)}({items(1)});"
        return f"return {expression()};" if roll < 0.88 else f"// {rng.choice(PHRASES)}"

    def block(depth: int) -> str:
        lines = ["    " * (depth + 1) + statement(depth + 1) for _ in range(rng.randint(1, 6))]
        return "\n".join(["{", *lines, "    " * depth + "}"])

    functions, length = [], 0
    while length < size:
        comment = f"/* {rng.choice(PHRASES)}\n * {rng.choice(PHRASES)} */"
        name = f"{rng.choice(NAMES)}_{len(functions)}"
        parameters = ", ".join(rng.sample(NAMES, rng.randint(0, 3)))
        functions.append(f"{comment}\nfn {name}({parameters}) {block(0)}\n\n")
        length += len(functions[-1])
    return "".join(functions)


ROW = beside_lark(
    "program",
    "A language with comments and non-ASCII text",
    program,
    lambda: generate(Program, skip=SKIP).parse,
    LARK,
)
