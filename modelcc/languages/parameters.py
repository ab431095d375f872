"""What is counted for a language, its file, and the `syntax` that it gives the X-bar model."""

import json
import lzma
from collections import defaultdict
from pathlib import Path
from typing import Self

import attrs

from modelcc import Lexicon, ModelError, Syntax, pattern, probability, repeat
from modelcc.files import write_atomically
from modelcc.languages import xbar

FORMAT_VERSION = 2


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
        """Writes compressed JSON. Equal parameters give equal files."""
        content = {"version": FORMAT_VERSION, **attrs.asdict(self, recurse=False)}
        text = json.dumps(content, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
        write_atomically(path, lzma.compress(text.encode()))

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            content = json.loads(lzma.decompress(path.read_bytes()))
        except (OSError, ValueError, lzma.LZMAError) as error:
            raise ModelError(str(path), f"it cannot be read ({error})", "train it again") from None
        if (version := content.pop("version", None)) != FORMAT_VERSION:
            problem = f"its format is version {version}, not {FORMAT_VERSION}"
            raise ModelError(str(path), problem, "train the language again")
        content["more"] = {place: tuple(pair) for place, pair in content["more"].items()}
        return cls(**content)

    def syntax(self, lexicon: Lexicon) -> Syntax:
        """The probabilities, and a matcher for each word class."""
        syntax: Syntax = defaultdict(list)
        for cls in xbar.WORD_CLASSES:
            has_words = cls.__name__ in lexicon.tags
            syntax[cls].append(pattern(lexicon.matcher(cls.__name__) if has_words else _nothing))
        for name, value in (self.classes | self.present).items():
            syntax[_place(name)].append(probability(value))
        for name, (minimum, more) in self.more.items():
            syntax[_place(name)].append(repeat(min=minimum, more=more))
        return dict(syntax)


def _nothing(text: str, start: int) -> tuple[()]:
    """For a class without words. To omit it would omit its subclasses too."""
    return ()


def _place(name: str) -> type | tuple[type, str]:
    class_name, _, member = name.partition(".")
    cls: type = getattr(xbar, class_name)
    return (cls, member) if member else cls
