"""What training an RNN and running it agree on: its weights' shapes, and text as batches."""

from collections.abc import Iterator
from typing import Literal, Self

import numpy as np
from attrs import frozen

from modelcc.lm.arrays import Integers, Singles
from modelcc.lm.checks import check_count
from modelcc.lm.corpus import Corpus
from modelcc.lm.neural import due
from modelcc.lm.neural.classes import WordClasses
from modelcc.lm.vocabulary import Vocabulary

Place = Literal["input", "output"] | None


@frozen
class Text:
    """For each token: the rank of the word before it, its prediction, and its own number."""

    inputs: Integers
    signs: Singles
    words: Integers
    offsets: Integers


@frozen
class Layout:
    classes: WordClasses
    hidden: int
    predictions: Place

    def __attrs_post_init__(self) -> None:
        self.check(self.hidden, self.predictions)

    @staticmethod
    def check(hidden: int, predictions: Place) -> None:
        check_count("hidden", hidden)
        if predictions not in ("input", "output", None):
            raise ValueError(f"predictions must be 'input', 'output' or None, not {predictions!r}")

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Words go by rank. The gates are in PyTorch's order: input, forget, cell, output."""
        hidden, gates = self.hidden, 4 * self.hidden
        layers = {"classes": len(self.classes), "words": len(self.classes.of)}
        shapes = {"input": (gates, hidden), "recurrent": (gates, hidden), "bias": (gates,)}
        for layer, rows in layers.items():
            shapes |= {layer: (rows, hidden), f"{layer}_bias": (rows,)}
        if self.predictions == "input":
            shapes["due"] = gates, 2
        if self.predictions == "output":
            shapes |= {f"{layer}_due": (rows, 2) for layer, rows in layers.items()}
        return shapes

    def encode(self, corpus: Corpus, vocabulary: Vocabulary) -> Text:
        words = corpus.ids(vocabulary)
        signs = np.zeros((len(words), 2), np.float32)
        if self.predictions:
            signs = due.signs(corpus, vocabulary)
        # A sentence's first input is the "</s>" before it, so "<s>" needs no embedding.
        return Text(self.classes.ranks[np.roll(words, 1)], signs, words, corpus.offsets)


@frozen
class Batch:
    """`inputs` and `signs` are grids by time and sentence, padded at the end.

    The other arrays list the real tokens, class by class. `cells` are their places in the flattened
    grid, `tokens` those in the text, and `places` those of their words within their classes.
    """

    inputs: Integers
    signs: Singles
    cells: Integers
    tokens: Integers
    classes: Integers
    places: Integers

    @classmethod
    def of(cls, text: Text, sentences: Integers, classes: WordClasses) -> Self:
        firsts, ends = text.offsets[sentences], text.offsets[sentences + 1]
        grid = firsts + np.arange((ends - firsts).max())[:, None]
        cells = np.flatnonzero(grid < ends)
        tokens, padded = grid.ravel()[cells], np.minimum(grid, ends - 1)
        by_class = np.argsort(classes.of[text.words[tokens]], kind="stable")
        cells, tokens = cells[by_class], tokens[by_class]
        words = text.words[tokens]
        of, places = classes.of[words].astype(np.int64), classes.places[words]
        return cls(text.inputs[padded], text.signs[padded], cells, tokens, of, places)

    def groups(self, classes: WordClasses) -> Iterator[tuple[slice, slice]]:
        """For each class that occurs: its tokens in the batch, and its words by rank."""
        numbers, starts, counts = np.unique(self.classes, return_index=True, return_counts=True)
        for number, start, count in zip(numbers, starts, counts, strict=True):
            first = classes.firsts[number]
            yield slice(start, start + count), slice(first, first + classes.sizes[number])


def scoring_batches(text: Text, size: int) -> list[Integers]:
    """The sentences, in sets of about `size` tokens, which padding at most doubles."""
    lengths = np.diff(text.offsets)
    order = np.argsort(lengths)
    octaves = np.log2(lengths[order]).astype(int)
    return [batch for alike in _runs(order, octaves) for batch in _cut(alike, lengths, size)]


def training_batches(text: Text, size: int, random: np.random.Generator) -> list[Integers]:
    """The sentences, in shuffled sets of about `size` tokens and of roughly like length.

    A batch whose sentences all end together would pull the model towards that one length.
    """
    lengths = np.diff(text.offsets)
    sets = _cut(np.argsort(lengths * random.uniform(0.8, 1.2, len(lengths))), lengths, size)
    return [sets[number] for number in random.permutation(len(sets))]


def _cut(sentences: Integers, lengths: Integers, size: int) -> list[Integers]:
    return _runs(sentences, (np.cumsum(lengths[sentences]) - 1) // size)


def _runs(sentences: Integers, keys: Integers) -> list[Integers]:
    return np.split(sentences, np.flatnonzero(np.diff(keys)) + 1)
