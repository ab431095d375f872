"""The factors whose product is a reading's probability."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from modelcc.engine.failure import name_of
from modelcc.forest.derivation import Part, is_rule, rules_in
from modelcc.readings.parse import Parse
from modelcc.text import Span, printable, shorten


class Factor(NamedTuple):
    """`source` says what declared it, and `span` is the element or token that it is for."""

    probability: float
    source: str
    span: Span


class Explanation(list[Factor]):
    """A list of factors that prints as a table."""

    def __str__(self) -> str:
        width = max((len(factor.source) for factor in self), default=0)
        return "\n".join(
            f"{probability:<10.4g} {source:<{width}}  {printable(shorten(span.text))}".rstrip()
            for probability, source, span in self
        )


def constant_factors(parse: Parse, derivation: int) -> Iterator[Factor]:
    """The declared probabilities and the matchers' weights, parents first."""
    probabilities = parse.language.grammar.probabilities
    for rule, inside in rules_in(parse.store, derivation):
        parameters = [p for part in inside for p in part.edge.parameters if p in probabilities]
        for parameter in sorted(parameters, key=lambda parameter: parameter.event != "instance"):
            yield Factor(probabilities[parameter], str(parameter), parse.span(rule.start, rule.end))
        for part in inside:
            if part.child and not is_rule(parse.store, part.child):
                yield from _matcher_factor(parse, part)


def _matcher_factor(parse: Parse, token: Part) -> Iterator[Factor]:
    if cost := parse.store.node(token.child)[2]:
        name = name_of(parse.language.grammar.terminals[token.edge.symbol])
        yield Factor(math.exp(-cost), f"{name} matcher", parse.span(token.start, token.end))
