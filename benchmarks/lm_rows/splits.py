"""N-grams split by the parser's predictions, and the same with random predictions."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from benchmarks.lm_rows.common import Data, Row
from modelcc.lm import NGram, SyntaxNGram
from modelcc.lm.arrays import Integers


def _change(bits: float, baseline_bits: float) -> str:
    return f"{2 ** (bits - baseline_bits) - 1:+.1%}"


# Köhn and Baumann's table 3 and section 5.1, by method and whether it is the control.
_SPLITS = {
    ("v", False): _change(6.703, 6.633) + " (order 4)",
    ("n", False): _change(6.671, 6.633) + " (order 4)",
    ("vn", False): _change(6.685, 6.566),
    ("vn", True): _change(6.994, 6.566),
    ("1a", False): "",
    ("1b", False): "",
    ("2a", False): "",
    ("2b", False): f"{72.0 / 76.3 - 1:+.1%} (pruned)",
    ("2b", True): "",
    ("nodes", False): "",
    ("best", False): "",
    ("best", True): "",
}


def rows(data: Data) -> Iterator[Row]:
    baseline = data.ngram(5).perplexity(data.test)
    for (method, control), paper in _SPLITS.items():
        name = f"Split {method}" if method in ("v", "n", "vn") else f"Mix {method}"
        perplexity, note = _measure(data, method, control=control)
        yield Row(name + ", random" * control, perplexity, "5-gram", baseline, paper, note)
    perplexity, note = _measure(data, "best", predictor=_one_state)
    yield Row("Mix best, no parser", perplexity, "5-gram", baseline, note=note)
    baseline = NGram.train(data.train, vocabulary=data.vocabulary, prune=True).perplexity(data.test)
    for method in ("2b", "best"):
        perplexity, note = _measure(data, method, prune=True)
        paper = _SPLITS[method, False].removesuffix(" (pruned)")
        yield Row(f"Mix {method}, pruned", perplexity, "5-gram, pruned", baseline, paper, note)


def _one_state(sentences: Sequence[Sequence[str]]) -> Integers:
    """Random states also thin out the counts. This shows what the mix is worth by itself."""
    return np.zeros(sum(len(words) + 1 for words in sentences), np.int32)


def _measure(data: Data, method: str, **options: Any) -> tuple[float, str]:
    started = time.process_time()
    model = SyntaxNGram.train(
        data.train, dev=data.dev, method=method, vocabulary=data.vocabulary, **options
    )
    return model.perplexity(data.test), f"{time.process_time() - started:.0f} s"
