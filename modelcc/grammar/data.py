"""A grammar: one weighted automaton per rule.

The automata are deterministic, so that derivations and readings are the same thing. Reading a
rule as empty is a step of its own, so a rule that the engine predicts always consumes text.
"""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any, NamedTuple, TypeAlias

from modelcc.model.annotations import Policy
from modelcc.model.records import Definition, Parameter, Skip, Token

START, FINAL = 0, 1
"""The first two states of every automaton. No edge enters `START` or leaves `FINAL`."""

NO_SLOT = -1


class Skipping(NamedTuple):
    """What is skipped in one kind of gap between tokens."""

    regexes: Skip
    keeps_lines: bool = False  # White space stops at a line end.


class Literal(NamedTuple):
    """Fixed text. Between its `words` stands whatever `skipping` skips."""

    text: str
    words: tuple[str, ...]
    whole_word: bool
    skipping: int = 0
    needs_space: bool = False  # Only white space or the end of the input may follow it.


class LineBreak(NamedTuple):
    """A line end, with the lines after it that `skipping` leaves blank."""

    skipping: int


class EndOfInput(NamedTuple):
    """The token that closes every text. It is terminal 0."""


Terminal: TypeAlias = Literal | LineBreak | EndOfInput | Token


class Step(IntEnum):
    """What an edge reads. The first two consume text."""

    TOKEN = 0
    RULE = 1
    EMPTY = 2  # A rule, as empty.
    AT_END = 3  # Nothing, at the end of the input only.
    NOTHING = 4


class Guard(IntEnum):
    """What an edge that reads nothing may ask of the next token. It is that edge's `symbol`, and
    its `value` is the skipping that leads there. See `engine.indentation`.
    """

    OPENS = 1  # It starts a line, deeper than the owner's.
    NEXT_ITEM = 2  # It starts a line, in the list's column.
    ENDS = 3  # It starts no line as deep as the list.
    CLOSES = 4  # After a list, it starts no line deeper than the owner's.
    STAYS_EMPTY = 5  # Likewise, in place of a list.
    ALIGNED = 6  # It starts no line but in the owner's column.


class Action(IntEnum):
    """What an edge into `FINAL` makes of the values that its rule has read."""

    SPLICE = 0  # They belong to the rule further out.
    PASS = 1  # The only value is the rule's own.
    BUILD = 2  # They are the members of an element.


class Edge(NamedTuple):
    source: int
    target: int
    step: Step = Step.NOTHING
    symbol: int = 0  # A terminal or a rule, as `step` says.
    gap: int = 0  # The skipping that comes before it, unless it is the first thing read.
    slot: int = NO_SLOT  # Where its value goes; with `Step.NOTHING`, that is an empty list.
    value: Any = None  # The value of a literal.
    parameters: tuple[Parameter, ...] = ()
    member: str = ""  # The name of its slot, for messages.
    action: Action = Action.SPLICE
    element: int = -1  # For `PASS` and `BUILD`, an index into `Grammar.elements`.
    tail: int = -1  # An index into `Grammar.tails`, if a composition governs this rule.
    owner: int = -1  # The element whose members it reads, as an index into `Grammar.elements`.
    extends: bool = False  # Whether the rule could have ended instead of taking this edge.

    @property
    def consumes(self) -> bool:
        return self.step <= Step.RULE


class Rule(NamedTuple):
    name: str
    edges: tuple[Edge, ...]


class Slot(NamedTuple):
    """A member of an element, as one value or as the items of a container."""

    member: str
    container: type | None


class Blueprint(NamedTuple):
    """How the values that a rule has read become an object."""

    definition: Definition
    slots: tuple[Slot, ...]
    is_quoted: bool = False  # It is part of the text of a reference, and so of no reading.
    yields_to_only_child: bool = False  # Having read just one value, it is that value instead.


class Tail(NamedTuple):
    """The optional or repeated end of a class that declares a composition."""

    cls: type
    policy: Policy


class Grammar(NamedTuple):
    """Rule 0 reads the root and then the end of the input."""

    rules: tuple[Rule, ...]
    terminals: tuple[Terminal, ...]
    skippings: tuple[Skipping, ...]
    elements: tuple[Blueprint, ...]
    tails: tuple[Tail, ...]
    probabilities: Mapping[Parameter, float]
    ignore_case: bool = False
    outer_skipping: int = 0  # Before and after the root.
    outside: tuple[Definition, ...] = ()  # The targets of references that the text cannot declare.
    source: Any = None  # The `Model` or the grammar file that it was made from, for printing.
    weights: Any = None  # What `fit` has learned. Its parameters are then those of `choices`.


def state_count(edges: "tuple[Edge, ...] | list[Edge]") -> int:
    return max([FINAL, *(edge.target for edge in edges), *(edge.source for edge in edges)]) + 1
