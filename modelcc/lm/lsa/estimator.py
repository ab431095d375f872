"""Semantic coherence as a factor in the probability of a parse."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from typing import Any

from modelcc import Context
from modelcc.lm.arrays import Singles
from modelcc.lm.checks import check_sentences, check_words
from modelcc.lm.corpus import Sentence, tokenize
from modelcc.lm.lsa.space import SemanticSpace
from modelcc.lm.model import Document
from modelcc.lm.vectors import cosine

_REMEMBERED = 4096


def coherence(
    space: SemanticSpace,
    *,
    of: Callable[[Any], str] | None = None,
    to: Callable[[Any], str] | None = None,
    document: Document = (),
    strength: float = 1.0,
    split: Callable[[str], Sentence] = tokenize,
) -> Callable[[Any, Context], float]:
    """An estimator for `probability(...)`: `exp(strength * (cosine - 1))`, which is at most 1.

    It reads only its element and the text, so it is a local hook. A text without known words has
    cosine 0.

    Args:
        of: From the element, the text to judge, such as the gloss of a sense. By default its own.
        to: From the element, the text to compare with, such as its head. By default the input
            before the element.
        document: Earlier sentences, which are added to the text to compare with.
        split: Makes words of a text, in the way that the space's training text was split.
    """
    if not 0 <= strength < math.inf:
        raise ValueError(f"the strength must be finite and not negative, not {strength}")
    earlier = list(chain.from_iterable(map(check_words, check_sentences(document))))

    # An ambiguous text brings up the same stretches again and again.
    @lru_cache(_REMEMBERED)
    def direction(text: str, after_document: bool) -> Singles:
        return space.pseudo_document([*(earlier if after_document else ()), *split(text)])

    def coherence(element: Any, context: Context) -> float:
        judged = of(element) if of else context.span.text
        other = to(element) if to else context.text[: context.span.start]
        return math.exp(strength * (cosine(direction(judged, False), direction(other, True)) - 1))

    return coherence
