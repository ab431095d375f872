"""Lists the tokens of a derivation, and decides which lists get a line for each item."""

from collections.abc import Callable
from typing import Any, TypeAlias

import cython

from modelcc.grammar.data import Action, Edge, Grammar, Guard, Step
from modelcc.model.records import Written
from modelcc.unparse.delimiters import Delimiters

if not cython.compiled:
    from modelcc.derive.deriver import Derivation

Qualify: TypeAlias = Callable[[int, Any, Any], Any]
"""From a path's rule, its target and its owner, its derivation with the qualifiers; or `None`."""

WIDTH, INDENT = 80, 4

_SIGNS = frozenset("-+!~@#$&*")


class Token:
    """Attributes:
    gap: The skipping before it.
    is_prefix: It is an operator that belongs to what follows.
    in_path: It goes on with a dotted name.
    is_last: It ends an element, as a full stop does.
    breaks: It starts a line, if the language allows. With `must_indent`, the language says so.
    depth: How much deeper it is than the token before.
    level: For a keyword among an element's delimiters, how deeply that is nested; else -1.
    """

    def __init__(self) -> None:
        self.text, self.gap, self.depth, self.level = "", 0, 0, -1
        self.is_value = self.is_prefix = self.is_last = self.in_path = False
        self.breaks = self.must_indent = False


class _Frame:
    """A rule that is being written.

    Attributes:
        first: The index of its first token.
        leads: Whether that is also the first token of the element around it.
        name_start: The index of the first token of the dotted name that it is in, or -1.
        lists: By slot, the tokens of each item that is an element.
        open_list: The slot of the list whose item is being written.
        has_block, is_deeper: Whether it has an indented list, and whether that is not its start.
    """

    def __init__(self, derivation: Derivation, first: int, level: int) -> None:
        self.steps, self.owner = derivation.steps, derivation.value
        self.index, self.first, self.level = 0, first, level
        self.lists: dict[int, list[range]] = {}
        self.open_list = self.name_start = -1
        self.leads = self.has_text = self.has_block = self.is_deeper = False


class Writer:
    """`has_blocks` says whether the language gives indentation a meaning in this text."""

    def __init__(
        self, grammar: Grammar, delimiters: Delimiters, qualify: Qualify, derivation: Derivation
    ) -> None:
        self._grammar, self._delimiters, self._qualify = grammar, delimiters, qualify
        self._last_break = -1  # The index of the latest token that starts a list's line.
        self.tokens: list[Token] = []
        self.has_blocks = False
        self._widths = [0]  # Of the tokens before each one, with a space after each.
        self._gap, self._next = self._grammar.outer_skipping, Token()
        frame = _Frame(derivation, 0, 0)
        frame.has_text = True
        self._frames = [frame]
        self._write()

    def _write(self) -> None:
        while self._frames:
            frame = self._frames[-1]
            if frame.index == len(frame.steps):
                self._close(self._frames.pop())
            else:
                frame.index += 1
                edge, child = frame.steps[frame.index - 1]
                self._take(frame, edge, child)

    def _take(self, frame: _Frame, edge: Edge, child: Any) -> None:
        step = edge.step
        if step is Step.TOKEN or step is Step.RULE:
            self._gap, frame.has_text = edge.gap if frame.has_text else self._gap, True
        if isinstance(child, Derivation):
            self._open(frame, edge, child)
        elif step is Step.TOKEN and edge.symbol:  # Terminal 0 is the end of the input.
            text = self._delimiters.text(edge.symbol, frame.owner) if child is None else child
            token = self._add(text, edge.slot >= 0 and not edge.value)
            is_first = len(self.tokens) == frame.first + 1
            token.is_prefix = is_first and not token.is_value and text in _SIGNS
            token.in_path = 0 <= frame.name_start < len(self.tokens) - 1
            if child is None and text[:1].isalpha() and frame.name_start < 0:
                # A clause that starts with a keyword, like ORDER BY, counts as its owner's.
                token.level = max(frame.level - is_first, 0)
                frame.level = token.level if frame.leads else frame.level
        elif step is Step.NOTHING and edge.symbol:
            self._guard(frame, edge.symbol)

    def _open(self, frame: _Frame, edge: Edge, child: Derivation) -> None:
        frame.open_list = edge.slot if self._is_item(edge) else -1
        # The links of a chain, such as `a AND b AND c`, are on one level.
        is_link = type(child.value) is type(frame.owner)
        inner = _Frame(child, len(self.tokens), frame.level + (not is_link))
        inner.name_start = frame.name_start
        if self._is_path(child.steps[-1][0]):
            qualified = self._qualify(edge.symbol, child.value, self._owner())
            inner.steps, inner.name_start = (qualified or child).steps, inner.first
        inner.leads = frame.leads if child.value is frame.owner else inner.first == frame.first
        self._frames.append(inner)

    def _is_path(self, last: Edge) -> bool:
        if last.action is not Action.BUILD:
            return False
        cls = self._grammar.elements[last.element].definition.cls
        return isinstance(cls, Written) and cls.is_path

    def _is_item(self, edge: Edge) -> bool:
        if edge.owner < 0 or edge.slot < 0:
            return False
        blueprint = self._grammar.elements[edge.owner]
        return blueprint.slots[edge.slot].container is not None and not blueprint.is_quoted

    def _owner(self) -> Any:
        """Of the reference that is being written. A rule that only chooses has its target."""
        for frame in reversed(self._frames):
            if frame.steps[-1][0].action is not Action.PASS:
                break
        return frame.owner

    def _guard(self, frame: _Frame, guard: int) -> None:
        self.has_blocks = True
        if guard == Guard.OPENS:
            frame.has_block, frame.is_deeper = True, len(self.tokens) > frame.first
            self._next.depth += frame.is_deeper
        elif guard == Guard.ENDS:
            self._next.depth -= frame.is_deeper
        if guard in (Guard.OPENS, Guard.NEXT_ITEM, Guard.ENDS):
            self._next.breaks = self._next.must_indent = True

    def _add(self, text: str, is_value: bool) -> Token:
        token, self._next = self._next, Token()
        token.text, token.gap, token.is_value = text, self._gap, is_value
        self.tokens.append(token)
        self._widths.append(self._widths[-1] + len(text) + 1)
        return token

    def _token(self, index: int) -> Token:
        return self.tokens[index] if index < len(self.tokens) else self._next

    def _close(self, frame: _Frame) -> None:
        end = len(self.tokens)
        outer = self._frames[-1] if self._frames else None
        if end > frame.first:
            self._token(end - 1).is_last = True
            if outer is not None and outer.open_list >= 0:
                outer.lists.setdefault(outer.open_list, []).append(range(frame.first, end))
        if frame.has_block:
            return
        for items in frame.lists.values():
            gap = self._token(items[-1].start).gap
            if self._delimiters.skips(gap, "\n") and self._needs_lines(items):
                self._break(items, items[0].start > frame.first)

    def _needs_lines(self, items: list[range]) -> bool:
        """It is too wide, or its items are statements or have lines of their own."""
        if items[0].start < self._last_break < items[-1].stop:
            return True
        room = WIDTH - INDENT * min(len(self._frames) // 2, 10)
        if self._widths[items[-1].stop] - self._widths[items[0].start] > room:
            return True
        endings = {self._token(item.stop - 1).text for item in items}
        if len(items) == 1:
            return endings == {";"}
        return endings <= {";", "}"} and items[0].stop == items[1].start

    def _break(self, items: list[range], is_preceded: bool) -> None:
        """An item on each line, and indented if something opens the list."""
        for item in items if is_preceded else items[1:]:
            self._token(item.start).breaks = True
            self._last_break = max(self._last_break, item.start)
        if is_preceded and self._token(items[0].start - 1).text != ";":
            first, after = self._token(items[0].start), self._token(items[-1].stop)
            first.depth += 1
            after.depth -= 1
            after.breaks |= after is not self._next and after.text not in (";", ",", ".")
