"""Calls a matcher, and checks what it returns before compiled code reads it."""

import operator
from typing import Any

from modelcc.errors import ModelError
from modelcc.text import Default, Match

_TEXT = Default.TEXT


def matches(token: Any, text: str, start: int) -> list[Match]:
    """A matcher's results, checked. The same token twice is one token, with the higher weight."""
    results = token.source(text, start)
    if type(results) is tuple and len(results) < 2:  # The usual case needs no search for rivals.
        for only in results:
            match = _checked(token, only, start, len(text))
            return [match] if match.probability > 0 else []
        return []
    if results is None or isinstance(results, Match) or not hasattr(results, "__iter__"):
        raise _misbehaves(token, f"returned {results!r}", "yield each Match, or return a list")
    by_end: dict[int, list[Match]] = {}
    for result in results:
        match = _checked(token, result, start, len(text))
        rivals = by_end.setdefault(match.end, [])
        for index, rival in enumerate(rivals):
            if _are_equal(_value(rival, text, start), _value(match, text, start)):
                rivals[index] = rival if rival.probability >= match.probability else match
                break
        else:
            rivals.append(match)
    return [match for rivals in by_end.values() for match in rivals if match.probability > 0]


def _value(match: Match, text: str, start: int) -> tuple[type, Any]:
    value = text[start : match.end] if match.value is _TEXT else match.value
    return type(value), value


def _are_equal(one: Any, other: Any) -> bool:
    try:
        return bool(one == other)
    except ValueError:  # Arrays compare item by item, and the result has no truth value.
        return False


def _checked(token: Any, match: Any, start: int, length: int) -> Any:
    """The match, with an `int` and a `float` for whatever kinds of number it had."""
    if not isinstance(match, Match):
        raise _misbehaves(token, f"gave {match!r}", "yield Match(end, probability)")
    try:
        end, is_probability = operator.index(match.end), bool(0 <= match.probability <= 1)
        if is_probability and (end is not match.end or type(match.probability) is not float):
            match = Match(end, float(match.probability), match.value)
    except (TypeError, ValueError, ArithmeticError):
        raise _misbehaves(token, f"gave {match!r}", "give an offset and a number") from None
    if not start < end <= length:
        hint = f"give an end after the start and within the text, from {start + 1} to {length}"
        raise _misbehaves(token, f"gave the end {end} at offset {start}", hint)
    if not is_probability:
        raise _misbehaves(token, f"gave the probability {match.probability}", "give 0 to 1")
    return match


def _misbehaves(token: Any, problem: str, hint: str) -> ModelError:
    return ModelError(token.name, f"its matcher {problem}", hint)
