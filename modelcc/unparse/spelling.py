"""Finds the text of each token: one that reads back as its value."""

import json
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Any

from modelcc.derive.deriver import Deriver, is_same, text_of
from modelcc.engine.parse import Language
from modelcc.engine.stepping import tokens_of
from modelcc.errors import UnparseError
from modelcc.grammar.data import LineBreak, Literal
from modelcc.model.records import Token
from modelcc.model.tree import member_names, span_of
from modelcc.predict.spelling import made_up
from modelcc.text import shorten

_LONGEST_SEARCHED = 200
_BOUNDARY = re.compile(r"\b|\B(?<=\W)")


class _Plainest:
    """The first option always gives one text, so later tries of a token go on to the others."""

    def __init__(self) -> None:
        self._picks = 0

    def pick(self, weights: list[float]) -> int:
        self._picks += 1
        return 0 if self._picks < 8 else self._picks * 7 % len(weights)


class Speller(Deriver):
    """A value fits a token only if some text for it can be found that reads back as it."""

    def __init__(self, language: Language, brackets: str) -> None:
        super().__init__(language.grammar, brackets)
        self._program = language.program
        self._values = cache(self._read)
        self.skips = cache(self._is_skipped)

    def spelling(self, terminal: int, token: Token, value: Any, owner: Any) -> str | None:
        for text in _spellings(token, value, owner):
            for read in self._values(terminal, text):
                if is_same(read, value):
                    return text
        return None

    def delimiter(self, terminal: int, owner: Any) -> str:
        """The text of a token that has no value; a line end for `NEWLINE`."""
        found = self.grammar.terminals[terminal]
        if isinstance(found, Literal):
            return found.text
        if not isinstance(found, Token):
            return "\n" if isinstance(found, LineBreak) else ""
        written = span_of(owner)
        if written and tokens_of(self._program, terminal, written.text):
            return written.text
        return made_up(self._program, terminal, found, _Plainest())[0]

    def _read(self, terminal: int, text: str) -> list[Any]:
        return [token.value for token in tokens_of(self._program, terminal, text)]

    def _is_skipped(self, gap: int, space: str) -> bool:
        regexes, keeps_lines = self.grammar.skippings[gap]
        if keeps_lines and space == "\n":
            return False
        return any(regex.fullmatch(space) for regex in regexes)

    def error(self) -> UnparseError:
        problem = f"the model has no text for {shorten(repr(self.misfit), 100)}"
        return UnparseError(f"{problem}; if a token converts its text, give its pattern a format=")


def _spellings(token: Token, value: Any, owner: Any) -> Iterator[str]:
    """The likeliest first: as the user says, as it was written, and as such values often are."""
    if token.format is not None:
        yield token.format(value)
    written = span_of(owner)
    is_short = written is not None and written.end - written.start <= _LONGEST_SEARCHED
    if written and (is_short or len(member_names(owner) or ()) == 1):
        yield written.text
    if token.parse is float and type(value) is float and value.is_integer() and abs(value) < 1e15:
        yield f"{value:.0f}"
    yield text_of(value)
    yield from _usual_spellings(value)
    if written and is_short:
        text = written.text
        cuts = sorted({0, *(cut.start() for cut in _BOUNDARY.finditer(text)), len(text)})
        yield from (text[start:end] for start in cuts for end in cuts if start < end)


def _usual_spellings(value: Any) -> list[str]:
    if isinstance(value, str):
        doubled = [quote + value.replace(quote, 2 * quote) + quote for quote in "'\"`"]
        return [json.dumps(value, ensure_ascii=False), json.dumps(value), repr(value), *doubled]
    if isinstance(value, float | Decimal) and math.isfinite(value):
        return [f"{Decimal(str(value)):f}", str(int(value))]
    if isinstance(value, float) and math.isinf(value):
        return ["1e999" if value > 0 else "-1e999"]
    if isinstance(value, int):
        return [hex(value), oct(value), bin(value)]
    return [value.isoformat()] if hasattr(value, "isoformat") else []
