"""Where the choices of a sample come from."""

import random
from collections.abc import Iterable
from itertools import accumulate
from typing import Protocol


class Dice(Protocol):
    """A source of choices. The first option is always the simplest."""

    def pick(self, weights: list[float]) -> int: ...


class Odds(list[float]):
    """Weights that are picked from again and again. With their running sums that is a bisection."""

    def __init__(self, weights: Iterable[float]) -> None:
        super().__init__(weights)
        self.sums = list(accumulate(self))


class SeededDice:
    def __init__(self, seed: int | None) -> None:
        self._random = random.Random(seed)

    def pick(self, weights: list[float]) -> int:
        odds = weights if isinstance(weights, Odds) else Odds(weights)
        return self._random.choices(range(len(odds)), cum_weights=odds.sums)[0]


def pick_evenly(dice: Dice, options: int) -> int:
    return dice.pick([1.0] * options) if options > 1 else 0
