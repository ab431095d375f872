"""Finishes an unfinished text's likeliest reading with virtual nodes (Köhn and Baumann 2016)."""

import functools
import operator
from typing import TYPE_CHECKING, Any

from modelcc.engine.failure import name_of
from modelcc.engine.parse import Parse
from modelcc.grammar.data import FINAL, Action, Edge, Step
from modelcc.model.element import Element
from modelcc.model.located import place
from modelcc.model.records import Elements, Model, Shape, Token, shapes_in
from modelcc.model.tree import is_element, items_of, walk
from modelcc.text import Span

if TYPE_CHECKING:
    from modelcc.predict.generator import Generator


class Virtual(Element):
    """Stands where an element or a value must still come.

    Attributes:
        name: Its type's name, its token's, or in a grammar file its rule's.
        type: The class or union that its member declares; `None` where that is not known.
    """

    name: str
    type: Any = None


def virtual_at(end: Span, name: str, declared: Any) -> Virtual:
    virtual = Virtual(name, declared)
    place(virtual, end.source, end.start, end.start)
    return virtual


def lacks_text(value: Any) -> bool:
    """Whether it is a `Virtual`, or has one inside."""
    elements = (item for item in items_of(value) if is_element(item))
    return any(isinstance(inner, Virtual) for element in elements for inner in walk(element))


def union_of(classes: tuple[type, ...]) -> Any:
    return functools.reduce(operator.or_, classes) if classes else None


class Finisher:
    """Adds the nodes of the missing parts to a store, so that the usual builder can make them.

    Attributes:
        unfinished: The blueprints of the elements that have begun and lack text, innermost first.
    """

    def __init__(self, generator: "Generator", parse: Parse) -> None:
        self._tables, self._completions = generator.tables, generator.completions
        self._program, self._store = generator.language.program, parse.store
        self._end = parse.span(len(parse.text), len(parse.text))
        self._names, self._lacks_text = generator.names, False
        self.unfinished: list[int] = []

    def finished(self, stack: list[tuple[int, int]]) -> int:
        """The derivation of the root."""
        child = 0
        for node, edge in stack:
            node = node if edge < 0 else self._store.extended(node, edge, child)
            state = self._store.node(node)[0]
            child = self._completed(node, state)
            last = self._tables.records[self._last_edge(state, edge)]
            if self._lacks_text and last.action == Action.BUILD:
                self.unfinished.append(last.element)
        return child

    def virtual_for(self, edge: Edge) -> Virtual:
        if edge.step == Step.TOKEN:
            return self.virtual_token(edge.symbol, edge)
        name = self._tables.grammar.rules[edge.symbol].name
        for shape in self._shapes_read_by(edge):
            if isinstance(shape, Elements) and shape.name == name:
                return virtual_at(self._end, name, union_of(shape.declared))
        return virtual_at(self._end, name, None)

    def _shapes_read_by(self, edge: Edge) -> list[Shape]:
        grammar = self._tables.grammar
        members = grammar.elements[edge.owner].definition.members if edge.owner >= 0 else ()
        if not members:
            return [grammar.source.root] if isinstance(grammar.source, Model) else []
        return [shape for m in members if m.name == edge.member for shape in shapes_in(m.shape)]

    def virtual_token(self, number: int, edge: Edge | None = None) -> Virtual:
        terminal = self._tables.grammar.terminals[number]
        if not isinstance(terminal, Token):
            name = edge.member if edge and edge.member else name_of(terminal)
            return virtual_at(self._end, name, edge and type(edge.value))
        maker = terminal.convert or terminal.parse or str
        return virtual_at(self._end, terminal.name, maker if isinstance(maker, type) else None)

    def _completed(self, node: int, state: int) -> int:
        while (edge := self._completions.edges[state]) >= 0:
            node = self._store.extended(node, edge, self._child(self._tables.records[edge]))
            state = self._tables.transition(edge)[1]
        return node

    def _last_edge(self, state: int, edge: int) -> int:
        while (following := self._completions.edges[state]) >= 0:
            edge, state = following, self._tables.transition(following)[1]
        return edge

    def _child(self, edge: Edge) -> int:
        self._lacks_text |= edge.consumes and (edge.step, edge.symbol) != (Step.TOKEN, 0)
        if edge.step == Step.EMPTY:
            return self._program.silent_nodes[self._tables.starts[edge.symbol] + FINAL]
        names = self._names.get(self._tables.terminal_count + edge.symbol, ())
        # A free order's helper rule and a part of a path are no values of their own.
        if edge.step == Step.RULE and (edge.slot < 0 or any(name.is_part for name in names)):
            return self._completed(0, self._tables.starts[edge.symbol])
        if not edge.consumes or edge.slot < 0:
            return 0
        return self._store.add_token(0, -1, -1, 0.0, 0, self.virtual_for(edge))
