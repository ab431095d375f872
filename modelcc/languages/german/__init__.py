"""German, as a `syntax` over the X-bar model. CREDITS.md says what it was trained on."""

from pathlib import Path

from modelcc.languages.language import Language
from modelcc.languages.spelling import WORD, Spelling

__all__ = ["LANGUAGE", "parse", "parser", "syntax"]

_ANAPHORS = "er ihn ihm sie ihr ihnen es"

LANGUAGE = Language(
    directory=Path(__file__).parent,
    spelling=Spelling(
        titles=r"dr|prof|st|nr|bzw|ca|vgl|z|v|n|\d\d?",
        abbreviations="etc|usw|chr|mio|mrd",
        ordinary=WORD,
    ),
    anaphors=frozenset(_ANAPHORS.split()),
    epochs=35,
)
syntax, parser, parse = LANGUAGE.syntax, LANGUAGE.parser, LANGUAGE.parse
