"""A backoff table as an ARPA file."""

import os
from collections.abc import Iterator

import numpy as np

from modelcc.lm.arrays import Flags, Floats, Integers, find, pack
from modelcc.lm.backoff import BackoffTable
from modelcc.lm.progress import track
from modelcc.lm.textfiles import write_text
from modelcc.lm.vocabulary import START, Vocabulary

LOG_ZERO = -99.0
_LINES_AT_ONCE = 100_000


def write(vocabulary: Vocabulary, table: BackoffTable, path: str | os.PathLike[str]) -> None:
    for word in vocabulary:
        if word.encode().split() != [word.encode()]:
            raise ValueError(
                f"the word {word!r} is empty or has white space, so ARPA cannot hold it"
            )
    write_text(path, _pieces(vocabulary, table))


def _pieces(vocabulary: Vocabulary, table: BackoffTable) -> Iterator[str]:
    names = np.array([*vocabulary, START], object)
    sections = _sections(table)
    yield "\\data\\\n"
    for order, grams in enumerate(sections, 1):
        yield f"ngram {order}={len(grams)}\n"
    for order, grams in enumerate(sections, 1):
        yield f"\n\\{order}-grams:\n"
        for start in track(range(0, len(grams), _LINES_AT_ONCE), f"Writing {order}-grams"):
            some = grams[start : start + _LINES_AT_ONCE]
            texts = map(" ".join, names[some].tolist())
            columns = [_logarithms(_probabilities(table, some)), texts]
            if order < len(sections):
                columns.append(_logarithms(_backoffs(table, some)))
            yield "\n".join(map("\t".join, zip(*columns, strict=True))) + "\n"
    yield "\n\\end\\\n"


def _sections(table: BackoffTable) -> list[Integers]:
    """The n-grams of each order, one in each row, with the words in reading order."""
    contexts: list[Integers] = [np.empty((1, 0), np.int32)]
    for level in table.levels[1:]:
        shorter, words = np.divmod(level.contexts, table.width)
        contexts.append(np.column_stack([words.astype(np.int32), contexts[-1][shorter]]))
    sections: list[Integers] = [np.arange(table.size + 1)[:, None]]
    for depth, level in enumerate(table.levels[1:], 1):
        context_of, words = np.divmod(level.entries, table.size)
        grams = np.column_stack([contexts[depth][context_of], words.astype(np.int32)])
        if depth + 1 < len(contexts):
            # A backoff weight needs a line to stand on, which another tool's file may have lacked.
            longer = contexts[depth + 1]
            grams = np.concatenate([grams, longer[~_listed(table, longer)]])
        sections.append(grams)
    return sections


def _chain(contexts: Integers) -> list[Integers]:
    return [np.zeros(len(contexts), np.int8), *contexts.T[::-1]]


def _listed(table: BackoffTable, grams: Integers) -> Flags:
    *_, (level, rows, contexts) = table.walk(_chain(grams[:, :-1]))
    listed = np.zeros(len(grams), bool)
    listed[rows] = find(level.entries, pack(contexts, grams[rows, -1], table.size)) >= 0
    return listed


def _probabilities(table: BackoffTable, grams: Integers) -> Floats:
    words = grams[:, -1]
    return np.where(words == table.size, 0.0, table.score(words, _chain(grams[:, :-1])))


def _backoffs(table: BackoffTable, grams: Integers) -> Floats:
    *_, (level, rows, contexts) = table.walk(_chain(grams))
    backoffs = np.ones(len(grams))
    backoffs[rows] = level.backoffs[contexts]
    return backoffs


def _logarithms(values: Floats) -> Iterator[str]:
    with np.errstate(divide="ignore"):
        return map("{:.8g}".format, np.maximum(np.log10(values), LOG_ZERO).tolist())
