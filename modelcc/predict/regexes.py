"""Makes up a text for a regex, from the tree that `re` parses it into.

The scanner's tables would not do: they count only short repeats, and have no column for any one
character beyond ASCII.
"""

import re
import string
from functools import lru_cache
from re import _compiler, _constants, _parser  # type: ignore[attr-defined]
from typing import Any

from modelcc.predict.dice import Dice, Odds, pick_evenly

_LONGEST = 200  # From there on, only what the regex demands is added.
_LEAVE_OR_TAKE = Odds([0.5, 0.5])
_STOP_OR_REPEAT = Odds([0.3, 0.7])
_MOST_OF_A_RANGE = 64

# From the plainest characters on. A class takes its characters from the first group that has any.
_GROUPS = (
    string.ascii_lowercase,
    string.digits,
    string.ascii_uppercase,
    string.punctuation + " ",
    "\t\n",
    "".join(map(chr, range(128))),
)
_BEYOND_ASCII = "\u0663\u00e9\u2003\u20ac"  # A digit, a letter, a space and a sign.


def matching(regex: re.Pattern[str], dice: Dice) -> str:
    """A text that is likely to match. Anchors and look-around are not taken into account."""
    writer = _Writer(dice)
    writer.sequence(_tree(regex), regex.flags)
    return writer.text


class _Writer:
    def __init__(self, dice: Dice) -> None:
        self.text = ""
        self._dice = dice
        self._groups: dict[int | None, str] = {}

    def sequence(self, items: Any, flags: int) -> None:
        for operator, argument in items or ():
            self._item(operator, argument, flags)

    def _item(self, operator: Any, argument: Any, flags: int) -> None:
        match operator:
            case _constants.LITERAL | _constants.NOT_LITERAL | _constants.ANY:
                self._character(_alphabet(operator, argument, flags))
            case _constants.IN:
                self._character(_alphabet(operator, tuple(argument), flags))
            case _constants.BRANCH:
                arms = sorted(argument[1], key=lambda arm: arm.getwidth()[0])
                self.sequence(arms[pick_evenly(self._dice, len(arms))], flags)
            case _constants.MAX_REPEAT | _constants.MIN_REPEAT | _constants.POSSESSIVE_REPEAT:
                least, most, body = argument
                self._repeat(least, most, body, flags)
            case _constants.SUBPATTERN:
                group, added, removed, body = argument
                start = len(self.text)
                self.sequence(body, _compiler._combine_flags(flags, added, removed))
                self._groups[group] = self.text[start:]
            case _constants.ATOMIC_GROUP:
                self.sequence(argument, flags)
            case _constants.GROUPREF:
                self.text += self._groups.get(argument, "")
            case _constants.GROUPREF_EXISTS:
                group, if_there, otherwise = argument
                self.sequence(if_there if group in self._groups else otherwise, flags)

    def _character(self, alphabet: str) -> None:
        if alphabet:
            self.text += alphabet[pick_evenly(self._dice, len(alphabet))]

    def _repeat(self, least: int, most: int, body: Any, flags: int) -> None:
        odds = _LEAVE_OR_TAKE if most == 1 else _STOP_OR_REPEAT
        for done in range(min(most, least + _LONGEST)):
            if done >= least and (len(self.text) >= _LONGEST or self._dice.pick(odds) == 0):
                return
            self.sequence(body, flags)


@lru_cache(maxsize=512)
def _tree(regex: re.Pattern[str]) -> Any:
    return list(_parser.parse(regex.pattern, regex.flags))


@lru_cache(maxsize=4096)
def _alphabet(operator: Any, argument: Any, flags: int) -> str:
    """The plainest characters that a literal or a class takes."""
    state = _parser.State()
    state.flags = flags
    atom = _compiler.compile(_parser.SubPattern(state, [(operator, argument)]))
    groups = (*_GROUPS, _named(operator, argument), _BEYOND_ASCII)
    return next(filter(None, ("".join(atom.findall(group)) for group in groups)), "")


def _named(operator: Any, argument: Any) -> str:
    """Some of the characters that it spells out."""
    match operator:
        case _constants.LITERAL:
            return chr(argument)
        case _constants.RANGE:
            first, last = argument
            return "".join(map(chr, range(first, last + 1)[:_MOST_OF_A_RANGE]))
        case _constants.IN:
            return "".join(_named(*item) for item in argument)
    return ""
