"""The hashed maximum-entropy model of Köhn and Baumann, with or without the parser's predictions.

A word's score is the sum of a weight for each n-gram that ends in it, and of another for that
n-gram together with the prediction. A context is hashed to a place in one table. From there on lie
its weights for each class and then for each word, overlapping those of other contexts.
"""

from typing import Self

import numpy as np

from modelcc.lm.arrays import Floats, Integers, Singles, blocks, scramble
from modelcc.lm.checks import check_count, check_rate
from modelcc.lm.corpus import Corpus, Sentence, Sentences, training_text
from modelcc.lm.model import Document, LanguageModel
from modelcc.lm.neural import due
from modelcc.lm.neural.classes import WordClasses
from modelcc.lm.neural.softmax import Softmax
from modelcc.lm.progress import track
from modelcc.lm.storage import State
from modelcc.lm.vocabulary import Vocabulary

_CHUNK = 1 << 16
_HIGHEST_ORDER = 20
_WEIGHTS_PER_NGRAM = 32
_LARGEST_DEFAULT = 1 << 27
# AdaGrad's sums start here. From 0, the first sight of a context would push every class by a
# whole step, however unlikely it was already.
_FIRST_SQUARES = 0.5

Step = tuple[Integers, Integers, Integers]


class MaxEnt(LanguageModel):
    """A log-linear model of the last `order - 1` words. Make one with `train` or `load`."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        classes: WordClasses,
        weights: Singles,
        order: int,
        predictions: bool,
    ) -> None:
        self.vocabulary = vocabulary
        self.order = _check_order(order)
        self.predictions = bool(predictions)
        self._classes = classes
        self._weights = np.ascontiguousarray(weights, np.float32)
        self._width = len(classes) + len(vocabulary)
        if weights.ndim != 1 or len(weights) <= self._width or not np.isfinite(weights).all():
            raise ValueError("the table needs a finite weight for each class and word, and more")

    @classmethod
    def train(
        cls,
        sentences: Sentences,
        order: int = 4,
        *,
        predictions: bool = False,
        size: int | None = None,
        epochs: int = 2,
        rate: float = 0.4,
        classes: int | None = None,
        seed: int = 0,
        vocabulary: Vocabulary | None = None,
    ) -> Self:
        """With `predictions`, the model also knows whether a verb and whether a noun is due.

        `size` is the number of places in the table, each of 4 bytes, and twice that in training.
        By default it grows with the text and the order, up to 2^27.
        """
        _check_order(order)
        check_count("epochs", epochs)
        check_rate(rate)
        if size is not None:
            check_count("size", size)
        corpus, vocabulary = training_text(sentences, vocabulary)
        grouped = WordClasses.cluster(corpus, vocabulary, classes)
        size = size or min(_WEIGHTS_PER_NGRAM * order * corpus.token_count, _LARGEST_DEFAULT)
        weights = np.zeros(size + len(grouped) + len(vocabulary), np.float32)
        model = cls(vocabulary, grouped, weights, order, predictions)
        # With twice the weights in each score, a whole step would move it twice as far and overfit.
        step = rate / 2 if predictions else rate
        model._learn(corpus, epochs, step, np.random.default_rng(seed))
        return model

    def _learn(self, corpus: Corpus, epochs: int, rate: float, random: np.random.Generator) -> None:
        softmax, squares = Softmax(self._weights), np.full_like(self._weights, _FIRST_SQUARES)
        contexts, words = self._contexts(corpus), corpus.ids(self.vocabulary)
        for epoch in range(epochs):
            chunks = blocks(random.permutation(len(words)), _CHUNK)
            for tokens in track(chunks, f"Training, pass {epoch + 1} of {epochs}"):
                for step in self._steps(contexts[tokens], words[tokens]):
                    softmax.learn(*step, squares, rate)

    def _contexts(self, corpus: Corpus) -> Integers:
        """A row for each token: its prediction, then the words before it, nearest first."""
        states: Integers = np.zeros(corpus.token_count, np.int8)
        if self.predictions:
            states = due.states(corpus, self.vocabulary)
        earlier = (corpus.previous(self.vocabulary, distance) for distance in range(1, self.order))
        return np.column_stack([states, *earlier])

    def _starts(self, contexts: Integers) -> Integers:
        """For each context, where the weights of each of its features begin."""
        columns = contexts.T.astype(np.uint64)
        keys = [scramble(np.ones_like(columns[0]))]
        for words in columns[1:]:
            keys.append(scramble(keys[-1] + words))
        if self.predictions:
            keys += [scramble(~key + columns[0]) for key in keys]
        return (np.column_stack(keys) % (len(self._weights) - self._width)).astype(np.int64)

    def _steps(self, contexts: Integers, words: Integers) -> tuple[Step, Step]:
        """The choice of each word's class, and of the word within it, as `Softmax` takes them."""
        classes, starts = self._classes, self._starts(contexts)
        of = classes.of[words]
        within = starts + (len(classes) + classes.firsts[of])[:, None]
        first = starts, np.full(len(words), len(classes)), of
        return first, (within, classes.sizes[of], classes.places[words])

    def _probabilities(self, history: Sentence, document: Document) -> Floats:
        scores = np.zeros(self._width)
        for start in self._starts(self._contexts(Corpus([history]))[-1:])[0]:
            scores += self._weights[start : start + self._width]
        return self._classes.distribution(scores)

    def _score(self, corpus: Corpus) -> Floats:
        softmax = Softmax(self._weights)
        contexts, words = self._contexts(corpus), corpus.ids(self.vocabulary)
        logarithms = np.zeros(len(words))
        for tokens in track(blocks(np.arange(len(words)), _CHUNK), "Scoring"):
            for step in self._steps(contexts[tokens], words[tokens]):
                logarithms[tokens] += softmax.log_probabilities(*step)
        return np.exp(logarithms)

    def state(self) -> State:
        settings = {"order": self.order, **due.settings(self.predictions)}
        return State(settings, {"class_of": self._classes.of, "weights": self._weights})

    @classmethod
    def restore(cls, vocabulary: Vocabulary, state: State) -> Self:
        classes = WordClasses(state.arrays["class_of"], len(vocabulary))
        order, predictions = state.settings["order"], due.restore(state.settings)
        return cls(vocabulary, classes, state.arrays["weights"], order, predictions)


def _check_order(order: int) -> int:
    if check_count("order", order) > _HIGHEST_ORDER:
        raise ValueError(f"order must be at most {_HIGHEST_ORDER}, not {order}")
    return int(order)
