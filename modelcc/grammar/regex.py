"""Turns a regex into a table that the scanner runs several times faster than a call to `re`.

`re` itself parses the regex and says which characters each class takes. Threads are kept in the
order in which `re` would try them, and those behind a match are cut (as in Cox's RE2), so the
table finds the one match that `re` finds. Where it cannot, as with look-around, the table
accepts a superset, which still tells where a token may start and end, and `re` has the last word.
"""

import re
from functools import lru_cache
from re import _compiler, _constants, _parser  # type: ignore[attr-defined]
from typing import Any, NamedTuple

# A column for each ASCII character, and one each for other digits, letters, spaces and the rest.
_SAMPLES = "".join(map(chr, range(128))) + "\u0663\u00e9\u2003\u20ac"
COLUMNS = len(_SAMPLES)
_ANY = (1 << COLUMNS) - 1
_BEYOND_ASCII = _ANY >> 128 << 128

_MATCH = 0
_MOST_COPIES = 64
_MOST_STATES = 512

_CHARACTERS = {_constants.LITERAL, _constants.NOT_LITERAL, _constants.ANY, _constants.IN}
_REPEATS = {_constants.MAX_REPEAT, _constants.MIN_REPEAT, _constants.POSSESSIVE_REPEAT}


class Table(NamedTuple):
    """State 0 is dead and state 1 is the start.

    The table gives `re`'s match as long as it meets only columns below `exact_below`.
    """

    rows: list[list[int]]
    accepting: list[bool]
    exact_below: int


_EVERYTHING = Table([[0] * COLUMNS, [1] * COLUMNS], [False, True], exact_below=0)


@lru_cache(maxsize=512)
def table_for(regex: re.Pattern[str], every_length: bool = False) -> Table:
    parsed = _parser.parse(regex.pattern, regex.flags)
    threads = _Threads()
    start = threads.sequence(parsed, _MATCH, regex.flags)
    return threads.determinize(start, cut=threads.exact and not every_length)


class _Threads:
    """Thompson's construction. A node takes a character from a mask, or forks in order."""

    def __init__(self) -> None:
        self._masks: list[int | None] = [0]
        self._next: list[list[int]] = [[]]
        self.exact = self.is_exact_beyond_ascii = True

    def sequence(self, items: Any, then: int, flags: int) -> int:
        for operator, argument in reversed(list(items)):
            then = self._item(operator, argument, then, flags)
        return then

    def _node(self, mask: int | None, *following: int) -> int:
        self._masks.append(mask)
        self._next.append(list(following))
        return len(self._masks) - 1

    def _item(self, operator: Any, argument: Any, then: int, flags: int) -> int:
        if operator in _CHARACTERS:
            return self._node(self._mask(operator, argument, flags), then)
        if operator is _constants.BRANCH:
            return self._node(None, *(self.sequence(arm, then, flags) for arm in argument[1]))
        if operator is _constants.SUBPATTERN:
            _, added, removed, body = argument
            return self.sequence(body, then, _compiler._combine_flags(flags, added, removed))
        if operator in _REPEATS:
            self.exact &= operator is not _constants.POSSESSIVE_REPEAT
            return self._repeat(*argument, then, flags, lazy=operator is _constants.MIN_REPEAT)  # type: ignore[call-arg, misc]
        self.exact = False
        if operator in (_constants.AT, _constants.ASSERT, _constants.ASSERT_NOT):
            return then
        if operator is _constants.ATOMIC_GROUP:
            return self.sequence(argument, then, flags)
        anything = self._node(None, then)
        self._next[anything].append(self._node(_ANY, anything))
        return anything

    def _repeat(self, low: int, high: int, body: Any, then: int, flags: int, lazy: bool) -> int:
        # `re` has rules of its own for rounds that match nothing.
        self.exact &= body.getwidth()[0] > 0 or high <= 1
        copies = low if high == _constants.MAXREPEAT else high
        if copies > _MOST_COPIES or (copies > 1 and len(self._masks) > 4 * _MOST_STATES):
            low, high, self.exact = min(low, 1), _constants.MAXREPEAT, False
        order = -1 if lazy else 1
        if high == _constants.MAXREPEAT:
            entry = self._node(None)
            self._next[entry] = [self.sequence(body, entry, flags), then][::order]
        else:
            entry = then
            for _ in range(high - low):
                entry = self._node(None, *[self.sequence(body, entry, flags), then][::order])
        for _ in range(low):
            entry = self.sequence(body, entry, flags)
        return entry

    def _mask(self, operator: Any, argument: Any, flags: int) -> int:
        if operator is _constants.LITERAL and argument < 128 and not flags & re.IGNORECASE:
            return 1 << int(argument)
        mask = _columns_matching(
            operator, tuple(argument) if type(argument) is list else argument, flags
        )
        if flags & re.IGNORECASE or _names_wide_character(operator, argument):
            self.is_exact_beyond_ascii = False
            return mask | _BEYOND_ASCII
        return mask

    def _closure(self, nodes: list[int], cut: bool) -> tuple[int, ...]:
        found, seen, stack = [], set(), nodes[::-1]
        while stack:
            node = stack.pop()
            if node in seen:
                continue
            seen.add(node)
            if self._masks[node] is None:
                stack += reversed(self._next[node])
                continue
            found.append(node)
            if node == _MATCH and cut:
                break
        return tuple(found if cut else sorted(found))

    def determinize(self, start: int, cut: bool) -> Table:
        groups = [_ANY]
        for mask in filter(None, dict.fromkeys(self._masks)):
            groups = [part for group in groups for part in (group & mask, group & ~mask) if part]
        group_of = [next(i for i, g in enumerate(groups) if g >> c & 1) for c in range(COLUMNS)]
        states = [(), self._closure([start], cut)]
        numbers = {states[1]: 1, (): 0}
        rows = []
        for state in states:
            targets = []
            for group in groups:
                moved = [self._next[node][0] for node in state if (self._masks[node] or 0) & group]
                following = self._closure(moved, cut)
                targets.append(numbers.setdefault(following, len(states)))
                if targets[-1] == len(states):
                    states.append(following)
            rows.append([targets[group] for group in group_of])
            if len(states) > _MOST_STATES:
                return _EVERYTHING
        exact_below = 0 if not self.exact else COLUMNS if self.is_exact_beyond_ascii else 128
        return Table(rows, [_MATCH in state for state in states], exact_below)


@lru_cache(maxsize=512)
def _columns_matching(operator: Any, argument: Any, flags: int) -> int:
    state = _parser.State()
    state.flags = flags
    atom = _compiler.compile(_parser.SubPattern(state, [(operator, argument)]))
    return sum(1 << found.start() for found in atom.finditer(_SAMPLES))


def _names_wide_character(operator: Any, argument: Any) -> bool:
    if operator is _constants.IN:
        return any(_names_wide_character(*item) for item in argument)
    if operator is _constants.RANGE:
        return bool(argument[1] >= 128)
    return operator in (_constants.LITERAL, _constants.NOT_LITERAL) and argument >= 128
