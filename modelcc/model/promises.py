"""Withdraws a promise that was made for some hooks only, wherever another hook could rely on it.

That lets a syntax use summaries for its own hooks, and stay right when a user adds more.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from modelcc.model.records import Definition, classes_in


def with_valid_promises(definitions: Mapping[type, Definition]) -> dict[type, Definition]:
    @cache
    def within_reach_of_others(functions: tuple[Any, ...]) -> set[type]:
        found = [cls for cls in definitions if _has_other_hook(definitions[cls], functions)]
        seen = set(found)
        for cls in found:
            held = {c for member in definitions[cls].members for c in classes_in(member.shape)}
            found += held - seen
            seen |= held
        return seen

    def holds(cls: type, only_for: tuple[Any, ...] | None) -> bool:
        return only_for is None or cls not in within_reach_of_others(only_for)

    def kept(cls: type, promise: Any) -> Any:
        return promise if promise and holds(cls, promise.only_for) else None

    return {
        cls: definition._replace(
            summaries=tuple(s for s in definition.summaries if holds(cls, s.only_for)),
            members=tuple(
                member._replace(unread=kept(cls, member.unread), fold=kept(cls, member.fold))
                for member in definition.members
            ),
        )
        for cls, definition in definitions.items()
    }


def _has_other_hook(definition: Definition, functions: tuple[Any, ...]) -> bool:
    """A hook on a reference member gets whole elements, so no promise concerns it."""
    hooks = [hook for member in definition.members if not member.reference for hook in member.hooks]
    return any(hook.function not in functions for hook in [*hooks, *definition.hooks])
