"""Trains the predictive parser on its own mistakes, with a dynamic oracle.

The parser makes its own moves. From wherever they lead, every move that gets as near to the
treebank's stack as any other counts as right, so it learns to recover. The tags of the word and
of the next one are further targets. The gradients are written out, so NumPy is enough.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from modelcc.lm.arrays import Singles
from modelcc.lm.prediction import network
from modelcc.lm.prediction.analysis import Example
from modelcc.lm.prediction.moves import Moves
from modelcc.lm.prediction.network import CLUES, TAGS, Indices, Step, Weights
from modelcc.lm.prediction.nodes import BITS, NODE_MASK, Stacks, due, unpacked
from modelcc.lm.prediction.transitions import FIRST_STACK, TransitionPredictor
from modelcc.lm.progress import track

_PUSHES, _BATCH = 32, 32
_RATE, _DROPOUT = 4e-3, 0.3
_FORGETTING = 0.7  # A clue that was seen n times is hidden with the odds of this to n.
_BLANK = 0.01  # The share of words that lose all their clues, as `UNK` has.


class Batch(NamedTuple):
    """Arrays by position, then sentence. `present` is false past a sentence's end."""

    clues: Indices
    tags: Indices
    stacks: Stacks
    present: np.ndarray


def train(
    examples: Sequence[Example],
    *,
    epochs: int = 12,
    sizes: Sequence[int] = (64, 128, 96),
    seed: int = 0,
) -> TransitionPredictor:
    """`sizes` are those of a word's vector, the GRU's state and the hidden layer."""
    examples = sorted((each for each in examples if each.words), key=lambda each: len(each.words))
    if not examples:
        raise ValueError("there is no sentence to train on")
    learner = Learner(examples, sizes, np.random.default_rng(seed))
    batches = [learner.batch(examples[i : i + _BATCH]) for i in range(0, len(examples), _BATCH)]
    optimizer = _Adam(list(learner.weights), epochs * len(batches))
    for _ in track(range(epochs), "Training"):
        for index in learner.random.permutation(len(batches)):
            optimizer.update(learner.gradients(batches[index])[1])
    return learner.predictor()


class Learner:
    """The weights in training, and the gradient of a batch's loss."""

    def __init__(
        self, examples: Sequence[Example], sizes: Sequence[int], random: np.random.Generator
    ) -> None:
        words = Counter(word for example in examples for word in example.words)
        counts = Counter[str]()
        for word, count in words.items():
            counts.update(dict.fromkeys(network.clues(word), count))
        self._clues = [clue for clue, count in counts.items() if clue and count > 1]
        seen = np.array([1] * CLUES + [counts[clue] for clue in self._clues])
        self._hidden_share = _FORGETTING / (_FORGETTING + seen)
        self._moves, self.random = Moves(_commonest_pushes(examples)), random
        shapes = network.shapes(len(self._clues), len(self._moves), sizes)
        self.weights = Weights(*map(self._initial, shapes))
        self._untrained = self.predictor()

    def predictor(self) -> TransitionPredictor:
        return TransitionPredictor(self._clues, self._moves.pushes, self.weights)

    def batch(self, examples: Sequence[Example]) -> Batch:
        lengths = np.array([len(example.words) for example in examples])
        present = np.arange(lengths.max())[:, None] < lengths
        clues = np.zeros((*present.shape, CLUES), np.int64)
        tags, stacks = np.zeros((2, *present.shape), np.int64)
        for column, (words, own_tags, own_stacks) in enumerate(examples):
            clues[: len(words), column] = self._untrained.clue_rows(words)
            tags[: len(words), column] = [TAGS.index(t if t in TAGS else "X") for t in own_tags]
            stacks[: len(words), column] = own_stacks[1:]
        return Batch(clues, tags, stacks, present)

    def gradients(self, batch: Batch) -> tuple[float, list[Singles]]:
        """The loss, and its gradient for each of `weights`."""
        weights, rows = self.weights, self._with_gaps(batch.clues).reshape(-1, CLUES)
        kept = self._dropout((len(rows), weights.clues.shape[1]))
        vectors = weights.clues[rows].sum(1) * kept
        inputs = (vectors @ weights.inputs + weights.gate_bias).reshape(*batch.tags.shape, -1)
        states = np.zeros((len(inputs) + 1, inputs.shape[1], len(weights.hidden)), inputs.dtype)
        steps = []
        for position, row in enumerate(inputs):
            steps.append(network.step(weights, states[position], row))
            states[position + 1] = steps[-1].state
        loss, by_state, upper = self._outputs(batch, states[1:])
        by_input, by_carried = _through_time(weights, steps, states, by_state)
        by_clue = _summed_by_row(rows, by_input @ weights.inputs.T * kept, len(weights.clues))
        by_recurrent = _flat(states[:-1]).T @ by_carried
        return loss, [by_clue, vectors.T @ by_input, by_input.sum(0), by_recurrent, *upper]

    def _outputs(self, batch: Batch, states: Singles) -> tuple[float, Singles, list[Singles]]:
        """The loss, and its gradient for the states and for the weights above them."""
        weights, kept = self.weights, self._dropout(states.shape)
        stacks, hidden, chances = map(np.concatenate, zip(*self._run(states * kept), strict=True))
        seen, present = _flat(states * kept), batch.present.reshape(-1, 1)
        loss, by_move = _loss(chances, self._best_moves(stacks, batch.stacks.ravel()), present)
        is_tag = batch.tags[..., None] == np.arange(len(TAGS))
        is_next = np.concatenate([is_tag[1:], np.zeros_like(is_tag[:1])])
        is_next[-1, :, 0] = True  # Past its end, a shorter sentence has this tag already.
        tag_loss, by_tag = _loss(network.softmax(seen @ weights.tags), _flat(is_tag), present)
        expected = network.softmax(hidden @ weights.next_tags)
        next_loss, by_next = _loss(expected, _flat(is_next), present)
        by_hidden = (by_move @ weights.moves.T + by_next @ weights.next_tags.T) * (hidden > 0)
        by_state = (by_hidden @ weights.hidden.T + by_tag @ weights.tags.T).reshape(states.shape)
        by_node = _summed_by_row(network.node_rows(stacks), by_hidden, len(weights.nodes))
        upper = [seen.T @ by_hidden, by_node, hidden.T @ by_move, by_move.sum(0)]
        upper += [seen.T @ by_tag, hidden.T @ by_next]
        return loss + tag_loss + next_loss, by_state * kept, upper

    def _run(self, states: Singles) -> Iterator[tuple[Stacks, Singles, Singles]]:
        """At each position the stacks before the move, the hidden layer and the moves' chances."""
        stacks = np.full(states.shape[1], FIRST_STACK)
        for state in states:
            hidden = network.hidden_layer(self.weights, state, stacks)
            chances = network.softmax(hidden @ self.weights.moves + self.weights.move_bias)
            yield stacks, hidden, chances
            stacks = self._moves.taken(stacks, chances)

    def _best_moves(self, stacks: Stacks, wanted: Stacks) -> np.ndarray:
        """The whole stack right is best, then the prediction, then the nearest node."""
        # A batch has few different pairs, and each is tried with every move.
        pairs, back = np.unique(np.stack([stacks, wanted], 1), axis=0, return_inverse=True)
        results, goal = self._moves.results(pairs[:, :1], np.arange(len(self._moves))), pairs[:, 1:]
        merit = 2 * (due(results) == due(goal)) + ((results ^ goal) & NODE_MASK == 0)
        merit += results == goal
        return np.asarray(merit == merit.max(1, keepdims=True))[back.ravel()]

    def _with_gaps(self, clues: Indices) -> Indices:
        is_hidden = self.random.random(clues.shape) < self._hidden_share[clues]
        is_hidden |= self.random.random((*clues.shape[:2], 1)) < _BLANK
        return np.where(is_hidden, np.arange(CLUES), clues)

    def _dropout(self, shape: tuple[int, ...]) -> Singles:
        return (self.random.random(shape, np.float32) >= _DROPOUT) * np.float32(1 / (1 - _DROPOUT))

    def _initial(self, shape: tuple[int, ...]) -> Singles:
        return self.random.standard_normal(shape, np.float32) * np.float32(0.08)


def _commonest_pushes(examples: Sequence[Example]) -> list[int]:
    counts = Counter[int]()
    for (before, after), count in Counter(p for e in examples for p in pairwise(e.stacks)).items():
        new = max(len(unpacked(after)) - len(unpacked(before)), 0)
        new += after >> BITS * new != before
        counts[after & (1 << BITS * new) - 1] += count
    return sorted({0, *(push for push, _ in counts.most_common(_PUSHES))})


def _loss(chances: Singles, is_right: np.ndarray, present: np.ndarray) -> tuple[float, Singles]:
    """The negative logarithm of the right answers' total chance, and its gradient by score."""
    right = chances * is_right
    total = right.sum(1, keepdims=True) + np.float32(1e-30)
    return -float(np.log(total)[present].sum()), (chances - right / total) * present


def _through_time(
    weights: Weights, steps: list[Step], states: Singles, by_state: Singles
) -> tuple[Singles, Singles]:
    """The gradient for the GRU's inputs, and for what it carries over from the state before."""
    size, later = states.shape[2], np.zeros_like(states[0])
    by_input = np.empty((*by_state.shape[:2], 3 * size), states.dtype)
    by_carried = np.empty_like(by_input)
    for position in reversed(range(len(steps))):
        _, gates, candidate, carried = steps[position]
        total, own = later + by_state[position], by_input[position]
        own[:, 2 * size :] = total * (1 - gates[:, size:]) * (1 - candidate * candidate)
        own[:, :size] = own[:, 2 * size :] * carried
        own[:, size : 2 * size] = total * (states[position] - candidate)
        own[:, : 2 * size] *= gates * (1 - gates)
        by_carried[position] = own
        by_carried[position, :, 2 * size :] *= gates[:, :size]
        later = total * gates[:, size:] + by_carried[position] @ weights.recurrent.T
    return _flat(by_input), _flat(by_carried)


def _flat(array: np.ndarray) -> np.ndarray:
    return array.reshape(-1, array.shape[-1])


def _summed_by_row(rows: Indices, gradients: Singles, count: int) -> Singles:
    """Each gradient added to all of its rows. `np.add.at` is many times slower."""
    starts, ones = np.arange(0, rows.size + 1, rows.shape[1]), np.ones(rows.size, gradients.dtype)
    summed: Singles = csr_array((ones, rows.ravel(), starts), (len(rows), count)).T @ gradients
    return summed


class _Adam:
    """Its rate falls in a line to 0. It changes the arrays in place."""

    def __init__(self, arrays: list[Singles], updates: int) -> None:
        self._arrays, self._updates, self._done = arrays, updates, 0
        self._moments = [np.zeros((2, *array.shape), np.float32) for array in arrays]

    def update(self, gradients: list[Singles]) -> None:
        rate = _RATE * (1 - self._done / self._updates)
        self._done += 1
        rate *= (1 - 0.99**self._done) ** 0.5 / (1 - 0.9**self._done)
        for array, moments, gradient in zip(self._arrays, self._moments, gradients, strict=True):
            # Most clues are in no given batch, and their rows are left alone.
            is_sparse = array is self._arrays[0]
            rows = np.flatnonzero(gradient.any(1)) if is_sparse else slice(None)
            mean = moments[0, rows] = 0.9 * moments[0, rows] + 0.1 * gradient[rows]
            square = moments[1, rows] = 0.99 * moments[1, rows] + 0.01 * gradient[rows] ** 2
            array[rows] -= rate * mean / (np.sqrt(square) + 1e-6)
