"""A grammar's edges, filed by the element that they help to build."""

from typing import Any

import cython

from modelcc.grammar.data import FINAL, Action, Edge, Grammar, Step, state_count

if not cython.compiled:
    from modelcc.components import unions_over_reachable
    from modelcc.derive.slots import Form, kind_of

_ANY_SLOT = -1


class Move:
    """An edge, in a form that is quick to read.

    Attributes:
        ahead: A bit for each slot that its rule can still read afterwards.
        may_call: Whether the values of the rule that it reads may be this element's.
        may_yield: Whether it ends one of Lark's `?rule`s.
    """

    def __init__(self, edge: Edge, ahead: Any, may_call: bool, may_yield: bool) -> None:
        self.edge, self.ahead, self.may_call, self.may_yield = edge, ahead, may_call, may_yield
        self.target, self.symbol, self.slot = edge.target, edge.symbol, edge.slot
        self.consumes = edge.consumes
        self.reads_rule = edge.step in (Step.RULE, Step.EMPTY)
        self.reads_nothing = edge.step == Step.NOTHING


class Options:
    """How a rule may give one kind of value: by edges to other rules, or by building it."""

    def __init__(self, passes: list[Move], builds: list[int]) -> None:
        self.passes, self.builds = passes, builds


class Moves:
    """Everything is worked out when it is first asked for, since most grammars are used in part."""

    def __init__(self, grammar: Grammar) -> None:
        self._rules, self._blueprints = grammar.rules, grammar.elements
        self._helpers: dict[int, bool] = {}
        self.forms = [Form(blueprint) for blueprint in grammar.elements]
        self._options: list[dict[Any, Options]] = [{} for _ in grammar.rules]
        self._automata: list[dict[int, dict[int, list[Move]]]] = [{} for _ in grammar.rules]

    def options(self, rule: int, value: Any) -> Options:
        known, kind = self._options[rule], kind_of(value)
        if kind not in known:
            known[kind] = self._select(rule, [form.takes(value) for form in self.forms])
        return known[kind]

    def brackets(self, rule: int) -> Options:
        known = self._options[rule]
        if None not in known:
            known[None] = self._select(rule, [form.is_bracket for form in self.forms])
        return known[None]

    def _select(self, rule: int, is_wanted: list[bool]) -> Options:
        edges = self._rules[rule].edges
        ends = [edge for edge in edges if edge.element >= 0 and is_wanted[edge.element]]
        passes = [edge for edge in ends if edge.action == Action.PASS]
        builds = [edge.element for edge in ends if edge.action == Action.BUILD]
        return Options([self._move(edge, 0) for edge in passes], list(dict.fromkeys(builds)))

    def automaton(self, rule: int, element: int, is_called: bool) -> dict[int, list[Move]]:
        """By state, the edges of a rule that read this element's members and delimiters."""
        known, key = self._automata[rule], 2 * element + is_called
        if key not in known:
            edges = self._rules[rule].edges
            known[key] = self._by_state([e for e in edges if self._is_of(e, element, is_called)])
        return known[key]

    def _is_of(self, edge: Edge, element: int, is_called: bool) -> bool:
        """A line end is written out even at the end of the text, so `AT_END` is never taken."""
        if edge.owner not in (element, -1) or edge.step == Step.AT_END:
            return False
        if edge.action == Action.BUILD:
            return self._yields(edge) if is_called else edge.element == element
        return bool(edge.action == Action.SPLICE)

    def _by_state(self, edges: list[Edge]) -> dict[int, list[Move]]:
        size = state_count(edges)
        read: list[Any] = [0] * size
        successors: list[list[int]] = [[] for _ in range(size)]
        for edge in edges:
            read[edge.source] |= _slots_read(edge)
            successors[edge.source].append(edge.target)
        ahead = unions_over_reachable(read, successors)
        moves: dict[int, list[Move]] = {}
        for edge in edges:
            moves.setdefault(edge.source, []).append(self._move(edge, ahead[edge.target]))
        return moves

    def _move(self, edge: Edge, ahead: Any) -> Move:
        may_call = edge.step in (Step.RULE, Step.EMPTY) and self._is_helper(edge.symbol)
        return Move(edge, ahead, may_call, self._yields(edge))

    def _is_helper(self, rule: int) -> bool:
        if rule not in self._helpers:
            ends = [edge for edge in self._rules[rule].edges if edge.target == FINAL]
            self._helpers[rule] = any([e.action == Action.SPLICE or self._yields(e) for e in ends])
        return self._helpers[rule]

    def _yields(self, edge: Edge) -> bool:
        return edge.action == Action.BUILD and self._blueprints[edge.element].yields_to_only_child


def _slots_read(edge: Edge) -> Any:
    if edge.slot >= 0:
        return 1 << edge.slot
    return _ANY_SLOT if edge.step in (Step.RULE, Step.EMPTY) else 0
