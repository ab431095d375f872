"""Puts spaces, line ends and indentation between tokens, where the language skips them."""

from collections.abc import Callable
from typing import TypeAlias

import cython

from modelcc.unparse.tokens import INDENT, WIDTH

if not cython.compiled:
    from modelcc.unparse.tokens import Token

Skips: TypeAlias = Callable[[int, str], bool]
"""Whether a kind of gap may hold a text."""

_DEEPEST_INDENT, _DEEPEST_WRAP = 20, 4
_CLINGS_LEFT, _CLINGS_RIGHT = frozenset(",;:)]."), frozenset("([.")


def laid_out(tokens: list[Token], skips: Skips, is_tight: bool, wraps: bool) -> str:
    """Unless it `is_tight`, there is a space wherever there can be one."""
    gaps = _gaps(tokens, skips, is_tight)
    starts = [index for index in range(len(tokens)) if index == 0 or gaps[index][:1] == "\n"]
    for line in range(len(starts) if wraps else 0):
        end = starts[line + 1] if line + 1 < len(starts) else len(tokens)
        _wrap(tokens, gaps, skips, starts[line], end, gaps[starts[line]].lstrip("\n"), 0)
    pieces = []
    for index in range(len(tokens)):
        token = tokens[index]
        pieces.append(gaps[index])
        pieces.append(token.text)
    return "".join(pieces)


def _gaps(tokens: list[Token], skips: Skips, is_tight: bool) -> list[str]:
    """What stands before each token."""
    gaps, depth, before = [], 0, None
    for token in tokens:
        depth += token.depth
        if before is None or token.text == "\n":
            gaps.append("")
        elif before.text == "\n" or (token.breaks and skips(token.gap, "\n")):
            shown = depth if token.must_indent else min(depth, _DEEPEST_INDENT)
            indent = " " * (INDENT * shown) if skips(token.gap, " ") else ""
            gaps.append(indent if before.text == "\n" else "\n" + indent)
        else:
            is_spaced = not (is_tight and _clings(before, token)) and skips(token.gap, " ")
            gaps.append(" " if is_spaced else "")
        before = token
    return gaps


def _clings(before: Token, token: Token) -> bool:
    if token.in_path:
        return not (_is_word(before) and _is_word(token))
    if token.text in _CLINGS_LEFT and not (token.is_prefix or token.is_value):
        return True
    if before.is_prefix and token.text == "(":
        return True
    if before.is_value:
        return token.text in ("(", "[") and before.text[-1].isalnum()
    opens = before.text in _CLINGS_RIGHT or (before.is_prefix and token.text[0].isalnum())
    return (opens and not before.is_last) or (before.text == "{" and token.text == "}")


def _is_word(token: Token) -> bool:
    return token.is_value or token.text.isalnum()


def _wrap(
    tokens: list[Token], gaps: list[str], skips: Skips, first: int, end: int, indent: str, nth: int
) -> None:
    """Breaks a line that is too wide before its outermost keywords, and then its parts likewise.

    `nth` says how often it was broken already.
    """
    width, outermost = len(indent), -1
    clauses: list[int] = []
    for index in range(first, end):
        token = tokens[index]
        width += len(token.text) + (len(gaps[index]) if index > first else 0)
        if index > first and _starts_clause(tokens[index - 1], token) and skips(token.gap, "\n"):
            if outermost < 0 or token.level < outermost:
                outermost, clauses = token.level, []
            if token.level == outermost:
                clauses.append(index)
    if width <= WIDTH or not clauses or nth == _DEEPEST_WRAP:
        return
    is_statement = nth == 0 and not indent  # Its clauses stand under its first word.
    inner = indent if is_statement else indent + " " * INDENT
    for index in clauses:
        token = tokens[index]
        gaps[index] = "\n" + inner if skips(token.gap, " ") else "\n"
    for start, stop in zip([first, *clauses], [*clauses, end], strict=True):
        _wrap(tokens, gaps, skips, start, stop, indent if start == first else inner, nth + 1)


def _starts_clause(before: Token, token: Token) -> bool:
    """A keyword does, unless it goes on from another keyword or from an opening bracket."""
    return token.level >= 0 and (before.is_value or before.is_last or before.text in (")", "]"))
