# cython: boundscheck=False, wraparound=False
"""Finds the tokens of one text, a position at a time, and only those that are asked for."""

import math
import operator
from typing import Any

import cython

from modelcc.errors import ModelError, quoted
from modelcc.text import Default, Match

if not cython.compiled:
    from modelcc.engine.characters import Characters
    from modelcc.engine.patterns import past_line_end
    from modelcc.engine.terminals import Pattern, Terminals, bucket_of
    from modelcc.forest.store import Store
    from modelcc.memory import new_block

_TEXT = Default.TEXT
_SHADOWING = 1 << 32


class Scanner:
    """`look` lists the terminals that may come next, and `scan` adds one's tokens to the store.

    `rejections`, if it is kept, says why a pattern's match at an offset did not count.
    """

    def __init__(
        self, terminals: Terminals, store: Store, text: Characters, explains: bool
    ) -> None:
        self.terminals, self.store, self.text = terminals, store, text
        self.rejections: dict[int, str] | None = {} if explains else None
        self.has_weights = False
        self.skipping_count = len(self.terminals.skippers)
        self._starts = new_block(cython.sizeof("int"))
        self._candidates = new_block(cython.sizeof("Candidate"))
        self.starts = cython.cast("int*", self._starts.reserve(self.skipping_count))

    def look(self, position: int) -> int:
        """Finds the candidates for the token after one that ends here, and says how many."""
        terminals, text = self.terminals, self.text
        self.count = self.summary = 0
        for skipping in range(self.skipping_count):
            skipper = terminals.skippers[skipping]
            start = self.starts[skipping] = skipper.skip(text, position)
            if start >= text.length:
                self._add_candidate(0, skipping, text.length + 1)
                continue
            bucket = (
                text.columns[start] if text.columns[start] < 128 else bucket_of(text.text[start])
            )
            for index in range(terminals.buckets[bucket], terminals.buckets[bucket + 1]):
                terminal = terminals.candidates[index]
                if terminals.terminals[terminal].spelling < 0 and not (
                    terminals.terminals[terminal].is_line_break
                ):
                    self._add_candidate(terminal, skipping, -1)
                    continue
                end = terminals.match_fixed(terminal, text, start)
                if end >= 0:
                    self._add_candidate(terminal, skipping, end)
        return self.count

    def _add_candidate(self, terminal: int, skipping: int, end: int) -> int:
        if self.count == self._candidates.capacity:
            self.candidates = cython.cast("Candidate*", self._candidates.reserve(self.count + 8))
        self.candidates[self.count].terminal = terminal
        self.candidates[self.count].skipping = skipping
        self.candidates[self.count].end = end
        self.count += 1
        bit = 1
        self.summary |= bit << (terminal & 63)
        return 0

    def start_of(self, index: int) -> int:
        return self.starts[self.candidates[index].skipping]

    def scan(self, index: int, origin: int) -> int:
        """Adds a node for each token of a candidate."""
        terminal, start = self.candidates[index].terminal, self.start_of(index)
        end = self.candidates[index].end
        if end >= 0:
            rank = self.terminals.terminals[terminal].rank
            return self.store.add_node(-2 - terminal, origin, end, 0.0, rank)
        pattern = self.terminals.patterns[terminal]
        if pattern.regex is None:
            return self._run_matcher(pattern, terminal, origin, start)
        if pattern.every_length:
            for each in pattern.regex.every_end(self.text, start):
                self._add_token(pattern, terminal, origin, start, each, 0.0, _TEXT)
            return 0
        end = pattern.regex.match(self.text, start, self.text.length)
        if end >= 0 and self.terminals.has_lines and past_line_end(self.text, end - 1) > end:
            end = pattern.regex.match(self.text, start, end - 1)  # It took the CR of a CRLF.
        if end < 0:
            return 0
        is_number = pattern.tries_int and pattern.keywords is None and pattern.shadows is None
        number = self._number(pattern, start, end) if is_number else None
        if number is not None:
            return self.store.add_token(terminal, origin, end, 0.0, 0, number)
        return self._add_token(pattern, terminal, origin, start, end, 0.0, _TEXT)

    def _number(self, pattern: Pattern, start: int, end: int) -> Any:
        """A plain number's value, with no string or failed `int` on the way; else `None`."""
        columns, total, points = self.text.columns, 0, 0
        first = start + (columns[start] == 45)  # A minus sign.
        for position in range(first, end):
            if columns[position] == 46:  # A point.
                points += 1
            elif 48 <= columns[position] <= 57 and position < first + 18:
                total = 10 * total + columns[position] - 48
            else:
                return None
        if end - first == points or points > pattern.tries_float:
            return None
        if points:
            return float(self.text.text[start:end])
        return total if first == start else -total

    def _run_matcher(self, pattern: Pattern, terminal: int, origin: int, start: int) -> int:
        for end, probability, value in _matches(pattern.token, self.text.text, start):
            self.has_weights |= probability < 1
            self._add_token(pattern, terminal, origin, start, end, -math.log(probability), value)
        return 0

    def _add_token(
        self,
        pattern: Pattern,
        terminal: int,
        origin: int,
        start: int,
        end: int,
        cost: float,
        value: Any,
    ) -> int:
        word = self.text.text[start:end]
        if pattern.keywords is not None:  # noqa: SIM102
            if (word.casefold() if pattern.ignore_case else word) in pattern.keywords:
                return self._reject(start, "it is a keyword")
        try:
            if pattern.convert is not None:
                value = pattern.convert(word if value is _TEXT else value)
            elif value is _TEXT:
                value = word if pattern.parse is None else pattern.parse(word)
        except ValueError as error:
            return self._reject(start, f"{quoted(word)} is no {pattern.token.name}: {error}")
        if pattern.weigh is not None:
            self.has_weights, cost = True, cost + pattern.weigh(word)
            if cost == math.inf:
                return self._reject(start, f"it was not learned as a {pattern.token.name}")
        rank = _SHADOWING if pattern.shadows is not None and word in pattern.shadows else 0
        return self.store.add_token(terminal, origin, end, cost, rank, value)

    def _reject(self, start: int, reason: str) -> int:
        if self.rejections is not None:
            self.rejections[start] = reason
        return 0


def _matches(token: Any, text: str, start: int) -> list[Match]:
    """A matcher's results, checked. The same token twice is one token, with the higher weight."""
    results = token.source(text, start)
    if type(results) is tuple and len(results) < 2:  # The usual case needs no search for rivals.
        for only in results:
            match = _checked(token, only, start, len(text))
            return [match] if match.probability > 0 else []
        return []
    if results is None or isinstance(results, Match) or not hasattr(results, "__iter__"):
        raise _misbehaves(token, f"returned {results!r}", "yield each Match, or return a list")
    by_end: dict[int, list[Match]] = {}
    for result in results:
        match = _checked(token, result, start, len(text))
        rivals = by_end.setdefault(match.end, [])
        for index, rival in enumerate(rivals):
            if _are_equal(_value(rival, text, start), _value(match, text, start)):
                rivals[index] = rival if rival.probability >= match.probability else match
                break
        else:
            rivals.append(match)
    return [match for rivals in by_end.values() for match in rivals if match.probability > 0]


def _value(match: Match, text: str, start: int) -> tuple[type, Any]:
    value = text[start : match.end] if match.value is _TEXT else match.value
    return type(value), value


def _are_equal(one: Any, other: Any) -> bool:
    try:
        return bool(one == other)
    except ValueError:  # Arrays compare item by item, and the result has no truth value.
        return False


def _checked(token: Any, match: Any, start: int, length: int) -> Any:
    """The match, with an `int` and a `float` for whatever kinds of number it had."""
    if not isinstance(match, Match):
        raise _misbehaves(token, f"gave {match!r}", "yield Match(end, probability)")
    try:
        end, is_probability = operator.index(match.end), bool(0 <= match.probability <= 1)
        if is_probability and (end is not match.end or type(match.probability) is not float):
            match = Match(end, float(match.probability), match.value)
    except (TypeError, ValueError, ArithmeticError):
        raise _misbehaves(token, f"gave {match!r}", "give an offset and a number") from None
    if not start < end <= length:
        hint = f"give an end after the start and within the text, from {start + 1} to {length}"
        raise _misbehaves(token, f"gave the end {end} at offset {start}", hint)
    if not is_probability:
        raise _misbehaves(token, f"gave the probability {match.probability}", "give 0 to 1")
    return match


def _misbehaves(token: Any, problem: str, hint: str) -> ModelError:
    return ModelError(token.name, f"its matcher {problem}", hint)
