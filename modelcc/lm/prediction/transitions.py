"""The fast predictor: a greedy parser whose state is the stack of virtual nodes.

It reads each word once, in constant time, and has a move for any word on any stack. It keeps only
what is still due, and builds no tree over the words that are past.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from modelcc.lm import archives
from modelcc.lm.arrays import Singles
from modelcc.lm.checks import check_word, check_words
from modelcc.lm.errors import FormatError
from modelcc.lm.prediction import network
from modelcc.lm.prediction.moves import Moves
from modelcc.lm.prediction.network import CLUES, Indices, Weights
from modelcc.lm.prediction.nodes import (
    NOUN,
    VERB,
    Node,
    StackPredictor,
    Stacks,
    due,
    states_of,
    unpacked,
)

FIRST_STACK = int(Node.CLAUSE)

TAG_SHIFT, EXPECTED_SHIFT, RUNNER_UP_SHIFT = 6, 11, 16
TAG, EXPECTED, RUNNER_UP = (31 << shift for shift in (TAG_SHIFT, EXPECTED_SHIFT, RUNNER_UP_SHIFT))
"""The masks of the fields that `details_all` adds. Each holds an index into `network.TAGS`."""

_FORMAT = "modelcc.lm.prediction 1"
_CHUNK = 16_384  # Sentences that are sorted by length together.
_BATCH = 256  # Small enough for a step's arrays to stay in the cache.


class TransitionPredictor(StackPredictor):
    """It is immutable, so threads can share it. `training.train` makes one."""

    def __init__(self, clues: Sequence[str], pushes: Sequence[int], weights: Weights) -> None:
        self._rows = {clue: row for row, clue in enumerate(map(check_word, clues), CLUES)}
        self._moves, self._weights = Moves(pushes), weights
        sizes = weights.clues.shape[1], *weights.hidden.shape
        shapes = network.shapes(len(clues), len(self._moves), sizes)
        if [array.shape for array in weights] != shapes:
            raise ValueError("the weights do not fit the clues, the moves or each other")

    def start(self) -> "Progress":
        """The empty prefix, to be fed one word at a time."""
        return Progress(self, *self._beginning(1))

    def stacks_all(self, sentences: Iterable[Sequence[str]]) -> Stacks:
        return self._parse_all(sentences)[0]

    def details_all(self, sentences: Iterable[Sequence[str]]) -> NDArray[np.int32]:
        """`states_all`, with three more fields in the higher bits.

        `TAG` is the part of speech of the last word. `EXPECTED` and `RUNNER_UP` are the two that
        seem likeliest to come next. All three are 0 for the empty prefix.
        """
        stacks, tags = self._parse_all(sentences)
        return tags.astype(np.int32) | states_of(stacks)

    def _parse_all(self, sentences: Iterable[Sequence[str]]) -> tuple[Stacks, Indices]:
        """For each prefix its stack, and the higher bits of `details_all`."""
        rest = map(check_words, sentences)
        chunks = iter(lambda: list(islice(rest, _CHUNK)), [])
        stacks, tags = np.hstack([np.empty((2, 0), np.int64), *map(self._parsed, chunks)])
        return stacks, tags

    @cached_property
    def fingerprint(self) -> str:
        """It changes with the weights, so a saved model can tell that its predictor has."""
        digest = hashlib.sha256(json.dumps([list(self._rows), self._moves.pushes]).encode())
        for array in self._weights:
            digest.update(array.astype("<f2").tobytes())
        return digest.hexdigest()[:16]

    def clue_rows(self, words: Iterable[str]) -> Indices:
        """For each word, the rows of its vectors."""
        rows = [self._rows.get(c, i) for word in words for i, c in enumerate(network.clues(word))]
        return np.array(rows, np.int64).reshape(-1, CLUES)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes plain arrays, in half precision, and a JSON header."""
        header = {"format": _FORMAT, "clues": list(self._rows), "pushes": self._moves.pushes}
        arrays = {name: array.astype(np.float16) for name, array in self._weights._asdict().items()}
        archives.write(path, header, arrays, packed=True)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Reads what `save` wrote, and runs no code from it. Raises `FormatError` otherwise."""
        header, arrays = archives.read(path, "predictor")
        if header.get("format") != _FORMAT:
            raise FormatError(path, f"this is not a saved predictor of the format {_FORMAT!r}")
        with archives.checking(path, "the predictor"):
            weights = Weights(*(arrays[name].astype(np.float32) for name in Weights._fields))
            return cls(header["clues"], header["pushes"], weights)

    def _parsed(self, sentences: list[Sequence[str]]) -> Indices:
        numbers: dict[str, int] = {}
        words = [numbers.setdefault(word, len(numbers)) for word in chain.from_iterable(sentences)]
        inputs, tokens = self._inputs(numbers), np.array(words, np.int64)
        lengths = np.array([len(each) for each in sentences])
        starts, order = lengths.cumsum() - lengths, np.argsort(-lengths, kind="stable")
        found = np.full((2, len(tokens) + len(lengths)), [[FIRST_STACK], [0]])
        for first in range(0, len(order), _BATCH):
            batch = order[first : first + _BATCH]
            state, stacks = self._beginning(len(batch))
            for position in range(lengths[batch[0]]):
                batch = batch[lengths[batch] > position]
                places, count = starts[batch] + position, len(batch)
                own = inputs[tokens[places]]
                state, stacks, hidden = self._moved(state[:count], stacks[:count], own)
                found[:, places + batch + 1] = stacks, self._tags(state, hidden)
        return found

    def _tags(self, state: Singles, hidden: Singles) -> Indices:
        tags, scores = (state @ self._weights.tags).argmax(1), hidden @ self._weights.next_tags
        expected = scores.argmax(1)
        scores[np.arange(len(scores)), expected] = -np.inf
        fields = tags << TAG_SHIFT | expected << EXPECTED_SHIFT
        return np.asarray(fields | scores.argmax(1) << RUNNER_UP_SHIFT)

    def _beginning(self, count: int) -> tuple[Singles, Stacks]:
        state = np.zeros((count, len(self._weights.recurrent)), np.float32)
        return state, np.full(count, FIRST_STACK)

    def _inputs(self, words: Iterable[str]) -> Singles:
        vectors: Singles = self._weights.clues[self.clue_rows(words)].sum(1)
        return vectors @ self._weights.inputs + self._weights.gate_bias

    def _moved(
        self, state: Singles, stacks: Stacks, inputs: Singles
    ) -> tuple[Singles, Stacks, Singles]:
        """The GRU's state and the stacks after one more word, and the hidden layer."""
        weights = self._weights
        state = network.step(weights, state, inputs).state
        hidden = network.hidden_layer(weights, state, stacks)
        chances = network.softmax(hidden @ weights.moves + weights.move_bias)
        return state, self._moves.taken(stacks, chances), hidden


class Progress(NamedTuple):
    """The parser after a prefix. It is immutable, so one prefix can be continued in many ways."""

    predictor: TransitionPredictor
    state: Singles
    stacks: Stacks

    def feed(self, word: str) -> "Progress":
        parser = self.predictor
        inputs = parser._inputs([check_word(word)])
        state, stacks, _ = parser._moved(self.state, self.stacks, inputs)
        return Progress(parser, state, stacks)

    @property
    def virtual_nodes(self) -> tuple[Node, ...]:
        """What must still come, the nearest first."""
        return unpacked(int(self.stacks[0]))

    @property
    def verb_due(self) -> bool:
        return bool(due(int(self.stacks[0])) & VERB)

    @property
    def noun_due(self) -> bool:
        return bool(due(int(self.stacks[0])) & NOUN)
