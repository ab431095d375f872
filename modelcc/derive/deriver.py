"""Finds a derivation of an element: of several, a short one.

Each rule is searched at most once for each object. A search is a generator that yields what it
needs to know of the objects inside, so that depth costs no recursion.
"""

import re
from collections.abc import Generator, Iterator
from typing import Any, TypeAlias

import cython
from attrs import NOTHING

from modelcc.grammar.data import Edge, Grammar, Literal
from modelcc.limits import Budget
from modelcc.model.labelled import Tree
from modelcc.model.records import Token
from modelcc.model.tree import children, is_element

if not cython.compiled:
    from modelcc.derive.moves import Move, Moves, Options
    from modelcc.derive.places import Frontier, Place
    from modelcc.derive.slots import Form, Slots

# How a rule is to give a value.
_EMPTY = 0  # Without text.
_BARE = 1  # With text, as it is.
_BRACKETED = 2  # Between brackets that it does not have.
_ANYHOW = 3  # In either of those two ways.

_Request: TypeAlias = tuple[int, Any, int]  # A rule, a value, and one of the manners above.
_Search: TypeAlias = Generator[_Request, "Derivation | None", "Derivation | None"]


class Derivation:
    """The edges of one rule, each with its value's text, its rule's derivation, or `None`.

    Attributes:
        is_added: Whether it is a pair of brackets that the element does not have.
    """

    tokens: int
    steps: list[tuple[Edge, Any]]
    value: Any
    is_added: bool

    def edges(self) -> Iterator[tuple[Edge, Any]]:
        """All the steps, at any depth, in the order of the text."""
        stack = self.steps[::-1]
        while stack:
            step = stack.pop()
            yield step
            if isinstance(step[1], Derivation):
                stack += step[1].steps[::-1]


def _derivation(tokens: int, steps: list[tuple[Edge, Any]], value: Any) -> Derivation:
    new = Derivation.__new__(Derivation)
    new.tokens, new.steps, new.value, new.is_added = tokens, steps, value, False
    return new


def _shorter(best: Derivation | None, other: Derivation | None) -> Derivation | None:
    return other if best is None or (other is not None and other.tokens < best.tokens) else best


class Deriver:
    """It may add the model's round `brackets`: where priorities make them "needed", or around
    "all" operands that hold elements.

    Attributes:
        misfit: After a failure, the innermost value that fitted nowhere.
    """

    def __init__(self, grammar: Grammar, brackets: str = "") -> None:
        self.grammar, self._moves = grammar, Moves(grammar)
        forms = self._moves.forms if brackets else []
        self.bracket_classes = {form.cls for form in forms if form.is_bracket}
        self._brackets_all = brackets == "all"
        self._keywords = {found.text for found in grammar.terminals if isinstance(found, Literal)}
        self.misfit: Any = None
        self._root: Any = None
        self._rounds = 0
        self._has_trees = any([form.cls is Tree for form in self._moves.forms])

    def derive(self, root: Any, budget: Budget) -> Derivation | None:
        """Of rule 0, which reads a whole text."""
        self._root, slots = root, Slots(1)
        slots.fill(0, [root], False)
        return self._run(self._members(0, -1, slots, root, True), root, budget)

    def derive_by(self, rule: int, value: Any, budget: Budget) -> Derivation | None:
        return self._run(self._plain(rule, value, True), value, budget)

    def _run(self, outermost: _Search, root: Any, budget: Budget) -> Derivation | None:
        known: dict[tuple[int, int, int], Derivation | None] = {}
        failures, answer = [], None
        self._budget = budget
        stack: list[tuple[Any, Any, _Search]] = [(None, root, outermost)]
        while stack:
            key, value, search = stack[-1]
            try:
                rule, value, manner = search.send(answer)
            except StopIteration as stop:
                answer = known[key] = stop.value
                if answer is None:
                    failures.append(value)
                stack.pop()
                continue
            key = rule, id(value), manner
            if key not in known:
                known[key] = None  # Which is also the answer to a cycle.
                stack.append((key, value, self._search(rule, value, manner)))
            answer = known[key]
        if answer is None:
            fitting = {key[1] for key, found in known.items() if found is not None}
            self.misfit = next((value for value in failures if id(value) not in fitting), root)
        return answer

    def _search(self, rule: int, value: Any, manner: int) -> _Search:
        if manner == _BRACKETED:
            return self._bracketed(rule, value)
        if manner == _ANYHOW and self.bracket_classes and type(value) not in self.bracket_classes:
            return self._either(rule, value)
        return self._plain(rule, value, manner != _EMPTY)

    def _either(self, rule: int, value: Any) -> _Search:
        plain = yield from self._plain(rule, value, True)
        if plain is None or (self._brackets_all and value is not self._root and children(value)):
            return (yield from self._bracketed(rule, value)) or plain
        return plain

    # A .pxd file cannot declare a generator, so their C types are here.
    @cython.locals(options=Options, move=Move, form=Form)
    def _plain(self, rule: int, value: Any, has_text: bool) -> _Search:
        options, best = self._moves.options(rule, value), None
        for move in options.passes:
            if move.consumes == has_text:
                inner = yield move.symbol, value, _BARE if has_text else _EMPTY
                best = _shorter(best, _through(move, inner, value))
        for element in options.builds:
            form = self._moves.forms[element]
            inner = yield from self._members(rule, element, form.slots(value), value, has_text)
            best = _shorter(best, inner)
        return best

    @cython.locals(options=Options, move=Move, form=Form, inner=Derivation)
    def _bracketed(self, rule: int, value: Any) -> _Search:
        options = self._moves.brackets(rule)
        for move in options.passes:
            inner = (yield move.symbol, value, _BRACKETED) if move.consumes else None
            if inner is not None:
                return _through(move, inner, value)
        for element in options.builds:
            form = self._moves.forms[element]
            inner = yield from self._members(rule, element, form.filled([value]), NOTHING, True)
            if inner is not None:
                inner.is_added = True
                return inner
        return None

    @cython.locals(frontier=Frontier, place=Place, move=Move, inner=Derivation)
    def _members(
        self, rule: int, element: int, slots: Slots, owner: Any, has_text: bool
    ) -> _Search:
        """`owner` is `NOTHING` for added brackets, whose content needs no more of them."""
        frontier, manner = Frontier(rule, slots), _BARE if owner is NOTHING else _ANYHOW
        while (place := frontier.pop()) is not None:
            self._rounds += 1
            if self._rounds % 4096 == 0:
                self._budget.check()
            if place.is_final() and place.call is not None:
                frontier.leave(place, place.call)
            elif place.is_final() and not place.owed and place.has_text == has_text:
                return _derivation(place.tokens, place.steps(), owner)
            automaton = self._moves.automaton(place.rule, element, place.call is not None)
            for move in automaton.get(place.state, ()):
                if move.consumes and not has_text:
                    continue
                if move.may_call:
                    frontier.enter(place, move)
                if not frontier.is_open(place, move) or (move.reads_rule and move.slot < 0):
                    continue
                if move.slot < 0:
                    frontier.take(place, move, None, move.consumes)
                elif (value := frontier.value(place, move)) is NOTHING or move.reads_nothing:
                    if value is NOTHING and move.reads_nothing:
                        frontier.take(place, move, None, 0)
                elif move.reads_rule:
                    inner = yield move.symbol, value, manner if move.consumes else _EMPTY
                    if inner is not None:
                        frontier.take(place, move, inner, inner.tokens)
                elif (text := self._text(move.edge, value, owner)) is not None:
                    frontier.take(place, move, text, 1)
        return None

    def _text(self, edge: Edge, value: Any, owner: Any) -> str | None:
        terminal: Any = self.grammar.terminals[edge.symbol]
        if isinstance(terminal, Token):
            return self.spelling(edge.symbol, terminal, value, owner)
        return terminal.text if is_same(edge.value, value) else None

    def spelling(self, terminal: int, token: Token, value: Any, owner: Any) -> str | None:
        """The text of a value, or `None` if the token cannot have it."""
        text = text_of(value)
        if not isinstance(token.source, re.Pattern) or (token.convert and not self._has_trees):
            return text  # Only the user's code knows which values it gives.
        if is_element(value) or value is None:
            return None
        if token.convert and token.convert(text) != value:  # Another of Lark's terminals.
            return None
        if token.parse is None:
            is_free = isinstance(value, str) and (token.keywords or text not in self._keywords)
            return text if is_free and token.source.fullmatch(text) else None
        try:
            return text if token.parse(text) == value else None
        except ValueError:
            return None


def _through(move: Move, inner: Derivation | None, value: Any) -> Derivation | None:
    return None if inner is None else _derivation(inner.tokens, [(move.edge, inner)], value)


def is_same(read: Any, value: Any) -> bool:
    """`True` is no 1 here."""
    return isinstance(read, bool) == isinstance(value, bool) and bool(read == value)


def text_of(value: Any) -> str:
    """How a plain value is most likely written."""
    return str(value).lower() if isinstance(value, bool) else str(getattr(value, "value", value))
