"""Priorities and associativity, as restrictions that are compiled into the grammar.

An element is open on the left if the first thing that it reads is an operand, and likewise on
the right. An operator forbids some levels along the facing edge of each of its operands, all
the way down: that is what precedence climbing gives, prefix and postfix operators included.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from modelcc.grammar.automata import accepting_states, reachable, trimmed
from modelcc.grammar.data import FINAL, START, Edge
from modelcc.grammar.symbols import Numbering
from modelcc.model.annotations import Side
from modelcc.model.records import (
    Collection,
    Definition,
    Delimited,
    Elements,
    Member,
    Shape,
    Union,
    classes_in,
    shapes_in,
)


class Level(NamedTuple):
    priority: float | None = None
    associativity: Side | None = None


class Bounds(NamedTuple):
    """The levels that may not be open along the left and along the right edge of an element."""

    left: frozenset[Level] = frozenset()
    right: frozenset[Level] = frozenset()


class Variant(NamedTuple):
    """A class at one level, with its operator member narrowed to the operators of that level."""

    definition: Definition
    level: Level
    required: str = ""  # The operator member, if it is optional but gives this level.


class Position(NamedTuple):
    """Whether an edge reads an operand as the first, and as the last thing in its element."""

    first: bool = False
    last: bool = False


def variants(definition: Definition, definitions: Mapping[type, Definition]) -> list[Variant]:
    own = Level(definition.priority, definition.associativity)
    operator = next((m for m in definition.members if _is_operator(m, definitions)), None)
    if operator is None:
        return [Variant(definition, own)]

    def level_of(cls: type) -> Level:
        found = definitions[cls]
        priority = own.priority if found.priority is None else found.priority
        return Level(priority, found.associativity or own.associativity)

    def variant(level: Level) -> Variant:
        shape = _narrowed(operator.shape, lambda cls: level_of(cls) == level, level == own)
        members = [m._replace(shape=shape) if m is operator else m for m in definition.members]
        required = "" if level == own else operator.name
        return Variant(definition._replace(members=tuple(members)), level, required)

    return [*map(variant, dict.fromkeys([*map(level_of, classes_in(operator.shape)), own]))]


def _is_operator(member: Member, definitions: Mapping[type, Definition]) -> bool:
    held = [definitions[cls] for cls in classes_in(member.shape)]
    return (
        any(found.priority is not None or found.associativity for found in held)
        and all(found.is_token or not _holds_elements(found) for found in held)
        and not any(isinstance(shape, Collection) for shape in shapes_in(member.shape))
    )


def _holds_elements(definition: Definition) -> bool:
    return any(classes_in(member.shape) for member in definition.members)


def _narrowed(shape: Shape, admits: Callable[[type], bool], plain_values: bool) -> Shape:
    match shape:
        case Elements():
            options = tuple(option for option in shape.options if admits(option.cls))
            return shape._replace(options=options) if options else Union(())
        case Union():
            return Union(tuple(_narrowed(arm, admits, plain_values) for arm in shape.arms))
        case Delimited():
            return shape._replace(inner=_narrowed(shape.inner, admits, plain_values))
    return shape if plain_values else Union(())


class _Phase(Enum):
    BEGINNING = "nothing is consumed yet"
    MIDDLE = "more may follow"
    UNFINISHED = "more must follow, since an operand was read as not the last"
    FINISHED = "nothing may follow, since an operand was read as the last"


def with_positions(
    edges: Sequence[Edge], is_operand: Callable[[Edge], bool]
) -> list[tuple[Edge, Position]]:
    """Splits states until each edge knows whether it reads the first or the last operand."""
    if not any(edge.consumes and is_operand(edge) for edge in edges):
        return [(edge, Position()) for edge in edges]
    outgoing: dict[int, list[Edge]] = {}
    for edge in edges:
        outgoing.setdefault(edge.source, []).append(edge)
    states: Numbering[tuple[int, _Phase]] = Numbering()
    states((START, _Phase.BEGINNING))
    states((FINAL, _Phase.FINISHED))
    positions: dict[Edge, Position] = {}
    for source, (state, phase) in enumerate(states.values):
        for edge in outgoing.get(state, ()):
            for after, position in _phases_after(edge, phase, is_operand):
                if edge.target != FINAL or after is not _Phase.UNFINISHED:
                    target = FINAL if edge.target == FINAL else states((edge.target, after))
                    positions[edge._replace(source=source, target=target)] = position
    return [(edge, positions[edge]) for edge in trimmed(list(positions))]


def _phases_after(
    edge: Edge, phase: _Phase, is_operand: Callable[[Edge], bool]
) -> list[tuple[_Phase, Position]]:
    if not edge.consumes:
        return [(phase, Position())]
    if phase is _Phase.FINISHED:
        return []
    if not is_operand(edge):
        return [(_Phase.MIDDLE, Position())]
    first = phase is _Phase.BEGINNING
    return [(_Phase.UNFINISHED, Position(first, False)), (_Phase.FINISHED, Position(first, True))]


def is_infix(placed: Sequence[tuple[Edge, Position]]) -> bool:
    """Whether every way through the automaton both starts and ends with an operand."""
    edges = [edge for edge, _ in placed]
    first = reachable(START, ((edge.source, edge.target) for edge in edges if not edge.consumes))
    last = accepting_states(edges)
    return all(
        position.first >= (edge.source in first) and position.last >= (edge.target in last)
        for edge, position in placed
        if edge.consumes
    )


def _takes_operand(left: Level, right: Level) -> tuple[bool, bool]:
    """Whether the left, and whether the right one of two operators may take what is between."""
    if left.priority != right.priority:
        if left.priority is None or right.priority is None:
            return True, True
        return left.priority > right.priority, right.priority > left.priority
    if "none" in (left.associativity, right.associativity):
        return False, False
    side = left.associativity or right.associativity
    return side != "right", side != "left"


class Operators:
    """The levels of a model that can be open on each side."""

    def __init__(self) -> None:
        self._left_open: set[Level] = set()
        self._right_open: set[Level] = set()
        self._one_sided: set[Level] = set()

    def add(self, level: Level, left: bool, right: bool, always_both: bool) -> None:
        self._left_open.update([level] if left else [])
        self._right_open.update([level] if right else [])
        self._one_sided.update([] if always_both else [level])

    def of_operand(self, level: Level, position: Position, inherited: Bounds) -> Bounds:
        left, right = set[Level](), set[Level]()
        if position.first:
            left |= inherited.left
            right |= {other for other in self._right_open if not _takes_operand(other, level)[0]}
        if position.last:
            right |= inherited.right
            left |= {other for other in self._left_open if not _takes_operand(level, other)[1]}
        return Bounds(frozenset(left), frozenset(right))

    def at_least(self, floor: float | None, bounds: Bounds) -> Bounds:
        """The bounds of a member that has a priority of its own."""
        if floor is None:
            return bounds
        return Bounds(
            bounds.left | _below(floor, self._left_open),
            bounds.right | _below(floor, self._right_open),
        )

    def inherited(self, level: Level, forbidden: frozenset[Level]) -> frozenset[Level]:
        """What an element passes on down its edge.

        A looser infix operator cannot be its operand anyway. Leaving those out keeps the number
        of copies of a class near the number of prefix and postfix operators.
        """
        if level == Level():
            return frozenset()
        if level.priority is None:
            return forbidden
        return forbidden - (_below(level.priority, forbidden) - self._one_sided)


def _below(floor: float, levels: Iterable[Level]) -> frozenset[Level]:
    return frozenset(x for x in levels if x.priority is not None and x.priority < floor)
