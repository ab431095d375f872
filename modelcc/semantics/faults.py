"""Why a tree is no reading. A search meets many faults and reports one, so they are made lazily."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from modelcc.errors import ParseError, excerpt, quoted, suggestion
from modelcc.model.records import Hook, Keys, Member, Written
from modelcc.model.tree import is_element, items_of, member_names, span_of
from modelcc.semantics.scopes import Resolver, Scope
from modelcc.text import Span

Fault: TypeAlias = Callable[[], ParseError]

_MOST_HINTS = 20  # For one tree. Each takes a search through all its names.


def unknown_name(resolver: Resolver, name: Any, scope: Scope, qualifier: Any) -> ParseError:
    place, written = span_of(name), name.written
    assert place is not None
    problem = f"there is no {written.__name__} called {quoted(place.text)}"
    if qualifier is not None and (outer := span_of(qualifier)):
        problem += f" in {quoted(outer.text)}"
    resolver.failures += 1
    if resolver.failures > _MOST_HINTS:
        return ParseError(place, problem)
    scopes = scope.parts() if qualifier else scope.visible()
    text = _spelled(name.values)
    hint = (
        _other_kind(resolver, text, scopes)
        or _out_of_sight(resolver, name)
        or suggestion(text, _names_in(resolver, scopes, written))
    )
    return ParseError(place, f"{problem}; {hint}" if hint else problem)


def _names_in(resolver: Resolver, scopes: list[Scope], written: Written) -> list[str]:
    found = resolver.declared(written, scopes)
    return [_key_of(keys, resolver.target(target)) for keys, target in found]


def _other_kind(resolver: Resolver, text: str, scopes: list[Scope]) -> str:
    """The name may be declared, but for a class that the reference does not take."""
    found = (t for around in scopes for keys in around.names.values() for t in keys.get(text, ()))
    kind = next((type(resolver.target(target)).__name__ for target in found), None)
    return f"the element of that name is of the class {kind}" if kind else ""


def _out_of_sight(resolver: Resolver, name: Any) -> str:
    """The name may be declared, but inside some other scope."""
    for owner, scope in resolver.scopes.items():
        if resolver.inside(name, scope):
            element = resolver.target(owner)
            kind, place = type(element).__name__, span_of(element)
            if owner >= 0 and place:
                return f"there is one inside the {kind} at line {place.line}"
            return f"there is one inside {'another' if owner >= 0 else 'a known'} {kind}"
    return ""


def _key_of(keys: Keys, element: object) -> str:
    return _spelled(getattr(element, name) for name in keys.members)


def _spelled(values: Iterable[Any]) -> str:
    """A key's values for a message, without their delimiters."""
    return " ".join(_words(item) for value in values for item in items_of(value))


def _words(value: Any) -> str:
    if place := span_of(value):
        return place.text
    if is_element(value):
        return _spelled(getattr(value, name) for name in member_names(value) or ())
    return "" if value is None else str(getattr(value, "value", value))


def duplicate_key(keys: Keys, element: object, first: Span, second: Span) -> ParseError:
    problem = f"{keys.family.__name__} {quoted(_key_of(keys, element))} is declared twice"
    details = [f"The first is at line {first.line}, column {first.column}:", excerpt(first)]
    return ParseError(second, problem, details=details)


def no_candidate(cls: type, member: Member, place: Span) -> ParseError:
    assert member.reference is not None
    wanted = " or ".join(target.__name__ for target in member.reference.targets)
    return ParseError(place, f"there is no {wanted} for {cls.__name__}.{member.name} to refer to")


def rejected(hook: Hook, place: Span) -> ParseError:
    text = quoted(place.text) if place.text else "the empty element here"
    if hook.is_constraint:
        return ParseError(place, f"{text} fails the constraint {hook.name}")
    return ParseError(place, f"the estimator {hook.name} gives {text} probability 0")


def impossible(place: Span) -> ParseError:
    return ParseError(place, f"the factors of {quoted(place.text)} combine to a degree of 0")
