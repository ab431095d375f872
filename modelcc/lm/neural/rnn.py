"""A recurrent language model, with the parser's predictions at its input, its output, or nowhere.

It is one LSTM layer that starts afresh at each sentence, under a softmax in two steps whose word
weights are also the input embeddings. Only training needs PyTorch; this module runs it in NumPy.
"""

from collections.abc import Mapping
from typing import Literal, Self

import numpy as np

from modelcc.lm.arrays import Floats, Integers, Singles
from modelcc.lm.checks import check_count, check_rate
from modelcc.lm.corpus import Corpus, Sentence, Sentences, training_text
from modelcc.lm.model import Document, LanguageModel
from modelcc.lm.neural import due
from modelcc.lm.neural.batches import Batch, Layout, scoring_batches
from modelcc.lm.neural.classes import WordClasses
from modelcc.lm.progress import track
from modelcc.lm.storage import State
from modelcc.lm.vocabulary import Vocabulary

_SCORING_BATCH = 8192


class RNN(LanguageModel):
    """Make one with `train` or `load`. `Layout.shapes` describes the weights."""

    def __init__(
        self, vocabulary: Vocabulary, layout: Layout, weights: Mapping[str, Singles]
    ) -> None:
        self.vocabulary = vocabulary
        self.predictions = layout.predictions
        self._layout = layout
        self._weights = {name: weights[name].astype(np.float64) for name in layout.shapes}
        for name, array in self._weights.items():
            if array.shape != layout.shapes[name] or not np.isfinite(array).all():
                raise ValueError(f"{name} must be {layout.shapes[name]} finite numbers")

    @classmethod
    def train(
        cls,
        sentences: Sentences,
        hidden: int = 100,
        *,
        predictions: Literal["input", "output"] | None = None,
        epochs: int = 4,
        rate: float = 0.01,
        dropout: float = 0.1,
        classes: int | None = None,
        seed: int = 0,
        vocabulary: Vocabulary | None = None,
    ) -> Self:
        """`predictions` says where it is told whether a verb and whether a noun is due.

        With one seed, the three kinds start from the same weights and see the same batches.

        Raises:
            ImportError: If PyTorch is not installed.
        """
        Layout.check(hidden, predictions)
        check_count("epochs", epochs)
        check_rate(rate)
        if not 0 <= dropout < 1:
            raise ValueError(f"dropout must be from 0 to below 1, not {dropout}")
        corpus, vocabulary = training_text(sentences, vocabulary)
        try:
            from modelcc.lm.neural.training import train
        except ModuleNotFoundError as error:
            message = "training an RNN needs PyTorch; install modelcc with its `rnn` extra"
            raise ImportError(message, name=error.name) from error
        layout = Layout(WordClasses.cluster(corpus, vocabulary, classes), int(hidden), predictions)
        text = layout.encode(corpus, vocabulary)
        return cls(vocabulary, layout, train(layout, text, epochs, rate, dropout, seed))

    def _features(self, inputs: Integers, signs: Singles) -> Floats:
        """What the output layer reads, for inputs indexed by time and sentence."""
        weights, hidden = self._weights, self._layout.hidden
        gates = weights["words"][inputs] @ weights["input"].T + weights["bias"]
        if self.predictions == "input":
            gates += signs @ weights["due"].T
        output = cell = np.zeros((inputs.shape[1], hidden))
        outputs = []
        for step in gates:
            admit, keep, new, show = np.split(step + output @ weights["recurrent"].T, 4, axis=1)
            cell = _sigmoid(keep) * cell + _sigmoid(admit) * np.tanh(new)
            output = _sigmoid(show) * np.tanh(cell)
            outputs.append(output)
        return np.concatenate([outputs, signs], axis=2)

    def _scores(self, features: Floats, layer: str, rows: slice = slice(None)) -> Floats:
        weights, (outputs, signs) = self._weights, np.split(features, [-2], axis=-1)
        scores: Floats = outputs @ weights[layer][rows].T + weights[f"{layer}_bias"][rows]
        if self.predictions == "output":
            scores += signs @ weights[f"{layer}_due"][rows].T
        return scores

    def _probabilities(self, history: Sentence, document: Document) -> Floats:
        text = self._layout.encode(Corpus([history]), self.vocabulary)
        last = self._features(text.inputs[:, None], text.signs[:, None])[-1, 0]
        scores = np.concatenate([self._scores(last, "classes"), self._scores(last, "words")])
        return self._layout.classes.distribution(scores)

    def _score(self, corpus: Corpus) -> Floats:
        text = self._layout.encode(corpus, self.vocabulary)
        probabilities = np.empty(corpus.token_count)
        for sentences in track(scoring_batches(text, _SCORING_BATCH), "Scoring"):
            batch = Batch.of(text, sentences, self._layout.classes)
            features = self._features(batch.inputs, batch.signs)
            features = features.reshape(batch.inputs.size, -1)[batch.cells]
            found = _chosen(self._scores(features, "classes"), batch.classes)
            for tokens, words in batch.groups(self._layout.classes):
                scores = self._scores(features[tokens], "words", words)
                found[tokens] *= _chosen(scores, batch.places[tokens])
            probabilities[batch.tokens] = found
        return probabilities

    def state(self) -> State:
        arrays = {name: array.astype(np.float32) for name, array in self._weights.items()}
        settings = {"hidden": self._layout.hidden, **due.settings(self.predictions)}
        return State(settings, {**arrays, "class_of": self._layout.classes.of})

    @classmethod
    def restore(cls, vocabulary: Vocabulary, state: State) -> Self:
        classes = WordClasses(state.arrays["class_of"], len(vocabulary))
        layout = Layout(classes, state.settings["hidden"], due.restore(state.settings))
        return cls(vocabulary, layout, state.arrays)


def _sigmoid(values: Floats) -> Floats:
    """By way of tanh, which cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * values)


def _chosen(scores: Floats, columns: Integers) -> Floats:
    """One entry of the softmax of each row."""
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    found: Floats = shares[np.arange(len(shares)), columns] / shares.sum(axis=1)
    return found
