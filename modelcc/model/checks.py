"""Checks on the arguments of annotations, worded for the class or member that carries them."""

import math
import re
from collections.abc import Iterable, Sequence
from numbers import Real
from re import _parser  # type: ignore[attr-defined, unused-ignore]
from typing import Any, get_args

from modelcc.errors import ModelError, suggestion
from modelcc.model import annotations as a
from modelcc.model.base import Annotation
from modelcc.model.hooks import fold
from modelcc.model.records import Skip
from modelcc.uncertainty import Calculus


def check_annotation(annotation: Annotation, where: str, *, on_class: bool) -> None:
    if not (annotation.on_class if on_class else annotation.on_member):
        here, there = ("class", "member") if on_class else ("member", "class")
        problem = f"{annotation.name} does not apply to a {here}"
        raise ModelError(where, problem, f"put it on a {there}")
    match annotation:
        case a.prefix() | a.suffix() | a.separator():
            _check_parts(annotation.parts, where)
        case a.flag(text=text) if not isinstance(text, str) or not text.strip():
            raise ModelError(where, f"flag({text!r}) has no literal", 'write flag("word")')
        case a._reference():
            _check_path(annotation.path, annotation.root, where)
            if annotation.implicit and annotation.path:
                raise ModelError(where, "an implicit reference has no text", "remove its path")
        case a.repeat():
            _check_repeat(annotation, where)
        case a.position():
            for place in annotation.places or [None]:
                _check_one_of(place, get_args(a.Place), "a place", where)
            _check_one_of(annotation.separator, get_args(a.SeparatorPolicy), "a policy", where)
        case a.priority(value=value) if not isinstance(value, Real) or math.isnan(value):
            raise ModelError(where, f"the priority {value!r} is not a number", "write priority(1)")
        case a.associativity():
            _check_one_of(annotation.side, get_args(a.Side), "an associativity", where)
        case a.composition():
            _check_one_of(annotation.policy, get_args(a.Policy), "a composition", where)
        case a.probability():
            _check_probability(annotation, where)
        case a.Table(scorer=function) | fold(step=function) if not callable(function):
            raise ModelError(where, f"{function!r} is not callable", "give a function")


def calculus_of(given: Any, where: str) -> Calculus[Any]:
    """A calculus may be given as its class."""
    found = given() if isinstance(given, type) and issubclass(given, Calculus) else given
    if not isinstance(found, Calculus):
        hint = "give a subclass of modelcc.uncertainty.Calculus, or an instance of one"
        raise ModelError(where, f"{given!r} is not a calculus", hint)
    return found


def compile_regex(source: Any, where: str) -> re.Pattern[str]:
    if not isinstance(getattr(source, "pattern", source), str):
        raise ModelError(where, f"{source!r} is not a regex", "give a string or an re.Pattern")
    try:
        return re.compile(source)
    except re.error as error:
        problem = f"the regex {source!r} is not valid ({error})"
        raise ModelError(where, problem, "mend it, or pass plain text through re.escape") from None


def token_regex(source: Any, where: str) -> re.Pattern[str]:
    regex = compile_regex(source, where)
    if _parser.parse(regex.pattern, regex.flags).getwidth()[0] == 0:
        problem = f"the pattern {regex.pattern!r} matches the empty string"
        raise ModelError(where, problem, "make it take a character, and make the member optional")
    return regex


def skip_regexes(sources: Iterable[Any], where: str) -> Skip:
    return tuple(compile_regex(source, where) for source in sources if source is not None)


def _check_parts(parts: Sequence[object], where: str) -> None:
    for part in parts:
        if isinstance(part, a.optional):
            _check_parts(part.parts, where)
        elif isinstance(part, re.Pattern):
            token_regex(part, where)
        elif part == "":
            raise ModelError(where, "a delimiter is empty", "leave it out")
        elif not isinstance(part, str | a.LineEnd):
            hint = "give text, optional(...), NEWLINE or an re.Pattern"
            raise ModelError(where, f"{part!r} is not a delimiter", hint)


def _check_path(separator: object, root: object, where: str) -> None:
    for name, text in (("path", separator), ("root", root)):
        if text is not None and not (isinstance(text, str) and text.strip()):
            raise ModelError(where, f"{name}={text!r} is not a separator", f'write {name}="."')
    if root is not None and separator is None:
        raise ModelError(where, "only a path can start at the root", 'add path="."')


def _check_one_of(value: object, allowed: Sequence[str], what: str, where: str) -> None:
    if value not in allowed:
        hint = "use " + " or ".join(map(repr, allowed))
        raise ModelError(where, f"{value!r} is not {what}", hint)


def _check_repeat(bounds: a.repeat, where: str) -> None:
    low, high = bounds.min, bounds.min if bounds.max is None else bounds.max
    if not (isinstance(low, int) and isinstance(high, int) and 0 <= low <= high):
        problem = f"no list has at least {bounds.min!r} and at most {bounds.max!r} items"
        raise ModelError(where, problem, "give whole numbers with 0 <= min <= max")
    if bounds.more is not None:
        _check_fraction(bounds.more, where)


def _check_probability(declared: a.probability, where: str) -> None:
    frequency = declared.frequency
    if (declared.value is None) == (frequency is None):
        raise ModelError(where, "probability takes one argument", "give a value or a frequency")
    if frequency is None:
        _check_fraction(declared.value, where)
    elif not (isinstance(frequency, Real) and 0 <= frequency < math.inf):
        raise ModelError(where, f"the frequency {frequency!r} is not a count", "give 0 or more")


def _check_fraction(value: Any, where: str) -> None:
    if not (isinstance(value, Real) and 0 <= float(value) <= 1):
        hint = "give a number from 0 to 1, or a count as probability(frequency=...)"
        raise ModelError(where, f"{value!r} is not a probability", hint)


def unknown_member(where: str, name: object, members: Iterable[str]) -> ModelError:
    members = list(members)
    hint = suggestion(str(name), members) or f"its members are: {', '.join(members) or 'none'}"
    return ModelError(where, f"there is no member {name!r}", hint)
