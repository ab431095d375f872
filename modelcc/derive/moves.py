"""A grammar's edges, filed by the element that they help to build."""

from typing import Any

import cython

from modelcc.grammar.data import START, Action, Edge, Grammar, Step, state_count

if not cython.compiled:
    from modelcc.components import unions_over_reachable
    from modelcc.derive.slots import Form, kind_of

_ANY_SLOT = -1


class Move:
    """An edge, in a form that is quick to read.

    Attributes:
        ahead: A bit for each slot that its rule can still read afterwards.
    """

    def __init__(self, edge: Edge, ahead: Any = _ANY_SLOT) -> None:
        self.edge, self.ahead = edge, ahead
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
        self._rules = grammar.rules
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
        if rule == 0:
            return Options([Move(edge) for edge in edges if edge.slot == 0], [])
        ends = [edge for edge in edges if edge.element >= 0 and is_wanted[edge.element]]
        passes = [Move(e) for e in ends if e.action == Action.PASS and e.source == START]
        builds = [edge.element for edge in ends if edge.action == Action.BUILD]
        return Options(passes, list(dict.fromkeys(builds)))

    def automaton(self, rule: int, element: int) -> dict[int, list[Move]]:
        """By state, the edges of a rule that read this element's members and delimiters."""
        known = self._automata[rule]
        if element not in known:
            known[element] = _by_state([e for e in self._rules[rule].edges if _is_of(e, element)])
        return known[element]


def _is_of(edge: Edge, element: int) -> bool:
    """A line end is written out even at the end of the text, so `AT_END` is never taken."""
    is_own = edge.owner in (element, -1) and edge.element in (element, -1)
    return is_own and edge.action != Action.PASS and edge.step != Step.AT_END


def _by_state(edges: list[Edge]) -> dict[int, list[Move]]:
    size = state_count(edges)
    read: list[Any] = [0] * size
    successors: list[list[int]] = [[] for _ in range(size)]
    for edge in edges:
        read[edge.source] |= _slots_read(edge)
        successors[edge.source].append(edge.target)
    ahead = unions_over_reachable(read, successors)
    moves: dict[int, list[Move]] = {}
    for edge in edges:
        moves.setdefault(edge.source, []).append(Move(edge, ahead[edge.target]))
    return moves


def _slots_read(edge: Edge) -> Any:
    if edge.slot >= 0:
        return 1 << edge.slot
    return _ANY_SLOT if edge.step in (Step.RULE, Step.EMPTY) else 0
