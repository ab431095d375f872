"""Finishes an unfinished text's likeliest reading with virtual nodes (Köhn and Baumann 2016)."""

import functools
import operator
from typing import Any

from modelcc.engine.failure import name_of
from modelcc.engine.parse import Parse
from modelcc.grammar.data import FINAL, Edge, Step
from modelcc.model.element import Element
from modelcc.model.located import place
from modelcc.model.records import Elements, Token, shapes_in
from modelcc.predict.generator import Generator
from modelcc.text import Span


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


def union_of(classes: tuple[type, ...]) -> Any:
    return functools.reduce(operator.or_, classes) if classes else None


class Finisher:
    """Adds the nodes of the missing parts to a store, so that the usual builder can make them."""

    def __init__(self, generator: Generator, parse: Parse) -> None:
        self._tables, self._completions = generator.tables, generator.completions
        self._program, self._store = generator.language.program, parse.store
        self._end = parse.span(len(parse.text), len(parse.text))

    def finished(self, stack: list[tuple[int, int]]) -> int:
        """The derivation of the root."""
        child = 0
        for node, edge in stack:
            node = node if edge < 0 else self._store.extended(node, edge, child)
            child = self._completed(node, self._store.node(node)[0])
        return child

    def virtual_for(self, edge: Edge) -> Virtual:
        grammar = self._tables.grammar
        if edge.step == Step.TOKEN:
            return self.virtual_token(edge.symbol, edge)
        name = grammar.rules[edge.symbol].name
        members = grammar.elements[edge.owner].definition.members if edge.owner >= 0 else ()
        shapes: list[Any] = [
            s for m in members if m.name == edge.member for s in shapes_in(m.shape)
        ]
        shapes += [] if members else [getattr(grammar.source, "root", None)]
        declared = next(
            (s.declared for s in shapes if isinstance(s, Elements) and s.name == name), ()
        )
        return virtual_at(self._end, name, union_of(declared))

    def virtual_token(self, number: int, edge: Edge | None = None) -> Virtual:
        terminal = self._tables.grammar.terminals[number]
        if not isinstance(terminal, Token):
            name = edge.member if edge and edge.member else name_of(terminal)
            return virtual_at(self._end, name, edge and type(edge.value))
        makers = terminal.convert or terminal.parse or str
        return virtual_at(self._end, terminal.name, makers if isinstance(makers, type) else None)

    def _completed(self, node: int, state: int) -> int:
        while (edge := self._completions.edges[state]) >= 0:
            node = self._store.extended(node, edge, self._child(self._tables.records[edge]))
            state = self._tables.transition(edge)[1]
        return node

    def _child(self, edge: Edge) -> int:
        if edge.step == Step.EMPTY:
            return self._program.silent_nodes[self._tables.starts[edge.symbol] + FINAL]
        if edge.step == Step.RULE and edge.slot < 0:  # A free order's helper rule.
            return self._completed(0, self._tables.starts[edge.symbol])
        if not edge.consumes or edge.slot < 0:
            return 0
        return self._store.add_token(0, -1, -1, 0.0, 0, self.virtual_for(edge))
