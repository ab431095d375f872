"""Makes up texts for tokens."""

import math
import re
import reprlib
from collections.abc import Mapping
from typing import Any

from modelcc.engine.program import Program
from modelcc.engine.stepping import Scanned, tokens_of
from modelcc.errors import ModelError
from modelcc.model.records import Token
from modelcc.predict.dice import Dice, Odds, SeededDice, pick_evenly
from modelcc.predict.regexes import matching

_TRIES = 200
_SEEDS = 1024


class Spelling:
    """The texts of one token: its learned words, its matcher's `texts`, or what its regex takes."""

    def __init__(self, program: Program, terminal: int, token: Token) -> None:
        self._program, self._terminal, self._token = program, terminal, token
        listed = _listed_texts(token)
        self._texts, self._odds = list(listed), Odds(listed.values())

    def made_up(self, dice: Dice) -> tuple[str, Scanned]:
        """A text that the scanner takes for this token, and what it makes of it."""
        for tried in range(_TRIES):
            text = self._candidate(dice)
            if found := tokens_of(self._program, self._terminal, text):
                return text, found[0]
            if tried == 0:  # Dice that favour the simplest option would give the same text again.
                dice = SeededDice(pick_evenly(dice, _SEEDS))
        problem = f"it took none of {_TRIES} made-up texts"
        raise ModelError(self._token.name, problem, "make its regex say more")

    def _candidate(self, dice: Dice) -> str:
        if isinstance(self._token.source, re.Pattern) and not self._texts:
            return matching(self._token.source, dice)
        return self._texts[dice.pick(self._odds)]


def _listed_texts(token: Token) -> Mapping[str, float]:
    """With their weights. A regex that has learned none has none."""
    learned: Mapping[str, float] = getattr(token.weigh, "counts", {})
    if learned or isinstance(token.source, re.Pattern):
        return learned
    texts: Mapping[str, float] | None = getattr(token.source, "texts", None)
    if texts is None:
        hint = "give it an attribute `texts`, which maps some of them to weights"
        raise ModelError(token.name, "there is no way to make up a text for its matcher", hint)
    if not _are_weighted_texts(texts):
        hint = "map some texts to finite weights, none negative and not all 0"
        raise ModelError(token.name, f"its matcher has the `texts` {reprlib.repr(texts)}", hint)
    return texts


def _are_weighted_texts(texts: Any) -> bool:
    if not (isinstance(texts, Mapping) and all(isinstance(text, str) for text in texts)):
        return False
    try:
        return bool(min(texts.values()) >= 0) and 0 < math.fsum(texts.values()) < math.inf
    except (TypeError, ValueError, ArithmeticError):
        return False
