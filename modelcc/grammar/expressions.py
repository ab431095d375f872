"""Regular expressions over tokens and elements, with the counters and guards that members need.

Nodes compare by identity, which keeps the determinizer's states cheap to hash.
"""

from typing import Any

from modelcc.grammar.data import NO_SLOT, Step
from modelcc.model.records import Parameter, one_of


class Expression:
    __slots__ = ()


class Read(Expression):
    """One edge."""

    def __init__(
        self, step: Step, symbol: int = 0, slot: int = NO_SLOT, value: Any = None, member: str = ""
    ) -> None:
        self.step = step
        self.label = step, symbol, slot, value, member


class Sequence(Expression):
    def __init__(self, *parts: Expression) -> None:
        self.parts = parts


class Choice(Expression):
    def __init__(self, *options: Expression) -> None:
        self.options = options


class Loop(Expression):
    """Zero or more rounds, each of which consumes text."""

    def __init__(self, body: Expression) -> None:
        self.body = Consuming(body)


class Consuming(Expression):
    """The ways of reading `body` that consume text."""

    def __init__(self, body: Expression) -> None:
        self.body = body


class Silent(Expression):
    """The ways of reading `body` that consume none."""

    def __init__(self, body: Expression) -> None:
        self.body = body


class Spaced(Expression):
    """`body`, with its own skipping between its tokens."""

    def __init__(self, skipping: int, body: Expression) -> None:
        self.skipping = skipping
        self.body = body


class Gap(Expression):
    """Gives the skipping before the next token."""

    def __init__(self, skipping: int) -> None:
        self.skipping = skipping


class Weigh(Expression):
    """Multiplies in a parameter."""

    def __init__(self, parameter: Parameter) -> None:
        self.parameter = parameter


class Count(Expression):
    """Counts one more item of a list or of a floating member, and fails past `maximum`."""

    def __init__(self, minimum: int, maximum: int | None, more: Expression) -> None:
        self.minimum = minimum
        self.maximum = maximum
        self.more = more  # Read where the list has an item and could have stopped.


class Close(Expression):
    """Ends a count, and goes on with `none` or `some`; first with `stop` if more could come."""

    def __init__(self, count: Count, none: Expression, some: Expression, stop: Expression) -> None:
        self.count = count
        self.none = none
        self.some = some
        self.stop = stop


NOTHING = Sequence()
IMPOSSIBLE = Choice()


def maybe(body: Expression) -> Expression:
    return Sequence(Weigh(one_of(2)), Choice(Consuming(body), NOTHING))
