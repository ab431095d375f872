"""What a hook is told, and how the search finds out how far it looks."""

import math
from typing import TYPE_CHECKING, Any, Literal

import cython

from modelcc.errors import ModelError
from modelcc.text import Source, Span
from modelcc.uncertainty import fraction

if not cython.compiled:
    from math import log

    from modelcc.semantics.roles import Check

if TYPE_CHECKING:
    import networkx

PARENT, WHOLE = 1, 2
"""How far beyond its own element a hook has been seen to look."""


class LookedOut(BaseException):
    """Ends a call of a hook that looked further than the search had allowed for."""


class Context:
    """The second argument of a hook.

    Attributes:
        reference: In a hook on a reference member, the target that is being tried, if any.
    """

    reference: "Reference | None"
    has_looked_out: bool
    _source: Source
    _start: int
    _end: int
    _check: Check
    _reaches: dict[Check, int] | None
    _tree: Any
    _index: int
    _is_void: bool

    @property
    def text(self) -> str:
        """The whole input."""
        return self._source.text

    @property
    def span(self) -> Span:
        return Span(self._source, self._start, self._end)

    @property
    def parent(self) -> Any:
        """The element that holds this one; `None` for the root."""
        return self._look_out(PARENT).parent_of(self._index)

    @property
    def root(self) -> Any:
        return self._look_out(WHOLE).root

    @property
    def graph(self) -> "networkx.MultiDiGraph[int]":
        """The abstract syntax graph, as `Reading.to_networkx` gives it."""
        return self._look_out(WHOLE).graph()  # type: ignore[no-any-return]

    def _look_out(self, reach: int) -> Any:
        self.has_looked_out = True
        if self._reaches is not None and self._reaches.get(self._check, 0) < reach:
            self._reaches[self._check] = reach
            self._is_void = True
        if self._is_void or self._tree is None:
            self._is_void = True
            raise LookedOut
        return self._tree


def run_hook(context: Context, element: Any) -> Any:
    try:
        result = context._check.function(element, context)
    finally:
        if context._is_void:  # Even if the hook caught it.
            raise LookedOut
    return result


def new_context(
    check: Check,
    source: Source,
    start: int,
    end: int,
    reaches: dict[Check, int] | None,
    tree: Any,
    index: int,
    reference: "Reference | None",
) -> Context:
    """`tree` is `None` while there is no whole tree. With no `reaches`, hooks may look out."""
    context = Context.__new__(Context)
    context._check, context._source, context._start, context._end = check, source, start, end
    context._reaches, context._tree, context._index = reaches, tree, index
    context.has_looked_out = context._is_void = False
    context.reference = reference
    if reference is not None:
        reference._context = context
    return context


def cost_of(check: Check, result: Any) -> float:
    """The negative logarithm of what a hook returned; infinite if that rules the reading out."""
    if check.is_constraint:
        return 0.0 if result is True or _truth(check, result) else math.inf
    try:
        value = result if type(result) is float and 0.0 <= result <= 1.0 else fraction(result)
    except ValueError as error:
        raise bad_estimate(check.hook.name, error) from None
    return 0.0 - log(value) if value else math.inf


def _truth(check: Check, result: Any) -> bool:
    try:
        return bool(result)
    except (TypeError, ValueError):
        problem = f"its result, of the type {type(result).__name__}, is neither true nor false"
        raise ModelError(check.hook.name, problem, "return a bool") from None


def bad_estimate(where: str, error: ValueError) -> ModelError:
    return ModelError(where, f"as an estimator's result, {error}", "return a probability")


class Reference:
    """One candidate for a reference.

    Attributes:
        target: The element.
        span: Where it stands; `None` for a known element that was not parsed.
        kind: "recursive" if it is or contains the owner; else whether it comes before or after.
        distance: Characters between its start and the owner's; infinite if it is in another text.
    """

    __slots__ = ("_context", "_ends", "distance", "kind", "span", "target")
    _context: Context

    def __init__(
        self,
        target: Any,
        span: Span | None,
        kind: Literal["anaphoric", "cataphoric", "recursive"],
        distance: float,
        ends: tuple[int, int] = (-1, -1),
    ) -> None:
        self.target, self.span, self.kind, self.distance = target, span, kind, distance
        self._ends = ends

    @property
    def graph_distance(self) -> float:
        """Tree edges between the owner and the target; infinite for a known one."""
        return self._context._look_out(WHOLE).path_between(*self._ends)[1]  # type: ignore[no-any-return]

    @property
    def enclosing(self) -> Any:
        """The smallest element that contains both; `None` for a known target."""
        return self._context._look_out(WHOLE).path_between(*self._ends)[0]

    def __repr__(self) -> str:
        return f"<{self.kind} reference to {self.span or type(self.target).__name__}>"
