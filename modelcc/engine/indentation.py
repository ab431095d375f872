# cython: boundscheck=False, wraparound=False
"""The guards of indented lists. Each compares the next token's column with its rule's first line.

That needs no stack of open blocks: an indented list is a rule of its own, so its origin has its
column, and its owner's origin has the line that it must be deeper than.
"""

import cython

from modelcc.grammar.data import Guard

if not cython.compiled:
    from modelcc.engine.characters import Characters

_OPENS, _NEXT_ITEM, _ENDS, _CLOSES = Guard.OPENS, Guard.NEXT_ITEM, Guard.ENDS, Guard.CLOSES
_STAYS_EMPTY = Guard.STAYS_EMPTY


def verdict(guard: int, text: Characters, owner: int, start: int) -> int:
    """1 if it passes, 0 if not, and -1 if the line is indented like no block around it.

    `owner` is where the rule starts, and `start` where the next token does.
    """
    column = _column_if_first(text, start) if start < text.length else -1
    if column < 0:
        return guard not in (_OPENS, _NEXT_ITEM)
    own = _indent(text, min(max(owner, 0), text.length))  # A prefix's origin may lie anywhere.
    if guard == _OPENS:
        return column > own or owner == start
    if guard in (_ENDS, _CLOSES):
        return -1 if column > own else column < own or guard == _CLOSES
    return column <= own if guard == _STAYS_EMPTY else column == own


def _column_if_first(text: Characters, offset: int) -> int:
    """-1 unless this is the first thing on its line."""
    start = offset
    while start > 0 and _is_blank(text, start - 1):
        start -= 1
    return _indent(text, offset) if start == 0 or text.columns[start - 1] in (10, 13) else -1


def _indent(text: Characters, offset: int) -> int:
    """Of the line that holds an offset. Tab stops are eight columns apart."""
    start, width = offset, 0
    while start > 0 and text.columns[start - 1] not in (10, 13):
        start -= 1
    while start < offset and _is_blank(text, start):
        if text.columns[start] == 9:
            width += 8 - width % 8
        elif text.columns[start] != 131:
            width += 1
        start += 1
    return width


def _is_blank(text: Characters, offset: int) -> bool:
    if offset == 0 and text.columns[0] == 131:
        return text.text[0] == "\ufeff"
    return text.columns[offset] in (9, 12, 32, 130)
