"""Portuguese, as a `syntax` over the X-bar model. CREDITS.md says what it was trained on."""

from pathlib import Path

from modelcc.languages.language import Language
from modelcc.languages.spelling import LETTER, Spelling

__all__ = ["LANGUAGE", "parse", "parser", "syntax"]

_CLITICS = "se|me|te|lhes?|nos|l?[oa]s?"
_ANAPHORS = "ele ela eles elas lhe lhes lo la los las"

LANGUAGE = Language(
    directory=Path(__file__).parent,
    spelling=Spelling(
        titles="sr|sra|dr|dra|prof|eng|av|st",
        abbreviations="etc|pág|art|tel|ltda",
        special=rf"(?:us|cr|r)\$ | {LETTER}+(?=-(?:{_CLITICS})(?![\w-]))",
    ),
    anaphors=frozenset(_ANAPHORS.split()),
    epochs=6,
)
syntax, parser, parse = LANGUAGE.syntax, LANGUAGE.parser, LANGUAGE.parse
