"""How far a text has been read for good, and what is open at its end."""

import threading
from typing import Any, NamedTuple

from modelcc.engine.characters import Characters
from modelcc.engine.stepping import LONGEST_LOOK, Layer, Opening, Scanned, Stepper
from modelcc.limits import Budget
from modelcc.predict.forward import Forward
from modelcc.predict.generator import Generator


class Session:
    """One chart, which a prefix shares with those that are fed from it."""

    def __init__(self, generator: Generator) -> None:
        self.program = generator.language.program
        self.budget = Budget(generator.language.limits)
        self.stepper = Stepper(self.program, self.budget)
        self.store = self.stepper.chart.store
        self.forward = Forward(generator.corners, self.stepper.chart)
        self.lock = threading.RLock()
        self.is_broken = False

    def step(self, tokens: list[Scanned], end: int, at_end: bool = False) -> Layer:
        self.is_broken = True  # Unless it gets through: a limit or Ctrl-C leaves half a set.
        layer = self.stepper.step(tokens, end, at_end)
        self.forward.add_set(layer.first, layer.last)
        self.is_broken = False
        return layer


class Checkpoint(NamedTuple):
    """The first set whose tokens may still change, and what came before it.

    Attributes:
        tokens: Those that made the set.
        pending: The settled tokens that end after it, by their ends.
        starts: A chain of `(earlier, origin, start)`.
        size: How many nodes of the chart are its own.
    """

    layer: Layer
    tokens: list[Scanned]
    pending: dict[int, list[Scanned]]
    starts: Any = None
    size: int = 0


class Open(NamedTuple):
    opening: Opening
    layer: Layer
    tokens: list[Scanned]


class Frontier(NamedTuple):
    """`tail` is the text from `offset` on. `layers` are the unsettled sets, for reuse."""

    checkpoint: Checkpoint
    tail: str = ""
    offset: int = 0
    layers: dict[Any, Layer] = {}  # noqa: RUF012
    open: tuple[Open, ...] = ()
    starts: Any = None


def first_frontier(session: Session) -> Frontier:
    return Frontier(Checkpoint(session.step([], 0), [], {}))


def advanced(session: Session, before: Frontier, more: str) -> Frontier | None:
    """`None` if nothing can follow."""
    text, offset = Characters(before.tail + more), before.offset
    layer, tokens, pending, starts, size = before.checkpoint
    pending = {end: list(found) for end, found in pending.items()}
    checkpoint, layers, found = None, {}, list[Open]()
    while True:
        position = layer.end - offset if tokens else session.program.start_of(text)
        openings = session.stepper.scan(text, offset, position, layer)
        if checkpoint is None and not all(opening.is_settled for opening in openings):
            checkpoint = Checkpoint(
                layer, tokens, {end: list(t) for end, t in pending.items()}, starts, size
            )
        for opening in openings:
            starts = starts, opening.origin, opening.start
            found += (
                [Open(opening, layer, tokens)] if opening.is_at_end or opening.unfinished else []
            )
            for token in opening.tokens:
                pending.setdefault(token.end, []).append(token)
        if not pending:
            break
        tokens = pending.pop(end := min(pending))
        key = end, *(token[:2] + token[3:4] for token in tokens)
        layer = before.layers.get(key) or session.step(tokens, end)
        size += layer.last - layer.first
        if checkpoint is not None:
            layers[key] = layer
    if checkpoint is None or not found:
        return None
    kept = max(checkpoint.layer.end - LONGEST_LOOK, offset)  # A pattern may look behind, too.
    return Frontier(checkpoint, text.text[kept - offset :], kept, layers, tuple(found), starts)
