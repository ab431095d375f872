"""Whether a verb and whether a noun is due, in the forms that these models read.

The predictor gets the words as a model sees them, so that an unknown word tells it nothing more.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from modelcc.lm.arrays import Integers
from modelcc.lm.corpus import Corpus
from modelcc.lm.prediction import NOUN, VERB, english_predictor
from modelcc.lm.storage import OutdatedError
from modelcc.lm.vectors import Singles
from modelcc.lm.vocabulary import Vocabulary


def states(corpus: Corpus, vocabulary: Vocabulary) -> Integers:
    """For each token, the bits `VERB` and `NOUN` for the words before it."""

    def predict() -> Integers:
        words = np.array(list(vocabulary), object)[corpus.ids(vocabulary)]
        sentences = [tokens[:-1].tolist() for tokens in np.split(words, corpus.offsets[1:-1])]
        return english_predictor().predict_all(sentences).astype(np.int8)

    return corpus.derived((vocabulary, "due"), predict)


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
    if saved["predictor"] != settings(saved["predictions"])["predictor"]:
        raise OutdatedError("it was trained with another version of the English predictor")
    return saved["predictions"]
