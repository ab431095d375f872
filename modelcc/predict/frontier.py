"""How far a text has been read for good, and what is open at its end."""

import threading
from collections.abc import Mapping
from typing import Any, NamedTuple

from modelcc.engine.characters import Characters
from modelcc.engine.stepping import LONGEST_LOOK, Layer, Margins, Opening, Scanned, Stepper
from modelcc.limits import Budget
from modelcc.predict.forward import Forward
from modelcc.predict.generator import Generator


class Session:
    """One chart, which a prefix shares with those that are fed from it. Use it in a `with`."""

    def __init__(self, generator: Generator) -> None:
        self.program = generator.language.program
        self.budget = Budget(generator.language.limits)
        self.stepper = Stepper(self.program, self.budget)
        self.store = self.stepper.chart.store
        self.forward = Forward(generator.corners, self.stepper.chart, self.budget)
        self.minds_columns = generator.language.has_guards
        self._lock = threading.RLock()
        self.is_broken = False  # A limit or Ctrl-C has left half a set.

    def step(
        self, tokens: list[Scanned], end: int, at_end: bool = False, margins: Margins | None = None
    ) -> Layer:
        try:
            self.budget.check()  # The chart counts only its own work, and a matcher may be slow.
            layer = self.stepper.step(tokens, end, at_end, margins)
            self.forward.add_set(layer.first, layer.last)
            self.stepper.keep_best_links(layer)
        except BaseException:
            self.is_broken = True
            raise
        return layer

    def __enter__(self) -> None:
        """Starts a call, which has the chart to itself, and all of its time limit."""
        self._lock.acquire()
        self.budget.renew()

    def __exit__(self, *_: object) -> None:
        self._lock.release()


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
    """An opening that reaches the end of the text, with its set and the tokens that made that."""

    opening: Opening
    layer: Layer
    tokens: list[Scanned]


class Frontier(NamedTuple):
    """`tail` is the text from `offset` on. `layers` are the unsettled sets, for reuse."""

    checkpoint: Checkpoint
    tail: str = ""
    offset: int = 0
    layers: Mapping[Any, Layer] = {}
    open: tuple[Open, ...] = ()
    starts: Any = None

    @property
    def length(self) -> int:
        return self.offset + len(self.tail)


def first_frontier(session: Session) -> Frontier:
    return Frontier(Checkpoint(session.step([], 0), [], {}))


def advanced(session: Session, before: Frontier, more: str) -> Frontier | None:
    """`None` if nothing can follow."""
    text, offset = Characters(before.tail + more), before.offset
    layer, tokens, pending, starts, size = before.checkpoint
    pending = _copied(pending)
    checkpoint, layers, found = None, {}, list[Open]()
    end, is_resumed = layer.end, True
    while True:
        position = end - offset if tokens else session.program.start_of(text)
        margins = session.stepper.margins(text, position) if session.minds_columns else None
        key = end, margins, *((token.terminal, token.origin, token.cost) for token in tokens)
        if not is_resumed or margins != layer.margins:
            layer = before.layers.get(key) or session.step(tokens, end, margins=margins)
            size += layer.last - layer.first
        if checkpoint is not None:
            layers[key] = layer
        openings = session.stepper.scan(text, offset, position, layer)
        if checkpoint is None and not _are_settled(openings, margins):
            checkpoint = Checkpoint(layer, tokens, _copied(pending), starts, size)
        for opening in openings:
            starts = starts, opening.origin, opening.start
            if opening.is_at_end or opening.is_in_comment or opening.unfinished:
                found.append(Open(opening, layer, tokens))
            for token in opening.tokens:
                pending.setdefault(token.end, []).append(token)
        if not pending:
            break
        tokens, is_resumed = pending.pop(end := min(pending)), False
    if checkpoint is None or not found:
        return None
    # A pattern may look behind, and a block's column may have been set anywhere.
    kept = 0 if session.minds_columns else max(checkpoint.layer.end - LONGEST_LOOK, offset)
    return Frontier(checkpoint, text.text[kept - offset :], kept, layers, tuple(found), starts)


def _are_settled(openings: list[Opening], margins: Margins | None) -> bool:
    return all(found.is_settled for found in openings) and (margins is None or margins.is_settled)


def _copied(pending: dict[int, list[Scanned]]) -> dict[int, list[Scanned]]:
    return {end: list(tokens) for end, tokens in pending.items()}
