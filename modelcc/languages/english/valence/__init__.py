"""The argument frames of English verbs, as an estimator that a syntax may take on."""

import re
from pathlib import Path

from modelcc import Syntax
from modelcc.languages.english import agreement
from modelcc.languages.valence import Estimator, Slot, Valence

__all__ = ["FRAMES", "added_to", "clause_slot"]

FRAMES = Path(__file__).with_name("frames.json.xz")

_WEIGHT = 1.0
_FIRST_WORD = re.compile(r"(?:(?:not|never)\s+)?(\w+|\S|$)")
_OPENERS = {"to": Slot.INFINITIVE, "for": Slot.FOR_INFINITIVE}
_OPENERS |= dict.fromkeys("\"“‘'`", Slot.QUOTE)
_OPENERS |= dict.fromkeys(["how", "if", "what", "when", "where", "whether"], Slot.WH)
_OPENERS |= dict.fromkeys(["which", "who", "whom", "whose", "why"], Slot.WH)


def added_to(syntax: Syntax, *, weight: float = _WEIGHT, path: Path = FRAMES) -> Syntax:
    """A copy of an English syntax, in which a verb's rare frames are marked down.

    Args:
        weight: The power to which each factor is raised.
        path: The counts.
    """
    return Estimator(Valence.load(path), clause_slot, weight).added_to(syntax, [agreement.agrees])


def clause_slot(text: str, is_open: bool) -> Slot:
    """The kind of a clause, by its first word and by whether its subject lies outside it."""
    match = _FIRST_WORD.match(text.lstrip().lower())
    word = match[1] if match else ""
    if word in _OPENERS:
        return _OPENERS[word]
    if is_open:
        return Slot.GERUND if word.endswith("ing") else Slot.BARE_INFINITIVE
    return Slot.THAT
