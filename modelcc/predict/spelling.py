"""Makes up texts for tokens."""

import math
import re
import reprlib
import string
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Protocol

from modelcc.engine.program import Program
from modelcc.engine.stepping import Scanned, tokens_of
from modelcc.errors import ModelError
from modelcc.grammar.regex import table_for
from modelcc.model.records import Token

_TRIES = 200
_LONGEST = 200
_STOP = 0.3  # The probability of ending a token where it can.
_BEYOND_ASCII = "\u0663\u00e9\u2003\u20ac"
# From the plainest characters on. A step takes its character from the first group that has any.
_GROUPS = (
    string.ascii_lowercase,
    string.digits,
    string.ascii_uppercase,
    string.punctuation + " ",
    "\t\n",
    "".join(map(chr, range(128))),
)


class Dice(Protocol):
    """A source of choices. The first option is always the simplest."""

    def pick(self, weights: list[float]) -> int: ...


def made_up(program: Program, terminal: int, token: Token, dice: Dice) -> tuple[str, Scanned]:
    """A text that the scanner takes for this token, and what it makes of it."""
    learned: Any = token.weigh
    source: Any = token.source
    listed = learned.counts if learned else None
    if not (listed or isinstance(source, re.Pattern)):
        listed = _texts_of_matcher(token)
    for _ in range(_TRIES):
        text = list(listed)[dice.pick(list(listed.values()))] if listed else matching(source, dice)
        if found := tokens_of(program, terminal, text):
            return text, found[0]
    raise ModelError(
        token.name, f"it took none of {_TRIES} made-up texts", "make its regex say more"
    )


def _texts_of_matcher(token: Token) -> Mapping[str, float]:
    texts = getattr(token.source, "texts", None)
    if texts is None:
        hint = "give it an attribute `texts`, which maps some of them to weights"
        raise ModelError(token.name, "there is no way to make up a text for its matcher", hint)
    try:
        is_sound = isinstance(texts, Mapping) and all(isinstance(text, str) for text in texts)
        if is_sound and min(texts.values()) >= 0 and 0 < math.fsum(texts.values()) < math.inf:
            return texts  # type: ignore[no-any-return]
    except (TypeError, ValueError, ArithmeticError):
        pass
    hint = "map some texts to finite weights, none negative and not all 0"
    raise ModelError(token.name, f"its matcher has the `texts` {reprlib.repr(texts)}", hint)


def matching(regex: re.Pattern[str], dice: Dice) -> str:
    """A text that is likely to match. Look-around is not taken into account."""
    steps, accepting = _steps(regex)
    state, characters = 1, list[str]()
    while steps[state] and len(characters) < _LONGEST:
        if characters and accepting[state] and dice.pick([_STOP, 1 - _STOP]) == 0:
            break
        state, options = steps[state][dice.pick([1.0] * len(steps[state]))]
        characters.append(options[dice.pick([1.0] * len(options))])
    return "".join(characters)


@lru_cache(maxsize=512)
def _steps(regex: re.Pattern[str]) -> tuple[list[list[tuple[int, str]]], list[bool]]:
    """For each state, the states that it leads to, nearest to a match first, with characters."""
    rows, accepting, _ = table_for(regex, True)
    distances = [0 if accepts else len(rows) for accepts in accepting]
    for _ in rows:
        distances = [
            min(own, 1 + min(distances[t] for t in set(row)))
            for own, row in zip(distances, rows, strict=True)
        ]
    wide = _BEYOND_ASCII + "".join(c for c in regex.pattern if not c.isascii())
    steps = []
    for row in rows:
        targets = sorted(
            {t for t in row if distances[t] < len(rows)}, key=lambda t: (distances[t], t)
        )
        steps.append([(target, _plainest(row, target, wide)) for target in targets])
    return steps, accepting


def _plainest(row: list[int], target: int, wide: str) -> str:
    groups = ("".join(c for c in group if row[ord(c)] == target) for group in _GROUPS)
    return next(filter(None, groups), wide)
