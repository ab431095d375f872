"""Turns an element into the tokens that spell it."""

import json
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from modelcc.engine.parse import Language
from modelcc.engine.stepping import tokens_of
from modelcc.errors import UnparseError
from modelcc.grammar.data import Edge, LineBreak, Literal
from modelcc.grammar.matching import Matcher, text_of
from modelcc.limits import Budget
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


class Speller(Matcher):
    """A value fits a token only if some text for it can be found that reads back as it."""

    def __init__(self, language: Language, brackets: str, budget: Budget) -> None:
        super().__init__(language.grammar, brackets)
        self._program, self._budget = language.program, budget

    def fits(self, edge: Edge, value: Any, owner: Any) -> bool:
        self._budget.check()
        if isinstance(self._grammar.terminals[edge.symbol], Token):
            return self._text(edge, value, owner) is not None
        return super().fits(edge, value, owner)

    def spelled(self, edge: Edge, value: Any, owner: Any) -> str:
        """The text of a token edge; a line end for `NEWLINE`."""
        self._budget.check()
        terminal = self._grammar.terminals[edge.symbol]
        if not isinstance(terminal, Token):
            return (
                terminal.text
                if isinstance(terminal, Literal)
                else "\n" * isinstance(terminal, LineBreak)
            )
        if edge.slot >= 0 and (text := self._text(edge, value, owner)) is not None:
            return text
        written = span_of(owner)
        if written and tokens_of(self._program, edge.symbol, written.text):
            return written.text
        return made_up(self._program, edge.symbol, terminal, _Plainest())[0]

    def _text(self, edge: Edge, value: Any, owner: Any) -> str | None:
        terminal: Any = self._grammar.terminals[edge.symbol]
        for text in _spellings(terminal, value, owner):
            if any(
                _is_same(token.value, value)
                for token in tokens_of(self._program, edge.symbol, text)
            ):
                return text
        return None

    def error(self) -> UnparseError:
        problem = f"the model has no text for {shorten(repr(self.misfit), 100)}"
        return UnparseError(f"{problem}; if a token converts its text, give its pattern a format=")


def _is_same(read: Any, value: Any) -> bool:
    return bool(read == value) and isinstance(read, bool) == isinstance(value, bool)


def _spellings(token: Token, value: Any, owner: Any) -> Iterator[str]:
    """The likeliest first: as the user says, as it was written, and as such values often are."""
    if token.format is not None:
        yield token.format(value)
    written = span_of(owner)
    if written and (len(member_names(owner) or ()) == 1 or len(written.text) <= _LONGEST_SEARCHED):
        yield written.text
    if (
        token.parse is float
        and isinstance(value, float)
        and value.is_integer()
        and abs(value) < 1e15
    ):
        yield f"{value:.0f}"
    yield text_of(value)
    if isinstance(value, str):
        yield json.dumps(value, ensure_ascii=False)
        yield json.dumps(value)
        yield repr(value)
        yield from (quote + value.replace(quote, 2 * quote) + quote for quote in "'\"`")
    elif isinstance(value, float | Decimal) and math.isfinite(value):
        yield f"{Decimal(str(value)):f}"
        yield str(int(value))
    elif isinstance(value, int):
        yield from (hex(value), oct(value), bin(value))
    elif hasattr(value, "isoformat"):
        yield value.isoformat()
    if isinstance(value, float) and abs(value) == float("inf"):
        yield "1e999" if value > 0 else "-1e999"
    if written and len(written.text) <= _LONGEST_SEARCHED:
        text, cuts = (
            written.text,
            sorted(
                {0, *(cut.start() for cut in _BOUNDARY.finditer(written.text)), len(written.text)}
            ),
        )
        yield from (text[start:end] for start in cuts for end in cuts if start < end)
