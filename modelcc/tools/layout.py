"""Puts spaces, line ends and indentation between tokens, where the language skips them."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from attrs import Factory, define

from modelcc.grammar.data import Edge, Grammar, Guard, Step
from modelcc.grammar.matching import Match
from modelcc.model.records import Written
from modelcc.tools.paths import Qualifiers
from modelcc.tools.writing import Speller

_WIDTH, _INDENT, _DEEPEST_INDENT = 80, 4, 20
_CLINGS_LEFT, _CLINGS_RIGHT = frozenset(",;:)]."), frozenset("([.")


@define
class _Token:
    text: str
    gap: int  # The skipping before it.
    is_value: bool
    is_prefix: bool = False  # An operator that belongs to what follows.
    is_last: bool = False  # It ends an element, as a full stop does.
    breaks: bool = False
    depth: int = 0  # How much deeper it is than the token before.
    must_indent: bool = False


@define
class _Frame:
    steps: Iterator[tuple[Edge, Any]]
    owner: Any
    first: int
    lists: dict[int, list[range]] = Factory(dict)  # By slot, the tokens of each element.
    open_list: int = -1  # The slot of the list whose item is being written.
    indents: bool | None = None  # Whether its indented list is deeper, if it has one.
    has_text: bool = False


class Layout:
    def __init__(self, grammar: Grammar, speller: Speller, root: Any, match: Match) -> None:
        self._grammar, self._speller, self._qualifiers = grammar, speller, Qualifiers(grammar, root)
        self._tokens: list[_Token] = []
        self._widths = [0]
        self._gap, self._next = grammar.outer_skipping, _Token("", 0, False)
        self._skips = cache(self._is_skipped)
        self._frames = [_Frame(iter(match.steps), root, 0, has_text=True)]
        while self._frames:
            if (step := next(self._frames[-1].steps, None)) is None:
                self._close(self._frames.pop())
            else:
                self._take(self._frames[-1], *step)

    def _take(self, frame: _Frame, edge: Edge, child: Any) -> None:
        if edge.consumes:
            self._gap, frame.has_text = edge.gap if frame.has_text else self._gap, True
        if isinstance(child, Match):
            blueprint = self._grammar.elements[edge.owner] if edge.owner >= 0 else None
            is_item = (
                blueprint
                and edge.slot >= 0
                and blueprint.slots[edge.slot].container
                and not blueprint.is_quoted
            )
            frame.open_list = edge.slot if is_item else -1
            self._frames.append(_Frame(iter(child.steps), child.value, len(self._tokens)))
            self._qualify(child)
        elif edge.step == Step.TOKEN:
            self._add(
                self._speller.spelled(edge, child, frame.owner), edge.slot >= 0 and not edge.value
            )
            is_first = len(self._tokens) == frame.first + 1
            self._tokens[-1].is_prefix = (
                is_first and self._tokens[-1].text in "-+!~@#$&*" and not self._tokens[-1].is_value
            )
        elif edge.step == Step.NOTHING and edge.symbol in (Guard.OPENS, Guard.NEXT_ITEM):
            is_first = edge.symbol == Guard.OPENS and len(self._tokens) == frame.first
            self._next.breaks = self._next.must_indent = True
            self._next.depth += edge.symbol == Guard.OPENS and not is_first
            frame.indents = not is_first if edge.symbol == Guard.OPENS else frame.indents
        elif edge.step == Step.NOTHING and edge.symbol == Guard.ENDS:
            self._next.breaks = self._next.must_indent = True
            self._next.depth -= bool(frame.indents)

    def _qualify(self, match: Match) -> None:
        """A dotted name starts with the scopes that lead from here to its target."""
        built = (
            self._grammar.elements[match.steps[-1][0].element].definition
            if match.steps[-1][0].element >= 0
            else None
        )
        if built and isinstance(built.cls, Written) and not built.cls.families:
            owner = next(
                f.owner
                for f in reversed(self._frames)
                if f.owner is not match.value or f is self._frames[0]
            )
            for index, text in enumerate(self._qualifiers.leading_to(match.value, owner, built)):
                self._add(text, is_value=index % 2 == 0)

    def _add(self, text: str, is_value: bool) -> None:
        self._next.text, self._next.gap, self._next.is_value = text, self._gap, is_value
        self._tokens.append(self._next)
        self._widths.append(self._widths[-1] + len(text) + 1)
        self._next = _Token("", 0, False)

    def _close(self, frame: _Frame) -> None:
        if len(self._tokens) > frame.first:
            self._tokens[-1].is_last = True
        if self._frames and (outer := self._frames[-1]).open_list >= 0:
            if frame.first < len(self._tokens):
                item = range(frame.first, len(self._tokens))
                outer.lists.setdefault(outer.open_list, []).append(item)
            outer.open_list = -1
        for items in frame.lists.values() if frame.indents is None else ():
            if self._skips(self._tokens[items[-1].start].gap, "\n") and self._needs_lines(items):
                self._break(items, is_opened=items[0].start > frame.first)

    def _needs_lines(self, items: list[range]) -> bool:
        """It is too wide, or its items are statements."""
        room = _WIDTH - _INDENT * min(len(self._frames) // 2, 10)
        if self._widths[items[-1].stop] - self._widths[items[0].start] > room:
            return True
        endings = {self._tokens[item[-1]].text for item in items}
        if len(items) == 1:
            return endings == {";"}
        return endings <= {";", "}"} and items[0].stop == items[1].start

    def _break(self, items: list[range], is_opened: bool) -> None:
        """An item on each line, and indented if something opens the list."""
        for item in items[not is_opened :]:
            self._tokens[item.start].breaks = True
        if is_opened:
            is_inside = items[-1].stop < len(self._tokens)
            after = self._tokens[items[-1].stop] if is_inside else self._next
            self._tokens[items[0].start].depth += 1
            after.depth -= 1
            after.breaks |= is_inside and after.text not in (";", ",", ".")

    def _is_skipped(self, gap: int, space: str) -> bool:
        regexes, keeps_lines = self._grammar.skippings[gap]
        return not (keeps_lines and space == "\n") and any(
            regex.fullmatch(space) for regex in regexes
        )

    def text(self, is_tight: bool) -> str:
        """Unless it `is_tight`, there is a space wherever there can be one."""
        pieces, depth, before = [], 0, None
        for token in self._tokens:
            depth += token.depth
            starts_line = before is not None and before.text == "\n"
            if before is None or token.text == "\n":
                pass
            elif starts_line or (token.breaks and self._skips(token.gap, "\n")):
                shown = depth if token.must_indent else min(depth, _DEEPEST_INDENT)
                pieces.append(
                    "\n" * (not starts_line) + " " * (_INDENT * shown * self._skips(token.gap, " "))
                )
            elif not (is_tight and _clings(before, token)) and self._skips(token.gap, " "):
                pieces.append(" ")
            pieces.append(token.text)
            before = token
        return "".join(pieces)


def _clings(before: _Token, token: _Token) -> bool:
    if token.text in _CLINGS_LEFT and not token.is_prefix and not token.is_value:
        return True
    if not (before.is_value or before.is_last) and (
        before.text in _CLINGS_RIGHT or (before.is_prefix and token.text[0].isalnum())
    ):
        return True
    is_call = token.text in ("(", "[") and before.is_value and before.text[-1].isalnum()
    return (
        is_call
        or (before.is_prefix and token.text == "(")
        or (before.text, token.text) == ("{", "}")
    )
