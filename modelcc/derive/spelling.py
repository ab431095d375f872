"""Finds the text of each token: one that reads back as its value."""

import json
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, cached_property
from typing import Any

from modelcc.derive.deriver import Deriver, is_same, text_of
from modelcc.engine.parse import Language
from modelcc.engine.stepping import tokens_of
from modelcc.grammar.data import Action, Step
from modelcc.limits import Budget
from modelcc.model.records import Token, Written
from modelcc.model.tree import member_names, span_of

_LONGEST_SEARCHED = 200
_BOUNDARY = re.compile(r"\b|\B(?<=\W)")


class Speller(Deriver):
    """A value fits a token only if some text for it can be found that reads back as it."""

    def __init__(self, language: Language, brackets: str = "") -> None:
        super().__init__(language.grammar, brackets)
        self._program, self._limits = language.program, language.limits
        self._values = cache(self._read)

    def spelling(self, terminal: int, token: Token, value: Any, owner: Any) -> str | None:
        for text in _spellings(token, value, owner):
            for read in self._values(terminal, text):
                if is_same(read, value):
                    return text
        return None

    def _read(self, terminal: int, text: str) -> list[Any]:
        return [token.value for token in tokens_of(self._program, terminal, text)]

    def name(self, written: Written, target: Any) -> str | None:
        """How a reference to an element is written, if that can be found out."""
        derivation = self.derive_by(self._rules[written], target, Budget(self._limits))
        if derivation is None:
            return None
        name, follows_word = "", False
        for edge, text in derivation.edges():
            if edge.step == Step.TOKEN:
                word = text or getattr(self.grammar.terminals[edge.symbol], "text", " ")
                is_word = text is not None or word.isalnum()
                name += f" {word}" if is_word and follows_word else word
                follows_word = is_word
        return name

    @cached_property
    def _rules(self) -> dict[Any, int]:
        """For each class, a rule that builds it."""
        return {
            self.grammar.elements[edge.element].definition.cls: number
            for number, rule in enumerate(self.grammar.rules)
            for edge in rule.edges
            if edge.action == Action.BUILD
        }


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
