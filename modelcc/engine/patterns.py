# cython: boundscheck=False, wraparound=False
"""Runs regexes at one position of a text: for a token, and for what is skipped before it."""

import re

import cython

from modelcc.grammar.data import Skipping
from modelcc.grammar.regex import COLUMNS, table_for

if not cython.compiled:
    from modelcc.memory import new_block


def column_of(character: str) -> int:
    """The column of a regex table for a character, with `re`'s own idea of digit, word, space."""
    if ord(character) < 128:
        return ord(character)
    if character.isalnum():
        return 128 if character.isdecimal() else 129
    return 130 if character.isspace() else 131


def is_word(character: str) -> bool:
    return character.isalnum() or character == "_"


class Regex:
    def __init__(self, pattern: re.Pattern[str], every_length: bool = False) -> None:
        rows, accepting, self.exact = table_for(pattern, every_length)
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

    def match(self, text: str, start: int, limit: int) -> int:
        """The end of the one match that `re` gives, or -1 if that is none or empty."""
        if not self.exact:
            found = self.pattern.match(text, start, limit)
            return found.end() if found is not None and found.end() > start else -1
        table, row, end = self.table, 0, -1
        for position in range(start, limit):
            row = table[row + column_of(text[position])]
            if row == 0:
                break
            if row < 0:
                row, end = -row, position + 1
        return end

    def every_end(self, text: str, start: int) -> list[int]:
        """The ends of all the matches that are not empty, shortest first."""
        row, ends = 0, []
        for position in range(start, len(text)):
            entry = self.table[row + column_of(text[position])]
            if entry == 0:
                break
            if entry < 0 and (self.exact or self.pattern.fullmatch(text, start, position + 1)):
                ends.append(position + 1)
            row = abs(entry)
        return ends


class Skipper:
    def __init__(self, skipping: Skipping) -> None:
        self.regexes = [Regex(pattern) for pattern in skipping.regexes]
        self.keeps_lines = skipping.keeps_lines
        self._opens = new_block(1)
        self.opens = cython.cast("char*", self._opens.zeroed(COLUMNS))
        for regex in self.regexes:
            for column in range(COLUMNS):
                self.opens[column] |= regex.can_start(column)

    def skip(self, text: str, position: int) -> int:
        """Where the next token would start."""
        while position < len(text) and self.opens[column_of(text[position])]:
            limit = _line_limit(text, position) if self.keeps_lines else len(text)
            for regex in self.regexes:
                end = regex.match(text, position, limit)
                if end >= 0:
                    position = end
                    break
            else:
                break
        return position

    def blank_lines(self, text: str, position: int) -> int:
        """Past the whole lines from here that hold nothing but skipped text."""
        while True:
            end = past_line_end(text, self.skip(text, position))
            if end < 0:
                return position
            position = end


def _line_limit(text: str, position: int) -> int:
    """The next line end, if there is only white space before it; else the end of the text."""
    for index in range(position, len(text)):
        if text[index] == "\n" or text[index] == "\r":
            return index
        if not text[index].isspace():
            break
    return len(text)


def past_line_end(text: str, position: int) -> int:
    """Past the line end at this position, or -1 if there is none."""
    if position >= len(text) or (text[position] != "\n" and text[position] != "\r"):
        return -1
    is_pair = text[position] == "\r" and position + 1 < len(text) and text[position + 1] == "\n"
    return position + 2 if is_pair else position + 1
