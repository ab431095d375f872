"""What is counted for a language, its file, and the `syntax` that it gives the X-bar model."""

from collections import defaultdict
from pathlib import Path
from typing import Any, Self

import attrs

from modelcc import Lexicon, Syntax, pattern, probability, repeat
from modelcc.languages import roles, xbar
from modelcc.languages.storage import Format, is_count, is_probability, row_of, table_of

_CLASSES = {cls.__name__: cls for cls in roles.subclasses(xbar.Constituent)}
_MEMBERS = {
    f"{name}.{member}": (cls, member)
    for name, cls in _CLASSES.items()
    if attrs.has(cls)
    for member in roles.member_names(cls)
}
_PLACES: dict[str, Any] = _CLASSES | _MEMBERS
_WORD_CLASSES = {cls.__name__ for cls in xbar.WORD_CLASSES}


def _is_length(value: object) -> bool:
    return type(value) is int and value >= 0


FORMAT = Format(
    version=2,
    fields={
        "words": table_of(table_of(is_count, keys=_WORD_CLASSES.__contains__)),
        "classes": table_of(is_probability, keys=_CLASSES.__contains__),
        "present": table_of(is_probability, keys=_MEMBERS.__contains__),
        "more": table_of(row_of(_is_length, is_probability), keys=_MEMBERS.__contains__),
    },
    remedy="train the language again",
)


@attrs.frozen
class Parameters:
    """Classes of the X-bar model go by name, and members by "Class.member".

    Attributes:
        words: The count of each word in each word class.
        classes: The probability of each class, where it is one of the options.
        present: The probability that an optional member or a list is not empty.
        more: A list's least length, and the probability of a further item.
    """

    words: dict[str, dict[str, float]]
    classes: dict[str, float]
    present: dict[str, float]
    more: dict[str, tuple[int, float]]

    def save(self, path: Path) -> None:
        FORMAT.save(path, attrs.asdict(self, recurse=False))

    @classmethod
    def load(cls, path: Path) -> Self:
        content = FORMAT.load(path)
        content["more"] = {place: tuple(pair) for place, pair in content["more"].items()}
        return cls(**content)

    def syntax(self, lexicon: Lexicon) -> Syntax:
        """The probabilities, and a matcher for each word class."""
        syntax: Syntax = defaultdict(list)
        for cls in xbar.WORD_CLASSES:
            has_words = cls.__name__ in lexicon.tags
            syntax[cls].append(pattern(lexicon.matcher(cls.__name__) if has_words else _nothing))
        for name, value in (self.classes | self.present).items():
            syntax[_PLACES[name]].append(probability(value))
        for name, (minimum, more) in self.more.items():
            syntax[_PLACES[name]].append(repeat(min=minimum, more=more))
        return dict(syntax)


def _nothing(text: str, start: int) -> tuple[()]:
    """For a class without words. To omit it would omit its subclasses too."""
    return ()
