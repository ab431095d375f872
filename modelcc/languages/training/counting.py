"""Relative frequencies of words, classes and members in X-bar sentences."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

from modelcc import repeat, walk
from modelcc.languages import roles, xbar
from modelcc.languages.parameters import Parameters


class _Member(NamedTuple):
    name: str
    types: tuple[type, ...]
    is_list: bool
    minimum: int


def count(sentences: Iterable[xbar.Sentence], normalize: Callable[[str], str] = str) -> Parameters:
    """Counts the words, as `normalize` spells them, and estimates every constant probability."""
    tally = _Tally()
    words: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for element in walk(sentence):
            if isinstance(element, xbar.Word):
                words[normalize(element.text)][type(element).__name__] += 1
            else:
                tally.add(element)
    return Parameters(
        words={word: dict(counts) for word, counts in words.items()},
        classes=tally.classes.estimates(),
        present=tally.present.estimates(),
        more={place: (tally.minimum[place], p) for place, p in tally.more.estimates().items()},
    )


class _Decisions:
    """How often each of several things happened when it could have."""

    def __init__(self) -> None:
        self._offered: Counter[str] = Counter()
        self._taken: Counter[str] = Counter()

    def add(self, name: str, taken: int, offered: int = 1) -> None:
        self._taken[name] += taken
        self._offered[name] += offered

    def estimates(self) -> dict[str, float]:
        """Half an occurrence each way keeps what was never seen possible."""
        shares = {name: (self._taken[name] + 0.5) / (n + 1) for name, n in self._offered.items()}
        return {name: float(f"{share:.5g}") for name, share in sorted(shares.items())}


class _Tally:
    def __init__(self) -> None:
        self.classes, self.present, self.more = _Decisions(), _Decisions(), _Decisions()
        self.minimum: dict[str, int] = {}

    def add(self, element: object) -> None:
        cls: type = type(element)
        for member in _members(cls):
            place = f"{cls.__name__}.{member.name}"
            value = getattr(element, member.name)
            items = value if member.is_list else [] if value is None else [value]
            if not member.minimum:
                self.present.add(place, bool(items))
            if member.is_list:
                further = max(len(items) - max(member.minimum, 1), 0)
                self.more.add(place, further, further + bool(items))
                self.minimum[place] = member.minimum
            for item in items:
                self._choose(member.types, item)

    def _choose(self, options: Iterable[type], item: object) -> None:
        """A class is on offer wherever a member names it, or its parent has been chosen."""
        for cls in options:
            self.classes.add(cls.__name__, isinstance(item, cls))
            if isinstance(item, cls):
                self._choose(cls.__subclasses__(), item)


@cache
def _members(cls: type) -> list[_Member]:
    hints = get_type_hints(cls, include_extras=True)
    return [_member(name, hints[name]) for name in roles.member_names(cls)]


def _member(name: str, hint: Any) -> _Member:
    hint, *annotations = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    is_list = get_origin(hint) is list
    item = get_args(hint)[0] if is_list else hint
    arms = get_args(item) if isinstance(item, UnionType) else (item,)
    bounds = [annotation.min for annotation in annotations if isinstance(annotation, repeat)]
    minimum = max(bounds, default=0) if is_list else int(NoneType not in arms)
    return _Member(name, tuple(arm for arm in arms if arm is not NoneType), is_list, minimum)
