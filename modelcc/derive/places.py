"""The search through the automaton of one element.

It goes on from where most values have been read, and there by the fewest tokens. So a free order is
read in one order instead of in all, and optional delimiters are left out. Rules whose values belong
to the element are called as in Earley's algorithm, once for each place, since Lark's repetitions
are left-recursive.
"""

from heapq import heappop, heappush
from typing import Any

import cython

from modelcc.grammar.data import FINAL, START

if not cython.compiled:
    from modelcc.derive.moves import Move
    from modelcc.derive.slots import Slots

_START, _FINAL = START, FINAL


class Call:
    """A helper rule, entered after `progress` values and `tokens` tokens."""

    def __init__(self, progress: int, tokens: int) -> None:
        self.progress, self.tokens = progress, tokens
        self.callers: list[tuple[Place, Move]] = []
        self.results: list[Place] = []


class Place:
    """A state, with what has been read on the way there.

    Attributes:
        read: How many values of each slot, and in `progress` how many that had to be.
        owed: A bit for each slot that still has a value to give.
        call: The one that it is in, if any. `tokens`, `has_text` and `trail` start there.
        trail: A chain of `(earlier, step, inner)`: an edge with what it read, and a call's trail.
    """

    rule: int
    state: int
    read: tuple[int, ...]
    progress: int
    owed: Any
    call: Call | None
    tokens: int
    has_text: bool
    trail: Any

    def is_final(self) -> bool:
        return self.state == _FINAL

    def steps(self) -> list[tuple[Any, Any]]:
        found, pending = [], [self.trail]
        while pending:
            if (trail := pending.pop()) is not None:
                earlier, step, inner = trail
                if inner is None:
                    found.append(step)
                    pending.append(earlier)
                else:
                    pending += (earlier, step, None), inner
        found.reverse()
        return found


def _start(rule: int, read: tuple[int, ...], progress: int, owed: Any, call: Call | None) -> Place:
    new = Place.__new__(Place)
    new.rule, new.state, new.call = rule, _START, call
    new.read, new.progress, new.owed = read, progress, owed
    new.tokens, new.has_text, new.trail = 0, False, None
    return new


def _after(place: Place, move: Move, child: Any, tokens: int, inner: Any) -> Place:
    new = _start(place.rule, place.read, place.progress, place.owed, place.call)
    new.state, new.tokens = move.target, place.tokens + tokens
    new.has_text = place.has_text or move.consumes
    new.trail = place.trail, (move.edge, child), inner
    return new


class Frontier:
    """The places that are reached and not yet left. Most of the time there is just one."""

    def __init__(self, rule: int, slots: Slots) -> None:
        self.slots = slots
        self._heap: list[tuple[int, int, int, Place]] = []
        self._seen: set[Any] = set()
        self._calls: dict[Any, Call] = {}
        self._pushed = 0
        self._push(_start(rule, (0,) * len(self.slots.values), 0, self.slots.owed, None))

    def pop(self) -> Place | None:
        while self._heap:
            place = heappop(self._heap)[3]
            key = place.state, place.read, place.has_text, place.call
            if key not in self._seen:
                self._seen.add(key)
                return place
        return None

    def _push(self, place: Place) -> int:
        self._pushed += 1
        heappush(self._heap, (-place.progress, _all_tokens(place), self._pushed, place))
        return 0

    def is_open(self, place: Place, move: Move) -> bool:
        """Whether a move has a value to read, and leaves none behind that nothing can read."""
        if move.slot >= 0 and place.read[move.slot] == len(self.slots.values[move.slot]):
            return False
        return place.call is not None or not self._owed_after(place, move) & ~move.ahead

    def _owed_after(self, place: Place, move: Move) -> Any:
        if move.slot < 0 or place.read[move.slot] + 1 < len(self.slots.values[move.slot]):
            return place.owed
        bit: Any = 1
        return place.owed & ~(bit << move.slot)

    def value(self, place: Place, move: Move) -> Any:
        return self.slots.values[move.slot][place.read[move.slot]]

    def take(self, place: Place, move: Move, child: Any, tokens: int) -> int:
        new = _after(place, move, child, tokens, None)
        if move.slot >= 0:
            read = list(place.read)
            read[move.slot] += 1
            new.read, new.owed = tuple(read), self._owed_after(place, move)
            new.progress += place.owed >> move.slot & 1
        return self._arrive(new, move)

    def _arrive(self, place: Place, move: Move) -> int:
        """Lark's `?rule` makes a tree, unless it has just one child, which then stands for it."""
        if move.may_yield:
            before = 0 if place.call is None else place.call.progress
            if (place.progress - before == 1) == (place.call is None):
                return 0
        return self._push(place)

    def enter(self, place: Place, move: Move) -> int:
        call = self._calls.get((move.symbol, place.read))
        if call is None:
            call = self._calls[move.symbol, place.read] = Call(place.progress, _all_tokens(place))
            self._push(_start(move.symbol, place.read, place.progress, place.owed, call))
        call.callers.append((place, move))
        for result in call.results:
            self._return(result, place, move)
        return 0

    def leave(self, result: Place, call: Call) -> int:
        call.results.append(result)
        for caller, move in call.callers:
            self._return(result, caller, move)
        return 0

    def _return(self, result: Place, caller: Place, move: Move) -> int:
        if result.has_text != move.consumes:
            return 0
        new = _after(caller, move, None, result.tokens, result.trail)
        new.read, new.progress, new.owed = result.read, result.progress, result.owed
        return self._arrive(new, move)


def _all_tokens(place: Place) -> int:
    return place.tokens if place.call is None else place.call.tokens + place.tokens
