"""An ARPA file as a backoff table.

The file is read as bytes, because only ASCII white space separates its fields: a word may well hold
a no-break space.
"""

import io
import math
import os
import re
from array import array
from collections.abc import Iterator, Sequence

import numpy as np
from attrs import frozen

from modelcc.lm.arpa.writing import LOG_ZERO
from modelcc.lm.arrays import Floats, Integers, group, pack
from modelcc.lm.backoff import BackoffTable, Level
from modelcc.lm.errors import FormatError
from modelcc.lm.progress import track
from modelcc.lm.textfiles import not_utf8, read_bytes
from modelcc.lm.vocabulary import START, UNKNOWN, Vocabulary

_COUNT = re.compile(rb"ngram (\d{1,9}) ?= ?(\d{1,18})")
# Other tools round, so a probability of 1 can come out a little above it.
_LARGEST_LOG_PROBABILITY = 1e-4
_LARGEST_LOG_BACKOFF = 300


@frozen(eq=False)
class _Section:
    """The n-grams of one order, one in each row."""

    grams: Integers
    probabilities: Floats
    backoffs: Floats


def read(path: str | os.PathLike[str], unknown: str | None) -> tuple[Vocabulary, BackoffTable]:
    reader = _Reader(path)
    sections = reader.sections()
    words = reader.words
    if unknown is None:
        unknown = "<UNK>" if "<UNK>" in words and UNKNOWN not in words else UNKNOWN
    elif unknown not in words:
        raise FormatError(path, f"the unknown word {unknown!r} is not among the 1-grams")
    vocabulary = Vocabulary(words, unknown)
    ids = np.array([vocabulary.start if w == START else vocabulary.id(w) for w in words], np.int32)
    for section in sections:
        section.grams[:] = ids[section.grams]
    levels = list(_levels(sections, vocabulary, path))
    return vocabulary, BackoffTable(levels, len(vocabulary), vocabulary.start + 1)


class _Reader:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.words: list[str] = []
        self._path = path
        self._numbers: dict[bytes, int] = {}
        self._line: int | None = None
        self._lines = self._split(read_bytes(path))

    def sections(self) -> list[_Section]:
        if [b"\\data\\"] not in self._lines:
            raise FormatError(self._path, "this is not an ARPA file: it has no line \\data\\")
        counts, line = self._counts()
        sections = []
        for order, count in enumerate(track(counts, "Reading"), 1):
            if line != b"\\%d-grams:" % order:
                raise self._unexpected(f"\\{order}-grams:", line)
            section, line = self._section(order)
            if (found := len(section.grams)) != count:
                promise = f"the header promises {count} {order}-grams"
                raise self._error(f"{promise}, but there are {found}")
            sections.append(section)
        if line != b"\\end\\":
            raise self._unexpected("\\end\\", line)
        return sections

    def _counts(self) -> tuple[list[int], bytes]:
        """How many n-grams of each order the header promises, and the line after it."""
        counts: list[int] = []
        while match := _COUNT.fullmatch(line := self._next()):
            if int(match[1]) != len(counts) + 1:
                break
            counts.append(int(match[2]))
        if not counts:
            raise self._unexpected("ngram 1=COUNT", line)
        return counts, line

    def _split(self, data: bytes) -> Iterator[list[bytes]]:
        for self._line, line in enumerate(io.BytesIO(data), 1):
            if fields := line.split():
                yield fields

    def _next(self) -> bytes:
        return b" ".join(next(self._lines, ()))

    def _section(self, order: int) -> tuple[_Section, bytes]:
        """A section, and the line after it."""
        grams, probabilities, backoffs = array("i"), array("d"), array("d")
        number = self._declare if order == 1 else self._numbers.__getitem__
        after = b""
        for fields in self._lines:
            if fields[0].startswith(b"\\"):
                after = b" ".join(fields)
                break
            probability, backoff = self._weights(fields, order)
            probabilities.append(probability)
            backoffs.append(backoff)
            try:
                grams.extend(map(number, fields[1 : order + 1]))
            except KeyError as error:
                raise self._error(f"{_show(error.args[0])} is not among the 1-grams") from None
        rows = np.array(grams, np.int32).reshape(-1, order)
        return _Section(rows, _powers(probabilities), _powers(backoffs)), after

    def _weights(self, fields: list[bytes], order: int) -> tuple[float, float]:
        try:
            probability = float(fields[0])
            backoff = float(fields[-1]) if len(fields) == order + 2 else 0.0
        except ValueError:
            probability = backoff = math.nan
        in_range = probability <= _LARGEST_LOG_PROBABILITY and backoff <= _LARGEST_LOG_BACKOFF
        if not in_range or not order < len(fields) <= order + 2:
            expected = f"a log probability, a {order}-gram and perhaps a backoff weight"
            raise self._unexpected(expected, b" ".join(fields))
        return probability, backoff

    def _declare(self, word: bytes) -> int:
        if word not in self._numbers:
            self._numbers[word] = len(self.words)
            try:
                self.words.append(word.decode())
            except UnicodeDecodeError as error:
                raise not_utf8(self._path, error, self._line) from None
        return self._numbers[word]

    def _unexpected(self, expected: str, line: bytes) -> FormatError:
        found = _show(line) if line else "the end of the file"
        return self._error(f"expected {expected}, found {found}")

    def _error(self, problem: str) -> FormatError:
        return FormatError(self._path, problem, self._line)


def _show(text: bytes) -> str:
    return repr(text[:60].decode(errors="replace"))


def _powers(logarithms: Sequence[float]) -> Floats:
    values = np.array(logarithms, float)
    return np.where(values <= LOG_ZERO, 0.0, 10.0**values)


def _levels(
    sections: list[_Section], vocabulary: Vocabulary, path: str | os.PathLike[str]
) -> Iterator[Level]:
    """Numbers all contexts together, one word further back at each level.

    A context is what an n-gram follows, or an n-gram with a backoff weight. Pruned files can list
    one without its shorter contexts; those are made here, with a weight of 1.
    """
    size = len(vocabulary)
    weighted = [section.backoffs != 1 for section in sections[:-1]]
    chains = [section.grams[:, :-1] for section in sections]
    chains += [section.grams[rows] for section, rows in zip(sections, weighted, strict=False)]
    nodes: dict[int, Integers] = {i: np.zeros(len(c), np.int32) for i, c in enumerate(chains)}
    # With a weight of 0, a word that the file does not list gets no probability.
    contexts: Integers = np.zeros(1, np.int64)
    backoffs = np.zeros(1)
    for depth, section in enumerate(sections):
        if depth:
            keys = [pack(node, chains[i][:, -depth], size + 1) for i, node in nodes.items()]
            contexts, numbers = group(np.concatenate(keys))
            ends = np.cumsum([len(part) for part in keys])
            nodes = dict(zip(nodes, np.split(numbers, ends[:-1]), strict=True))
            backoffs = np.ones(len(contexts))
            given = sections[depth - 1].backoffs[weighted[depth - 1]]
            backoffs[nodes.pop(len(sections) + depth - 1)] = given
        predicted = section.grams[:, -1] != size
        entries, places = group(pack(nodes.pop(depth), section.grams[:, -1], size)[predicted])
        if len(entries) < len(places):
            gram = section.grams[predicted][np.bincount(places)[places].argmax()]
            words = " ".join(START if word == size else vocabulary[word] for word in gram.tolist())
            raise FormatError(path, f"the {depth + 1}-gram {words!r} is listed twice")
        probabilities = np.empty(len(entries))
        probabilities[places] = section.probabilities[predicted]
        yield Level(contexts, backoffs, entries, probabilities)
