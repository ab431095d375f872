"""What the network sees of a word: its plain spelling, and clues to unknown words."""

import re
import unicodedata
from collections.abc import Mapping

CLUES = 10

_PLAIN = str.maketrans("‘’´`“”„«»–123456789", '\'\'\'\'"""""-000000000') | str.maketrans(
    {"…": "...", "—": "--"}
)
_ADDRESS = re.compile(r"https?://|www\.|[\w.+-]+@\w")
_LONG_RUN = re.compile(r"(.)\1{3,}")
_RUN = re.compile(r"(.)(?=\1\1)")  # All but the last two of a run.


def plain(word: str) -> str:
    """One spelling for words that behave alike: addresses, numbers of one form, quotes."""
    word = unicodedata.normalize("NFC", word).lower()
    if word.isalpha():
        return word
    if _ADDRESS.match(word):
        return "name@address"
    return _LONG_RUN.sub(r"\1\1\1", word.translate(_PLAIN))


def clues(word: str) -> list[str]:
    """Its shape, its letter case, its beginnings and its endings."""
    key = plain(word)
    shape = _RUN.sub("", "".join(map(_kind, word[:24].translate(_PLAIN))))
    found = [f"shape {shape}", f"case {shape[:2]}"]
    found += [f"{length}< {key[:length]}" for length in (1, 3, 5)]
    return found + [f"{length}> {key[-length:]}" for length in (1, 2, 3, 4, 5)]


def numbered(word: str, words: Mapping[str, int], known_clues: Mapping[str, int]) -> list[int]:
    """The word's number and those of its clues, with 0 for any that is unknown."""
    return [words.get(plain(word), 0), *[known_clues.get(clue, 0) for clue in clues(word)]]


def _kind(character: str) -> str:
    return "X" if character.isupper() else "x" if character.isalpha() else character


def cased(word: str) -> str:
    """The plain spelling, except that a word of letters keeps its capitals."""
    return word if word.isalpha() else word.translate(_PLAIN)
