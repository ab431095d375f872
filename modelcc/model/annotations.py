"""The annotations: inert values that say how classes and members are written.

Each works as a class decorator, inside `Annotated[...]`, and in a `syntax` mapping. They are
checked by `generate`, which knows the class and the member to name in an error.
"""

import re
from collections.abc import Callable
from enum import Enum
from typing import Any, ClassVar, Literal, Self, TypeAlias, TypeVar, overload

from modelcc.errors import ModelError
from modelcc.model.namespace import remember_namespace
from modelcc.text import Matcher

C = TypeVar("C", bound=type)

_ATTRIBUTE = "__modelcc_annotations__"


class Annotation:
    """The base of all annotations."""

    on_class: ClassVar[bool] = False
    on_member: ClassVar[bool] = False
    inherited: ClassVar[bool] = True

    @overload
    def __call__(self, /) -> Self: ...
    @overload
    def __call__(self, cls: C, /) -> C: ...
    def __call__(self, cls: Any = None, /) -> Any:
        """Decorates a class. With no argument, gives the annotation itself."""
        if cls is None:
            return self
        if not isinstance(cls, type):
            where = getattr(cls, "__qualname__", repr(cls))
            raise ModelError(where, f"{self.name} cannot decorate this", "put it on a class")
        remember_namespace(cls)
        setattr(cls, _ATTRIBUTE, (*declared_annotations(cls), self))
        return cls

    @property
    def name(self) -> str:
        return type(self).__name__.removeprefix("_")

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{self.name}({arguments})"


def declared_annotations(cls: type) -> tuple[Annotation, ...]:
    """The decorators of this very class, innermost first."""
    return vars(cls).get(_ATTRIBUTE, ())  # type: ignore[no-any-return]


class LineEnd(Enum):
    NEWLINE = "end of line"

    def __repr__(self) -> str:
        return self.name


NEWLINE = LineEnd.NEWLINE
"""A line end with the blank and comment lines after it, or the end of the input."""


class optional:
    """Delimiters that may be left out, all together: `prefix(optional("AS"))`."""

    def __init__(self, *parts: "Part") -> None:
        self.parts = parts


Part: TypeAlias = str | optional | LineEnd | re.Pattern[str]


class pattern(Annotation):
    """Makes a class a token, or says what text a member takes.

    Args:
        source: A regex, which gives the one match that `re` gives, or a matcher.
        convert: Makes the value from the text. Raising `ValueError` means no match.
        keywords: Whether the token may be spelled like a literal of the language.
        every_length: Whether each length that the regex matches is a token.
        learn: Whether `fit` learns which texts the token takes.
    """

    on_class = on_member = True

    def __init__(
        self,
        source: str | re.Pattern[str] | Matcher,
        /,
        convert: Callable[[Any], Any] | None = None,
        *,
        keywords: bool = True,
        every_length: bool = False,
        learn: bool = False,
    ) -> None:
        self.source = source
        self.convert = convert
        self.keywords = keywords
        self.every_length = every_length
        self.learn = learn


class prefix(Annotation):
    """What is read first. On a list it comes before the whole list, even an empty one."""

    on_class = on_member = True

    def __init__(self, *parts: Part) -> None:
        self.parts = parts


class suffix(Annotation):
    """What is read last. On a list it comes after the whole list, even an empty one."""

    on_class = on_member = True

    def __init__(self, *parts: Part) -> None:
        self.parts = parts


class separator(Annotation):
    """What stands between the items of a list, and with `trailing` may follow the last."""

    on_member = True

    def __init__(self, *parts: Part, trailing: bool = False) -> None:
        self.parts = parts
        self.trailing = trailing


class repeat(Annotation):
    """Bounds a list. `more` is the probability of going on where it could also stop."""

    on_member = True

    def __init__(self, min: int = 0, max: int | None = None, more: float | None = None) -> None:
        self.min = min
        self.max = max
        self.more = more


Place: TypeAlias = Literal["before", "after", "within", "before_last"]
SeparatorPolicy: TypeAlias = Literal["after", "before", "extra", "replace"]


class position(Annotation):
    """Lets a member float: before or after a sibling, or in the gaps of a sibling list.

    In a gap, with floating `f`, the `separator` policies read `x , f x` ("after"), `x f , x`
    ("before"), `x , f , x` ("extra") and `x f x` ("replace").
    """

    on_member = True

    def __init__(self, member: str, *places: Place, separator: SeparatorPolicy = "after") -> None:
        self.member = member
        self.places = places
        self.separator = separator


class skip(Annotation):
    """What is skipped between the tokens inside, nested elements included; `None` for nothing."""

    on_class = on_member = True

    def __init__(self, *regexes: str | re.Pattern[str] | None) -> None:
        self.regexes = regexes


class flag(Annotation):
    """Makes a `bool` member say whether this literal is there."""

    on_member = True

    def __init__(self, text: str) -> None:
        self.text = text


class priority(Annotation):
    """On a class, higher binds tighter. On a member, admits only operands this tight."""

    on_class = on_member = True

    def __init__(self, value: float) -> None:
        self.value = value


Side: TypeAlias = Literal["left", "right", "none"]


class associativity(Annotation):
    """How operators of one priority group; "none" rejects a chain of them."""

    on_class = True

    def __init__(self, side: Side) -> None:
        self.side = side


Policy: TypeAlias = Literal["eager", "lazy", "explicit"]


class composition(Annotation):
    """Who gets text that could be this element's tail or belong further out."""

    on_class = True

    def __init__(self, policy: Policy) -> None:
        self.policy = policy


class prefer(Annotation):
    """Drops the readings of these classes where this one reads the same text in the same place.

    A class that is not defined yet can be given by name.
    """

    on_class = True

    def __init__(self, *over: type | str) -> None:
        self.over = over


class probability(Annotation):
    """The probability of an instance of a class, or of a member being present.

    A `frequency` is divided by the sum over the class's siblings, or by the member's class's.
    """

    on_class = on_member = True
    inherited = False

    def __init__(self, value: float | None = None, /, *, frequency: float | None = None) -> None:
        self.value = value
        self.frequency = frequency


class _free_order(Annotation):
    on_class = True


class _abstract(Annotation):
    on_class = True
    inherited = False


class _omit(Annotation):
    on_class = on_member = True


free_order = _free_order()
"""Lets a class's members come in any order, each list unbroken."""

abstract = _abstract()
"""Makes a class a choice between its subclasses, even though it has members."""

omit = _omit()
"""Leaves a subclass or an optional member out of a syntax."""
