"""Virtual nodes, stacks of them, and what every predictor says about a prefix.

A stack is one integer with four bits for each node, the nearest in the lowest bits. So NumPy can
push and pop for thousands of sentences at once.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Labels: TypeAlias = NDArray[np.uint8]
Stacks: TypeAlias = NDArray[np.int64]

VERB, NOUN = 1, 2
STATES = 64
BITS, DEPTH = 4, 15
NODE_MASK, STACK_MASK = (1 << BITS) - 1, (1 << BITS * DEPTH) - 1

_LOWEST_BITS = STACK_MASK // NODE_MASK


class Node(IntEnum):
    """Something that must still come. Its two lowest bits are `VERB`, `NOUN` or neither."""

    VERB_HEAD = 0 + VERB  # After an auxiliary or an adverb.
    PREDICATE = 4 + VERB
    INFINITIVE = 8 + VERB
    CLAUSE = 12 + VERB
    NOUN_HEAD = 0 + NOUN  # After a determiner or an adjective.
    SUBJECT = 4 + NOUN
    PREPOSITIONAL_OBJECT = 8 + NOUN
    NOMINAL = 12 + NOUN
    ADJECTIVE = 4
    MARKER = 8  # A preposition, a subordinator or "to".
    OTHER = 12


def packed(nodes: Iterable[Node]) -> int:
    """From the nearest node to the farthest. Those past `DEPTH` are dropped."""
    return sum(node << BITS * depth for depth, node in enumerate(nodes)) & STACK_MASK


def unpacked(stack: int) -> tuple[Node, ...]:
    return tuple(Node(stack >> shift & NODE_MASK) for shift in range(0, stack.bit_length(), BITS))


def due(stacks: Any) -> Any:
    """The `VERB` and `NOUN` bits of a stack, or of each in an array."""
    verbs, nouns = stacks & _LOWEST_BITS * VERB, stacks & _LOWEST_BITS * NOUN
    return (verbs != 0) * VERB | (nouns != 0) * NOUN


def states_of(stacks: Stacks) -> Labels:
    """The nearest node, and below it in the two lowest bits what is due anywhere."""
    states: Labels = ((stacks & NODE_MASK) << 2 | due(stacks)).astype(np.uint8)
    return states


def nearest_nodes(states: Any) -> Any:
    """The `Node` in each of an array of states; 0 where nothing is due."""
    return states >> 2 & NODE_MASK


class Predictor(Protocol):
    """What a language model needs. An answer may depend only on the words before it."""

    def predict(self, words: Sequence[str]) -> Labels:
        """The `VERB` and `NOUN` bits of each prefix, from the empty one to the whole."""

    def predict_all(self, sentences: Iterable[Sequence[str]]) -> Labels:
        """The same for each sentence, end to end."""


class StackPredictor(ABC):
    """A predictor that reads its answers off a stack of virtual nodes."""

    @abstractmethod
    def stacks_all(self, sentences: Iterable[Sequence[str]]) -> Stacks:
        """The stack after each prefix of each sentence, the empty ones included."""

    def virtual_nodes(self, words: Sequence[str]) -> tuple[Node, ...]:
        """What must still come after these words, the nearest first."""
        return unpacked(int(self.stacks_all([words])[-1]))

    def predict(self, words: Sequence[str]) -> Labels:
        """The `VERB` and `NOUN` bits of each prefix, from the empty one to the whole."""
        return self.predict_all([words])

    def predict_all(self, sentences: Iterable[Sequence[str]]) -> Labels:
        """The same for each sentence, end to end."""
        return self.states_all(sentences) & np.uint8(VERB | NOUN)

    def states(self, words: Sequence[str]) -> Labels:
        """Finer labels, below `STATES`: four times the nearest node, plus the prediction."""
        return self.states_all([words])

    def states_all(self, sentences: Iterable[Sequence[str]]) -> Labels:
        """The same for each sentence, end to end."""
        return states_of(self.stacks_all(sentences))
