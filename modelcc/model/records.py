"""What `generate` reads from the classes: frozen records, with nothing left to look up."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from modelcc.model.annotations import Part, Policy, Side, Table
from modelcc.model.annotations import position as Position
from modelcc.model.hooks import Unread
from modelcc.model.hooks import fold as Fold
from modelcc.text import Matcher
from modelcc.uncertainty import Calculus

Skip: TypeAlias = tuple[re.Pattern[str], ...]


class Parameter(NamedTuple):
    """One probability of a model. A reading's probability is a product of these."""

    cls: type
    member: str = ""
    event: str = "instance"  # Or "present", "absent", "more", "stop", or "is" and an option.

    def __str__(self) -> str:
        name = self.cls.__name__
        if self.cls is object:
            return "an even share"
        return f"{name}.{self.member} {self.event}" if self.member else name


def one_of(options: int) -> Parameter:
    """An even share of what leaves no trace in an element. Only prediction weighs it."""
    return Parameter(object, str(options))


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
    learn: str = ""  # The class or member whose texts `fit` learns.
    weigh: Callable[[str], float] | None = None  # The cost of a text, once it has.
    format: Callable[[Any], str] | None = None


class Constant(NamedTuple):
    """A literal that stands for a value. A flag's may be left out between its delimiters."""

    text: str
    value: Any
    is_flag: bool = False


class Option(NamedTuple):
    """A class that can fill a member, and the parameters that choosing it contributes."""

    cls: type
    parameters: tuple[Parameter, ...]


class Elements(NamedTuple):
    """An instance of one of several classes. `floor` is the lowest priority that it admits."""

    name: str
    options: tuple[Option, ...]
    floor: float | None = None
    declared: tuple[type, ...] = ()


class Union(NamedTuple):
    arms: tuple["Shape", ...]


class Collection(NamedTuple):
    container: type
    item: "Shape"
    separator: tuple[Part, ...] = ()
    trailing: bool = False
    minimum: int = 0
    maximum: int | None = None
    is_indented: bool = False


class Delimited(NamedTuple):
    inner: "Shape"
    prefix: tuple[Part, ...] = ()
    suffix: tuple[Part, ...] = ()
    skip: Skip | None = None
    choice: Parameter | None = None


Shape: TypeAlias = Token | Constant | Elements | Union | Collection | Delimited


class Hook(NamedTuple):
    """A constraint, an estimator, a summary or a setup method. `name` is for messages."""

    name: str
    function: Callable[..., Any]
    takes_context: bool
    is_constraint: bool = False
    only_for: tuple[Any, ...] | None = None


class Keys(NamedTuple):
    """How the instances of a class are named. Names clash only within one `family`."""

    family: type
    members: tuple[str, ...]
    normalizers: tuple[Callable[[Any], Any] | None, ...]
    unique: bool


class Written:
    """Stands in for a class: the text of a reference, which is read like an element.

    A name's members are the keys of its `families`. A path's are those of `Path`, and each
    of its names `is_part`.
    """

    def __init__(
        self, targets: tuple[type, ...], families: tuple[Keys, ...], is_part: bool = False
    ) -> None:
        self.targets = targets
        self.families = families
        self.is_path, self.is_part = not families, is_part
        self.__name__ = self.__qualname__ = " or ".join(cls.__name__ for cls in targets)


class Path(NamedTuple):
    """A dotted name: whether it starts at the root, the scopes on its way, and what it names."""

    is_absolute: bool
    qualifiers: list[Any]
    last: Any


class Reference(NamedTuple):
    """What a member refers to. Only an implicit reference can have `None` as a candidate."""

    targets: tuple[type, ...]
    implicit: bool = False
    may_be_none: bool = False


class Member(NamedTuple):
    """A field that is read from the text. `absent` is its value if it has no default."""

    name: str
    shape: Shape
    optional: bool = False
    absent: Any = None
    position: Position | None = None
    reference: Reference | None = None
    hooks: tuple[Hook, ...] = ()
    fold: Fold | None = None
    unread: Unread | None = None
    is_head: bool = False
    arcs: Table | None = None

    @property
    def is_read(self) -> bool:
        return self.unread is None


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
    hooks: tuple[Hook, ...] = ()
    summaries: tuple[Hook, ...] = ()
    setups: tuple[Hook, ...] = ()
    keys: Keys | None = None
    is_scope: bool = False
    is_shared: bool = False  # Its scope is one with those of the elements that have its key.
    calculus: Calculus[Any] | None = None
    tables: tuple[Table, ...] = ()

    @property
    def is_written(self) -> bool:
        return isinstance(self.cls, Written)


class Model(NamedTuple):
    """A root, the classes that it reaches, and the probabilities that are declared."""

    root: Elements
    definitions: Mapping[type, Definition]
    probabilities: Mapping[Parameter, float]
    root_skip: Skip | None
    outside: Mapping[type, Definition]  # Targets that only `known` can supply; no members.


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


def is_indented(shape: Shape) -> bool:
    return any(isinstance(inner, Collection) and inner.is_indented for inner in shapes_in(shape))
