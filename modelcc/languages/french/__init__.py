"""French, as a `syntax` over the X-bar model. CREDITS.md says what it was trained on."""

from pathlib import Path

from modelcc.languages.language import Language
from modelcc.languages.spelling import LETTER, Spelling

__all__ = ["LANGUAGE", "parse", "parser", "syntax"]

_CLITIC = r"-(?:t-)?(?:ils?|elles?|on|je|tu|nous|vous|ce|moi)\b"
_ANAPHORS = "il elle ils elles lui eux"

LANGUAGE = Language(
    directory=Path(__file__).parent,
    spelling=Spelling(
        titles="mm|mme|mlle|dr|st|cf",
        abbreviations="etc|av|apr|env",
        special=rf"""
              aujourd['’]hui | quelqu['’]une? | c['’]est-à-dire
            | (?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)['’]
            | (?!rendez-vous){LETTER}+(?={_CLITIC}) | {_CLITIC}
        """,
    ),
    anaphors=frozenset(_ANAPHORS.split()),
    epochs=7,
)
syntax, parser, parse = LANGUAGE.syntax, LANGUAGE.parser, LANGUAGE.parse
