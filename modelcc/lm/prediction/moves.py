"""The predictive parser's moves. Each word makes one: it pops some nodes, then pushes some.

On a correct stack a word pops at most one node, the one that it fills or begins, and pushes what
the elements that it opens still lack. Deeper pops take back what earlier words had suggested.
"""

from collections.abc import Sequence

import numpy as np

from modelcc.lm.arrays import Singles
from modelcc.lm.prediction.network import Indices
from modelcc.lm.prediction.nodes import BITS, DEPTH, STACK_MASK, Stacks, due, unpacked

POPS = (0, 1, 2, DEPTH)

_PREDICTIONS = np.arange(4, dtype=np.uint8)[:, None]


class Moves:
    """Every one of `POPS` with every one of `pushes`, which are stacks themselves."""

    def __init__(self, pushes: Sequence[int]) -> None:
        if not all(isinstance(push, int) and 0 <= push <= STACK_MASK for push in pushes):
            raise ValueError("a move pushes something that is no stack")
        self.pushes = list(pushes)
        self._pushed = np.tile(np.array(pushes, np.int64), len(POPS))
        self._raised = np.tile([BITS * len(unpacked(push)) for push in pushes], len(POPS))
        self._lowered = BITS * np.repeat(POPS, len(pushes))
        self._pop_shifts = BITS * np.array(POPS)
        # What is due after a move depends only on its push and on what is due below that.
        after = _PREDICTIONS | due(np.array(pushes, np.int64))
        self._due_after = after.astype(np.uint8)

    def __len__(self) -> int:
        return len(self._pushed)

    def results(self, stacks: Stacks, moves: Indices) -> Stacks:
        """The stacks after the moves. The two arrays are broadcast."""
        raised = self._raised[moves]
        kept = stacks >> self._lowered[moves] & STACK_MASK >> raised
        results: Stacks = kept << raised | self._pushed[moves]
        return results

    def taken(self, stacks: Stacks, probabilities: Singles) -> Stacks:
        """The stacks after the likeliest move among those with the likeliest prediction.

        Many moves share a prediction, so the single likeliest one often has a minority's.
        """
        below = due(stacks[:, None] >> self._pop_shifts)
        agrees = self._due_after[below].reshape(len(stacks), 1, -1) == _PREDICTIONS
        shares = agrees * probabilities[:, None]
        best = shares[np.arange(len(stacks)), shares.sum(2).argmax(1)]
        return self.results(stacks, best.argmax(1))
