"""What is known of a word without a parse: its usual part of speech, number, kind and gender."""

import re
from collections.abc import Mapping
from typing import NamedTuple

TOKEN = re.compile(
    r"['’]s\b|n['’]t\b|\w+?(?=n['’]t\b)|(?:[LDO]['’])?\w+|\n[^\S\n]*\n|\S", re.IGNORECASE
)

_NEVER_NAMES = frozenset({"PRON", "DET", "ADP", "AUX", "CCONJ", "SCONJ", "ADV", "ADJ", "PART"})
_ENDINGS = {
    "ADV": ("ly",),
    "GERUND": ("ing",),
    "VERB": ("ed", "ize", "izes"),
    "ADJ": ("al", "ic", "ous", "ive", "able", "ible", "ful", "less", "ish"),
}


class Entry(NamedTuple):
    """`part` is a universal tag, "GERUND", or a noun's rival tag with "?" ("VERB?" for "work")."""

    part: str = ""
    number: str = ""
    kind: str = ""
    gender: str = ""


_UNKNOWN = Entry()


def describe(word: str, entries: Mapping[str, Entry], previous: Entry | None) -> Entry:
    """The word's entry, with guesses from its spelling and the word before it in its sentence."""
    lower = word.lower().replace("’", "'")
    part, number, kind, gender = entries.get(lower, _UNKNOWN)
    if not lower[0].isalnum():
        return Entry("'s" if lower == "'s" else lower if lower in ',.()"' else "PUNCT")
    if lower == "n't":
        return Entry("PART")
    if not number:
        is_plural = lower.endswith(("s", "men")) and not lower.endswith(("ss", "us", "is"))
        number = "plural?" if is_plural else "singular"
    if not kind and number != "singular":
        kind = entries.get(lower[:-1], entries.get(lower[:-3] + "y", _UNKNOWN)).kind
    if word[0].isupper() and (part not in _NEVER_NAMES if previous else not part):
        kind = "acronym" if word.isupper() and len(word) > 1 else kind
        # A capital on a common word marks a title, or a name for a thing: "Judge", "Home Office".
        return Entry("PROPN" if part in ("", "PROPN") else "TITLE", number, kind, gender)
    part = part or ("NOUN" if kind else _guessed_part(lower))
    return Entry(_settled(part, previous or _UNKNOWN), number, kind, gender)


def _settled(part: str, previous: Entry) -> str:
    if part in ("VERB?", "VERB", "GERUND") and (
        previous.part in ("DET", "ADJ") or previous.kind == "possessive"
    ):
        return "NOUN" if part == "VERB?" else "VERB?"
    if part == "VERB?" and previous.part in ("PRON", "PART", "AUX", "ADV"):
        return "VERB"
    return part


def _guessed_part(word: str) -> str:
    if word[0].isdigit():
        return "NUM"
    return next((part for part, endings in _ENDINGS.items() if word.endswith(endings)), "NOUN")
