"""Italian, as a `syntax` over the X-bar model. CREDITS.md says what it was trained on."""

from pathlib import Path

from modelcc.languages.language import Language
from modelcc.languages.spelling import Spelling

__all__ = ["LANGUAGE", "parse", "parser", "syntax"]

_ELIDED = "po|e|[lcd]|un|quest|(?:d[ae]|su|a|ne)ll"
_ANAPHORS = "lui lei loro esso essa essi esse egli"

LANGUAGE = Language(
    directory=Path(__file__).parent,
    spelling=Spelling(
        titles="sig|dott|prof|avv|ing|on|sen",
        abbreviations="ecc|etc|art|n|pag",
        special=rf"[^\W\d_]{{1,8}}['’](?=\w) | (?:{_ELIDED})['’] | [#@]\w+",
    ),
    anaphors=frozenset(_ANAPHORS.split()),
    epochs=8,
)
syntax, parser, parse = LANGUAGE.syntax, LANGUAGE.parser, LANGUAGE.parse
