"""A learned estimator for `Pronoun.antecedent`.

It reads the text around the two spans and never the tree, which lets the engine weigh each pair
of a pronoun and a noun once, however many trees hold them.
"""

import re
from functools import cache
from pathlib import Path

from modelcc import Context
from modelcc.languages import xbar
from modelcc.languages.english.pronouns.model import Model
from modelcc.languages.english.pronouns.pairs import ANAPHORS, REACH

__all__ = ["MODEL", "REACH", "Model", "antecedent_probability", "has_anaphor"]

MODEL = Path(__file__).with_name("model.json.xz")

# A tokeniser may find a pronoun in a contraction that lacks its apostrophe: "hes", "theyre".
_ANAPHOR = re.compile(rf"\b(?:{'|'.join(ANAPHORS)})(?:s|d|ll|re|ve)?\b", re.IGNORECASE)


def antecedent_probability(pronoun: xbar.Pronoun, context: Context) -> float:
    """The bundled model's factor for `context.reference`."""
    if pronoun.text.lower() not in ANAPHORS:  # Most sentences can do without loading the model.
        return 1.0 if context.reference is None else 0.0
    return _bundled().probability(pronoun, context)


def has_anaphor(text: str) -> bool:
    """Whether the text may have a pronoun that takes an antecedent."""
    return _ANAPHOR.search(text) is not None


@cache
def _bundled() -> Model:
    return Model.load(MODEL)
