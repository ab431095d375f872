"""The network that scores the predictive parser's moves.

A GRU reads the words from left to right. One hidden layer joins its state with the nearest nodes
of the stack. A word enters as the sum of three vectors: its own and those of two endings.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from modelcc.lm.arrays import Singles
from modelcc.lm.prediction.nodes import BITS, NODE_MASK, Stacks

Indices: TypeAlias = NDArray[np.int64]

CLUES, SEEN_NODES = 3, 3
TAGS = (
    *("END", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON"),
    *("PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
"""The end of the sentence, and the universal parts of speech."""

_HALF = np.float32(0.5)
_SHIFTS = BITS * np.arange(SEEN_NODES)
_ROWS = (NODE_MASK + 1) * np.arange(SEEN_NODES)


def clues(word: str) -> tuple[str, str, str]:
    """The names of a word's vectors. `UNK` stands for many words, so its spelling is no clue."""
    if word == "UNK":
        return "", "", ""
    word = "".join("0" if letter.isdigit() else letter for letter in word.lower())
    return f"w {word}", f"3 {word[-3:]}", f"2 {word[-2:]}"


class Weights(NamedTuple):
    """The first `CLUES` rows of `clues` stand for those that were never seen."""

    clues: Singles
    inputs: Singles
    gate_bias: Singles
    recurrent: Singles
    hidden: Singles
    nodes: Singles
    moves: Singles
    move_bias: Singles
    tags: Singles
    next_tags: Singles


def shapes(clue_count: int, move_count: int, sizes: Sequence[int]) -> list[tuple[int, ...]]:
    """Those of `Weights`, for the sizes of a word's vector, the state and the hidden layer."""
    word, state, hidden = sizes
    return [
        (CLUES + clue_count, word),
        (word, 3 * state),
        (3 * state,),
        (state, 3 * state),
        (state, hidden),
        (SEEN_NODES * (NODE_MASK + 1), hidden),
        (hidden, move_count),
        (move_count,),
        (state, len(TAGS)),
        (hidden, len(TAGS)),
    ]


class Step(NamedTuple):
    """The GRU's new state, and what the gradient needs of the way there."""

    state: Singles
    gates: Singles
    candidate: Singles
    carried: Singles


def step(weights: Weights, state: Singles, inputs: Singles) -> Step:
    """`inputs` are words' vectors that have been through `weights.inputs` and its bias."""
    size, carried = state.shape[1], state @ weights.recurrent
    # The logistic function by way of tanh, which cannot overflow.
    gates = np.tanh((inputs[:, : 2 * size] + carried[:, : 2 * size]) * _HALF) * _HALF + _HALF
    carried = carried[:, 2 * size :]
    candidate = np.tanh(inputs[:, 2 * size :] + gates[:, :size] * carried)
    return Step(candidate + gates[:, size:] * (state - candidate), gates, candidate, carried)


def node_rows(stacks: Stacks) -> Indices:
    rows: Indices = (stacks[:, None] >> _SHIFTS & NODE_MASK) + _ROWS
    return rows


def hidden_layer(weights: Weights, state: Singles, stacks: Stacks) -> Singles:
    hidden: Singles = state @ weights.hidden + weights.nodes[node_rows(stacks)].sum(1)
    return np.maximum(hidden, 0, out=hidden)


def softmax(scores: Singles) -> Singles:
    found: Singles = np.exp(scores - scores.max(1, keepdims=True))
    found /= found.sum(1, keepdims=True)
    return found
