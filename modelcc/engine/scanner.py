# cython: boundscheck=False, wraparound=False
"""Finds the tokens of one text, a position at a time, and only those that are asked for."""

import math
from typing import Any

import cython

from modelcc.errors import quoted
from modelcc.text import Default

if not cython.compiled:
    from modelcc.engine.characters import Characters
    from modelcc.engine.matchers import matches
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
            bucket: int = text.columns[start]
            if bucket >= 128:
                bucket = bucket_of(text.text[start])
            for index in range(terminals.buckets[bucket], terminals.buckets[bucket + 1]):
                terminal = terminals.candidates[index]
                is_literal = terminals.terminals[terminal].spelling >= 0
                if not (is_literal or terminals.terminals[terminal].is_line_break):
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
        for end, probability, value in matches(pattern.token, self.text.text, start):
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
