"""The annotations that carry the user's functions, and how they are found on a class."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from types import MethodType
from typing import Any, Generic, TypeVar

from modelcc.errors import ModelError
from modelcc.model.base import Annotation

KNOWN_SUMMARIES: ContextVar[Any] = ContextVar("KNOWN_SUMMARIES", default=None)
"""While hooks run: each summary by its element's id and its function. A summary that reads its
members' then takes constant time, and does not recurse on the depth of the text."""


R = TypeVar("R")


class Function(Annotation, Generic[R]):
    """An annotation that is a function. It can decorate a method, which stays callable."""

    on_class = True
    adds_up = True

    def __init__(self, function: Callable[..., R], /) -> None:
        if not callable(function):
            hint = f"put @{self.name} on a method, or write {self.name}(function)"
            raise ModelError(self.name, f"{function!r} is not a function", hint)
        self.function = function

    def __get__(self, element: object, owner: type | None = None) -> Callable[..., R]:
        return self.function if element is None else MethodType(self.function, element)


class constraint(Function[R]):
    """Keeps a reading only if `test(element, context)` is true. `context` may be left out."""

    on_member = True


class estimator(Function[R]):
    """What `probability(function)` gives."""

    on_member = True


class setup(Function[R]):
    """Runs once on each element of a reading that is handed out, children first, once linked."""


class summary(Function[R]):
    """Promises that hooks further out depend on an element only through this method's value.

    The value is hashable. It comes from tokens and the members' summaries, never a reference.
    With `only_for`, the promise is for those hooks, and lapses wherever another can reach.
    """

    def __init__(
        self, function: Callable[..., R], /, *, only_for: Iterable[Any] | None = None
    ) -> None:
        super().__init__(function)
        self.only_for = _functions(only_for)

    def __get__(self, element: object, owner: type | None = None) -> Callable[..., R]:
        return self.function if element is None else MethodType(self._known, element)

    def _known(self, element: object) -> Any:
        known, key = KNOWN_SUMMARIES.get(), (id(element), self.function)
        if known is None:
            return self.function(element)
        return known[key] if key in known else known.compute(element, self.function)


def _functions(hooks: Any) -> tuple[Any, ...] | None:
    """Hooks may be given as their annotations, and one alone without a list."""
    if hooks is None:
        return None
    given = [hooks] if callable(hooks) else hooks
    return tuple(hook.function if isinstance(hook, Function) else hook for hook in given)


class fold(Annotation):
    """Promises that hooks and summaries see of a list only `reduce(step, items, initial)`.

    That value is hashable. Lists with equal values are then one case for the search.
    `only_for` limits it as it does a summary.
    """

    on_member = True

    def __init__(
        self,
        step: Callable[[Any, Any], Any],
        initial: Any = None,
        *,
        only_for: Iterable[Any] | None = None,
    ) -> None:
        self.step = step
        self.initial = initial
        self.only_for = _functions(only_for)


class Unread(Annotation):
    on_member = True

    def __init__(self, only_for: Iterable[Any] | None = None) -> None:
        self.only_for = _functions(only_for)

    def __call__(self, *, only_for: Iterable[Any] | None = None) -> "Unread":  # type: ignore[override]
        return Unread(only_for)


unread = Unread()
"""Promises that no hook or summary reads a member, so its readings need not be told apart.

`unread(only_for=hooks)` is limited as a summary is.
"""


def decorated_methods(cls: type) -> Iterator[Function[Any]]:
    """Base classes' first. A plain method that overrides one takes over its role."""
    kinds: dict[str, type[Function[Any]]] = {}
    for base in reversed(cls.__mro__):
        kinds |= {name: type(v) for name, v in vars(base).items() if isinstance(v, Function)}
    for name, kind in kinds.items():
        if (method := getattr(cls, name)) is not None:
            yield kind(method)


def takes_context(annotation: Function[Any], where: str) -> bool:
    """Whether the function has a second parameter. Raises `ModelError` if it cannot be called."""
    try:
        signature = inspect.signature(annotation.function)
    except ValueError:  # Some built-in functions do not say.
        return False
    counts = (1,) if isinstance(annotation, summary) else (2, 1)
    for count in counts:
        try:
            signature.bind(*range(count))
        except TypeError:
            continue
        return count == 2
    wanted = "the element alone" if counts == (1,) else "the element, and if needed the context"
    raise ModelError(
        where, f"{name_of(annotation.function)} has the wrong parameters", f"take {wanted}"
    )


def name_of(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)
