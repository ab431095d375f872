"""Dijkstra's search through the automaton of one element, by the number of tokens."""

from heapq import heappop, heappush
from typing import Any

import cython

from modelcc.grammar.data import FINAL, START

if not cython.compiled:
    from modelcc.derive.moves import Move
    from modelcc.derive.slots import Slots

_START, _FINAL = START, FINAL


class Place:
    """A state, with what has been read on the way there.

    Attributes:
        read: How many values of each slot.
        owed: A bit for each slot that still has a value to give.
        calls: For each open helper rule, the rule, the move and `has_text` to go back to.
        trail: The edges that led here, each with what it read, as a chain of `(earlier, step)`.
    """

    rule: int
    state: int
    tokens: int
    has_text: bool
    read: tuple[int, ...]
    owed: Any
    calls: tuple[tuple[int, Move, bool], ...]
    trail: Any

    def is_final(self) -> bool:
        return self.state == _FINAL

    def steps(self) -> list[tuple[Any, Any]]:
        found, trail = [], self.trail
        while trail is not None:
            trail, step = trail
            found.append(step)
        found.reverse()
        return found


def _start(rule: int, slots: Slots) -> Place:
    new = Place.__new__(Place)
    new.rule, new.state, new.tokens, new.has_text = rule, _START, 0, False
    new.read, new.owed, new.calls, new.trail = (0,) * len(slots.values), slots.owed, (), None
    return new


def _after(place: Place, state: int, step: Any) -> Place:
    new = Place.__new__(Place)
    new.rule, new.state, new.tokens, new.has_text = place.rule, state, place.tokens, place.has_text
    new.read, new.owed, new.calls = place.read, place.owed, place.calls
    new.trail = place.trail if step is None else (place.trail, step)
    return new


class Frontier:
    """The places that are reached and not yet left. Most of the time there is just one."""

    def __init__(self, rule: int, slots: Slots) -> None:
        self.slots = slots
        self._heap: list[tuple[int, int, Place]] = [(0, 0, _start(rule, slots))]
        self._seen: set[Any] = set()
        self._pushed = 0

    def pop(self) -> Place | None:
        """The one with the fewest tokens, of those that were not reached before."""
        while self._heap:
            place = heappop(self._heap)[2]
            key = place.state, place.read, place.has_text, place.calls
            if key not in self._seen:
                self._seen.add(key)
                return place
        return None

    def _push(self, place: Place) -> int:
        self._pushed += 1
        heappush(self._heap, (place.tokens, self._pushed, place))
        return 0

    def owed_after(self, place: Place, move: Move) -> Any:
        if move.slot < 0 or place.read[move.slot] + 1 < len(self.slots.values[move.slot]):
            return place.owed
        bit: Any = 1
        return place.owed & ~(bit << move.slot)

    def is_open(self, place: Place, move: Move) -> bool:
        """Whether a move has a value to read, and leaves none behind that nothing can read."""
        if move.slot >= 0 and place.read[move.slot] == len(self.slots.values[move.slot]):
            return False
        is_in_helper = len(place.calls) > 0 or (move.reads_rule and move.slot < 0)
        return is_in_helper or not self.owed_after(place, move) & ~move.ahead

    def value(self, place: Place, move: Move) -> Any:
        return self.slots.values[move.slot][place.read[move.slot]]

    def take(self, place: Place, move: Move, child: Any, tokens: int) -> int:
        new = _after(place, move.target, (move.edge, child))
        new.tokens += tokens
        new.has_text = place.has_text or move.consumes
        if move.slot >= 0:
            read = list(place.read)
            read[move.slot] += 1
            new.read, new.owed = tuple(read), self.owed_after(place, move)
        return self._push(new)

    def enter(self, place: Place, move: Move) -> int:
        """Goes into a helper rule, whose members are this element's."""
        new = _after(place, _START, (move.edge, None))
        new.rule, new.has_text = move.symbol, False
        new.calls = (*place.calls, (place.rule, move, place.has_text))
        return self._push(new)

    def leave(self, place: Place) -> int:
        rule, move, had_text = place.calls[-1]
        if place.has_text != move.consumes:
            return 0
        new = _after(place, move.target, None)
        new.rule, new.has_text, new.calls = rule, had_text or place.has_text, place.calls[:-1]
        return self._push(new)
