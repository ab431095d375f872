"""The probability of a token's text, for `pattern(learn=True)`.

Seen texts get their share, and unseen ones back off to a model of spelling (Witten and Bell 1991):
the more texts were seen only once, the likelier is a new one.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

_ORDER = 3
_EDGE = "\n"
_UNSEEN_CHARACTER = 1 / 200
_LEAST_COUNT = 1e-200  # A smaller one would underflow in the model of spelling.


class Words:
    """Called with a text, it gives the negative logarithm of its probability."""

    def __init__(self, counts: Mapping[str, float], backs_off: bool) -> None:
        self.counts = {text: count for text, count in counts.items() if count > _LEAST_COUNT}
        self._total = sum(self.counts.values())
        self._kinds = sum(min(count, 1) for count in self.counts.values())
        self._novelty = (self._kinds if backs_off else 0.0) if self._total else 1.0

    def __call__(self, text: str) -> float:
        seen = self.counts.get(text, 0.0)
        spelled = math.log(self._novelty) + self._log_spelling(text) if self._novelty else -math.inf
        share = math.log(seen + math.exp(spelled)) if seen else spelled
        return math.log(self._total + self._novelty) - share

    def _log_spelling(self, text: str) -> float:
        padded, total = _EDGE * (_ORDER - 1) + text + _EDGE, 0.0
        for index in range(_ORDER - 1, len(padded)):
            probability = _UNSEEN_CHARACTER
            for length in range(_ORDER):
                if (found := self._spelling.get(padded[index - length : index])) is not None:
                    following, count, kinds = found
                    probability = (following.get(padded[index], 0) + kinds * probability) / (
                        count + kinds
                    )
            total += math.log(probability)
        return total

    @cached_property
    def _spelling(self) -> dict[str, tuple[dict[str, float], float, float]]:
        """What follows each context. New texts look like rare ones, so each text counts once."""
        following: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for text, count in self.counts.items():
            padded = _EDGE * (_ORDER - 1) + text + _EDGE
            for index in range(_ORDER - 1, len(padded)):
                for length in range(_ORDER):
                    following[padded[index - length : index]][padded[index]] += min(count, 1)
        return {
            context: (dict(row), sum(row.values()), sum(min(count, 1) for count in row.values()))
            for context, row in following.items()
        }
