"""Turns an automaton into a few readable rules, by eliminating states where that stays short."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from modelcc.grammar.data import FINAL, START

Alternatives: TypeAlias = list[str]

# Lark multiplies out the choices in a sequence, so long ones are kept from growing.
_LONGEST = 70


class Arc(NamedTuple):
    source: int
    target: int
    text: str  # Empty if it reads nothing.


def as_rules(
    arcs: Iterable[Arc], new_name: Callable[[], str]
) -> tuple[Alternatives, dict[str, Alternatives]]:
    """The alternatives from `START`, and a rule for each state that had to stay."""
    graph = _Graph(arcs)
    has_changed = True
    while has_changed:
        has_changed = False
        for state in graph.inner_states():
            has_changed |= graph.eliminate(state)
    names = {state: new_name() for state in graph.inner_states()}
    rules = {name: graph.alternatives(state, names) for state, name in names.items()}
    return graph.alternatives(START, names), rules


def _joined(*texts: str) -> str:
    return " ".join(filter(None, texts))


def _group(alternatives: Alternatives, suffix: str = "") -> str:
    solid = list(filter(None, alternatives))
    suffix = suffix or ("?" if len(solid) < len(alternatives) else "")
    if len(solid) < 2 and not (solid and suffix):
        return "".join(solid)
    is_atom = len(solid) == 1 and " " not in solid[0] and solid[0][-1] not in "?*+"
    return solid[0] + suffix if is_atom else f"({' | '.join(solid)}){suffix}"


class _Graph:
    def __init__(self, arcs: Iterable[Arc]) -> None:
        self._leaving: dict[int, dict[int, Alternatives]] = defaultdict(dict)
        self._entering: dict[int, set[int]] = defaultdict(set)
        for arc in arcs:
            self._add(*arc)

    def _add(self, source: int, target: int, text: str) -> None:
        self._entering[target].add(source)
        if text not in (texts := self._leaving[source].setdefault(target, [])):
            texts.append(text)

    def inner_states(self) -> list[int]:
        return [state for state in sorted(self._leaving) if state > FINAL]

    def eliminate(self, state: int) -> bool:
        """Bypasses a state, unless that would make too many or too long alternatives."""
        sources = sorted(self._entering[state] - {state})
        targets = {t: texts for t, texts in self._leaving[state].items() if t != state}
        if len(sources) * len(targets) > len(sources) + len(targets):
            return False
        loop = _group(self._leaving[state].get(state, []), "*")
        bypasses = [
            Arc(source, target, _joined(_group(self._leaving[source][state]), loop, _group(texts)))
            for source in sources
            for target, texts in targets.items()
        ]
        if any(len(arc.text) > _LONGEST for arc in bypasses):
            return False
        for source in sources:
            del self._leaving[source][state]
        for target in self._leaving.pop(state):
            self._entering[target].discard(state)
        for arc in bypasses:
            self._add(*arc)
        return True

    def alternatives(self, state: int, names: dict[int, str]) -> Alternatives:
        loop = _group(self._leaving[state].get(state, []), "*")
        return [
            _joined(loop, text, names.get(target, ""))
            for target, texts in self._leaving[state].items()
            if target != state
            for text in (texts if target == FINAL else [_group(texts)])
        ]
