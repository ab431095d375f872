"""Bounds on the work that one call may do."""

import time
from typing import Any

from attrs import field, frozen, validators

from modelcc.errors import LimitError

# The core counts in 32 bits, and two arcs of a forest graph per link have to fit.
LARGEST_INDEX = 1_000_000_000

_POSITIVE: Any = validators.optional(validators.gt(0))


@frozen
class Limits:
    """A call that passes one of these raises `LimitError`. `None` lifts a limit.

    Attributes:
        length: Characters of input.
        items: Chart size, in items and the links between them.
        candidates: Readings that a search with hooks may try, beyond a first pass over the text.
            A partial one counts as 1, and a whole tree as 50, and 5 for each element.
        seconds: Time for one call.
    """

    length: int | None = field(default=250_000_000, validator=_POSITIVE)
    items: int | None = field(default=100_000_000, validator=_POSITIVE)
    candidates: int | None = field(default=1_000_000, validator=_POSITIVE)
    seconds: float | None = field(default=None, validator=_POSITIVE)


def allow_interrupt() -> None:
    """For a compiled loop with no `Budget`. Ctrl-C is only noticed in plain Python, like this."""


class Budget:
    """What one call may still spend.

    The compiled loops call `check` now and then. It is plain Python, so that is also when
    Ctrl-C is noticed and other threads get their turn.
    """

    __slots__ = ("_deadline", "_tried", "limits")

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.renew()

    def check(self, items: int = 0) -> None:
        limit = min(self.limits.items or LARGEST_INDEX, LARGEST_INDEX)
        if items > limit:
            hint = "make the model less ambiguous, parse the text in pieces"
            raise LimitError("items", limit, "the chart grew too large", hint)
        if self._deadline and time.monotonic() > self._deadline:
            raise LimitError("seconds", self.limits.seconds or 0, "the time ran out")

    def spend(self, candidates: float, hint: str) -> None:
        self._tried += candidates
        if self._tried > (limit := self.limits.candidates or 2**63):
            raise LimitError("candidates", limit, "the search tried too many readings", hint)
        self.check()

    def renew(self) -> None:
        """Starts the next call on a forest."""
        self._deadline = self.limits.seconds and time.monotonic() + self.limits.seconds
        self._tried = 0.0

    def check_length(self, length: int) -> None:
        limit = min(self.limits.length or LARGEST_INDEX, LARGEST_INDEX)
        if length > limit:
            raise LimitError("length", limit, "the text is too long")
