# cython: boundscheck=False, wraparound=False
"""A grammar's terminals, made ready for scanning and filed by their first character."""

import re
from collections.abc import Iterable
from typing import Any

import cython

from modelcc.grammar.data import Grammar, LineBreak, Literal
from modelcc.model.records import Token
from modelcc.model.scalars import FirstOf

if not cython.compiled:
    from modelcc.engine.characters import Characters
    from modelcc.engine.patterns import Regex, Skipper, is_word, past_line_end
    from modelcc.memory import new_block

_SPACE = -1
_CUT_SHORT = -2
_BUCKETS = 256


def bucket_of(character: str) -> int:
    """One bucket for each ASCII character; all others share the rest."""
    return ord(character) if ord(character) < 128 else 128 + (ord(character) & 127)


def _folded(code: int) -> int:
    if code < 128:
        return code + 32 if 65 <= code <= 90 else code
    return ord(chr(code).casefold() if len(chr(code).casefold()) == 1 else chr(code).lower()[0])


class Pattern:
    """A token that a regex or a matcher finds.

    `keywords` are the texts that it may not have. `shadows` are the literals without a word in
    them that it could take for its own text, in which case the literal is the better reading.
    """

    def __init__(self, token: Token, literals: list[str], ignore_case: bool) -> None:
        source = token.source
        self.token, self.convert, self.parse = token, token.convert, token.parse
        self.tries_int = token.convert is None and (
            token.parse is int
            or (isinstance(token.parse, FirstOf) and token.parse.parsers[0] is int)
        )
        self.tries_float = token.parse == FirstOf((int, float))
        self.weigh = token.weigh
        self.every_length, self.ignore_case = token.every_length, ignore_case
        self.regex = Regex(source, token.every_length) if isinstance(source, re.Pattern) else None
        keywords = [text.casefold() if ignore_case else text for text in literals]
        self.keywords = None if token.keywords else frozenset(keywords)
        symbols = [text for text in literals if _words_in(text) == 0]
        if isinstance(source, re.Pattern):
            symbols = [text for text in symbols if source.fullmatch(text)]
        self.shadows = frozenset(symbols) if symbols else None


class Terminals:
    def __init__(self, grammar: Grammar) -> None:
        terminals = grammar.terminals
        literals = [terminal.text for terminal in terminals if isinstance(terminal, Literal)]
        self.count = len(terminals)
        self.ignore_case = grammar.ignore_case
        self.has_lines = any([isinstance(terminal, LineBreak) for terminal in terminals])
        self.skippers = [Skipper(skipping) for skipping in grammar.skippings]
        self.patterns: list[Any] = [
            Pattern(found, literals, self.ignore_case) if isinstance(found, Token) else None
            for found in terminals
        ]
        self._terminals = new_block(cython.sizeof("Terminal"))
        self._characters = new_block(cython.sizeof("int"))
        self.terminals = cython.cast("Terminal*", self._terminals.zeroed(self.count))
        self.characters = cython.cast("int*", self._characters.reserve(sum(map(len, literals))))
        spelled = 0
        for number in range(self.count):
            self.terminals[number].spelling = -1
            if isinstance(terminals[number], Literal):
                spelled = self._spell(number, terminals[number], spelled)
            elif isinstance(terminals[number], LineBreak):
                self.terminals[number].is_line_break = True
                self.terminals[number].skipping = terminals[number].skipping  # type: ignore[union-attr]
        self._file([self._buckets_of(number, terminals[number]) for number in range(self.count)])

    def _spell(self, number: int, literal: Any, at: int) -> int:
        self.terminals[number].spelling = at
        self.terminals[number].length = len(literal.text)
        self.terminals[number].skipping = literal.skipping
        self.terminals[number].whole_word = literal.whole_word
        self.terminals[number].needs_space = literal.needs_space
        self.terminals[number].rank = -_words_in(literal.text) << 32
        for character in literal.text:
            code = _folded(ord(character)) if self.ignore_case else ord(character)
            self.characters[at] = _SPACE if character == " " and len(literal.words) > 1 else code
            at += 1
        return at

    def _buckets_of(self, number: int, terminal: Any) -> Iterable[int]:
        if isinstance(terminal, LineBreak):
            return [10, 13]
        if isinstance(terminal, Literal):
            first = terminal.text[0]
            if not self.ignore_case:
                return [bucket_of(first)]
            cases = first + first.lower() + first.upper()
            wide = () if first.isascii() else range(128, _BUCKETS)
            return {bucket_of(case) for case in cases}.union(wide)
        pattern = self.patterns[number]
        if pattern is None or pattern.regex is None:
            return range(0 if pattern is None else _BUCKETS)
        is_wide = any([pattern.regex.can_start(column) for column in range(128, 132)])
        narrow = [column for column in range(128) if pattern.regex.can_start(column)]
        return narrow + list(range(128, _BUCKETS if is_wide else 128))

    def _file(self, buckets_of: list[Iterable[int]]) -> None:
        filed: list[list[int]] = [[] for _ in range(_BUCKETS)]
        for number, buckets in enumerate(buckets_of):
            for filed_under in buckets:
                filed[filed_under].append(number)
        self._candidates = new_block(cython.sizeof("int"))
        self._buckets = new_block(cython.sizeof("int"))
        self.candidates = cython.cast("int*", self._candidates.reserve(sum(map(len, filed))))
        self.buckets = cython.cast("int*", self._buckets.zeroed(_BUCKETS + 1))
        size = 0
        for bucket in range(len(filed)):
            for number in filed[bucket]:
                self.candidates[size] = number
                size += 1
            self.buckets[bucket + 1] = size

    def match_fixed(self, terminal: int, text: Characters, start: int) -> int:
        """The end of a literal or a line break that starts here, or a negative number."""
        found = self.terminals[terminal]
        if found.is_line_break:
            skipper, end = self.skippers[found.skipping], past_line_end(text, start)
            return end if end < 0 else skipper.blank_lines(text, end)
        end = start
        for index in range(found.spelling, found.spelling + found.length):
            if self.characters[index] == _SPACE:
                if _is_inside_word(text, end):
                    return -1
                skipper = self.skippers[found.skipping]
                end = skipper.skip(text, end)
                continue
            if end == text.length:
                return _CUT_SHORT
            code = text.columns[end] if text.columns[end] < 128 else ord(text.text[end])
            if self.characters[index] != (_folded(code) if self.ignore_case else code):
                return -1
            end += 1
        if found.needs_space and end < text.length and not text.text[end].isspace():
            return -1
        return -1 if found.whole_word and _is_inside_word(text, end) else end

    def is_unfinished(self, terminal: int, text: Characters, start: int) -> bool:
        """Whether more text could change what `match_fixed` gives."""
        end, found = self.match_fixed(terminal, text, start), self.terminals[terminal]
        if found.is_line_break and end >= 0:
            skipper = self.skippers[found.skipping]
            end = skipper.skip(text, end)
            return end == text.length or skipper.is_unfinished(text, end)
        return end in (_CUT_SHORT, text.length)


def _is_inside_word(text: Characters, offset: int) -> bool:
    return is_word(text.columns[offset - 1]) and is_word(text.columns[offset])


def _words_in(literal: str) -> int:
    return sum([any(map(str.isalnum, word)) for word in literal.split(" ")])
