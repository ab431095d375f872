"""One long expression with four levels of priority, read by the calculator example."""

import random
from functools import partial

from benchmarks.peers import lark_lalr, pe_machine
from benchmarks.rows import Comparison, Contender, Parse, Row
from examples import calculator

LARK = r"""
?start: sum
?sum: product | sum "+" product -> add | sum "-" product -> sub
?product: unary | product "*" unary -> mul | product "/" unary -> div
?unary: power | "-" unary -> neg
?power: atom | atom "^" unary -> pow
?atom: INT -> num | "(" sum ")"
INT: /[0-9]+/
%ignore " "
"""

PE = r"""
Start   <- WS Sum WS !.
Sum     <- Product (WS ~[-+] WS Product)*
Product <- Unary (WS ~[*/] WS Unary)*
Unary   <- Neg / Power
Neg     <- ~"-" WS Unary
Power   <- Atom (WS ~"^" WS Unary)?
Atom    <- Int / "(" WS Sum WS ")"
Int     <- [0-9]+
WS      <- " "*
"""


def expression(operands: int) -> str:
    rng = random.Random(0)
    parts, depth = [], 0
    for index in range(operands):
        if index:
            parts.append(rng.choice("++--**//^"))
        if rng.random() < 0.05:
            parts.append("-")
        if depth < 4 and rng.random() < 0.12:
            parts.append("(")
            depth += 1
        parts.append(str(rng.randint(1, 999)))
        if depth and parts[-2] != "(" and rng.random() < 0.3:
            parts.append(")")
            depth -= 1
    return " ".join(parts + [")"] * depth)


def build_pe() -> Parse:
    from pe.actions import Capture, Pack

    def fold_left(items):
        left = items[0]
        for index in range(1, len(items), 2):
            left = (items[index], left, items[index + 1])
        return left

    fold = Pack(fold_left)
    actions = {"Sum": fold, "Product": fold, "Power": fold, "Neg": Pack(tuple), "Int": Capture(int)}
    return pe_machine(PE, actions)


def build_lark(cython: bool = False) -> Parse:
    from lark import Transformer

    def binary(sign):
        return staticmethod(lambda children: (sign, children[0], children[1]))

    class ToTuples(Transformer):
        add, sub, mul, div, pow = map(binary, "+-*/^")
        neg = staticmethod(lambda children: ("-", children[0]))
        num = staticmethod(lambda children: int(children[0].value))

    return lark_lalr(LARK, cython=cython, transformer=ToTuples())


def polish(root: object) -> list:
    """Elements or the peers' tuples in prefix notation; the tree is too deep for recursion."""
    parts, pending = [], [root]
    while pending:
        match node := pending.pop():
            case calculator.Number(value=inner) | calculator.Group(inner=inner):
                pending.append(inner)
            case calculator.Sum() | calculator.Product():
                pending.append((node.sign, node.left, node.right))
            case calculator.Negation():
                pending.append(("-", node.operand))
            case calculator.Power():
                pending.append(("^", node.base, node.exponent))
            case (sign, *operands):
                parts.append((sign, len(operands)))
                pending += reversed(operands)
            case _:
                parts.append(node)
    return parts


ROW = Row(
    "arithmetic",
    expression,
    size=10_000,
    quick_size=500,
    contenders={
        "modelcc": Contender(lambda: calculator.parser.parse, polish),
        "pe": Contender(build_pe, polish),
        "lark-cython": Contender(partial(build_lark, cython=True), polish),
        "Lark LALR": Contender(build_lark, polish),
    },
    comparisons=[
        Comparison("Arithmetic, 10,000 operands", "pe", at_least=2),
        Comparison("", "lark-cython"),
        Comparison("", "Lark LALR"),
    ],
)
