"""The factors of a reading, element by element, and what its calculi make of them."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from modelcc.collector import collector_paused
from modelcc.engine.failure import name_of
from modelcc.engine.parse import Parse
from modelcc.forest.derivation import Part, is_rule, parts_of
from modelcc.grammar.data import Action
from modelcc.model.annotations import span_table
from modelcc.semantics import faults
from modelcc.semantics.context import bad_estimate
from modelcc.semantics.drafts import Draft
from modelcc.text import Span
from modelcc.uncertainty import Calculus, Probability


class Factor(NamedTuple):
    """`source` says what declared it, and `span` is the element or token that it is for."""

    probability: Any
    source: str
    span: Span


class ElementParts(NamedTuple):
    number: int
    place: Part
    parts: list[Part]  # What it read, and the edge that chose its class.


@collector_paused()
def factors_by_element(parse: Parse, derivation: int) -> list[list[Factor]]:
    """The factors that need no hook to run, in the order of an outline."""
    elements = list(elements_of(parse, derivation))
    factors = [list(_constants(parse, element)) for element in elements]
    if parse.scoring is not None:
        heads: dict[int, int] = {}
        for element, found in zip(reversed(elements), reversed(factors), strict=True):
            found += _from_tables(parse, element, heads)
    return factors


def elements_of(parse: Parse, derivation: int) -> Iterator[ElementParts]:
    """In the order of an outline."""
    store, blueprints = parse.store, parse.language.grammar.elements
    stack = [part for part in parts_of(store, derivation) if is_rule(store, part.child)]
    while stack:
        place = stack.pop()
        parts, held = [], []
        pending = parts_of(store, place.child, place.before)[::-1]
        number = pending[0].edge.element
        while pending:
            parts.append(part := pending.pop())
            if not is_rule(store, part.child):
                continue
            inside = parts_of(store, part.child, part.before)
            last = inside[-1].edge
            is_own = last.element < 0 or blueprints[last.element].is_quoted
            if is_own or part.edge.action == Action.PASS:
                pending += reversed(inside)
            else:
                held.append(part)
        yield ElementParts(number, place, parts)
        stack += reversed(held)


def _constants(parse: Parse, element: ElementParts) -> Iterator[Factor]:
    grammar, span = parse.language.grammar, parse.span(element.place.start, element.place.end)
    parameters = [
        p for part in element.parts for p in part.edge.parameters if p in grammar.probabilities
    ]
    for parameter in sorted(parameters, key=lambda parameter: parameter.event != "instance"):
        yield Factor(grammar.probabilities[parameter], str(parameter), span)
    for part in element.parts:
        if not is_rule(parse.store, part.child) and (cost := parse.store.node(part.child)[2]):
            source = f"{name_of(grammar.terminals[part.edge.symbol])} matcher"
            yield Factor(probability_of(cost), source, parse.span(part.start, part.end))


def probability_of(cost: float) -> float:
    """Rounded, so that a matcher's 0.3 comes back from its logarithm as 0.3."""
    return float(f"{math.exp(-cost):.14g}")


def _from_tables(parse: Parse, element: ElementParts, heads: dict[int, int]) -> Iterator[Factor]:
    """`heads` has the head word of each element inside this one, by node, and gets this one's."""
    scoring, uses, place = parse.scoring, parse.language.table_uses, element.place
    assert scoring is not None and uses is not None
    definition = parse.language.grammar.elements[element.number].definition
    members, name = {m.name: m for m in definition.members}, definition.cls.__name__
    read = [p for p in element.parts if p.edge.owner == element.number and p.end > p.start]
    items = [(members[part.edge.member], part) for part in read if part.edge.member]

    def head_of(part: Part) -> int:
        return heads.get(part.child, scoring.token_head(part.start, part.end))

    def factor(cost: float, source: str, part: Part) -> Factor:
        return Factor(probability_of(cost), source, parse.span(part.start, part.end))

    first = next((part for member, part in items if member.is_head), None)
    head = head_of(first) if first else scoring.token_head(place.start, place.end)
    heads[place.child] = head
    if not read or head < 0:
        return
    for table in definition.tables:
        number = uses.number(table, definition.cls)
        if isinstance(table, span_table):
            cost = scoring.span_cost(number, place.start, place.end)
        else:
            cost = scoring.cost(number, 0, head)
        yield factor(cost, f"{name} table {table.table}", place)
    for member, part in items:
        if member.arcs and part is not first:
            cost = scoring.cost(uses.number(member.arcs, definition.cls), head, head_of(part))
            yield factor(cost, f"{name}.{member.name} table {member.arcs.table}", part)


def with_estimates(
    constants: list[list[Factor]], draft: Draft, estimates: Any
) -> list[list[Factor]]:
    factors = [list(found) for found in constants]
    for index, source, value in estimates:
        factors[index].append(Factor(value, source, draft.span(index)))
    return factors


def value_in(calculus: Calculus[Any], declared: Any, where: str) -> Any:
    try:
        return calculus.value(declared)
    except ValueError as error:
        raise bad_estimate(where, error) from None


def combined(
    draft: Draft, factors: list[list[Factor]], outermost: Calculus[Any] | None
) -> tuple[Any, float, faults.Fault | None]:
    """A reading's score and cost, or its fault. `None` stands for probabilities kept as costs."""
    calculi: list[Calculus[Any] | None] = []
    for index in range(len(factors)):
        number, parent, _, _ = draft.outline.entry(index)
        outer = calculi[parent] if index else outermost
        calculi.append(inner_calculus(draft.roles[number].calculus, outer))
    values, cost = [calculus and calculus.neutral for calculus in calculi], 0.0
    for index in reversed(range(len(factors))):
        calculus, parent = calculi[index], draft.outline.entry(index)[1]
        outer = calculi[parent] if index else outermost
        for declared, source, _ in factors[index]:
            value = value_in(calculus or Probability(), declared, source)
            if calculus is None:
                cost += _cost(value)
            else:
                values[index] = calculus.combine(values[index], value)
        if calculus is not None and (calculus is not outer or not index):
            degree = calculus.degree(values[index])
            cost += _cost(degree) if outer is None or not degree else 0.0
            if outer is not None and calculus is not outer:
                values[index] = outer.cast(values[index], calculus)
        if cost == math.inf:
            return None, cost, partial(faults.impossible, draft.span(index))
        if outer is not None and index:
            values[parent] = outer.combine(values[parent], values[index])
    if outermost is None:
        return math.exp(-cost), cost, None
    return values[0], _cost(outermost.degree(values[0])), None


def inner_calculus(own: Calculus[Any] | None, outer: Calculus[Any] | None) -> Calculus[Any] | None:
    """A class that declares the calculus that is in force already makes no boundary."""
    if own is None:
        return outer
    in_force = outer or Probability()
    return outer if type(own) is type(in_force) and vars(own) == vars(in_force) else own


def _cost(degree: float) -> float:
    return -math.log(degree) if degree > 0 else math.inf
