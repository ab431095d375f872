"""Reads the text of NLTK's `.cfg` and `.pcfg` files into productions."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from modelcc.errors import ModelError, quoted
from modelcc.formats.productions import Production
from modelcc.text import LINE_END

_PIECE = re.compile(r"""[\w/][\w/^<>-]*|"[^"]*"|'[^']*'|->|\[[^\]]*\]|\#.*|%\s*\w*|\S""")
_NAME = re.compile(r"[\w/]")
_TOLERANCE = 0.01  # NLTK's own, for the sum of a nonterminal's weights.


class Listing(NamedTuple):
    """A file's distinct productions in order, each with its weight, which is 1 in a `.cfg`."""

    start: str
    weights: dict[Production, float]


class _Statement(NamedTuple):
    """A line and those that continue it, each with its number, and the pieces of them all."""

    path: str
    lines: list[tuple[int, str]]
    pieces: list[str]

    def error(self, index: int, problem: str, hint: str) -> ModelError:
        """Places are only worked out here, which keeps large files quick to read."""
        places = [(n, found) for n, line in self.lines for found in _PIECE.finditer(line)]
        places = [(n, found) for n, found in places if found[0][0] != "#"]
        number, found = places[min(index, len(places) - 1)]
        column = found.start() if index < len(places) else found.end()
        return ModelError(f"{self.path}:{number}:{column + 1}", problem, hint)


def is_terminal(symbol: str) -> bool:
    return symbol[0] in "'\""


def read_listing(text: str, path: str, is_weighted: bool, start: str | None) -> Listing:
    """A production that is written twice counts once, with the sum of its weights."""
    weights: dict[Production, float] = {}
    first: dict[str, _Statement] = {}
    directive = None
    for statement in _statements(text, path):
        if statement.pieces[0][0] == "%":
            directive = _checked_directive(statement)
            continue
        first.setdefault(statement.pieces[0], statement)
        for production, weight in _alternatives(statement, is_weighted):
            weights[production] = weights.get(production, 0) + weight if is_weighted else 1.0
    if not first:
        raise ModelError(path, "it has no productions", "write one, such as S -> 'a' S | 'a'")
    if is_weighted:
        _check_sums(weights, first)
    if start is None and directive and directive.pieces[1] not in first:
        problem = f"the start symbol {directive.pieces[1]} has no productions"
        raise directive.error(1, problem, "name a nonterminal that has")
    start = start or (directive.pieces[1] if directive else next(iter(first)))
    if start not in first:
        raise ModelError(path, f"{start} has no productions", "give start= a nonterminal that has")
    return Listing(start, weights)


def _statements(text: str, path: str) -> Iterator[_Statement]:
    statement = _Statement(path, [], [])
    for number, line in enumerate(LINE_END.split(text), 1):
        pieces = _PIECE.findall(line)
        if pieces and pieces[-1][0] == "#":
            pieces.pop()
        is_continued = bool(pieces) and pieces[-1] == "\\"
        if pieces:
            statement.lines.append((number, line[: line.rindex("\\")] if is_continued else line))
            statement.pieces.extend(pieces[:-1] if is_continued else pieces)
        if statement.pieces and not is_continued:
            yield statement
            statement = _Statement(path, [], [])
    if statement.pieces:
        yield statement


def _checked_directive(statement: _Statement) -> _Statement:
    pieces = statement.pieces
    if pieces[0][1:].strip() != "start":
        raise statement.error(0, f"{quoted(pieces[0])} is no directive", "there is only %start")
    if len(pieces) != 2 or not _NAME.match(pieces[1]):
        index = 2 if len(pieces) > 2 else 1
        raise statement.error(index, "%start takes one nonterminal", "write %start S")
    return statement


def _alternatives(statement: _Statement, is_weighted: bool) -> Iterator[tuple[Production, float]]:
    pieces = statement.pieces
    _check_head(statement)
    symbols: list[str] = []
    weight = None
    for index, piece in enumerate([*pieces[2:], "|"], 2):
        if piece == "|":
            if is_weighted and weight is None:
                problem = "this alternative has no probability"
                raise statement.error(index, problem, "end it with one, such as [0.5]")
            yield Production(pieces[0], tuple(symbols)), weight or 0.0
            symbols, weight = [], None
        elif _NAME.match(piece):
            symbols.append(piece)
        elif piece[0] == "[" and len(piece) > 1 and weight is None:
            weight = _weight(statement, index, is_weighted)
        else:
            symbols.append(_terminal(statement, index))


def _check_head(statement: _Statement) -> None:
    name = statement.pieces[0]
    if not _NAME.match(name):
        hint = "end the line before with \\ to go on" if name == "|" else "write NAME -> ..."
        raise statement.error(0, f"expected a nonterminal, found {quoted(name)}", hint)
    if statement.pieces[1:2] != ["->"]:
        hint = "put a space before the arrow" if "->" in name else "write NAME -> ..."
        if statement.pieces[1:] and statement.pieces[1][0] == "[":
            hint = "feature grammars cannot be read"
        raise statement.error(1, f"expected '->' after {name}", hint)


def _terminal(statement: _Statement, index: int) -> str:
    """In single quotes if it can be, so that both ways to quote a word give one symbol."""
    piece = statement.pieces[index]
    if not is_terminal(piece):
        hint = "put a word in quotes, and each rule on a line of its own"
        raise statement.error(index, f"expected a symbol, found {quoted(piece)}", hint)
    if len(piece) == 1:
        raise statement.error(index, "this quote is never closed", f"end the word with {piece}")
    if not piece[1:-1].strip():
        problem = "a blank terminal is no word of any text"
        raise statement.error(index, problem, "for an empty rule, write nothing after the arrow")
    return piece if "'" in piece[1:-1] else f"'{piece[1:-1]}'"


def _weight(statement: _Statement, index: int, is_weighted: bool) -> float:
    piece = statement.pieces[index]
    try:
        weight = float(piece[1:-1])
    except ValueError:
        weight = math.nan
    if not 0 <= weight <= 1:
        hint = "give a number from 0 to 1; feature grammars cannot be read"
        raise statement.error(index, f"{quoted(piece)} is no probability", hint)
    if not is_weighted:
        raise statement.error(index, "a .cfg file has no probabilities", "name the file .pcfg")
    return weight


def _check_sums(weights: dict[Production, float], first: dict[str, _Statement]) -> None:
    sums = dict.fromkeys(first, 0.0)
    for production, weight in weights.items():
        sums[production.name] += weight
        weights[production] = min(weight, 1.0)
    for name, total in sums.items():
        if not 1 - _TOLERANCE < total < 1 + _TOLERANCE:
            problem = f"the probabilities of {name} sum to {total:.6g}"
            raise first[name].error(0, problem, f"make them sum to 1, within {_TOLERANCE}")
