"""Leaves an empty member just one place among optional delimiters.

In `"a"? Empty "a"?`, the text `a` can be read before or after the empty element, but both are
the same reading. So each path is run beside its shadows, the paths that put an empty member off
until after a delimiter, and is dropped if one of them gets to the end too.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from modelcc.grammar.automata import trimmed
from modelcc.grammar.data import FINAL, NO_SLOT, START, Edge, Step
from modelcc.grammar.symbols import Numbering

_Label = tuple[Any, ...]
_Moves = Mapping[int, Mapping[_Label, Edge]]


class _Shadow(NamedTuple):
    state: int
    owed: tuple[_Label, ...]  # The empty members that it has put off.
    is_apart: bool  # Whether it has read a delimiter since, and so is another path.


def with_one_place_each(edges: Sequence[Edge]) -> Sequence[Edge]:
    delimited = {edge.source for edge in edges if edge.step == Step.TOKEN and edge.slot == NO_SLOT}
    if not any(_is_empty_member(edge) and edge.source in delimited for edge in edges):
        return edges
    moves: dict[int, dict[_Label, Edge]] = defaultdict(dict)
    for edge in edges:
        moves[edge.source][edge.step, edge.symbol, edge.gap, edge.slot, edge.value] = edge
    states: Numbering[tuple[int, frozenset[_Shadow]]] = Numbering()
    states((START, frozenset()))
    states((FINAL, frozenset()))
    kept = []
    for source, (state, shadows) in enumerate(states.values):
        for label, edge in moves[state].items():
            if _is_empty_member(edge):
                behind = [*shadows, *([_Shadow(state, (), False)] if state in delimited else [])]
                # One that falls a whole round of a list behind could go on doing so for ever.
                close = [shadow for shadow in behind if label not in shadow.owed]
                after = frozenset(s._replace(owed=(*s.owed, label)) for s in close)
            else:
                after = frozenset(
                    moved for s in shadows for moved in _follow(s, label, edge, moves)
                )
            if edge.target != FINAL:
                kept.append(edge._replace(source=source, target=states((edge.target, after))))
            elif not any(shadow.is_apart and not shadow.owed for shadow in after):
                kept.append(edge._replace(source=source))
    return trimmed(kept)


def _is_empty_member(edge: Edge) -> bool:
    return not edge.consumes and edge.slot != NO_SLOT


def _follow(shadow: _Shadow, label: _Label, edge: Edge, moves: _Moves) -> Iterator[_Shadow]:
    """A shadow may first read some of what it owes, and must have read all before a member."""
    state, owed, is_apart = shadow
    while True:
        if label in moves[state] and not (owed and edge.slot != NO_SLOT):
            yield _Shadow(moves[state][label].target, owed, is_apart or edge.consumes)
        if not (is_apart and owed and owed[0] in moves[state]):
            return
        state, owed = moves[state][owed[0]].target, owed[1:]
