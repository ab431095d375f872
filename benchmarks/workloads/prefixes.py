"""Prefixes: their probabilities under a treebank grammar, and feeding a long one."""

import math
from functools import partial
from itertools import accumulate, cycle, islice
from pathlib import Path
from unittest.mock import patch

import modelcc
from benchmarks.rows import Comparison, Contender, Parse, Row
from benchmarks.workloads.grammar_files import genlm_gum, tag_sequences
from examples import json_model

TOLERANCE = 1e-5
RECORD = ["{", '"id"', ":", "17", ",", '"tags"', ":", "[", "true", ",", "2.5", "]", "}", ","]
EARLY, LATE = 100, 100_000


class Close:
    """Log probabilities that are equal within a tolerance, which rounding would not ensure."""

    def __init__(self, values: list[float]) -> None:
        self.values = values

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Close) or len(self.values) != len(other.values):
            return False
        return all(abs(a - b) <= TOLERANCE for a, b in zip(self.values, other.values, strict=True))


def build_gum(data: Path) -> Parse:
    parser = modelcc.load(data / "gum.pcfg")
    parser.prefix()  # Prepares the grammar, as the peer's constructor does.

    def scores(line: str) -> list[float]:
        prefix = parser.prefix()
        return [(prefix := prefix.feed(f"{tag} ")).log_probability for tag in line.split()]

    return lambda text: [score for line in text.splitlines() for score in scores(line)]


def converged_null_weights(grammar):
    """genlm-grammar's own iteration gives up far from the sums on this grammar. It is not timed."""
    rules = [rule for rule in grammar if not any(map(grammar.is_terminal, rule.body))]
    sums = grammar.R.chart()
    while True:
        before, sums = sums, grammar.R.chart()
        for rule in rules:
            if weight := rule.w * math.prod(before[symbol] for symbol in rule.body):
                sums[rule.head] += weight
        if all(total - before[head] <= 1e-11 * total for head, total in sums.items()):
            return sums


def build_genlm(data: Path) -> Parse:
    """Its cache keeps the chart of each prefix for the next, and is cleared between sentences."""
    from genlm.grammar import CFG, Float
    from genlm.grammar.parse.earley import Earley

    grammar = genlm_gum(data, Float, math.exp)
    with patch.object(CFG, "null_weight", converged_null_weights):
        earley = Earley(grammar.prefix_grammar)

    def scores(line: str) -> list[float]:
        earley.clear_cache()
        return [math.log(earley(tags)) for tags in accumulate((tag,) for tag in line.split())]

    return lambda text: [score for line in text.splitlines() for score in scores(line)]


def build_feeding(tokens: int) -> Parse:
    """Each call feeds the next token of an endless array of records to a prefix of that length."""
    stream = (f"{token} " for token in cycle(RECORD))
    prefix = json_model.parser.prefix("[ " + "".join(islice(stream, tokens - 1)))

    def feed(_: str) -> bool:
        nonlocal prefix
        prefix = prefix.feed(next(stream))
        return prefix.complete

    return feed


GUM = Row(
    "prefixes",
    tag_sequences,
    size=20,
    quick_size=5,
    contenders={
        "modelcc": Contender(build_gum, Close),
        "genlm-grammar": Contender(build_genlm, Close),
    },
    comparisons=[
        Comparison(
            "`gum.pcfg`, five sentences of 20 tags, every prefix's probability",
            "genlm-grammar",
            at_least=50,
        )
    ],
    needs_data=True,
)

FEEDING = Row(
    "feeding",
    lambda size: "",
    size=1,
    quick_size=1,
    contenders={
        "modelcc": Contender(partial(build_feeding, LATE), bool),
        "modelcc at token 100": Contender(partial(build_feeding, EARLY), bool),
    },
    comparisons=[
        Comparison("Feeding a JSON prefix its 100,000th token", "modelcc at token 100", at_most=1.5)
    ],
    expected=lambda text: False,
    calls=len(RECORD),
)
