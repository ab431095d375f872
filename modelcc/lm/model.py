"""The interface of every language model."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np

from modelcc.lm import storage
from modelcc.lm.arrays import Floats
from modelcc.lm.checks import as_sequence, check_sentences, check_word, check_words
from modelcc.lm.corpus import Corpus, Sentence, Sentences
from modelcc.lm.errors import FormatError
from modelcc.lm.progress import track
from modelcc.lm.storage import State
from modelcc.lm.vocabulary import Vocabulary

Document = Sequence[Sentence]


class LanguageModel(ABC):
    """A distribution over the next word, given the sentence so far and the sentences before it.

    A word outside the vocabulary counts as its unknown word. A subclass needs `_probabilities`;
    `_score` makes it fast on a corpus, and `state` with `restore` lets it be saved.

    Attributes:
        tokenized: Whether the training text was split at white space (True) or by `tokenize`
            (False), if that is known. It is saved, and the command line splits other texts alike.
    """

    vocabulary: Vocabulary
    tokenized: bool | None = None

    @abstractmethod
    def _probabilities(self, history: Sentence, document: Document) -> Floats:
        """The probability of every word of the vocabulary, in its order, in a new array."""

    def _probability(self, word: int, history: Sentence, document: Document) -> float:
        return float(self._probabilities(history, document)[word])

    def _score(self, corpus: Corpus) -> Floats:
        """The probability of every token."""
        words = track(corpus.ids(self.vocabulary).tolist(), "Scoring")
        steps = zip(words, corpus.contexts(np.arange(corpus.token_count)), strict=True)
        return np.array([self._probability(word, *context) for word, context in steps])

    def probabilities(self, history: Sentence = (), *, document: Document = ()) -> Floats:
        """`distribution` as an array, in the vocabulary's order."""
        return self._probabilities(check_words(history), _checked(document))

    def distribution(self, history: Sentence = (), *, document: Document = ()) -> dict[str, float]:
        """The probability of each word of the vocabulary coming next. They sum to 1."""
        probabilities = self.probabilities(history, document=document)
        return dict(zip(self.vocabulary, probabilities.tolist(), strict=True))

    def log_probability(
        self, word: str, history: Sentence = (), *, document: Document = ()
    ) -> float:
        """The natural logarithm of the probability that `word` comes next."""
        number = self.vocabulary.id(check_word(word))
        probability = self._probability(number, check_words(history), _checked(document))
        return math.log(probability) if probability > 0 else -math.inf

    def likely(
        self, history: Sentence = (), count: int = 10, *, document: Document = ()
    ) -> list[tuple[str, float]]:
        """The most probable next words with their probabilities, best first."""
        return self.vocabulary.best(self.probabilities(history, document=document), count)

    def token_probabilities(self, sentences: Sentences, *, document: Document = ()) -> Floats:
        """The probability of each word and each `"</s>"` of a text, in order.

        Plain sentences are one document, and a `Corpus` knows its own. `document` is what came
        before the first sentence.
        """
        corpus, document = Corpus.of(sentences), _checked(document)
        if not corpus:
            return np.empty(0)
        if not document:
            return self._score(corpus)
        first, *others = corpus.documents()
        whole = Corpus.from_documents([[*document, *first], *others])
        return self._score(whole)[-corpus.token_count :]

    def perplexity(self, sentences: Sentences, *, document: Document = ()) -> float:
        """Per token, where unknown words and each `"</s>"` count."""
        return perplexity(self.token_probabilities(sentences, document=document))

    def state(self) -> State:
        """All that `restore` needs besides the vocabulary."""
        raise TypeError(f"a {type(self).__name__} cannot be saved")

    @classmethod
    def restore(cls, vocabulary: Vocabulary, state: State) -> Self:
        """Raises `ValueError`, `KeyError` or `TypeError` for a state that `state` cannot give."""
        raise TypeError(f"a {cls.__name__} cannot be loaded")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Whatever interrupts it, the file has either its old content or the whole model."""
        storage.save(self, path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Reads what `save` wrote, and runs no code from it. Raises `FormatError` otherwise."""
        model = storage.load(path)
        if not isinstance(model, cls):
            found = type(model).__name__
            raise FormatError(path, f"holds a model of type {found}, not {cls.__name__}")
        return model


def perplexity(probabilities: Floats) -> float:
    if not len(probabilities):
        raise ValueError("there are no sentences to score")
    with np.errstate(divide="ignore"):
        return float(np.exp(-np.log(probabilities).mean()))


def base_vocabulary(base: LanguageModel | None, vocabulary: Vocabulary | None) -> Vocabulary | None:
    """The vocabulary of a model that is trained on top of `base`."""
    if base is None:
        return vocabulary
    if vocabulary not in (None, base.vocabulary):
        raise ValueError("the vocabulary is not that of the base model")
    return base.vocabulary


def _checked(document: Document) -> Document:
    """Most models never read the document, so a query must not cost its length."""
    document = as_sequence(check_sentences(document))
    if document and isinstance(document[0], str):
        check_words(document[0])
    return document
