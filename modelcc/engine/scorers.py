"""Calls the table estimators, and checks what they return before compiled code reads it."""

import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

from modelcc.errors import ModelError
from modelcc.text import Scorer, Scores


class TableUse(NamedTuple):
    scorer: Scorer
    name: str
    dimensions: int
    where: str


def read_tables(
    uses: Sequence[TableUse], text: str
) -> tuple[list[tuple[int, int]], Any, list[int], dict[tuple[int, int], int]]:
    """The words, the costs of all the tables in one array, each table's size, and the heads."""
    import numpy as np

    results: dict[int, Scores] = {}
    words, tables, heads = None, [], {}
    for use in uses:
        if id(use.scorer) not in results:
            results[id(use.scorer)] = use.scorer(text)
            own = _words(results[id(use.scorer)], use, len(text))
            if words not in (None, own):
                raise _misbehaves(use, "other words than another one", "give all the same words")
            words = own
            heads.update(_heads(results[id(use.scorer)], use))
        assert words is not None
        tables.append(_table(results[id(use.scorer)], use, len(words)))
    values = np.concatenate(tables)
    if not _are_fractions(values):
        use = uses[[*map(_are_fractions, tables)].index(False)]
        raise _misbehaves(use, f"a value in {use.name!r} that is no probability", "give 0 to 1")
    with np.errstate(divide="ignore"):
        return words or [], -np.log(values), [table.size for table in tables], heads


def _heads(scores: Scores, use: TableUse) -> dict[tuple[int, int], int]:
    try:
        heads = {(a, b): operator.index(head) for (a, b), head in scores.heads.items()}
        if all(first <= head <= last for (first, last), head in heads.items()):
            return heads
    except (AttributeError, TypeError, ValueError):
        pass
    hint = "map a token's first and last word to one of its words"
    raise _misbehaves(use, f"the heads {scores.heads!r}", hint)


def _are_fractions(values: Any) -> bool:
    return bool(values.min(initial=0) >= 0 and values.max(initial=0) <= 1)


def _words(scores: object, use: TableUse, length: int) -> list[tuple[int, int]]:
    if not isinstance(scores, Scores):
        raise _misbehaves(use, f"a {type(scores).__name__}", "return Scores(words, tables)")
    hint = "give each word as (start, end), in order and within the text"
    try:
        words = [(operator.index(start), operator.index(end)) for start, end in scores.words]
    except (TypeError, ValueError):
        raise _misbehaves(use, "words that are not pairs of offsets", hint) from None
    before = 0
    for start, end in words:
        if not before <= start < end <= length:
            raise _misbehaves(use, f"the word {start, end}", hint)
        before = end
    return words


def _table(scores: Scores, use: TableUse, size: int) -> Any:
    import numpy as np

    shape = (size,) * use.dimensions
    hint = f"give an array of shape {shape}"
    try:
        given = scores.tables[use.name]
    except KeyError:
        raise _misbehaves(use, f"no table {use.name!r}", hint) from None
    except (TypeError, IndexError):
        hint = f"give them as {{{use.name!r}: table}}"
        raise _misbehaves(use, "tables without names", hint) from None
    try:
        table = np.asarray(given)
        # A plain cast would drop the imaginary part of a complex number.
        casting: Any = "unsafe" if table.dtype == object else "same_kind"
        table = table.astype(np.float64, casting=casting, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise _misbehaves(use, f"a table {use.name!r} that is not of numbers", hint) from None
    if table.shape != shape and (size or table.size):
        raise _misbehaves(use, f"the table {use.name!r} the shape {table.shape}", hint)
    return table.ravel()


def _misbehaves(use: TableUse, what: str, hint: str) -> ModelError:
    return ModelError(use.where, f"its table estimator gave {what}", hint)
