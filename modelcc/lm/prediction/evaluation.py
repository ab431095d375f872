"""Precision and recall of a predictor against a treebank's virtual nodes."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from modelcc.lm.prediction.analysis import Example
from modelcc.lm.prediction.nodes import NOUN, VERB, Labels, Predictor, due


class Score(NamedTuple):
    right: int
    predicted: int
    wanted: int

    @property
    def precision(self) -> float:
        return self.right / (self.predicted or 1)

    @property
    def recall(self) -> float:
        return self.right / (self.wanted or 1)

    @property
    def f(self) -> float:
        return 2 * self.right / (self.predicted + self.wanted or 1)

    def __str__(self) -> str:
        return f"P {self.precision:.3f} R {self.recall:.3f} F {self.f:.3f}"


class Evaluation(NamedTuple):
    """`both` pools the two kinds of prediction. `seconds` is CPU time for one prefix, in bulk."""

    verb: Score
    noun: Score
    both: Score
    prefixes: int
    seconds: float

    def __str__(self) -> str:
        scores = f"{self.both} (verb {self.verb}; noun {self.noun})"
        return f"{scores} on {self.prefixes:,} prefixes, {self.seconds * 1e3:.4f} ms each"


def evaluate(predictor: Predictor, examples: Sequence[Example]) -> Evaluation:
    """Leaves out the empty prefix, where a verb is due for free."""
    start = time.process_time()
    labels = predictor.predict_all([example.words for example in examples])
    seconds = (time.process_time() - start) / (len(labels) or 1)
    has_words = np.array([i > 0 for each in examples for i in range(len(each.stacks))], bool)
    gold = due(np.array([stack for each in examples for stack in each.stacks], np.int64))
    verb, noun = (_score(labels[has_words] & bit, gold[has_words] & bit) for bit in (VERB, NOUN))
    both = Score(*(one + other for one, other in zip(verb, noun, strict=True)))
    return Evaluation(verb, noun, both, int(has_words.sum()), seconds)


def _score(predicted: Labels, wanted: Labels) -> Score:
    return Score(*(int(np.count_nonzero(each)) for each in (predicted & wanted, predicted, wanted)))
