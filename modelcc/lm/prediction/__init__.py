"""Whether a verb and whether a noun is still due after a prefix (Köhn and Baumann 2016).

`chart.ChartPredictor` asks the English chart parser, and is the slow reference.
`english_predictor()` is a greedy parser that was trained on the same analysis.
"""

from functools import cache
from pathlib import Path

from modelcc.lm.prediction.nodes import NOUN, STATES, VERB, Node, Predictor, StackPredictor
from modelcc.lm.prediction.transitions import (
    EXPECTED,
    RUNNER_UP,
    TAG,
    Progress,
    TransitionPredictor,
)

__all__ = [
    "EXPECTED",
    "NOUN",
    "RUNNER_UP",
    "STATES",
    "TAG",
    "VERB",
    "Node",
    "Predictor",
    "Progress",
    "StackPredictor",
    "TransitionPredictor",
    "english_predictor",
]

ENGLISH = Path(__file__).with_name("english.npz")


@cache
def english_predictor() -> TransitionPredictor:
    """The bundled one. CREDITS.md says what it was trained on."""
    return TransitionPredictor.load(ENGLISH)
