"""The pseudo-document before each token of a corpus: all that precedes it in its document."""

from collections.abc import Iterator

import numpy as np

from modelcc.lm.arrays import Integers, Singles, blocks, group
from modelcc.lm.corpus import Corpus
from modelcc.lm.lsa.space import SemanticSpace
from modelcc.lm.progress import track
from modelcc.lm.vectors import unit

_SAMPLED_AT_ONCE = 256
_SCORED_AT_ONCE = 1024
# A word that leaves a sum shorter than this share of its own weight has all but cancelled it.
_CANCELLED = 0.1


def directions(
    space: SemanticSpace, corpus: Corpus, tokens: Integers, decay: float
) -> Iterator[Singles]:
    """For some tokens, in order, the pseudo-document."""
    ids, starts = corpus.ids(space.vocabulary), corpus.document_offsets
    firsts = starts[np.searchsorted(starts, tokens, side="right") - 1]
    total, done = np.zeros(space.vectors.shape[1]), 0
    for token, first in zip(tokens.tolist(), firsts.tolist(), strict=True):
        if first > done:
            total, done = np.zeros_like(total), first
        total, done = space.add(total, ids[done:token], decay), token
        yield unit(total)


def some_cosines(
    space: SemanticSpace, corpus: Corpus, tokens: Integers, decay: float
) -> Iterator[Singles | None]:
    """For some tokens, in order, every word's cosine to the pseudo-document, if there is one."""
    found = directions(space, corpus, tokens, decay)
    for block in track(blocks(tokens, _SAMPLED_AT_ONCE), "Fitting"):
        rows = np.array([next(found) for _ in block])
        for row, cosines in zip(rows, rows @ space.vectors.T, strict=True):
            yield cosines if row.any() else None


def all_cosines(space: SemanticSpace, corpus: Corpus, decay: float) -> Iterator[Singles | None]:
    """`some_cosines` for every token. Each array is valid only until the next is taken.

    One more word mixes the cosines with those to that word. Words repeat, so this needs a product
    with all the vectors for each distinct word of a block, and not for each token.
    """
    ids, starts = corpus.ids(space.vocabulary), set(corpus.document_offsets.tolist())
    total = np.zeros(space.vectors.shape[1])
    for block in track(blocks(np.arange(len(ids)), _SCORED_AT_ONCE), "Scoring"):
        words, rows = group(ids[block])
        to_words = space.vectors[words] @ space.vectors.T
        # Starting afresh keeps rounding errors from adding up over a long document.
        cosines = space.vectors @ unit(total)
        for token, row in zip(block.tolist(), rows.tolist(), strict=True):
            if token in starts:
                total[:] = 0
            before = float(np.linalg.norm(total))
            yield cosines if before else None
            weight = float(space.weights[words[row]])
            total = decay * total + weight * space.vectors[words[row]]
            after = float(np.linalg.norm(total))
            if after < _CANCELLED * weight:
                cosines = space.vectors @ unit(total)
            elif weight:
                cosines *= decay * before / after
                cosines += weight / after * to_words[row]
