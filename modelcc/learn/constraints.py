"""Checks the constraints of an element that comes without a text, as far as that can be done."""

from typing import Any, NoReturn

from modelcc.model.records import Hook
from modelcc.model.tree import span_of, walk
from modelcc.semantics.context import LookedOut
from modelcc.semantics.roles import Semantics
from modelcc.semantics.summaries import Summaries


class _NoContext:
    """Most constraints that take a context never read it. This ends the call of one that does."""

    def __getattr__(self, name: str) -> NoReturn:
        raise LookedOut


class Constraints:
    def __init__(self, semantics: Semantics) -> None:
        self._hooks: dict[type, list[Hook]] = {}
        for role in semantics.roles:
            if hooks := [check.hook for check in role.checks if check.is_constraint]:
                self._hooks[role.definition.cls] = hooks

    def first_broken(self, root: Any) -> tuple[Hook, Any] | None:
        """With its element. Inner ones go first, since those further out may rely on them."""
        if not self._hooks:
            return None
        with Summaries().in_use():
            for element in reversed(list(walk(root))):
                for hook in self._hooks.get(type(element), ()):
                    if _rejects(hook, element):
                        return hook, element
        return None


def _rejects(hook: Hook, element: Any) -> bool:
    arguments = (element, _NoContext()) if hook.takes_context else (element,)
    try:
        return not hook.function(*arguments)
    except LookedOut:
        return False
    except ValueError:
        if span_of(element) is None:  # That is what `span` raises for an element made by hand.
            return False
        raise
