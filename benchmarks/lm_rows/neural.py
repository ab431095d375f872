"""LSA on the whole training text; the maximum-entropy model and the RNN on a tenth of it."""

import importlib.util
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeVar

import numpy as np

from benchmarks.lm_rows.common import Data, Row
from modelcc.lm import LSA, RNN, Corpus, LanguageModel, MaxEnt, Mixture, NGram, Vocabulary

T = TypeVar("T")

EVERY = 10
SEEDS = (0, 1)
PAPER = "a significant gain"


def rows(data: Data) -> Iterator[Row]:
    yield from semantic_rows(data)
    yield from tenth_rows(data)


def semantic_rows(data: Data) -> Iterator[Row]:
    base = data.ngram(5)
    model = timed("LSA, training", lambda: LSA.train(data.train, dev=data.dev, base=base))
    perplexity = timed("LSA, scoring", lambda: model.perplexity(data.test))
    note = "strengths " + ", ".join(f"{strength:.1f}" for strength in model.strengths)
    yield Row("5-gram with LSA", perplexity, "5-gram", base.perplexity(data.test), note=note)


def tenth_rows(data: Data) -> Iterator[Row]:
    """These have a smaller vocabulary, so their perplexities compare only with one another."""
    part = Corpus.from_documents(data.train.documents()[::EVERY])
    vocabulary = Vocabulary.count(part, min_count=2, unknown="UNK")
    print(f"a tenth: {part.token_count:,} tokens, {len(vocabulary):,} words", file=sys.stderr)
    ngrams = {order: NGram.train(part, order, vocabulary=vocabulary) for order in (4, 5)}
    baselines = {order: ngram.perplexity(data.test) for order, ngram in ngrams.items()}

    def models(name: str, kind: type[MaxEnt | RNN], **options: Any) -> Iterator[LanguageModel]:
        for seed in SEEDS:
            yield timed(
                name, partial(kind.train, part, seed=seed, vocabulary=vocabulary, **options)
            )

    def row(name: str, trained: Iterable[LanguageModel], *against: Any) -> Row:
        found = [model.perplexity(data.test) for model in trained]
        note = "seeds: " + ", ".join(f"{perplexity:.2f}" for perplexity in found)
        return Row(f"{name}, on a tenth", float(np.mean(found)), *against, note=note)

    plain = row("MaxEnt", models("MaxEnt", MaxEnt), "4-gram, on a tenth", baselines[4])
    yield plain
    name = "MaxEnt with predictions"
    yield row(name, models(name, MaxEnt, predictions=True), plain.model, plain.perplexity, PAPER)
    if importlib.util.find_spec("torch") is None:
        print("the RNN rows need the `rnn` extra, and are left out", file=sys.stderr)
        return
    plain = row("RNN", models("RNN", RNN), "5-gram, on a tenth", baselines[5])
    yield plain
    for place, paper in (("input", PAPER), ("output", "slightly better than at the input")):
        name = f"RNN with predictions at the {place}"
        trained = list(models(name, RNN, predictions=place))
        yield row(name, trained, plain.model, plain.perplexity, paper)
    mixtures = (Mixture.fit([rnn, ngrams[5]], data.dev) for rnn in trained)
    yield row("That RNN mixed with the 5-gram", mixtures, "5-gram, on a tenth", baselines[5])


def timed(task: str, work: Callable[[], T]) -> T:
    started = time.process_time()
    result = work()
    print(f"{task}: {time.process_time() - started:.0f} s of CPU", file=sys.stderr)
    return result
