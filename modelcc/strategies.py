"""A Hypothesis strategy for the elements of a model. It needs the `hypothesis` package."""

from collections.abc import Iterable
from typing import Any, TypeVar

from hypothesis import reject
from hypothesis import strategies as st

from modelcc.parser import Parser

__all__ = ["elements"]

T = TypeVar("T")

_TRIES = 5
_FREE_CHOICES = 200
_MOST_TOKENS = 10_000


class _Draws:
    """Every option is as likely as any other, and shrinks towards the simplest."""

    def __init__(self, draw: st.DrawFn) -> None:
        self._draw, self._left = draw, _FREE_CHOICES

    def pick(self, weights: list[float]) -> int:
        self._left -= 1
        # Hypothesis has room for only so many choices, so from there on the text is wound up.
        return self._draw(st.integers(0, len(weights) - 1)) if self._left > 0 else 0


def elements(parser: Parser[T], known: Iterable[Any] = ()) -> st.SearchStrategy[T]:
    """Roots that meet the model's constraints and have their references resolved."""
    if not isinstance(parser, Parser):
        raise TypeError(f"elements takes what generate or load gives, and this is {parser!r}")
    attempt = parser._predicting().attempts(_MOST_TOKENS, list(known))

    @st.composite
    def roots(draw: st.DrawFn) -> T:
        for _ in range(_TRIES):
            if (root := attempt(_Draws(draw), None)) is not None:
                return root  # type: ignore[no-any-return]
        return reject()

    return roots()
