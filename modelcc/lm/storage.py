"""Models as archives. The header lists each model after its parts, and the whole one last.

A file can only name the classes in `_MODULES`. Version 2 added `tokenized` to each model.
"""

import importlib
import os
from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeVar

import numpy as np
from attrs import field, frozen
from numpy.typing import NDArray

from modelcc.lm import archives
from modelcc.lm.errors import FormatError, OutdatedError
from modelcc.lm.vocabulary import END, UNKNOWN_ID, Vocabulary

FORMAT = "modelcc.lm"
VERSION = 2

T = TypeVar("T")

# By name, because these modules import this one.
_MODULES = {
    "GoodTuringBigram": "bigrams",
    "LSA": "lsa",
    "MaxEnt": "neural",
    "Mixture": "mixture",
    "NGram": "ngram",
    "ParserModel": "parsing",
    "RNN": "neural",
    "SVDBigram": "bigrams",
    "SyntaxNGram": "syntax",
    "ValenceModel": "valence",
}


@frozen
class State:
    """A model taken apart: JSON data, numeric arrays, and the models inside it."""

    settings: Mapping[str, Any] = field(factory=dict)
    arrays: Mapping[str, NDArray[Any]] = field(factory=dict)
    parts: Sequence[Any] = ()

    def array(self, name: str, dtype: type[np.number[Any]], *shape: int | None) -> NDArray[Any]:
        """Raises `ValueError` unless it has this type and shape. `None` stands for any length."""
        array = self.arrays[name]
        lengths = zip(shape, array.shape, strict=False)
        fits = array.ndim == len(shape) and all(want in (None, got) for want, got in lengths)
        if not (fits and np.issubdtype(array.dtype, dtype)):
            raise ValueError(f"{name!r} cannot be {array.dtype} of shape {array.shape}")
        return array

    def part(self, kind: type) -> Any:
        """Raises `ValueError` unless there is just one part, of this class."""
        match self.parts:
            case [part] if isinstance(part, kind):
                return part
        raise ValueError(f"it must hold one {kind.__name__}")


class Storable(Protocol):
    vocabulary: Vocabulary
    tokenized: bool | None

    def state(self) -> State: ...


def save(model: Storable, path: str | os.PathLike[str]) -> None:
    writer = _Writer()
    writer.add(model)
    header = {
        "format": FORMAT,
        "version": VERSION,
        "vocabularies": [list(vocabulary) for vocabulary in writer.vocabularies],
        "models": writer.records,
    }
    archives.write(path, header, writer.arrays)


def load(path: str | os.PathLike[str]) -> Storable:
    header, arrays = archives.read(path, "language model")
    with archives.checking(path, "the header"):
        _check_format(header, path)
        reader = _Reader(path, header, arrays)
        for record in header["models"]:
            reader.add(record)
        if not reader.models:
            raise ValueError("it lists no model")
    return reader.models[-1]


class _Writer:
    """Lists parts before the models that hold them, and anything shared only once."""

    def __init__(self) -> None:
        self.vocabularies: dict[Vocabulary, int] = {}
        self.records: list[dict[str, Any]] = []
        self.arrays: dict[str, Any] = {}
        self._seen: dict[int, tuple[Storable, int]] = {}

    def add(self, model: Storable) -> int:
        if id(model) in self._seen:
            return self._seen[id(model)][1]
        state, kind = model.state(), type(model).__name__
        if kind not in _MODULES:
            raise TypeError(f"a {kind} cannot be saved; only modelcc's own models can")
        parts = [self.add(part) for part in state.parts]
        number = len(self.records)
        self.arrays.update({f"{number}.{name}": array for name, array in state.arrays.items()})
        record = {
            "kind": kind,
            "vocabulary": self.vocabularies.setdefault(model.vocabulary, len(self.vocabularies)),
            "tokenized": model.tokenized,
            "settings": dict(state.settings),
            "arrays": list(state.arrays),
            "parts": parts,
        }
        self.records.append(record)
        self._seen[id(model)] = model, number
        return number


class _Reader:
    def __init__(self, path: str | os.PathLike[str], header: Any, arrays: archives.Arrays) -> None:
        self.models: list[Storable] = []
        self._path, self._arrays, self._version = path, arrays, header["version"]
        self._vocabularies = [_vocabulary(words) for words in header["vocabularies"]]

    def add(self, record: Any) -> None:
        kind = record["kind"]
        if kind not in _MODULES:
            raise FormatError(self._path, f"this modelcc has no model of type {kind!r}")
        model_class = getattr(importlib.import_module(f"modelcc.lm.{_MODULES[kind]}"), kind)
        try:
            with archives.checking(self._path, f"model {len(self.models)} ({kind})"):
                self.models.append(self._restore(model_class, record))
        except OutdatedError as error:
            raise FormatError(self._path, f"{error}; train the model again") from None

    def _restore(self, model_class: Any, record: Any) -> Storable:
        vocabulary = _numbered(self._vocabularies, record["vocabulary"], "vocabulary")
        arrays = {name: self._arrays[f"{len(self.models)}.{name}"] for name in record["arrays"]}
        parts = [_numbered(self.models, number, "model") for number in record["parts"]]
        state = State(dict(record["settings"]), arrays, parts)
        model: Storable = model_class.restore(vocabulary, state)
        if model.vocabulary != vocabulary:
            raise ValueError("its parts have another vocabulary")
        model.tokenized = record["tokenized"] if self._version > 1 else None
        if not isinstance(model.tokenized, bool | None):
            raise ValueError(f"'tokenized' cannot be {model.tokenized!r}")
        return model


def _check_format(header: Mapping[str, Any], path: str | os.PathLike[str]) -> None:
    if header.get("format") != FORMAT:
        raise FormatError(path, "this is not a saved language model")
    if header["version"] not in range(1, VERSION + 1):
        raise FormatError(
            path,
            f"the model is in format {header['version']!r}, and this modelcc reads formats 1 to "
            f"{VERSION}; upgrade modelcc, or train the model again",
        )


def _vocabulary(words: Any) -> Vocabulary:
    vocabulary = Vocabulary(words, _numbered(words, UNKNOWN_ID, "word"))
    # Otherwise the words would be numbered anew, and the arrays would speak of others.
    if list(vocabulary) != words:
        raise ValueError(f"a vocabulary must start with {END}, and list each word once")
    return vocabulary


def _numbered(items: Sequence[T], number: object, what: str) -> T:
    if type(number) is not int or not 0 <= number < len(items):
        raise ValueError(f"there is no {what} {number!r}")
    return items[number]
