"""The annotations: inert values that say how classes and members are written.

Each works as a class decorator, inside `Annotated[...]`, and in a `syntax` mapping. They are
checked by `generate`, which knows the class and the member to name in an error.
"""

import re
from collections.abc import Callable
from enum import Enum
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, overload

from modelcc.model.base import Annotation, C
from modelcc.model.hooks import estimator
from modelcc.text import Matcher, Scorer
from modelcc.uncertainty import Calculus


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
        format: Makes a text from the value, for `unparse`, where it cannot guess one.
        name: What messages call the token, in place of the name of its class or member.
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
        format: Callable[[Any], str] | None = None,
        name: str | None = None,
    ) -> None:
        self.source = source
        self.convert = convert
        self.keywords = keywords
        self.every_length = every_length
        self.learn = learn
        self.format = format
        self.token_name = name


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

    on_class = takes_classes = True

    def __init__(self, *over: type | str) -> None:
        self.over = over


class probability(Annotation):
    """The probability of an instance of a class, or of a member being present.

    A `frequency` is divided by the sum over the class's siblings, or by the member's class's.
    Given a function, or on a method, it is an estimator: the factor is `f(element, context)`.
    """

    on_class = on_member = True
    inherited = False

    def __new__(cls, value: Any = None, /, *, frequency: float | None = None) -> Self:
        if callable(value) and frequency is None and not isinstance(value, type):
            return estimator(value)  # type: ignore[return-value]
        return super().__new__(cls, value)

    def __init__(
        self, value: float | Callable[..., Any] | None = None, /, *, frequency: float | None = None
    ) -> None:
        self.value: Any = value
        self.frequency = frequency

    if TYPE_CHECKING:

        def __get__(self, element: object, owner: type | None = None) -> Callable[..., Any]: ...


class calculus(Annotation):
    """Gives a class, and all inside it, its own way of combining factors."""

    on_class = takes_classes = True

    def __init__(self, calculus: Calculus[Any] | type[Calculus[Any]], /) -> None:
        self.calculus = calculus


class Table(Annotation):
    """Takes a factor from the array `name` of the `Scores` that `scorer(text)` returns."""

    def __init__(self, scorer: Scorer, name: str) -> None:
        self.scorer = scorer
        self.table = name


class span_table(Table):
    """The factor of an instance is `table[first word, last word]`."""

    on_class = True


class head_table(Table):
    """The factor of an instance is `table[head word]`."""

    on_class = True


class arc_table(Table):
    """The factor of each item of a member is `table[owner's head word, item's head word]`."""

    on_member = True


class _head(Annotation):
    on_member = True


class _key(Annotation):
    on_member = True

    def __init__(self, unique: bool = True, normalize: Callable[[Any], Any] | None = None) -> None:
        self.unique = unique
        self.normalize = normalize

    def __call__(  # type: ignore[override]
        self, *, unique: bool = True, normalize: Callable[[Any], Any] | None = None
    ) -> "_key":
        return _key(unique, normalize)


class _reference(Annotation):
    on_member = True

    def __init__(
        self, path: str | None = None, root: str | None = None, implicit: bool = False
    ) -> None:
        self.path = path
        self.root = root
        self.implicit = implicit

    def __call__(  # type: ignore[override]
        self, *, path: str | None = None, root: str | None = None, implicit: bool = False
    ) -> "_reference":
        return _reference(path, root, implicit)


class _scope(Annotation):
    on_class = True

    def __init__(self, shared: bool = False) -> None:
        self.shared = shared

    @overload
    def __call__(self, /, *, shared: bool = False) -> "_scope": ...
    @overload
    def __call__(self, cls: C, /) -> C: ...
    def __call__(self, cls: Any = None, /, *, shared: bool = False) -> Any:
        return _scope(shared) if cls is None else super().__call__(cls)


class _free_order(Annotation):
    on_class = True


class _indented(Annotation):
    on_member = True


class _abstract(Annotation):
    on_class = True
    inherited = False


class _omit(Annotation):
    on_class = on_member = True


free_order = _free_order()
"""Lets a class's members come in any order, each list unbroken."""

indented = _indented()
"""Starts each item of a list on a line of its own, in one column, deeper than its owner's line."""

abstract = _abstract()
"""Makes a class a choice between its subclasses, even though it has members."""

omit = _omit()
"""Leaves a subclass or an optional member out of a syntax."""

head = _head()
"""Marks the member whose head word is its owner's too. Of a list, the first item counts."""

key = _key()
"""Makes a member part of the name by which references find its element.

`key(normalize=f)` compares `f(value)`. With `key(unique=False)` a scope may hold a name twice,
and each candidate is a reading.
"""

reference = _reference()
"""Makes a member hold an element from elsewhere, which is written as its key.

`reference(path=".")` also reads dotted names, and with `root="."` those that start with that text
are looked up in the outermost scope. `reference(implicit=True)` reads nothing, and every other
visible instance of the type is a candidate.
"""

scope = _scope()
"""Keeps the keys that are declared inside a class from being seen outside it.

With `scope(shared=True)`, the elements that have one key in one scope open the same scope again,
as packages and namespaces do. Known elements count too.
"""
