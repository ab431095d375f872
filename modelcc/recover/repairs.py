"""Gets a chart past each error in a text, in the manner of Burke and Fisher (1987).

It first tries to insert, delete or replace one token, at the error or just before, and takes a
repair after which the text reads on for a while. Failing that, it gives up one item of a list.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from modelcc.engine.characters import Characters
from modelcc.engine.failure import expectation_error
from modelcc.engine.parse import Language
from modelcc.engine.resuming import Move, Resumer
from modelcc.errors import ParseError
from modelcc.grammar.data import FINAL, START, LineBreak, Literal, Step
from modelcc.limits import Budget
from modelcc.recover.damage import Damage, damaged_at
from modelcc.text import LINE_END, Span

_CONVINCING, _ENOUGH = 10, 2  # Tokens read after a repair.
_SETS_BACK = 12
_MOST_LISTS = 12
_WORD_OR_SIGN = re.compile(r"""\w+(?:\.\d+)?|"[^"\r\n]*"|'[^'\r\n]*'|\r\n|.""", re.DOTALL)
_LAST_OF_LINE = re.compile(r"\S[ \t]*[\r\n]")
_RUN_OF_SIGNS = re.compile(r"[^\w\s]{2}")


class _Set(NamedTuple):
    moves: list[Move]
    end: int
    position: int  # Where the text goes on, which is later if something was deleted.
    is_lax: bool = False  # About the indentation of what comes next.


class _Repair(NamedTuple):
    """Go on from `resume`. The text from `start` to `end` was left out; if none, a token put in."""

    resume: _Set
    start: int
    end: int
    inserts: bool = False
    is_item: bool = False


class Repairer:
    """Parses a text to its end, with a repair at each error.

    Attributes:
        root: The node of the whole text, or -1 if it could not be finished.
        damage: Each error, with its repair.
    """

    def __init__(self, language: Language, window: Span) -> None:
        self._language, self._window, self._text = language, window, window.text
        self._characters, self._budget = Characters(self._text), Budget(language.limits)
        self._budget.check_length(len(self._text))
        self._resumer = Resumer(
            language.program, self._characters, self._budget, language.has_filters
        )
        self._chart, self.store = self._resumer.chart, self._resumer.chart.store
        self.damage: list[Damage] = []
        start = language.program.start_of(self._characters)
        self.root = self._chart.run()
        resumed = _Set([], start, start)
        while self.root < 0 and resumed.end >= 0:
            resumed = self._mend(self._recent_sets(resumed))

    def _recent_sets(self, resumed: _Set) -> list[_Set]:
        """The last first."""
        groups = self._resumer.last_tokens(self._resumer.first, self.store.node_count, _SETS_BACK)
        ends = [self.store.extent(tokens[0], 0)[2] for tokens in groups]
        sets = [
            _Set([*map(Move, tokens)], end, end) for tokens, end in zip(groups, ends, strict=True)
        ]
        return [*sets, resumed][:_SETS_BACK]

    def _mend(self, sets: list[_Set]) -> _Set:
        error = self._error(sets[0])
        failure = error.offset - self._window.start
        repair = self._best(self._small_repairs(sets, failure), failure)
        repair = repair or self._closing(sets[0], failure) or self._giving_up(sets[0], failure)
        if repair is None:
            self.damage.append(Damage(error, failure, len(self._text)))
            return _Set([], -1, -1)
        is_behind = repair.start < failure and not repair.is_item
        if is_behind and not repair.inserts:
            problem = f"{self._text[repair.start : repair.end]!r} is out of place"
            place = self._window.part(repair.start, repair.start)
            error = ParseError(place, problem, error.expected)
        self.damage.append(Damage(error, repair.start, repair.end, repair.inserts, repair.is_item))
        return repair.resume

    def _error(self, last: _Set) -> ParseError:
        self._resumer.reopen(*last, True)
        return expectation_error(self._chart, self._language.program, self._window)

    def _best(self, repairs: Iterator[_Repair], failure: int) -> _Repair | None:
        """Leaves the chart as that repair has left it."""
        best, most = None, _ENOUGH - 1
        for repair in repairs:
            if (progress := self._try(repair, failure)) >= _CONVINCING:
                return repair
            if progress > most:
                best, most = repair, progress
        if best is not None:
            self._try(best, failure)
        return best

    def _try(self, repair: _Repair, failure: int) -> int:
        """How many tokens are read beyond the failure."""
        self._resumer.reopen(*repair.resume, False)
        self.root = self._resumer.go_on()
        if self.root >= 0 or self._chart.end <= max(failure, repair.end):
            return _CONVINCING if self.root >= 0 else 0
        groups = self._resumer.last_tokens(self._resumer.first, self.store.node_count, _CONVINCING)
        return sum(self.store.extent(tokens[0], 0)[2] > failure for tokens in groups)

    def _small_repairs(self, sets: list[_Set], failure: int) -> Iterator[_Repair]:
        """Where a line seems to end too soon or too late, the next line is blamed last."""
        last = sets[0]
        if self._chart.misindented >= 0:
            yield _Repair(last._replace(is_lax=True), failure, failure)
        yield from self._insertions(last, closers=True)
        if LINE_END.search(self._text, last.end, failure):
            before = chain.from_iterable(map(self._deletions, sets[1:2]))
            yield from (repair for repair in before if not self._closes_line(repair.start))
        ways = [self._deletions(last), self._insertions(last, closers=False)]
        yield from chain(*(ways[::-1] if self._closes_line(failure) else ways))
        for earlier in sets[1:]:
            yield from self._deletions(earlier)
            yield from self._insertions(earlier, closers=None)
        for deletion in self._deletions(last):
            for insertion in self._insertions(last, closers=None):
                resume = insertion.resume._replace(position=deletion.end)
                yield deletion._replace(resume=resume, inserts=True)

    def _closes_line(self, offset: int) -> bool:
        """Without such a token, the next line might be swallowed."""
        is_closer = self._text[offset : offset + 1] in self._closers.values()
        return is_closer and bool(_LAST_OF_LINE.match(self._text, offset))

    def _deletions(self, before: _Set) -> Iterator[_Repair]:
        start = self._language.program.skip(self._characters, before.position)
        for regex in _WORD_OR_SIGN, _RUN_OF_SIGNS:
            found = regex.match(self._text, start)
            if found and (len(found[0]) == 1 or not self._closes_line(found.end() - 1)):
                yield _Repair(before._replace(position=found.end()), start, found.end())

    def _insertions(self, before: _Set, closers: bool | None) -> Iterator[_Repair]:
        self._resumer.reopen(*before, True)
        terminals = self._language.grammar.terminals
        # A missing value shows as damage, where a literal in its place would pass for real.
        expected = self._chart.expected_terminals()
        expected.sort(key=lambda pair: isinstance(terminals[pair[1]], Literal))
        for origin, terminal in expected:
            if terminal and closers in (None, terminal in self._closers):
                self.store.move_origins((None, origin, before.end))
                if isinstance(terminals[terminal], Literal | LineBreak):
                    token = self.store.add_node(-2 - terminal, origin, before.end, 0.0, 0)
                else:
                    value = damaged_at(self._window.part(before.end, before.end))
                    token = self.store.add_token(terminal, origin, before.end, 0.0, 0, value)
                yield _Repair(before._replace(moves=[Move(token)]), before.end, before.end, True)

    @cached_property
    def _closers(self) -> dict[int, str | None]:
        """The delimiters that end an element, with their texts. Inserting one opens nothing."""
        grammar = self._language.grammar
        return {
            edge.symbol: terminal.text if isinstance(terminal, Literal) else None
            for rule in grammar.rules
            for edge in rule.edges
            if edge.step == Step.TOKEN and edge.slot < 0
            if edge.target == FINAL and edge.source != START
            if isinstance(terminal := grammar.terminals[edge.symbol], Literal | LineBreak)
        }

    def _closing(self, last: _Set, failure: int) -> _Repair | None:
        """A text that breaks off is closed from the inside out."""
        for closed in range(len(self._text) if failure == len(self._text) else 0):
            repair = next(self._insertions(last, closers=True), None)
            if repair is None and not closed:
                repair = next(self._insertions(last, closers=False), None)
            if repair is None or self._try(repair, failure):
                return repair
            last = repair.resume
        return None

    def _giving_up(self, last: _Set, failure: int) -> _Repair | None:
        """Skips more and more text, as an item of each of the lists that are open."""
        self._resumer.reopen(*last, True)
        lists, end = self._resumer.open_lists(_MOST_LISTS), last.end
        while lists:
            self._budget.check()
            if repair := self._best(self._items(lists, end), failure):
                return repair
            start = self._language.program.skip(self._characters, end)
            if (found := _WORD_OR_SIGN.match(self._text, start)) is None:
                break
            end = found.end()
        for repair in self._items(lists, end):
            if self._closing(repair.resume, len(self._text)):
                return repair
        return None

    def _items(self, lists: list[tuple[int, int, Any]], end: int) -> Iterator[_Repair]:
        for origin, edge, pred in lists:
            if (start := self.store.start_of(origin)) < end:
                value = damaged_at(self._window.part(start, end))
                token = self.store.add_token(0, origin, end, 0.0, 0, value)
                yield _Repair(_Set([Move(token, edge, pred)], end, end), start, end, is_item=True)
