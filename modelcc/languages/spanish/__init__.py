"""Spanish, as a `syntax` over the X-bar model. CREDITS.md says what it was trained on."""

from pathlib import Path

from modelcc.languages.language import Language
from modelcc.languages.spelling import Spelling

__all__ = ["LANGUAGE", "parse", "parser", "syntax"]

_ANAPHORS = "él ella ellos ellas lo la los las le les"

LANGUAGE = Language(
    directory=Path(__file__).parent,
    spelling=Spelling(
        titles="sr|sra|srta|dr|dra|prof|ud|uds|st",
        abbreviations="etc|núm|pág|art|aprox",
        # A stem before the pronouns of an infinitive or a gerund: "hacerlo", "dándoles".
        special=r"[^\W\d_]{2,20}(?:[aei]r|[áé]ndo)(?=(?:se|l[oe]s?|nos)\b)(?<!\bcar)(?<!\bmer)",
    ),
    anaphors=frozenset(_ANAPHORS.split()),
    epochs=25,
)
syntax, parser, parse = LANGUAGE.syntax, LANGUAGE.parser, LANGUAGE.parse
