"""Where the choices of a sample come from."""

import random
from bisect import bisect
from collections.abc import Iterable
from functools import lru_cache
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
        # Of `Random`'s methods, only this one promises the same numbers in every Python version.
        sums = (weights if isinstance(weights, Odds) else Odds(weights)).sums
        return bisect(sums, self._random.random() * sums[-1], hi=len(sums) - 1)


def pick_evenly(dice: Dice, options: int) -> int:
    return dice.pick(_even(options)) if options > 1 else 0


@lru_cache(maxsize=128)
def _even(options: int) -> Odds:
    return Odds([1.0] * options)
