"""Removes the edges and rules that no text can use."""

from collections import defaultdict
from collections.abc import Sequence

from modelcc.grammar.automata import trimmed
from modelcc.grammar.data import FINAL, START, Edge, Rule, Step
from modelcc.grammar.symbols import Numbering


def pruned(rules: Sequence[Rule]) -> tuple[Rule, ...]:
    """The usable rules, renumbered. Rule 0 has no edges left if no text can be read at all."""
    readable = readable_steps(rules)
    numbers: Numbering[int] = Numbering()
    numbers(0)
    kept = []
    for old in numbers.values:
        edges = trimmed([edge for edge in rules[old].edges if is_usable(edge, readable)])
        for index, edge in enumerate(edges):
            if edge.step in (Step.RULE, Step.EMPTY):
                edges[index] = edge._replace(symbol=numbers(edge.symbol))
        kept.append(Rule(rules[old].name, tuple(edges)))
    return tuple(kept)


def is_usable(edge: Edge, readable: set[tuple[Step, int]]) -> bool:
    return edge.step not in (Step.RULE, Step.EMPTY) or (edge.step, edge.symbol) in readable


def readable_steps(rules: Sequence[Rule]) -> set[tuple[Step, int]]:
    """Which rules can be read with text (`RULE`), and which without (`EMPTY`)."""
    outgoing = defaultdict(list)
    for number, rule in enumerate(rules):
        for edge in rule.edges:
            outgoing[number, edge.source].append(edge)
    readable: set[tuple[Step, int]] = set()
    blocked: dict[tuple[Step, int], list[tuple[int, int, bool]]] = defaultdict(list)
    seen = set()
    stack = [(number, START, False) for number in range(len(rules))]
    while stack:
        number, state, has_text = item = stack.pop()
        if item in seen:
            continue
        seen.add(item)
        if state == FINAL:
            step = Step.RULE if has_text else Step.EMPTY
            readable.add((step, number))
            stack += blocked.pop((step, number), ())
        for edge in outgoing.get((number, state), ()):
            following = number, edge.target, has_text or edge.consumes
            if is_usable(edge, readable):
                stack.append(following)
            else:
                blocked[edge.step, edge.symbol].append(following)
    return readable
