"""A grammar as a process that writes sentences, and how likely each state is to see one end."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from modelcc.engine.parse import Language
from modelcc.equations import Terms, least_solution
from modelcc.errors import DivergenceError
from modelcc.grammar.choices import with_edges
from modelcc.grammar.data import FINAL, START, Blueprint, Edge, Grammar, Rule, Step
from modelcc.grammar.tables import Tables
from modelcc.limits import Limits
from modelcc.model.records import Collection, Parameter, one_of, shapes_in


class Masses:
    """There are two unknowns for each state: the weight of the ways from it to its rule's end that
    read no text, at the state's number, and that of the others, `states` further on.

    Attributes:
        terms: Each has the unknown of its edge's rule first, and that of its target second.
        edges: The edge of each term.
        values: The unknowns, and a 1 after them.
    """

    def __init__(self, grammar: Grammar, limits: Limits) -> None:
        """`grammar` is one that `as_choices` gave."""
        grammar = _with_even_shares(_with_trailing_shares(grammar))
        # Members that float have no probabilities for their places, and so may need taming.
        for is_tamed in (_is_quoted, _is_quoted_or_floats, None):
            self.language = Language(_tamed(grammar, is_tamed), limits)
            self.tables = self.language.program.tables
            self.states = self.tables.state_count
            self.terms, self.edges = _terms(self.tables)
            self.values: Any = least_solution(self.terms, 2 * self.states)
            if self.values is not None:
                return
        raise DivergenceError("the probabilities of the model's sentences have no finite sum")

    def of_symbol(self, symbol: int) -> float:
        """The weight of all the texts of a terminal or a rule."""
        rule = symbol - self.tables.terminal_count
        return 1.0 if rule < 0 else float(self.values[self.states + self.tables.starts[rule]])


def _terms(tables: Tables) -> tuple[Terms, list[int]]:
    states, one = tables.state_count, 2 * tables.state_count
    found = [(start + FINAL, 1.0, one, one, -1) for start in tables.starts[:-1]]
    for edge, record in enumerate(tables.records):
        source, target, weight = tables.transition(edge)
        inner = one
        if record.step in (Step.RULE, Step.EMPTY):
            inner = tables.starts[record.symbol] + (states if record.consumes else 0)
        if record.step != Step.AT_END:  # A sentence is written with its last line end.
            found.append((source + (states if record.consumes else 0), weight, inner, target, edge))
            found.append((source + states, weight, inner, target + states, edge))
    *columns, edges = zip(*found, strict=True)
    return Terms(*columns), list(edges)


def _with_trailing_shares(grammar: Grammar) -> Grammar:
    """An automaton reads a separator before it knows that it trails, and loses that even share."""
    stops = {
        Parameter(blueprint.definition.cls, member.name, "stop")
        for blueprint in grammar.elements
        for member in blueprint.definition.members
        if any(isinstance(s, Collection) and s.trailing for s in shapes_in(member.shape))
    }

    def shared(edge: Edge) -> Edge:
        if stops.isdisjoint(edge.parameters) or one_of(2) in edge.parameters:
            return edge
        return edge._replace(parameters=(*edge.parameters, one_of(2)))

    return with_edges(grammar, shared) if stops else grammar


def _with_even_shares(grammar: Grammar) -> Grammar:
    """Weighs what leaves no trace in an element: optional delimiters, and free orders."""
    shares = {
        parameter: 1 / int(parameter.member)
        for rule in grammar.rules
        for edge in rule.edges
        for parameter in edge.parameters
        if isinstance(parameter, Parameter) and parameter.cls is object
    }
    return grammar._replace(probabilities={**grammar.probabilities, **shares})


def _is_quoted(blueprint: Blueprint) -> bool:
    return blueprint.is_quoted


def _is_quoted_or_floats(blueprint: Blueprint) -> bool:
    return blueprint.is_quoted or any(member.position for member in blueprint.definition.members)


def _tamed(grammar: Grammar, is_tamed: Callable[[Blueprint], bool] | None) -> Grammar:
    """No state of these elements hands on more weight than it gets.

    With no `is_tamed` that holds for every state, and so the sums are finite.
    """
    probabilities = dict(grammar.probabilities)

    def is_meant(edge: Edge) -> bool:
        if is_tamed is None:
            return True
        if (number := max(edge.owner, edge.element)) < 0:
            return False
        blueprint = grammar.elements[number]
        # The start of a rule chooses among classes, which have their probabilities.
        return is_tamed(blueprint) and (edge.source != START or blueprint.is_quoted)

    def scaled(rule: Rule) -> Iterator[Edge]:
        totals: dict[int, float] = defaultdict(float)
        for edge in rule.edges:
            totals[edge.source] += math.prod(probabilities.get(p, 1.0) for p in edge.parameters)
        for edge in rule.edges:
            if (total := totals[edge.source]) > 1 and is_meant(edge):
                share = Parameter(object, str(total), "share")
                probabilities[share] = 1 / total
                edge = edge._replace(parameters=(*edge.parameters, share))
            yield edge

    rules = tuple(Rule(rule.name, tuple(scaled(rule))) for rule in grammar.rules)
    return grammar._replace(rules=rules, probabilities=probabilities)
