"""A learned estimator for `Pronoun.antecedent`.

It reads the text around the two spans and never the tree, which lets the engine weigh each pair
of a pronoun and a noun once, however many trees hold them.
"""

from functools import cache
from pathlib import Path

from modelcc import Context
from modelcc.languages import xbar
from modelcc.languages.english.pronouns.model import Model
from modelcc.languages.english.pronouns.pairs import ANAPHORS, REACH

__all__ = ["ANAPHORS", "MODEL", "REACH", "Model", "antecedent_probability"]

MODEL = Path(__file__).with_name("model.json.xz")


def antecedent_probability(pronoun: xbar.Pronoun, context: Context) -> float:
    """The bundled model's factor for `context.reference`."""
    if pronoun.text.lower() not in ANAPHORS:  # Most sentences can do without loading the model.
        return 1.0 if context.reference is None else 0.0
    return _bundled().probability(pronoun, context)


@cache
def _bundled() -> Model:
    return Model.load(MODEL)
