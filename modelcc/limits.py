"""Bounds on the work that one call may do."""

from attrs import field, frozen, validators

_POSITIVE = validators.optional(validators.gt(0))


@frozen
class Limits:
    """A call that passes one of these raises `LimitError`. `None` lifts a limit.

    Attributes:
        length: Characters of input.
        items: Chart size, in items and the links between them.
        candidates: Readings and partial readings that a search with hooks may try.
        seconds: Time for one call.
    """

    length: int | None = field(default=250_000_000, validator=_POSITIVE)
    items: int | None = field(default=100_000_000, validator=_POSITIVE)
    candidates: int | None = field(default=200_000, validator=_POSITIVE)
    seconds: float | None = field(default=None, validator=_POSITIVE)
