"""The probability of a token's text, for `pattern(learn=True)`.

Seen texts get their share, and unseen ones back off to a model of spelling (Witten and Bell 1991):
the more different texts were seen, the likelier is a new one.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

_HISTORY = 2
_SHORTEST_FIRST = range(_HISTORY, -1, -1)  # Where the contexts start in a history.
_EDGE = "\n"
_UNSEEN_CHARACTER = 1 / 200

LEAST_COUNT = 1e-200
"""A smaller one would underflow in the model of spelling."""


class _Followers(NamedTuple):
    """The characters that were seen after one context."""

    counts: dict[str, float]
    total: float
    kinds: float


class Words:
    """Called with a text, it gives the negative logarithm of its probability."""

    def __init__(self, counts: Mapping[str, float], backs_off: bool) -> None:
        self.counts = {text: count for text, count in counts.items() if count > LEAST_COUNT}
        self._total = sum(self.counts.values())
        self._novelty = _kinds(self.counts.values()) if backs_off else 0.0
        if not self.counts:  # A token that no example had is left to its spelling.
            self._novelty = 1.0

    def __call__(self, text: str) -> float:
        seen = self.counts.get(text, 0.0)
        spelled = math.log(self._novelty) + self._log_spelling(text) if self._novelty else -math.inf
        share = math.log(seen + math.exp(spelled)) if seen else spelled
        return math.log(self._total + self._novelty) - share

    def _log_spelling(self, text: str) -> float:
        log_total = 0.0
        for history, character in _characters(text):
            probability = _UNSEEN_CHARACTER
            for start in _SHORTEST_FIRST:
                if followers := self._spelling.get(history[start:]):
                    counts, total, kinds = followers
                    probability = (counts.get(character, 0) + kinds * probability) / (total + kinds)
            log_total += math.log(probability)
        return log_total

    @cached_property
    def _spelling(self) -> dict[str, _Followers]:
        """By context. New texts look like rare ones, so each text counts once."""
        following: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for text, count in self.counts.items():
            once = min(count, 1)
            for history, character in _characters(text):
                for start in _SHORTEST_FIRST:
                    following[history[start:]][character] += once
        return {
            context: _Followers(dict(row), sum(row.values()), _kinds(row.values()))
            for context, row in following.items()
        }


def _characters(text: str) -> Iterator[tuple[str, str]]:
    """Each character, and the end, with those just before it."""
    padded = _EDGE * _HISTORY + text + _EDGE
    for index in range(_HISTORY, len(padded)):
        yield padded[index - _HISTORY : index], padded[index]


def _kinds(counts: Iterable[float]) -> float:
    """How many different things were seen. One that is expected less than once counts in part."""
    return sum(min(count, 1) for count in counts)
