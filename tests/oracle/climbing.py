"""Precedence climbing over a table of infix, prefix and postfix operators."""

from typing import NamedTuple

ATOM = "n"


class Operator(NamedTuple):
    symbol: str
    fixity: str
    priority: int
    associativity: str | None


class Rejected(Exception):
    """Two operators of one priority meet, and one of them does not associate."""


def climb(table, tokens):
    """The tree of a well-formed expression, as nested tuples in the order of the text."""
    leading = {op.symbol: op for op in table if op.fixity == "prefix"}
    following = {op.symbol: op for op in table if op.fixity != "prefix"}
    pending = list(reversed(tokens))

    def expression(waiting):
        """As much as the operator on the left, which is `waiting` for an operand, may have."""
        token = pending.pop()
        if token == "(":
            tree = ("(", expression(None), pending.pop())
        else:
            tree = token if token == ATOM else (token, expression(leading[token]))
        while pending and pending[-1] != ")":
            op = following[pending[-1]]
            if waiting and goes_first(waiting, op):
                break
            pending.pop()
            tree = (
                (tree, op.symbol) if op.fixity == "postfix" else (tree, op.symbol, expression(op))
            )
        return tree

    return expression(None)


def goes_first(left, right):
    """Whether the operand between two operators belongs to the left one."""
    if left.priority != right.priority:
        return left.priority > right.priority
    if "none" in (left.associativity, right.associativity):
        raise Rejected
    return (left.associativity or right.associativity) == "left"
