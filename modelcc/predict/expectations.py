"""What may come next, with its probability."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from modelcc.engine.failure import name_of
from modelcc.grammar.data import Literal
from modelcc.predict.frontier import Frontier, Open, Session
from modelcc.predict.generator import Generator
from modelcc.search.streams import log_sum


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
    open: Open
    terminal: int
    log_weight: float


def after_whole_tokens(
    generator: Generator, session: Session, frontier: Frontier
) -> Iterator[Chance]:
    for found in frontier.open:
        # The text cannot end inside a comment.
        terminals = range(bool(found.opening.unfinished), generator.tables.terminal_count)
        yield from _chances(session, found, terminals if found.opening.is_at_end else ())


def inside_a_token(session: Session, frontier: Frontier) -> Iterator[Chance]:
    """The terminals that the text has begun, and of which it is no token yet."""
    length = frontier.offset + len(frontier.tail)
    for found in frontier.open:
        whole = {token.terminal for token in found.opening.tokens if token.end == length}
        terminals = [] if found.opening.is_at_end else found.opening.unfinished
        yield from _chances(session, found, [t for t in terminals if t not in whole])


def without_a_line_end(session: Session, frontier: Frontier) -> Iterator[Chance]:
    """The end of the input, where that stands for the last line end too."""
    at_end = [
        found for found in frontier.open if found.opening.is_at_end and not found.opening.unfinished
    ]
    for found in {found.layer.first: found for found in at_end}.values():
        for origin, _ in session.step(found.tokens, found.layer.end, at_end=True).origins:
            yield from _chances(
                session, found._replace(opening=found.opening._replace(origin=origin)), [0]
            )


def _chances(session: Session, found: Open, terminals: Any) -> Iterator[Chance]:
    for terminal in terminals:
        if (weight := session.forward.expectation(found.opening.origin, terminal)) > -math.inf:
            yield Chance(found, terminal, weight)


def listed(
    generator: Generator, chances: list[Chance], names: list[tuple[str, int, float]]
) -> list[Expected]:
    """`names` are further texts to offer, each with its start and the logarithm of its weight."""
    terminals, weights = generator.language.grammar.terminals, defaultdict(list)
    for found, number, weight in chances:
        terminal = terminals[number]
        weights[name_of(terminal), found.opening.start, isinstance(terminal, Literal)].append(
            weight
        )
    for text, start, weight in names:
        weights[text, start, True].append(weight)
    sums = {key: log_sum(found) for key, found in weights.items()}
    total = log_sum(sums.values())
    found_ = [
        Expected(text, start, math.exp(w - total), is_literal)
        for (text, start, is_literal), w in sums.items()
    ]
    return sorted(found_, key=lambda expected: (-round(expected.probability, 12), expected.text))


def due_references(generator: Generator, session: Session, frontier: Frontier) -> list[Chance]:
    """Like chances, but of the symbols that read a name."""
    return [
        chance for found in frontier.open for chance in _chances(session, found, generator.names)
    ]
