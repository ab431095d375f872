"""Members that hold plain values: how each type is written, and how its text is converted."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from enum import Enum
from typing import Any, Literal, get_args, get_origin

from modelcc.errors import ModelError
from modelcc.model.annotations import pattern
from modelcc.model.checks import token_regex
from modelcc.model.records import Constant, Token

_INTEGER = r"[+-]?\d+"
_NUMBER = r"[+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?"
# `\w` leaves out combining marks: the accents of decomposed letters, and many scripts' vowels.
_MARKS = (
    r"\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0971-\u0df3"
    r"\u0e31-\u0e3a\u0e47-\u0e4e\u3099\u309a"
)
_IDENTIFIER = rf"[^\W\d][\w{_MARKS}]*"


def _decimal(text: str) -> Decimal:
    try:
        return Decimal(text)
    except ArithmeticError:
        raise ValueError(f"{text!r} is not a decimal number") from None


_PARSERS: dict[Any, Callable[[str], Any]] = {int: int, float: float, Decimal: _decimal, str: str}


class FirstOf:
    """Converts text with the first parser that accepts it."""

    def __init__(self, parsers: tuple[Callable[[str], Any], ...]) -> None:
        self.parsers = parsers

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FirstOf) and self.parsers == other.parsers

    def __hash__(self) -> int:
        return hash(self.parsers)

    def __call__(self, text: str) -> Any:
        for parse in self.parsers[:-1]:
            try:
                return parse(text)
            except ValueError:
                if parse is int and re.fullmatch(_INTEGER, text) and float in self.parsers:
                    raise  # It is too long for `int`, and as a float it would be infinite.
        return self.parsers[-1](text)


class _Lookup:
    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = values

    def __call__(self, text: str) -> Any:
        if text not in self.values:
            raise ValueError(f"{text!r} is not one of {', '.join(map(repr, self.values))}")
        return self.values[text]


def is_scalar(hint: Any) -> bool:
    if get_origin(hint) is Literal:
        return True
    return isinstance(hint, type) and (hint in _PARSERS or issubclass(hint, bool | Enum))


def plain_shapes(hints: Sequence[Any], name: str, where: str) -> list[Token | Constant]:
    """How a union of scalar types is written when it has no pattern."""
    shapes: list[Token | Constant] = []
    # One token for all the numeric types, or 1.5 could also be the two numbers 1 and .5.
    if numeric := [hint for hint in hints if hint in (int, float, Decimal)]:
        regex = re.compile(_INTEGER if numeric == [int] else _NUMBER)
        shapes.append(Token(name, regex, parse=_parser(numeric, where), description="a number"))
    if str in hints:
        shapes.append(Token(name, re.compile(_IDENTIFIER), keywords=False, description="a name"))
    for hint in hints:
        if hint not in _PARSERS:
            shapes += [Constant(*constant) for constant in _constants(hint, where).items()]
    return shapes


def pattern_token(declared: pattern, hints: Sequence[Any], name: str, where: str) -> Token:
    """The token for a pattern whose value has one of these types."""
    is_matcher = callable(declared.source)
    source: Any = declared.source if is_matcher else token_regex(declared.source, where)
    if declared.convert is not None and not callable(declared.convert):
        raise ModelError(where, f"convert={declared.convert!r} is not callable", "give a function")
    if declared.token_name is not None:
        name = declared.token_name
        if not (isinstance(name, str) and name.isidentifier()):
            problem = f"name={name!r} cannot name a token"
            raise ModelError(where, problem, 'give an identifier, such as name="date"')
    parse = None
    if declared.convert is None and hints and not any(hint in (Any, object) for hint in hints):
        if all(map(is_scalar, hints)):
            parse = _parser(hints, where)
        elif not is_matcher:
            unknown = next(hint for hint in hints if not is_scalar(hint))
            problem = f"there is no standard way to make a {type_name(unknown)} from text"
            raise ModelError(where, problem, "say how with pattern(..., convert=function)")
    token = Token(name, source, declared.convert, parse, declared.keywords, declared.every_length)
    return token._replace(learn=where if declared.learn else "", format=declared.format)


def type_name(hint: Any) -> str:
    return hint.__name__ if isinstance(hint, type) else str(hint).replace("typing.", "")


def _parser(hints: Sequence[Any], where: str) -> Callable[[str], Any] | None:
    if list(hints) == [str]:
        return None
    strictest_first = sorted(hints, key=lambda hint: (hint is str, hint is not int))
    parsers = [_PARSERS.get(hint) or _Lookup(_constants(hint, where)) for hint in strictest_first]
    return parsers[0] if len(parsers) == 1 else FirstOf(tuple(parsers))


def _constants(hint: Any, where: str) -> dict[str, Any]:
    if hint is bool:
        return {"true": True, "false": False}
    values = list(hint) if isinstance(hint, type) else get_args(hint)  # type: ignore[call-overload]
    constants = {value.value if isinstance(value, Enum) else value: value for value in values}
    for text in constants:
        if not isinstance(text, str) or not text:
            problem = f"{text!r} in {type_name(hint)} is not a literal that can be read"
            raise ModelError(where, problem, "use strings that are not empty")
    return constants
