"""Whether a verb and whether a noun is due, in the forms that these models read."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from modelcc.lm.arrays import Integers, Singles
from modelcc.lm.corpus import Corpus
from modelcc.lm.predicted import check_predictor, parsed_states
from modelcc.lm.prediction import NOUN, VERB, english_predictor
from modelcc.lm.vocabulary import Vocabulary


def states(corpus: Corpus, vocabulary: Vocabulary) -> Integers:
    """For each token, the bits `VERB` and `NOUN` for the words before it."""
    return (parsed_states(corpus, vocabulary) & (VERB | NOUN)).astype(np.int8)


def signs(corpus: Corpus, vocabulary: Vocabulary) -> Singles:
    """For each token, the paper's two inputs: 0.5 for what is due and -0.5 for what is not."""
    bits = states(corpus, vocabulary)[:, None] & np.array([VERB, NOUN])
    return np.where(bits, 0.5, -0.5).astype(np.float32)


def settings(predictions: object) -> dict[str, Any]:
    """What to save of a model's `predictions` option. Its weights suit only one predictor."""
    predictor = english_predictor().fingerprint if predictions else None
    return {"predictions": predictions, "predictor": predictor}


def restore(saved: Mapping[str, Any]) -> Any:
    """The option that `settings` was given."""
    if saved["predictions"] or saved["predictor"]:
        check_predictor(saved["predictor"])
    return saved["predictions"]
