"""Ranks the nouns that a pronoun may refer to, by distance, direction and number."""

from modelcc import Context
from modelcc.languages import xbar

_PLURAL = frozenset({"they", "them", "their", "theirs", "themselves"})
_PERSONAL = frozenset({"he", "him", "his", "himself", "she", "her", "hers", "herself"})
_NEUTER = frozenset({"it", "its", "itself"})
_IRREGULAR_PLURALS = frozenset({"men", "women", "children", "people", "feet", "teeth", "mice"})

_NO_ANTECEDENT = 0.2
_HALVING_DISTANCE = 100  # Characters.
_AHEAD = 0.15
_WRONG_NUMBER = 0.05
_WRONG_KIND = 0.6  # A name for "it", or a common noun for "he".


def antecedent_probability(pronoun: xbar.Pronoun, context: Context) -> float:
    word, reference = pronoun.text.lower(), context.reference
    if word not in _PLURAL and word not in _PERSONAL and word not in _NEUTER:
        return 0.0 if reference else 1.0
    if reference is None:
        return _NO_ANTECEDENT
    noun = reference.target
    is_name = isinstance(noun, xbar.ProperNoun)
    probability = 1 / (1 + reference.distance / _HALVING_DISTANCE)
    probability *= 1 if reference.kind == "anaphoric" else _AHEAD
    probability *= (
        1 if (word in _PLURAL) == (_is_plural(noun.text) and not is_name) else _WRONG_NUMBER
    )
    return probability * (1 if (word in _PERSONAL) == is_name else _WRONG_KIND)


def _is_plural(noun: str) -> bool:
    noun = noun.lower()
    return noun in _IRREGULAR_PLURALS or (
        noun.endswith("s") and not noun.endswith(("ss", "us", "is"))
    )
