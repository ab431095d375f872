"""The texts that stand for no value: delimiters, and what may be put between tokens."""

from functools import cache
from typing import Any

from modelcc.engine.parse import Language
from modelcc.engine.stepping import tokens_of
from modelcc.grammar.data import LineBreak, Literal
from modelcc.model.records import Token
from modelcc.model.tree import span_of
from modelcc.predict.spelling import Spelling


class _Plainest:
    def pick(self, weights: object) -> int:
        return 0


class Delimiters:
    def __init__(self, language: Language) -> None:
        self._grammar, self._program = language.grammar, language.program
        self.skips, self._made_up = cache(self._is_skipped), cache(self._make_up)

    def text(self, terminal: int, owner: Any) -> str:
        """A line end for `NEWLINE`."""
        found = self._grammar.terminals[terminal]
        if isinstance(found, Literal):
            return found.text
        if isinstance(found, LineBreak):
            return "\n"
        written = span_of(owner)
        if written and tokens_of(self._program, terminal, written.text):
            return written.text
        return self._made_up(terminal)

    def _make_up(self, terminal: int) -> str:
        token = self._grammar.terminals[terminal]
        assert isinstance(token, Token)
        return Spelling(self._program, terminal, token).made_up(_Plainest())[0]

    def _is_skipped(self, gap: int, space: str) -> bool:
        regexes, keeps_lines = self._grammar.skippings[gap]
        if keeps_lines and space == "\n":
            return False
        return any(regex.fullmatch(space) for regex in regexes)
