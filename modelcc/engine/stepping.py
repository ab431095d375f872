"""Runs the chart one set at a time, for a text whose end is not known yet.

A set depends only on its tokens and, under indentation, on where the next one starts: look-ahead is
off, and later sets never change it. So several continuations of one text can share a chart, each
adding sets of its own.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import cython

from modelcc.grammar.data import Literal
from modelcc.limits import Budget

if not cython.compiled:
    from modelcc.engine.characters import Characters
    from modelcc.engine.chart import Chart
    from modelcc.engine.program import Program
    from modelcc.engine.scanner import Scanner
    from modelcc.engine.terminals import bucket_of
    from modelcc.forest.store import Store

LONGEST_LOOK = 256
"""How far past a token's start a matcher, or a regex with look-around, is taken to read."""


class Scanned(NamedTuple):
    terminal: int
    origin: int
    end: int
    cost: float = 0.0
    rank: int = 0
    value: Any = None


class Margins(NamedTuple):
    """Where the next token starts under each skipping, or -1 if the text ends first.

    Unless they are `is_settled`, more text may move them, so a set admits any column.
    """

    starts: tuple[int, ...]
    is_settled: bool


class Layer(NamedTuple):
    """An Earley set: its nodes, tokens first, and each of its origins with its skipping."""

    end: int
    first: int
    last: int
    origins: list[tuple[int, int]]
    margins: Margins | None


class Opening(NamedTuple):
    """What an origin finds in the text so far.

    Attributes:
        unfinished: The terminals that more text could make a token of, or a longer one.
        is_settled: More text cannot change `tokens`.
        is_at_end: Nothing but skipped text is left.
        is_in_comment: Nothing is left but what more text could make skipped text of.
    """

    origin: int
    start: int
    tokens: Sequence[Scanned] = ()
    unfinished: Sequence[int] = ()
    is_settled: bool = False
    is_at_end: bool = False
    is_in_comment: bool = False


class Stepper:
    def __init__(self, program: Program, budget: Budget) -> None:
        self.program, self.first_link = program, 0
        self.chart = Chart(program, Characters(""), budget, True, None, 0)
        self.chart.store.add_origin(0, 0)
        self.chart.waiting.close()

    def margins(self, text: Characters, position: int) -> Margins:
        """After a token that ends at `position` of the whole `text`, which later sets then read."""
        self.chart.text = text
        starts, is_settled = [], True
        for skipper in self.program.terminals.skippers:
            start = skipper.skip(text, position)
            starts.append(start if start < text.length else -1)
            is_settled = is_settled and start < text.length
            is_settled = is_settled and not skipper.is_unfinished(text, start)
        return Margins(tuple(starts), is_settled)

    def step(self, tokens: list[Scanned], end: int, at_end: bool, margins: Margins | None) -> Layer:
        """The set after these tokens, or with none the first. `at_end` excuses a line end."""
        chart, store = self.chart, self.chart.store
        first, self.first_link = store.node_count, store.link_count
        for terminal, origin, _, cost, rank, value in tokens:
            if self.program.terminals.patterns[terminal] is None:
                store.add_node(-2 - terminal, origin, end, cost, rank)
            else:
                store.add_token(terminal, origin, end, cost, rank, value)
        chart.agenda.size = chart.scanner.count = chart.scanner.summary = 0
        for skipping in range(chart.scanner.skipping_count):
            start = -1 if margins is None else margins.starts[skipping]
            chart.scanner.starts[skipping] = chart.text.length if at_end else start
        chart.is_lax = margins is None or not margins.is_settled
        chart.end, chart.first_node = end, store.node_count
        chart.completions, chart.is_blind = 0, True
        for token in range(first, chart.first_node):
            chart.read(token)
        if not tokens:
            chart.add_root()
        chart.end_set()
        origins = []
        for new in range(chart.last_origins, store.origin_count):
            waiter = chart.waiting.waiters[chart.waiting.shelves[new].first]
            origins.append((new, chart.edges[waiter.edge].gap))
        return Layer(end, first, store.node_count, origins, margins)

    def keep_best_links(self, layer: Layer) -> int:
        """For the latest set, once its sums are known. Only best derivations are built from it.

        The next set then uses the same memory again, and space is quadratic instead of cubic.
        """
        store, kept = self.chart.store, self.first_link
        for node in range(cython.cast("int", layer.first), cython.cast("int", layer.last)):
            if store.nodes[node].state >= 0:
                # Each item was made with a link, so no later item's best can lie at `kept`.
                best = store.nodes[node].link
                store.links[kept], store.links[best] = store.links[best], store.links[kept]
                store.links[kept].next = -1
                store.nodes[node].link = kept
                kept += 1
        store.link_count = kept
        return 0

    def scan(self, text: Characters, offset: int, position: int, layer: Layer) -> list[Opening]:
        """`text` is the end of the whole text, from `offset` on, and `position` is in it."""
        scratch = Store(self.program.tables, None, False)
        scanner = Scanner(self.program.terminals, scratch, text, False)
        scanner.look(position)
        openings = []
        for origin, skipping in layer.origins:
            start = scanner.starts[skipping]
            if start >= text.length:
                openings.append(Opening(origin, offset + text.length, is_at_end=True))
                continue
            first = scratch.node_count
            self._scan_predicted(scanner, origin, skipping)
            tokens = _tokens(scratch, first, origin, offset)
            unfinished, is_settled = self._unfinished(text, origin, start)
            skipper = self.program.terminals.skippers[skipping]
            is_in_comment = skipper.is_unfinished(text, start)
            is_settled = is_settled and not is_in_comment
            openings.append(Opening(origin, offset + start, tokens, unfinished, is_settled))
            if is_in_comment:
                openings.append(Opening(origin, offset + text.length, is_in_comment=True))
        return openings

    def _scan_predicted(self, scanner: Scanner, origin: int, skipping: int) -> int:
        waiting = self.chart.waiting
        for index in range(scanner.count):
            candidate = scanner.candidates[index]
            if candidate.skipping == skipping and waiting.predicts(origin, candidate.terminal):
                scanner.scan(index, origin)
        return 0

    def _unfinished(self, text: Characters, origin: int, start: int) -> tuple[list[int], bool]:
        terminals, bucket = self.program.terminals, bucket_of(text.text[start])
        found: list[int] = []
        is_settled, is_near = True, text.length - start < LONGEST_LOOK
        for index in range(terminals.buckets[bucket], terminals.buckets[bucket + 1]):
            terminal = terminals.candidates[index]
            if not self.chart.waiting.predicts(origin, terminal):
                continue
            pattern = terminals.patterns[terminal]
            if pattern is None:
                is_open = terminals.is_unfinished(terminal, text, start)
                is_open = is_open or self._stops_between_words(terminal, text, start)
            elif pattern.regex is not None:
                is_open = pattern.regex.is_unfinished(text, start)
                is_settled = is_settled and not (is_near and pattern.regex.exact_below == 0)
            elif hasattr(pattern.token.source, "is_unfinished"):
                is_open = pattern.token.source.is_unfinished(text.text, start)
            else:
                is_open = is_near and not any(map(str.isspace, text.text[start:]))
                is_settled = is_settled and not is_near
            if is_open:
                found.append(terminal)
        return found, is_settled and not found

    def _stops_between_words(self, terminal: int, text: Characters, start: int) -> bool:
        """Whether the text ends in an unfinished comment inside a literal of several words."""
        terminals, literal = self.program.terminals, self.program.tables.grammar.terminals[terminal]
        if not isinstance(literal, Literal):
            return False
        for word in literal.words[:-1]:
            typed = text.text[start : start + len(word)]
            if typed != word and not (terminals.ignore_case and typed.lower() == word.lower()):
                return False
            skipper = terminals.skippers[literal.skipping]
            start = skipper.skip(text, start + len(word))
            if skipper.is_unfinished(text, start):
                return True
        return False


def _tokens(store: Store, first: int, origin: int, offset: int) -> list[Scanned]:
    tokens = []
    for node in range(first, store.node_count):
        found = store.nodes[node]
        value = store.values[found.link] if found.link >= 0 else None
        terminal, end = -2 - found.state, offset + found.end
        tokens.append(Scanned(terminal, origin, end, found.cost, found.rank, value))
    return tokens


def tokens_of(program: Program, terminal: int, text: str) -> list[Scanned]:
    """The tokens of one terminal that are this whole text."""
    scratch = Store(program.tables, None, False)
    scanner = Scanner(program.terminals, scratch, Characters(text), False)
    for index in range(scanner.look(0)):
        if scanner.candidates[index].terminal == terminal and scanner.start_of(index) == 0:
            scanner.scan(index, 0)
            break
    return [token for token in _tokens(scratch, 1, 0, 0) if token.end == len(text)]
