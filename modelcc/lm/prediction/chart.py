"""The reference predictor: the virtual nodes of the chart parser's likeliest reading."""

from collections.abc import Iterable, Sequence

import numpy as np

from modelcc import Parser
from modelcc.languages import english, xbar
from modelcc.lm.checks import check_words
from modelcc.lm.parsing import prefixes
from modelcc.lm.prediction.analysis import virtual_nodes
from modelcc.lm.prediction.nodes import StackPredictor, Stacks, packed


class ChartPredictor(StackPredictor):
    """Asks `Prefix.predict()` after each word, so its time grows with the prefix.

    Where a word does not parse, a new sentence starts with it, or failing that after it.

    Args:
        parser: Any over the X-bar model that reads words between spaces. The default is English
            with constant probabilities, since the neural scorer would need the whole sentence.
    """

    def __init__(self, parser: Parser[xbar.Sentence] | None = None) -> None:
        self._parser = parser or english.parser(scorer=False, tokenized=True)

    def stacks_all(self, sentences: Iterable[Sequence[str]]) -> Stacks:
        every = (each for words in sentences for each in prefixes(self._parser, check_words(words)))
        return np.array([packed(virtual_nodes(each.predict().root)) for each in every], np.int64)
