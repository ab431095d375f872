"""The network that scores tags, arcs and relations, on NumPy.

It is a two-layer BiLSTM with a biaffine arc scorer. A word that is its own head is the root.
"""

import io
import json
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from modelcc.files import write_atomically
from modelcc.languages.features import numbered
from modelcc.languages.storage import Format, is_text, list_of

Array: TypeAlias = NDArray[Any]

FORMAT = Format(
    version=1,
    fields=dict.fromkeys(["words", "clues", "tags", "relations"], list_of(is_text)),
    remedy="train the language again",
)
REACH = 16
"""Arcs longer than this share one bias."""

WORD, CLUE, STATE, ARC, LABEL = 96, 96, 160, 128, 96
"""The widths of the two embeddings, of each direction's state, and of the two kinds of role."""
LAYER_INPUTS = WORD + CLUE, 2 * STATE

_WAYS = "", "_reverse"
_LINEAR = "tags", "roles", "pairing", "relations"
_ONE, _HALF = np.array(1, np.float32), np.array(0.5, np.float32)  # Faster than Python's numbers.
_CACHE_LINE = 64  # Bytes.
_REMEMBERED_WORDS = 50_000
_LARGE = 10_000  # Arrays with fewer numbers are not worth rounding.


class Weights(NamedTuple):
    """The arrays have PyTorch's names, and word or clue 0 is any unknown one."""

    words: list[str]
    clues: list[str]
    tags: list[str]
    relations: list[str]
    arrays: dict[str, Array]

    def save(self, path: Path) -> None:
        """Writes a NumPy archive, with large arrays in 8 bits and a scale for each row."""
        names = json.dumps([FORMAT.version, self.words, self.clues, self.tags, self.relations])
        content: dict[str, Any] = {"names": np.frombuffer(names.encode(), np.uint8)}
        for name, values in self.arrays.items():
            content[name] = values
            if values.size > _LARGE:
                scale = content[f"{name}:scale"] = abs(values).max(1, keepdims=True) / 127 + 1e-12
                content[name] = np.round(values / scale).astype(np.int8)
        np.savez(archive := io.BytesIO(), **content)
        write_atomically(path, archive.getvalue())

    @classmethod
    def load(cls, path: Path) -> Self:
        """Raises `ModelError` if the file is missing, damaged or of another kind."""
        try:
            with open(path, "rb") as file, np.load(file, allow_pickle=False) as archive:
                arrays = dict(archive)
            names = json.loads(arrays.pop("names").tobytes())
            header = dict(zip(["version", *FORMAT.fields], names, strict=False))
            for name in [name for name in arrays if f"{name}:scale" in arrays]:
                arrays[name] = arrays[name] * arrays.pop(f"{name}:scale")
        except Exception as error:  # NumPy and zipfile have a dozen kinds for a damaged archive.
            raise FORMAT.error(path, f"it cannot be read ({error})") from None
        weights = cls(**FORMAT.checked(path, header), arrays=arrays)
        if name := weights._misfit():
            raise FORMAT.error(path, f"its array {name!r} is missing or malformed")
        return weights

    def _misfit(self) -> str | None:
        """The first array that the network could not run with."""
        for name, shape in self._shapes().items():
            values = self.arrays.get(name)
            if values is None or values.shape != shape or values.dtype != np.float32:
                return name
            if not np.isfinite(values).all():
                return name
        return None

    def _shapes(self) -> dict[str, tuple[int, ...]]:
        shapes: dict[str, tuple[int, ...]] = {
            "words.weight": (len(self.words), WORD),
            "clues.weight": (len(self.clues), CLUE),
            "distances": (2 * REACH + 1,),
            "sides.weight": (3, LABEL),
        }
        for name, outputs, inputs in [
            ("tags", len(self.tags), 4 * STATE),
            ("roles", 2 * ARC + 2 * LABEL, 2 * STATE),
            ("pairing", ARC, ARC),
            ("relations", len(self.relations), LABEL),
        ]:
            shapes |= {f"{name}.weight": (outputs, inputs), f"{name}.bias": (outputs,)}
        for (layer, width), way in product(enumerate(LAYER_INPUTS), _WAYS):
            for source, inputs in [("ih", width), ("hh", STATE)]:
                shapes[f"layers.{layer}.weight_{source}_l0{way}"] = 4 * STATE, inputs
                shapes[f"layers.{layer}.bias_{source}_l0{way}"] = (4 * STATE,)
        return shapes


class Encoding(NamedTuple):
    """A sentence's scores before the softmax, by word. `arcs` is [dependent, head]."""

    tags: Array
    arcs: Array
    as_dependent: Array
    as_head: Array


class _Layer:
    """One BiLSTM layer, arranged for NumPy, whose calls cost more than its sums at this size.

    Both directions run in one loop. Values are laid out by gate and then by direction, since a
    call on a contiguous array takes a third of the time. A gate's weights are halved, so that one
    tanh serves all: twice the sigmoid of x is tanh(x / 2) + 1. The states come out doubled too.
    """

    def __init__(self, arrays: dict[str, Array], prefix: str) -> None:
        def by_gate(name: str) -> Array:
            """As [gate, direction, unit, input]. PyTorch has the news before the last gate."""
            both = np.stack([arrays[f"{prefix}.{name}_l0{way}"] for way in _WAYS])
            gates: Array = both.reshape(2, 4, STATE, -1).swapaxes(0, 1)[[3, 0, 1, 2]]
            gates[:3] /= 2
            return gates

        self._inputs = _aligned(by_gate("weight_ih").reshape(8 * STATE, -1).T)
        self._bias = (by_gate("bias_ih") + by_gate("bias_hh")).ravel()
        self._recurrent = _aligned(by_gate("weight_hh").swapaxes(2, 3) / 2)

    def __call__(self, inputs: Array) -> Array:
        steps = (inputs @ self._inputs + self._bias).reshape(-1, 4, 2, 1, STATE)
        steps[:, :, 1] = steps[::-1, :, 1]
        states = np.empty((len(inputs), 2, 1, STATE), np.float32)
        # The gates that show, admit and keep, then the news and the cell that the last two weigh.
        values = np.zeros((5, 2, 1, STATE), np.float32)
        sums, gates, weights, weighed = values[:4], values[:3], values[1:3], values[3:]
        show, news, cell = values[0], values[3], values[4]
        before = None
        for step, state in zip(steps, states, strict=True):
            if before is not None:
                np.matmul(before, self._recurrent, sums)
            sums += step
            np.tanh(sums, sums)
            gates += _ONE
            weighed *= weights
            cell += news
            cell *= _HALF
            before = np.tanh(cell, state)
            state *= show
        return np.concatenate([states[:, 0, 0], states[::-1, 1, 0]], 1) * _HALF


def _aligned(values: Array) -> Array:
    """A copy that starts a cache line. BLAS takes a quarter longer over one that does not."""
    room = np.empty(values.nbytes + _CACHE_LINE, np.uint8)
    start = -room.ctypes.data % _CACHE_LINE
    copy = room[start : start + values.nbytes].view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy


class Network:
    def __init__(self, weights: Weights) -> None:
        self.tags, self.relations = weights.tags, weights.relations
        self._numbers = {word: number for number, word in enumerate(weights.words)}
        self._clues = {clue: number for number, clue in enumerate(weights.clues)}
        self._weights, self._arrays = weights, weights.arrays
        self._layers = [_Layer(weights.arrays, f"layers.{index}") for index in range(2)]
        self._transposed = {name: _aligned(self._arrays[f"{name}.weight"].T) for name in _LINEAR}
        self._rows: dict[str, list[int]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickled arrays would lose their alignment, and the rows tell which words were read."""
        return Network, (self._weights,)

    def encode(self, words: list[str]) -> Encoding:
        """There must be a word."""
        arrays, rows = self._arrays, np.array([self._rows.get(w) or self._row(w) for w in words])
        spelling = arrays["clues.weight"][rows[:, 1:]].sum(1)
        lower = self._layers[0](np.concatenate([arrays["words.weight"][rows[:, 0]], spelling], 1))
        upper = self._layers[1](lower)
        roles = np.maximum(self._linear("roles", upper), 0)
        places = np.arange(len(words))
        arcs = self._linear("pairing", roles[:, :ARC]) @ roles[:, ARC : 2 * ARC].T
        arcs += arrays["distances"].take(places + REACH - places[:, None], mode="clip")
        tags = self._linear("tags", np.concatenate([lower, upper], 1))
        return Encoding(tags, arcs, roles[:, 2 * ARC : -LABEL], roles[:, -LABEL:])

    def label(self, encoding: Encoding, dependents: Array, heads: Array) -> Array:
        """The score of each relation, for each of some arcs."""
        sides = self._arrays["sides.weight"][np.sign(heads - dependents) + 1]
        pairs = encoding.as_dependent[dependents] + encoding.as_head[heads] + sides
        return self._linear("relations", np.tanh(pairs))

    def _linear(self, name: str, inputs: Array) -> Array:
        outputs: Array = inputs @ self._transposed[name] + self._arrays[f"{name}.bias"]
        return outputs

    def _row(self, word: str) -> list[int]:
        row = numbered(word, self._numbers, self._clues)
        if len(self._rows) < _REMEMBERED_WORDS:
            self._rows[word] = row
        return row
