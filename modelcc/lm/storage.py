"""Models as files: NumPy's .npz archive of plain arrays, one of which is a JSON header.

Nothing is unpickled, and a file can only name the classes in `_MODULES`.
"""

import importlib
import io
import json
import os
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np
from attrs import field, frozen
from numpy.typing import NDArray

from modelcc.files import write_atomically
from modelcc.lm.errors import FormatError, OutdatedError
from modelcc.lm.vocabulary import UNKNOWN_ID, Vocabulary

FORMAT = "modelcc.lm"
VERSION = 1

# Imported on demand, so that only a file with an RNN in it needs what an RNN needs.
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
_DAMAGE = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    EOFError,
    RecursionError,
    NotImplementedError,
    zipfile.BadZipFile,
    zlib.error,
)


@frozen
class State:
    """A model taken apart: JSON data, numeric arrays, and the models inside it."""

    settings: Mapping[str, Any] = field(factory=dict)
    arrays: Mapping[str, NDArray[Any]] = field(factory=dict)
    parts: Sequence[Any] = ()


class Storable(Protocol):
    vocabulary: Vocabulary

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
    buffer = io.BytesIO()
    np.savez(buffer, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **writer.arrays)
    write_atomically(path, buffer.getvalue())


def load(path: str | os.PathLike[str]) -> object:
    with open(path, "rb") as file:
        if file.read(2) != b"PK":
            raise FormatError(path, "this is not a saved language model")
        file.seek(0)
        try:
            with np.load(file, allow_pickle=False) as archive:
                return _restore(_header(archive, path), archive, path)
        except FormatError:
            raise
        except OutdatedError as error:
            raise FormatError(path, f"{error}; train the model again") from None
        except _DAMAGE as error:
            raise FormatError(path, f"the model is damaged ({error})") from error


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
            "settings": dict(state.settings),
            "arrays": list(state.arrays),
            "parts": parts,
        }
        self.records.append(record)
        self._seen[id(model)] = model, number
        return number


def _header(archive: Mapping[str, Any], path: str | os.PathLike[str]) -> Any:
    header = json.loads(archive["header"].tobytes()) if "header" in archive else {}
    if header.get("format") != FORMAT:
        raise FormatError(path, "this is not a saved language model")
    if header["version"] != VERSION:
        raise FormatError(
            path,
            f"the model is in format {header['version']}, and this modelcc reads format {VERSION}; "
            "upgrade modelcc, or train the model again",
        )
    return header


def _restore(header: Any, archive: Mapping[str, Any], path: str | os.PathLike[str]) -> object:
    vocabularies = [Vocabulary(words, words[UNKNOWN_ID]) for words in header["vocabularies"]]
    models: list[object] = []
    for number, record in enumerate(header["models"]):
        kind = record["kind"]
        if kind not in _MODULES:
            raise FormatError(path, f"this modelcc has no model of type {kind!r}")
        arrays = {name: archive[f"{number}.{name}"] for name in record["arrays"]}
        state = State(record["settings"], arrays, [models[part] for part in record["parts"]])
        model_class = getattr(importlib.import_module(f"modelcc.lm.{_MODULES[kind]}"), kind)
        models.append(model_class.restore(vocabularies[record["vocabulary"]], state))
    return models[-1]
