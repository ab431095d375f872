"""What `generate` reads from the classes: frozen records, with nothing left to look up."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

from modelcc.model.annotations import Part, Policy, Side
from modelcc.model.annotations import position as Position
from modelcc.text import Matcher

Skip: TypeAlias = tuple[re.Pattern[str], ...]


class Parameter(NamedTuple):
    """One probability of a model. A reading's probability is a product of these."""

    cls: type
    member: str = ""
    event: Literal["instance", "present", "absent", "more", "stop"] = "instance"

    def __str__(self) -> str:
        name = self.cls.__name__
        return f"{name}.{self.member} {self.event}" if self.member else name


class Token(NamedTuple):
    """Text that a regex or a matcher finds.

    `convert` is the user's, and applies to any value; `parse` follows from the member's type,
    and applies only to plain text.
    """

    name: str
    source: re.Pattern[str] | Matcher
    convert: Callable[[Any], Any] | None = None
    parse: Callable[[str], Any] | None = None
    keywords: bool = True
    every_length: bool = False
    description: str = ""


class Constant(NamedTuple):
    """A literal that stands for a value."""

    text: str
    value: Any


class Option(NamedTuple):
    """A class that can fill a member, and the parameters that choosing it contributes."""

    cls: type
    parameters: tuple[Parameter, ...]


class Elements(NamedTuple):
    """An instance of one of several classes. `floor` is the lowest priority that it admits."""

    name: str
    options: tuple[Option, ...]
    floor: float | None = None


class Union(NamedTuple):
    arms: tuple["Shape", ...]


class Collection(NamedTuple):
    container: type
    item: "Shape"
    separator: tuple[Part, ...] = ()
    trailing: bool = False
    minimum: int = 0
    maximum: int | None = None


class Delimited(NamedTuple):
    inner: "Shape"
    prefix: tuple[Part, ...] = ()
    suffix: tuple[Part, ...] = ()
    skip: Skip | None = None


Shape: TypeAlias = Token | Constant | Elements | Union | Collection | Delimited


class Member(NamedTuple):
    """A field that is read from the text. `absent` is its value if it has no default."""

    name: str
    shape: Shape
    optional: bool = False
    absent: Any = None
    position: Position | None = None


class Definition(NamedTuple):
    """A class whose instances are read: a token or a composite, with all that it inherits."""

    cls: type
    members: tuple[Member, ...]
    token: Token | None = None  # For a token without a member to hold its value.
    is_token: bool = False
    prefix: tuple[Part, ...] = ()
    suffix: tuple[Part, ...] = ()
    skip: Skip | None = None
    free_order: bool = False
    priority: float | None = None
    associativity: Side | None = None
    composition: Policy | None = None
    prefer: tuple[type, ...] = ()


class Model(NamedTuple):
    """A root, the classes that it reaches, and the probabilities that are declared."""

    root: Elements
    definitions: Mapping[type, Definition]
    probabilities: Mapping[Parameter, float]
    root_skip: Skip | None


def shapes_in(shape: Shape) -> Iterator[Shape]:
    """A shape and all those inside it."""
    yield shape
    match shape:
        case Union(arms):
            for arm in arms:
                yield from shapes_in(arm)
        case Collection(item=inner) | Delimited(inner):
            yield from shapes_in(inner)


def classes_in(shape: Shape) -> list[type]:
    groups = [inner for inner in shapes_in(shape) if isinstance(inner, Elements)]
    return [option.cls for group in groups for option in group.options]


def undelimited(shape: Shape) -> Shape:
    while isinstance(shape, Delimited):
        shape = shape.inner
    return shape
