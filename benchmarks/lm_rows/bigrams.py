"""SVD smoothing of bigram counts."""

from collections.abc import Iterator

from benchmarks.lm_rows.common import Data, Row
from modelcc.lm import SVDBigram


def rows(data: Data) -> Iterator[Row]:
    fitted = SVDBigram.train(data.train, dev=data.dev, vocabulary=data.vocabulary)
    name, baseline = "Good-Turing bigram", fitted.baseline.perplexity(data.test)
    yield Row(name, baseline, "2-gram", data.ngram(2).perplexity(data.test))
    whole = fitted.with_strength(1).perplexity(data.test)
    yield Row("SVD bigram", whole, name, baseline, "a very slight gain")
    note = f"strength {fitted.strength:.2f}"
    yield Row("SVD bigram, fitted", fitted.perplexity(data.test), name, baseline, note=note)
