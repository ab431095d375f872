"""Numbers the skippings, terminals and requests for elements that layouts refer to."""

import re
from collections.abc import Hashable, Iterable
from typing import Any, Generic, NamedTuple, TypeVar

from modelcc.errors import ModelError
from modelcc.grammar.data import EndOfInput, LineBreak, Literal, Skipping, Terminal
from modelcc.model.annotations import NEWLINE, Part, optional
from modelcc.model.records import (
    Collection,
    Constant,
    Definition,
    Delimited,
    Elements,
    Model,
    Shape,
    Skip,
    Token,
    Union,
    classes_in,
    is_indented,
    shapes_in,
)

T = TypeVar("T")


class Numbering(Generic[T]):
    """Gives each distinct value a number, in order of appearance."""

    def __init__(self) -> None:
        self.values: list[T] = []
        self._numbers: dict[Hashable, int] = {}

    def __call__(self, value: T, key: Any = None) -> int:
        key = (type(value), value) if key is None else key
        number = self._numbers.setdefault(key, len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return number


class Wanted(NamedTuple):
    """An element of one of several classes, inside a given skipping.

    `site` tells apart the members that hold a class with a composition that may be empty: two
    such elements can start at one offset, and only one of them stops there.
    """

    elements: Elements
    skipping: int
    site: str = ""


class FreeOrder(NamedTuple):
    """All the members of a free-order class, or with `member` just that one."""

    cls: type
    skipping: int
    member: str = ""
    is_quoted: bool = False


class Block(NamedTuple):
    """The items of an indented list."""

    cls: type
    skipping: int
    member: str
    container: type
    is_quoted: bool = False


class Symbols:
    def __init__(self, model: Model, skip: Skip) -> None:
        self.model = model
        self.skippings: Numbering[Skipping] = Numbering()
        self.terminals: Numbering[Terminal] = Numbering()
        self.requests: Numbering[Wanted | FreeOrder | Block] = Numbering()
        self.terminals(EndOfInput())
        uses_newline = any(_has_newline(_parts(d)) for d in model.definitions.values())
        default = Skipping(skip, keeps_lines=uses_newline)
        self.outer = self.skippings(
            default if model.root_skip is None else Skipping(model.root_skip)
        )
        self._with_blocks = {
            cls
            for cls, definition in model.definitions.items()
            if any(is_indented(member.shape) for member in definition.members)
        }
        self._may_be_empty = _classes_that_may_be_empty(model)
        for cls, definition in model.definitions.items():
            for member in definition.members:
                if member.is_head and self.may_be_empty(member.shape):
                    where = f"{cls.__name__}.{member.name}"
                    raise ModelError(where, "a head may not be empty", "choose another member")

    def inside(self, skip: Skip | None, outer: int) -> int:
        """The skipping inside a class or member."""
        return outer if skip is None else self.skippings(Skipping(skip))

    def across_lines(self, skipping: int) -> int:
        """The same skipping, but not stopping at a line end."""
        return self.skippings(self.skippings.values[skipping]._replace(keeps_lines=False))

    def has_block(self, shape: Shape) -> bool:
        """Whether it is an indented list, or always an element that has one."""
        if not self._with_blocks:
            return False
        held = classes_in(shape)
        return is_indented(shape) or (bool(held) and self._with_blocks.issuperset(held))

    def literal(self, text: str, skipping: int, where: str) -> int:
        regexes, keeps_lines = self.skippings.values[skipping]
        is_spaced = any(regex.fullmatch(" ") for regex in regexes)
        words = tuple(filter(None, text.split(" "))) if is_spaced else (text,)
        is_blank = text.isspace() and not (keeps_lines and text[0] in "\r\n")
        if is_blank and any(regex.fullmatch(text[0]) for regex in regexes):
            problem = f"the literal {text!r} is skipped before it can be read"
            raise ModelError(where, problem, "use NEWLINE for a line end, or a narrower skip")
        spacing = skipping if len(words) > 1 else 0
        return self.terminals(Literal(" ".join(words), words, bool(regexes), spacing))

    def line_break(self, skipping: int) -> int:
        return self.terminals(LineBreak(skipping))

    def token(self, token: Token) -> int:
        # A user's callables need not be hashable.
        source = token.source if isinstance(token.source, re.Pattern) else id(token.source)
        return self.terminals(token, (token.name, source, id(token.convert), *token[3:]))

    def wanted(self, elements: Elements, skipping: int, where: str) -> int:
        definitions = self.model.definitions
        empty = [option.cls for option in elements.options if option.cls in self._may_be_empty]
        site = where if any(definitions[cls].composition for cls in empty) else ""
        return self.requests(Wanted(elements, skipping, site))

    def may_be_empty(self, shape: Shape) -> bool:
        return _may_be_empty(shape, self._may_be_empty)


def _parts(definition: Definition) -> list[Part]:
    parts = [*definition.prefix, *definition.suffix]
    for shape in (inner for member in definition.members for inner in shapes_in(member.shape)):
        if isinstance(shape, Delimited):
            parts += shape.prefix + shape.suffix
        elif isinstance(shape, Collection):
            parts += shape.separator
    return parts


def _has_newline(parts: Iterable[Part]) -> bool:
    return any(p is NEWLINE or (isinstance(p, optional) and _has_newline(p.parts)) for p in parts)


def _classes_that_may_be_empty(model: Model) -> set[type]:
    found: set[type] = set()
    bare = [d for d in model.definitions.values() if not d.token and _vanish(d.prefix + d.suffix)]
    while more := [
        definition.cls
        for definition in bare
        if definition.cls not in found
        and all(m.optional or _may_be_empty(m.shape, found) for m in definition.members)
    ]:
        found.update(more)
    return found


def _vanish(parts: tuple[Part, ...]) -> bool:
    return all(part is NEWLINE or isinstance(part, optional) for part in parts)


def _may_be_empty(shape: Shape, classes: set[type]) -> bool:
    match shape:
        case Elements():
            return any(option.cls in classes for option in shape.options)
        case Union():
            return any(_may_be_empty(arm, classes) for arm in shape.arms)
        case Collection():
            return shape.minimum == 0
        case Delimited():
            return _vanish(shape.prefix + shape.suffix) and _may_be_empty(shape.inner, classes)
    return isinstance(shape, Constant) and shape.is_flag
