"""A small language with indented blocks, and its interpreter.

python examples/indented_language.py [FILE]
"""

import operator
import sys
from typing import Annotated, Literal

import modelcc
from modelcc import (
    NEWLINE,
    Element,
    associativity,
    indented,
    prefix,
    priority,
    repeat,
    skip,
    suffix,
)

Variables = dict[str, int]
COMMENT = r"#[^\r\n]*"
OPERATIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "%": operator.mod,
    "<": operator.lt,
    "==": operator.eq,
}


class Expression(Element):
    def evaluate(self, variables: Variables) -> int:
        raise NotImplementedError


@modelcc.pattern(r"[0-9]+")
class Number(Expression):
    value: int

    def evaluate(self, variables: Variables) -> int:
        return self.value


class Variable(Expression):
    name: str

    def evaluate(self, variables: Variables) -> int:
        return variables[self.name]


@skip(r"\s+", COMMENT)  # Line ends too, so that a line goes on inside brackets.
@prefix("(")
@suffix(")")
class Group(Expression):
    inner: Expression

    def evaluate(self, variables: Variables) -> int:
        return self.inner.evaluate(variables)


@modelcc.abstract
@associativity("left")
class Operation(Expression):
    left: Expression
    sign: str
    right: Expression

    def evaluate(self, variables: Variables) -> int:
        return int(
            OPERATIONS[self.sign](self.left.evaluate(variables), self.right.evaluate(variables))
        )


@priority(1)
class Comparison(Operation):
    sign: Literal["<", "=="]
    right: Expression


@priority(2)
class Sum(Operation):
    sign: Literal["+", "-"]
    right: Expression


@priority(3)
class Product(Operation):
    sign: Literal["*", "%"]
    right: Expression


class Statement(Element):
    def run(self, variables: Variables) -> None:
        raise NotImplementedError


Block = Annotated[list[Statement], prefix(":", NEWLINE), indented, repeat(min=1)]


def run_all(statements: list[Statement], variables: Variables) -> None:
    for statement in statements:
        statement.run(variables)


@suffix(NEWLINE)
class Assignment(Statement):
    name: Annotated[str, suffix("=")]
    value: Expression

    def run(self, variables: Variables) -> None:
        variables[self.name] = self.value.evaluate(variables)


@prefix("print")
@suffix(NEWLINE)
class Print(Statement):
    value: Expression

    def run(self, variables: Variables) -> None:
        print(self.value.evaluate(variables))


@prefix("else")
class Else(Element):
    body: Block


@prefix("if")
class If(Statement):
    condition: Expression
    body: Block
    otherwise: Else | None

    def run(self, variables: Variables) -> None:
        if self.condition.evaluate(variables):
            run_all(self.body, variables)
        elif self.otherwise:
            run_all(self.otherwise.body, variables)


@prefix("while")
class While(Statement):
    condition: Expression
    body: Block

    def run(self, variables: Variables) -> None:
        while self.condition.evaluate(variables):
            run_all(self.body, variables)


class Program(Element):
    statements: Annotated[list[Statement], indented]


parser = modelcc.generate(Program, skip=[r"\s+", COMMENT])

SAMPLE = """\
# Counts down from 6, with the even numbers negated.
n = 6
while 1 < n:
    if n % 2 == 1:
        if 1 < n:
            print n
    else:
        print (0 -  # The line goes on inside brackets.
  n)

    n = n - 1
"""

if __name__ == "__main__":
    try:
        program = parser.parse_file(sys.argv[1]) if sys.argv[1:] else parser.parse(SAMPLE)
    except modelcc.ParseError as error:
        sys.exit(str(error))
    run_all(program.statements, {})
