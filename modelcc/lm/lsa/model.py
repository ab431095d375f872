"""An n-gram model, or any other, reweighted by each word's cosine to what came before.

The mix is geometric: P(word) is proportional to the base model's probability times exp(score).
A linear mix would spend the semantic model's share on words that cannot stand in this place. The
price is a sum over the vocabulary for every token.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

import numpy as np

from modelcc.lm.arrays import Floats, Integers, Singles
from modelcc.lm.corpus import Corpus, Sentence, Sentences, development_text, training_text
from modelcc.lm.lsa import topics
from modelcc.lm.lsa.fitting import Sample
from modelcc.lm.lsa.space import SemanticSpace
from modelcc.lm.model import Document, LanguageModel, base_vocabulary
from modelcc.lm.ngram import NGram
from modelcc.lm.storage import State
from modelcc.lm.vectors import unit
from modelcc.lm.vocabulary import Vocabulary

# Rounded from a fit on novels and speeches; for other text, give `dev`.
STRENGTHS = (14.0, 3.0, -1.4)

_LOWEST_SCORE = -80
_TOKENS_FOR_CENTRE = 4000
_TOKENS_FOR_FIT = 12000


class LSA(LanguageModel):
    """A word's score is `a * weight * excess + b * excess + c * weight`, for `strengths` a, b, c.

    `excess` is its cosine to the pseudo-document, less its cosine to `centre`, the average
    pseudo-document. A word that is close to every text is known to the base model already.
    Until a word with a weight has come, the distribution is the base model's.
    """

    def __init__(
        self,
        base: LanguageModel,
        space: SemanticSpace,
        centre: Singles,
        strengths: Sequence[float] = STRENGTHS,
        decay: float = 0.985,
    ) -> None:
        _check_decay(decay)
        if base.vocabulary != space.vocabulary:
            raise ValueError("the base model and the space must have the same vocabulary")
        if centre.shape != space.vectors.shape[1:] or not np.isfinite(centre).all():
            raise ValueError("the centre must be a vector of the space")
        if len(strengths) != len(STRENGTHS) or not all(map(math.isfinite, strengths)):
            raise ValueError("the strengths must be three finite numbers")
        self.vocabulary = base.vocabulary
        self.base = base
        self.space = space
        self.centre = centre.astype(np.float32)
        self.strengths = tuple(map(float, strengths))
        self.decay = float(decay)
        self._slopes = self.strengths[0] * space.weights + self.strengths[1]
        self._biases = self.strengths[2] * space.weights
        self._usual = space.vectors @ self.centre

    @classmethod
    def train(
        cls,
        sentences: Sentences,
        order: int = 5,
        *,
        dev: Sentences | None = None,
        dimensions: int = 300,
        passage: int | None = 6,
        decay: float = 0.985,
        base: LanguageModel | None = None,
        vocabulary: Vocabulary | None = None,
    ) -> Self:
        """Trains the space, and an n-gram model of this order unless `base` is given.

        Args:
            dev: Text to fit the strengths on, which nothing was trained on.
            passage: As for `SemanticSpace.train`.
            decay: How much a token counts in the pseudo-document, against the one after it.
        """
        _check_decay(decay)
        held_out = None if dev is None else development_text(dev)
        corpus, vocabulary = training_text(sentences, base_vocabulary(base, vocabulary))
        space = SemanticSpace.train(corpus, dimensions, passage=passage, vocabulary=vocabulary)
        base = base or NGram.train(corpus, order, vocabulary=vocabulary)
        tokens = _some_tokens(corpus, _TOKENS_FOR_CENTRE)
        centre = np.mean(list(topics.directions(space, corpus, tokens, decay)), axis=0)
        model = cls(base, space, centre, decay=decay)
        return model if held_out is None else model.fit(held_out)

    def fit(self, dev: Sentences) -> Self:
        """A new model, with the strengths under which `dev` is most probable."""
        corpus, sample = development_text(dev), Sample(self.space.weights)
        tokens = _some_tokens(corpus, _TOKENS_FOR_FIT)
        found = topics.some_cosines(self.space, corpus, tokens, self.decay)
        for word, base, cosines in self._steps(corpus, tokens, found):
            if cosines is not None and base[word] > 0:
                sample.add(word, base, self._reweighted(base, cosines), cosines - self._usual)
        return type(self)(self.base, self.space, self.centre, sample.strengths(), self.decay)

    def _probabilities(self, history: Sentence, document: Document) -> Floats:
        corpus = Corpus([*document, history])
        ids = corpus.ids(self.vocabulary)[:-1]
        direction = unit(self.space.add(np.zeros(len(self.centre)), ids, self.decay))
        base = self.base._probabilities(history, document)
        if not direction.any():
            return base
        return self._reweighted(base, self.space.vectors @ direction)

    def _score(self, corpus: Corpus) -> Floats:
        found = topics.all_cosines(self.space, corpus, self.decay)
        steps = self._steps(corpus, np.arange(corpus.token_count), found)
        probabilities = np.empty(corpus.token_count)
        for token, (word, base, cosines) in enumerate(steps):
            probabilities[token] = base[word]
            if cosines is not None:
                factors = self._factors(cosines)
                probabilities[token] *= factors[word] / (base @ factors)
        return probabilities

    def _reweighted(self, base: Floats, cosines: Singles) -> Floats:
        products: Floats = base * self._factors(cosines)
        products /= products.sum()
        return products

    def _factors(self, cosines: Singles) -> Singles:
        """exp(score) for every word, up to a constant."""
        scores = cosines - self._usual
        scores *= self._slopes
        scores += self._biases
        scores -= scores.max()
        # The floor keeps single precision from rounding a possible word down to nothing.
        return np.exp(np.maximum(scores, _LOWEST_SCORE, out=scores), out=scores)

    def _steps(
        self, corpus: Corpus, tokens: Integers, cosines: Iterable[Singles | None]
    ) -> Iterator[tuple[int, Floats, Singles | None]]:
        """For some tokens, in order: the word, the base distribution, and their `cosines`."""
        words = corpus.ids(self.vocabulary)[tokens].tolist()
        bases = (self.base._probabilities(*context) for context in corpus.contexts(tokens))
        return zip(words, bases, cosines, strict=True)

    def state(self) -> State:
        arrays = {"vectors": self.space.vectors, "weights": self.space.weights}
        settings = {"strengths": self.strengths, "decay": self.decay}
        return State(settings, {**arrays, "centre": self.centre}, [self.base])

    @classmethod
    def restore(cls, vocabulary: Vocabulary, state: State) -> Self:
        space = SemanticSpace(vocabulary, state.arrays["vectors"], state.arrays["weights"])
        strengths, decay = state.settings["strengths"], state.settings["decay"]
        return cls(state.part(LanguageModel), space, state.arrays["centre"], strengths, decay)


def _check_decay(decay: float) -> None:
    if not 0 < decay <= 1:
        raise ValueError(f"the decay must be above 0 and at most 1, not {decay}")


def _some_tokens(corpus: Corpus, most: int) -> Integers:
    count = corpus.token_count
    return np.sort(np.random.default_rng(0).choice(count, min(most, count), replace=False))
