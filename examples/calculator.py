"""A calculator: the classes are the grammar, and their methods the semantics.

python examples/calculator.py "2 * (3 + 4) ^ -1"
"""

import operator
import sys
from typing import Annotated, Literal

import modelcc
from modelcc import Element, associativity, pattern, prefix, priority, suffix

OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class Expression(Element):
    def evaluate(self) -> float:
        raise NotImplementedError


@pattern(r"\d+(\.\d+)?")
class Number(Expression):
    value: float

    def evaluate(self) -> float:
        return self.value


@prefix("(")
@suffix(")")
class Group(Expression):
    inner: Expression

    def evaluate(self) -> float:
        return self.inner.evaluate()


@priority(1)
@associativity("left")
class Sum(Expression):
    left: Expression
    sign: Literal["+", "-"]
    right: Expression

    def evaluate(self) -> float:
        return OPERATIONS[self.sign](self.left.evaluate(), self.right.evaluate())


@priority(2)
@associativity("left")
class Product(Expression):
    left: Expression
    sign: Literal["*", "/"]
    right: Expression

    def evaluate(self) -> float:
        return OPERATIONS[self.sign](self.left.evaluate(), self.right.evaluate())


@priority(3)
@prefix("-")
class Negation(Expression):
    operand: Expression

    def evaluate(self) -> float:
        return -self.operand.evaluate()


@priority(4)
@associativity("right")
class Power(Expression):
    base: Expression
    exponent: Annotated[Expression, prefix("^")]

    def evaluate(self) -> float:
        return self.base.evaluate() ** self.exponent.evaluate()


parser = modelcc.generate(Expression)

if __name__ == "__main__":
    for text in sys.argv[1:] or ["1 + 2 * 3", "-2 ^ 2", "2 ^ -2", "2 ^ 3 ^ 2", "(1 + 2) * 3"]:
        try:
            print(f"{text} = {parser.parse(text).evaluate():g}")
        except (modelcc.ParseError, ArithmeticError) as error:
            sys.exit(str(error))
