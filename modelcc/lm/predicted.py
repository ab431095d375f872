"""The predictor's states over a corpus, as every model that uses them reads them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modelcc.lm.arrays import Integers
from modelcc.lm.corpus import Corpus
from modelcc.lm.errors import OutdatedError
from modelcc.lm.prediction import english_predictor
from modelcc.lm.vocabulary import Vocabulary

# Gives a number for each prefix of each sentence, from the empty one to the whole, that depends
# only on the prefix. Its two lowest bits are VERB and NOUN.
StateSource = Callable[[Sequence[Sequence[str]]], NDArray[np.integer[Any]]]


def parsed_states(
    corpus: Corpus, vocabulary: Vocabulary, source: StateSource | None = None
) -> Integers:
    """For each token, the state before it. The default source is the English `details_all`.

    The parser reads unknown words as the model does, so it gives away nothing about them.
    """
    predict = english_predictor().details_all if source is None else source

    def parse() -> Integers:
        states = np.asarray(predict(list(map(vocabulary.restrict, corpus)))).astype(np.int32)
        if states.shape != (corpus.token_count,) or states.min() < 0:
            raise ValueError("a predictor must give each prefix one state, which is not negative")
        return states

    return corpus.derived((predict, vocabulary), parse)


def check_predictor(fingerprint: object) -> None:
    """A saved model suits only the predictor that it was trained with."""
    if fingerprint != english_predictor().fingerprint:
        raise OutdatedError("it was trained with another version of the English predictor")
