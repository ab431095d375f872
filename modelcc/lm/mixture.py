"""Linear interpolation of any models, with weights fitted by expectation maximisation."""

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np

from modelcc.lm.arrays import Floats
from modelcc.lm.corpus import Corpus, Sentence, Sentences, development_text
from modelcc.lm.model import Document, LanguageModel
from modelcc.lm.storage import State
from modelcc.lm.vocabulary import Vocabulary

_TOLERANCE = 1e-7
_MOST_ROUNDS = 1000


class Mixture(LanguageModel):
    """A weighted average of models of the same words. The weights default to equal ones."""

    def __init__(
        self, models: Iterable[LanguageModel], weights: Iterable[float] | None = None
    ) -> None:
        self.models = tuple(models)
        self.vocabulary = _shared_vocabulary(self.models)
        given = np.ones(len(self.models)) if weights is None else np.array(list(weights), float)
        if given.shape != (len(self.models),):
            raise ValueError(f"{len(self.models)} models need as many weights, not {len(given)}")
        if not (np.isfinite(given).all() and given.min() >= 0 and given.sum() > 0):
            raise ValueError("weights must be finite and not negative, and one must be positive")
        self.weights: tuple[float, ...] = tuple((given / given.sum()).tolist())
        # Each model may number the words in its own way.
        self._parts = [
            (model, weight, model.vocabulary.ids(self.vocabulary))
            for model, weight in zip(self.models, self.weights, strict=True)
            if weight
        ]

    @classmethod
    def fit(cls, models: Iterable[LanguageModel], dev: Sentences) -> Self:
        """The mixture under which `dev`, a text that no model was trained on, is most probable."""
        models, corpus = tuple(models), development_text(dev)
        _shared_vocabulary(models)
        probabilities = np.array([model.token_probabilities(corpus) for model in models])
        return cls(models, fit_weights(probabilities))

    def _probabilities(self, history: Sentence, document: Document) -> Floats:
        total = np.zeros(len(self.vocabulary))
        for model, weight, ids in self._parts:
            total += weight * model._probabilities(history, document)[ids]
        return total

    def _probability(self, word: int, history: Sentence, document: Document) -> float:
        return sum(
            weight * model._probability(int(ids[word]), history, document)
            for model, weight, ids in self._parts
        )

    def _score(self, corpus: Corpus) -> Floats:
        total = np.zeros(corpus.token_count)
        for model, weight, _ in self._parts:
            total += weight * model._score(corpus)
        return total

    def state(self) -> State:
        return State({"weights": self.weights}, parts=self.models)

    @classmethod
    def restore(cls, vocabulary: Vocabulary, state: State) -> Self:
        return cls(state.parts, state.settings["weights"])


def fit_weights(probabilities: Floats) -> Floats:
    """The best weights, from a row for each model with its probability of each token.

    The likelihood is concave, so the rounds approach its one maximum.
    With no tokens, the weights are equal.
    """
    # A token that no model allows says nothing about the weights.
    probabilities = probabilities[:, probabilities.any(axis=0)]
    weights = np.full(len(probabilities), 1 / len(probabilities))
    before = -np.inf
    for _ in range(_MOST_ROUNDS if probabilities.size else 0):
        mixed = weights @ probabilities
        likelihood = np.log(mixed).mean()
        if likelihood - before < _TOLERANCE:
            break
        before = likelihood
        weights = weights * (probabilities @ (1 / mixed)) / len(mixed)
    return weights


def _shared_vocabulary(models: Sequence[LanguageModel]) -> Vocabulary:
    if not models:
        raise ValueError("a mixture needs at least one model")
    first = models[0].vocabulary
    for other in (model.vocabulary for model in models[1:]):
        if other != first and (strays := set(first) ^ set(other)):
            raise ValueError(
                f"only some of the models know {min(strays)!r}; to mix them, "
                "train them with the same vocabulary"
            )
        if other.unknown != first.unknown:
            raise ValueError(f"the unknown word is both {first.unknown!r} and {other.unknown!r}")
    return first
