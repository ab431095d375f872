# cython: boundscheck=False, wraparound=False
"""Runs regexes at one position of a text: for a token, and for what is skipped before it."""

import re
from typing import Any

import cython

from modelcc.grammar.data import Skipping
from modelcc.grammar.regex import COLUMNS, table_for

if not cython.compiled:
    from modelcc.engine.characters import Characters
    from modelcc.memory import new_block

_LINE_FEED, _CARRIAGE_RETURN = 10, 13


def is_word(column: int) -> bool:
    return 97 <= column | 32 <= 122 or 48 <= column <= 57 or column in (95, 128, 129)


class Regex:
    def __init__(self, pattern: re.Pattern[str], every_length: bool = False) -> None:
        rows, accepting, self.exact_below = table_for(pattern, every_length)
        self.pattern = pattern
        self._table = new_block(cython.sizeof("int"))
        self.table = cython.cast("int*", self._table.reserve(len(rows) * COLUMNS))
        # The start comes first, where no entry can point: 0 stands for the dead state.
        entries = [
            (-state if accepts else state) * COLUMNS for state, accepts in enumerate(accepting)
        ]
        index = 0
        for row in [rows[1], *rows[1:]]:
            for target in row:
                self.table[index] = entries[target]
                index += 1

    def can_start(self, column: int) -> bool:
        return self.table[column] != 0

    def match(self, text: Characters, start: int, limit: int) -> int:
        """The end of the one match that `re` gives, or -1 if that is none or empty."""
        table, columns, exact_below, row, end = self.table, text.columns, self.exact_below, 0, -1
        for position in range(start, limit):
            if columns[position] >= exact_below:
                return self._match_by_re(text, start, limit)
            following = table[row + columns[position]]
            if following == 0:
                break
            row = abs(following)
            end = position + 1 if following < 0 else end
        return end

    def _match_by_re(self, text: Characters, start: int, limit: int) -> int:
        found = self.pattern.match(text.text, start, limit)
        return found.end() if found is not None and found.end() > start else -1

    def is_unfinished(self, text: Characters, start: int) -> bool:
        """Whether a match from here may go on past the end of the text."""
        row = 0
        for position in range(start, text.length):
            row = abs(self.table[row + text.columns[position]])
            if row == 0:
                return False
        return any([self.table[row + column] for column in range(cython.cast("int", COLUMNS))])

    def every_end(self, text: Characters, start: int) -> list[int]:
        """The ends of all the matches that are not empty, shortest first."""
        row, ends, is_exact = 0, [], True
        for position in range(start, text.length):
            entry = self.table[row + text.columns[position]]
            is_exact = is_exact and text.columns[position] < self.exact_below
            if entry == 0:
                break
            if entry < 0 and (is_exact or self.pattern.fullmatch(text.text, start, position + 1)):
                ends.append(position + 1)
            row = abs(entry)
        return ends


class Skipper:
    def __init__(self, skipping: Skipping) -> None:
        regexes = [Regex(pattern) for pattern in skipping.regexes]
        self.first: Any = regexes[0] if regexes else None
        self.regexes, self.keeps_lines = regexes[1:], skipping.keeps_lines
        self._opens = new_block(1)
        self.opens = cython.cast("char*", self._opens.zeroed(COLUMNS))
        for regex in regexes:
            for column in range(COLUMNS):
                self.opens[column] |= regex.can_start(column)

    def skip(self, text: Characters, position: int) -> int:
        """Where the next token would start."""
        while position < text.length and self.opens[text.columns[position]]:
            limit = _line_limit(text, position) if self.keeps_lines else text.length
            end = self.first.match(text, position, limit)
            end = end if end >= 0 else self._match_others(text, position, limit)
            if end < 0:
                break
            position = end
        return position

    def _match_others(self, text: Characters, position: int, limit: int) -> int:
        for regex in self.regexes:
            end = regex.match(text, position, limit)
            if end >= 0:
                return end
        return -1

    def is_unfinished(self, text: Characters, start: int) -> bool:
        """Whether something to skip, such as a comment, has begun here and not ended."""
        is_line_end = self.keeps_lines and _line_limit(text, start) < text.length
        if is_line_end or not self.opens[text.columns[start]]:
            return False
        for regex in [self.first, *self.regexes]:  # noqa: SIM110
            if regex.is_unfinished(text, start):
                return True
        return False

    def blank_lines(self, text: Characters, position: int) -> int:
        """Past the whole lines from here that hold nothing but skipped text."""
        while True:
            end = past_line_end(text, self.skip(text, position))
            if end < 0:
                return position
            position = end


def _line_limit(text: Characters, position: int) -> int:
    """The next line end, if there is only white space before it; else the end of the text."""
    for index in range(position, text.length):
        column = text.columns[index]
        if column in (_LINE_FEED, _CARRIAGE_RETURN):
            return index
        if column > 32 and column != 130:
            break
    return text.length


def past_line_end(text: Characters, position: int) -> int:
    """Past the line end at this position, or -1 if there is none."""
    if position >= text.length or text.columns[position] not in (_LINE_FEED, _CARRIAGE_RETURN):
        return -1
    is_return = text.columns[position] == _CARRIAGE_RETURN
    return position + 2 if is_return and text.columns[position + 1] == _LINE_FEED else position + 1
