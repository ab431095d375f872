"""What may come next, with its probability."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from modelcc.engine.failure import name_of
from modelcc.grammar.data import Grammar, Literal
from modelcc.predict.frontier import Frontier, Open, Session
from modelcc.search.streams import log_sum

END = 0
"""The terminal for the end of the input."""


class Expected(NamedTuple):
    """One thing that may come next.

    Attributes:
        text: A literal, a declared name, or the name of a token; or "end of input".
        start: Where it would begin. Whatever is typed from there on is its beginning.
        is_literal: Whether `text` is itself what to type.
    """

    text: str
    start: int
    probability: float
    is_literal: bool


class Chance(NamedTuple):
    """A symbol that can come at an opening, with the probability of the text so far and it."""

    open: Open
    symbol: int
    log_weight: float


def after_whole_tokens(session: Session, frontier: Frontier) -> Iterator[Chance]:
    """A comment that has only begun counts where the text can be read in no other way."""
    at_end = [found for found in frontier.open if found.opening.is_at_end]
    for found in at_end or [found for found in frontier.open if found.opening.is_in_comment]:
        yield from _chances(session, found, range(session.program.tables.terminal_count))


def inside_a_token(session: Session, frontier: Frontier) -> Iterator[Chance]:
    """The terminals that the text has begun, and of which it is no token yet."""
    for found in frontier.open:
        whole = {token.terminal for token in found.opening.tokens if token.end == frontier.length}
        yield from _chances(session, found, [t for t in found.opening.unfinished if t not in whole])


def without_a_line_end(session: Session, frontier: Frontier) -> Iterator[Chance]:
    """The end of the input, where that stands for the last line end too."""
    by_set = {found.layer.first: found for found in frontier.open if found.opening.is_at_end}
    for found in by_set.values():
        for origin, _ in session.step(found.tokens, found.layer.end, at_end=True).origins:
            opening = found.opening._replace(origin=origin)
            yield from _chances(session, found._replace(opening=opening), [END])


def of_symbols(session: Session, frontier: Frontier, symbols: Collection[int]) -> list[Chance]:
    return [chance for found in frontier.open for chance in _chances(session, found, symbols)]


def _chances(session: Session, found: Open, symbols: Iterable[int]) -> Iterator[Chance]:
    expectation, origin = session.forward.expectation, found.opening.origin
    for symbol in symbols:
        if (log_weight := expectation(origin, symbol)) > -math.inf:
            yield Chance(found, symbol, log_weight)


def listed(
    grammar: Grammar, chances: list[Chance], names: Iterable[tuple[str, int, float]]
) -> list[Expected]:
    """`names` are further texts to offer, each with its start and the logarithm of its weight."""
    log_weights = defaultdict(list)
    for found, symbol, log_weight in chances:
        terminal = grammar.terminals[symbol]
        offer = name_of(terminal), found.opening.start, isinstance(terminal, Literal)
        log_weights[offer].append(log_weight)
    for text, start, log_weight in names:
        log_weights[text, start, True].append(log_weight)
    sums = {offer: log_sum(terms) for offer, terms in log_weights.items()}
    log_total = log_sum(sums.values())
    offers = [
        Expected(text, start, math.exp(log_weight - log_total), is_literal)
        for (text, start, is_literal), log_weight in sums.items()
    ]
    return sorted(offers, key=lambda offer: (-round(offer.probability, 12), offer.text))
