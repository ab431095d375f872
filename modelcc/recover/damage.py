"""Marks the places in a result where its text had to be repaired."""

from bisect import bisect_right
from typing import Any, NamedTuple

from modelcc.errors import ParseError
from modelcc.forest.outline import Outline
from modelcc.model.element import Element
from modelcc.model.fields import CONTAINERS
from modelcc.model.located import place
from modelcc.model.tree import items_of, member_names
from modelcc.text import LINE_END, Span


class Damaged(Element):
    """Stands in a result for an item of a list, or a value, that has an error in it.

    Attributes:
        text: What is written there, which may be nothing.
        partial: What could be read of it with a token put in or left out, if anything.
    """

    text: str
    partial: Any = None


def damaged_at(span: Span, partial: Any = None) -> Damaged:
    damaged = Damaged(span.text, partial)
    place(damaged, span.source, span.start, span.end)
    return damaged


class Damage(NamedTuple):
    """The text from `start` to `end` was left out, or `is_item` and marked already."""

    error: ParseError
    start: int
    end: int
    inserts: bool = False
    is_item: bool = False


class Marker:
    def __init__(self, outline: Outline, window: Span) -> None:
        self._outline, self._window = outline, window
        self._starts = [outline.entry(index)[2] for index in range(outline.count)]
        self._lists: dict[int, dict[int, tuple[str, int]]] = {}
        self._edits: dict[tuple[int, str], dict[tuple[int, bool], Damaged]] = {}

    def marked(self, damage: Damage) -> ParseError:
        """Returns its error, moved back to where a token is missing from an earlier line."""
        if damage.is_item or not self._outline.count:
            return damage.error
        index, before = self._around(damage)
        is_stray = damage.end > damage.start and not damage.inserts
        if is_stray and self._holder(before)[0] == index:  # It stands between a list's items.
            self._edit(before, True, damaged_at(self._window.part(damage.start, damage.end)))
            return damage.error
        item = index
        while item >= 0 and self._holder(item)[0] < 0:
            item = self._outline.entry(item)[1]
        start, end = self._outline.entry(max(item, 0))[2:]
        if item >= 0:
            span = self._window.part(min(start, end), end)
            self._edit(item, False, damaged_at(span, self._outline.elements[item]))
        is_missed = damage.inserts and damage.start == damage.end and start < damage.start
        return self._moved_back(damage) if is_missed else damage.error

    def _moved_back(self, damage: Damage) -> ParseError:
        error, place = damage.error, self._window.part(damage.start, damage.start)
        if not LINE_END.search(place.source.text, place.start, error.offset):
            return error
        expectation, found, _ = error.problem.rpartition(", found ")
        return ParseError(place, f"{expectation} here" if found else error.problem, error.expected)

    def _around(self, damage: Damage) -> tuple[int, int]:
        """The smallest element that holds the damage, and its last child before that, or -1."""
        is_missing = damage.start == damage.end
        index, before = bisect_right(self._starts, damage.start - 1) - 1, -1
        while index >= 0 and self._outline.entry(index)[3] < damage.end + (not is_missing):
            index, before = self._outline.entry(index)[1], index
        # A token that was put in where the text goes on is the first of what follows.
        following = bisect_right(self._starts, damage.start - 1)
        if is_missing and self._begins_at(following, damage.start):
            return following, -1
        return max(index, 0), before

    def _begins_at(self, index: int, offset: int) -> bool:
        if index == len(self._starts):
            return False
        return self._starts[index] == offset <= self._outline.entry(index)[3]

    def _holder(self, index: int) -> tuple[int, str, int]:
        """The element that has this one in a list, the member, and its place there; or -1."""
        parent = self._outline.entry(index)[1] if index >= 0 else -1
        if parent >= 0 and parent not in self._lists:
            owner = self._outline.elements[parent]
            members = [(name, getattr(owner, name, None)) for name in member_names(owner) or ()]
            self._lists[parent] = {
                id(item): (name, number)
                for name, value in members
                if type(value) in CONTAINERS
                for number, item in enumerate(items_of(value))
            }
        found = self._lists[parent].get(id(self._outline.elements[index])) if parent >= 0 else None
        return (parent, *found) if found else (-1, "", 0)

    def _edit(self, index: int, is_after: bool, damaged: Damaged) -> None:
        parent, member, number = self._holder(index)
        self._edits.setdefault((parent, member), {})[number, is_after] = damaged

    def apply(self) -> None:
        for (parent, member), edits in self._edits.items():
            owner, items = self._outline.elements[parent], []
            for number, item in enumerate(items_of(old := getattr(owner, member))):
                items.append(edits.get((number, False), item))
                items += [edits[number, True]] if (number, True) in edits else []
            object.__setattr__(owner, member, type(old)(items))
