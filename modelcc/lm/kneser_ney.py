"""Interpolated modified Kneser-Ney estimation (Chen and Goodman), by sorting.

Each level takes two sorts of the tokens: one numbers its contexts and one its entries. Time is
O(levels * tokens * log tokens), and memory is that of the table plus a few arrays over the tokens.
"""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np
from attrs import evolve, frozen

from modelcc.lm.arrays import Flags, Floats, Integers, group, pack
from modelcc.lm.backoff import ABSENT, BackoffTable, Level
from modelcc.lm.progress import track

# For counts of 1, 2 and more, where the counts of counts are too few or too odd for the formula.
_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


@frozen(eq=False)
class _Counts:
    """`contexts` and `entries` are a `Level`'s.

    Attributes:
        occurrences: Of each entry, among all the tokens.
        by_part: The same within each part.
        shorter: Each entry's index one level down.
    """

    contexts: Integers
    entries: Integers
    occurrences: Integers
    by_part: Sequence[Integers]
    shorter: Integers


def estimate(
    words: Integers,
    columns: Sequence[Integers],
    size: int,
    *,
    parts: Sequence[Flags] = (),
    prune_from: int | None = None,
) -> BackoffTable:
    """The table for some tokens.

    Args:
        words: Each token's word, less than `size`.
        columns: Each token's chain of features; see `backoff`.
        parts: Sets of tokens that together hold them all. Each is counted and discounted by itself,
            and the results are added. Adding first would turn a singleton that is in two parts
            into a count of 2, and spoil the counts of counts.
        prune_from: The first level, from 0, that drops what occurred only once. The mass goes to
            the backoff weights, and the lower levels stay as they would be without pruning.
    """
    width = max(size, *(int(column.max(initial=0)) for column in columns)) + 1
    counted = list(_count(words, columns, size, width, parts))
    levels: list[Level] = []
    kept: list[Flags] = []
    lower = np.array([1 / size])
    while counted:
        counts = counted.pop(0)
        pruning = prune_from is not None and len(levels) >= prune_from
        kept.append(counts.occurrences > (1 if pruning else 0))
        adjusted = _adjust(counts, counted[0]) if counted else counts.by_part
        levels.append(_interpolate(counts, adjusted, kept[-1], lower, size))
        lower = levels[-1].probabilities
    table = BackoffTable(levels, size, width)
    return table if prune_from is None else _prune(table, kept)


def discounts(counts: Integers) -> Floats:
    """What is taken from a count of 0, 1, 2, and 3 or more."""
    frequencies = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    if frequencies.all():
        ratio = frequencies[0] / (frequencies[0] + 2 * frequencies[1])
        sizes = np.arange(1, 4)
        amounts = sizes - (sizes + 1) * ratio * frequencies[1:] / frequencies[:-1]
        if (amounts > 0).all():
            return np.array([0, *amounts])
    return np.array([0, *_FALLBACK_DISCOUNTS])


def _count(
    words: Integers, columns: Sequence[Integers], size: int, width: int, parts: Sequence[Flags]
) -> Iterator[_Counts]:
    rows = np.arange(len(words))
    context_of: Integers = np.zeros(len(words), np.int32)
    entry_of = context_of
    for column in track(columns, "Counting"):
        features = column[rows]
        if not (present := features != ABSENT).all():
            rows, features = rows[present], features[present]
            context_of, entry_of = context_of[present], entry_of[present]
        below = entry_of
        contexts, context_of = group(pack(context_of, features, width))
        entries, entry_of = group(pack(context_of, words[rows], size))
        shorter = np.empty(len(entries), below.dtype)
        shorter[entry_of] = below
        occurrences = np.bincount(entry_of).astype(entry_of.dtype)
        by_part = [np.bincount(entry_of[part[rows]], minlength=len(entries)) for part in parts]
        yield _Counts(contexts, entries, occurrences, by_part or [occurrences], shorter)


def _adjust(counts: _Counts, longer: _Counts) -> list[Integers]:
    """Each longer entry counts once. Occurrences with no longer context, at <s>, all count."""
    adjusted = []
    for own, above in zip(counts.by_part, longer.by_part, strict=True):
        repetitions = np.bincount(longer.shorter, np.maximum(above - 1, 0), len(own))
        adjusted.append(own - repetitions.astype(own.dtype))
    return adjusted


def _interpolate(
    counts: _Counts, by_part: Sequence[Integers], kept: Flags, lower: Floats, size: int
) -> Level:
    context_of = counts.entries // size
    adjusted = reduce(np.add, by_part)
    totals = np.bincount(context_of, adjusted)
    taken = reduce(np.add, (discounts(part)[np.minimum(part, 3)] for part in by_part))
    taken = np.where(kept, taken, adjusted)
    backoffs = np.bincount(context_of, taken) / totals
    probabilities = (adjusted - taken) / totals[context_of]
    probabilities += backoffs[context_of] * lower[counts.shorter]
    return Level(counts.contexts, backoffs, counts.entries, probabilities)


def _prune(table: BackoffTable, kept: Sequence[Flags]) -> BackoffTable:
    """A context that keeps no entry has a weight of 1, as have all longer ones, so it goes too."""
    levels = []
    renumbered: Integers = np.zeros(1, np.int64)
    for level, keep in zip(table.levels, kept, strict=True):
        context_of, words = np.divmod(level.entries[keep], table.size)
        used, context_of = group(context_of)
        shorter, features = np.divmod(level.contexts[used], table.width)
        contexts = pack(renumbered[shorter], features, table.width)
        entries = pack(context_of, words, table.size)
        levels.append(Level(contexts, level.backoffs[used], entries, level.probabilities[keep]))
        renumbered = np.zeros(len(level.contexts), np.int64)
        renumbered[used] = np.arange(len(used))
    return evolve(table, levels=levels)
