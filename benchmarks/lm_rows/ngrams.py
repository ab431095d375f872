"""The plain models."""

import sys
import time
from collections.abc import Iterator

from benchmarks.lm_rows.common import Data, Row
from modelcc.lm import NGram

# KenLM's test perplexities on the corpus that docs/language-models.md describes.
KENLM = {3: 136.75, 5: 129.79}


def rows(data: Data) -> Iterator[Row]:
    for order, reference in KENLM.items():
        started = time.process_time()
        model = data.ngram(order)
        note = f"trained in {time.process_time() - started:.1f} s{_peak_memory()}"
        yield Row(f"{order}-gram", model.perplexity(data.test), "KenLM", reference, note=note)
    full = data.ngram(5)
    pruned = NGram.train(data.train, 5, vocabulary=data.vocabulary, prune=True)
    yield Row(
        "5-gram, pruned",
        pruned.perplexity(data.test),
        "5-gram",
        full.perplexity(data.test),
        note=f"{sum(pruned.sizes):,} of {sum(full.sizes):,} n-grams",
    )


def _peak_memory() -> str:
    if sys.platform == "win32":
        return ""
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return f"; peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9:.2f} GB"
