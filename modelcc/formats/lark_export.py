"""Writes a grammar's automata as Lark rules.

The automata have priorities, free order and floating members compiled in, so Lark accepts the
same texts. Each exported rule reads some text, and an element that is empty is left out.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from modelcc.collector import collector_paused
from modelcc.formats.lark_losses import losses
from modelcc.formats.lark_terminals import lark_regex, lark_string, may_be_empty
from modelcc.formats.regular import Alternatives, Arc, as_rules
from modelcc.grammar.automata import trimmed
from modelcc.grammar.data import (
    FINAL,
    START,
    Action,
    Edge,
    Grammar,
    LineBreak,
    Literal,
    Step,
)
from modelcc.grammar.pruning import pruned
from modelcc.grammar.symbols import Numbering
from modelcc.model.labelled import Tree
from modelcc.model.records import Token


@collector_paused()
def export(grammar: Grammar) -> str:
    lines = [f"// {grammar.rules[0].name}, exported by modelcc for Lark's Earley parser."]
    if lost := list(losses(grammar)):
        lines += ["// What this export cannot express:", *(f"// - {loss}" for loss in lost)]
    exporter = _Exporter(grammar._replace(rules=pruned(grammar.rules)))
    sections = ["\n".join(lines), *exporter.rules(), "\n".join(exporter.terminals())]
    return "\n\n".join(filter(None, sections)) + "\n"


def _snake(name: str) -> str:
    """A name that Lark takes: in ASCII, and starting with a letter."""
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower())
    return "_".join(words if words and words[0][0].isalpha() else ["x", *words])


def _with_text(edges: list[Edge]) -> list[Edge]:
    """The ways through an automaton that consume text."""
    outgoing: dict[int, list[Edge]] = {}
    for edge in edges:
        outgoing.setdefault(edge.source, []).append(edge)
    states: Numbering[tuple[int, bool]] = Numbering()
    states((START, False))
    states((FINAL, True))
    return trimmed(
        [
            edge._replace(source=source, target=states((edge.target, has_text or edge.consumes)))
            for source, (state, has_text) in enumerate(states.values)
            for edge in outgoing.get(state, ())
            if edge.step != Step.AT_END
        ]
    )


def _by_label(edges: list[Edge], label_of: Callable[[Edge], str]) -> dict[str, list[Edge]]:
    """For each label of the last edges, the ways that end in it, in the order of `edges`.

    It goes back from those edges, since trimming the whole rule for each would be quadratic.
    """
    entering: dict[int, list[int]] = defaultdict(list)
    ways: dict[str, list[int]] = defaultdict(list)
    for number, edge in enumerate(edges):
        (ways[label_of(edge)] if edge.target == FINAL else entering[edge.target]).append(number)
    for numbers in ways.values():
        reached = set()
        for number in numbers:
            if (state := edges[number].source) not in reached:
                reached.add(state)
                numbers += entering[state]
    return {label: [edges[n] for n in sorted(numbers)] for label, numbers in ways.items()}


class _Exporter:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._taken = {"start"}
        self._copies: Counter[str] = Counter()
        self._rules: Numbering[int] = Numbering()
        self._names: dict[int, str] = {}
        self._terminals: dict[int, tuple[str, str]] = {}

    def rules(self) -> Iterator[str]:
        edges = self._grammar.rules[0].edges
        roots = [self._symbol(edge) for edge in edges if edge.step in (Step.RULE, Step.EMPTY)]
        yield f"?start: {' | '.join(roots)}".rstrip()
        for number in self._rules.values:
            yield "\n".join(self._rule(number))

    def terminals(self) -> Iterator[str]:
        for name, pattern in self._terminals.values():
            yield f"{name}: {pattern}" if pattern else f"%declare {name}"
        skipping = self._grammar.skippings[self._grammar.outer_skipping]
        for regex in skipping.regexes:
            is_narrowed = skipping.keeps_lines and regex.pattern == r"\s+"
            yield "%ignore " + (r"/[^\S\r\n]+/" if is_narrowed else lark_regex(regex))

    def _fresh(self, wanted: str) -> str:
        name = wanted
        while name in self._taken:
            self._copies[wanted] += 1
            name = f"{wanted}_{self._copies[wanted] + 1}"
        self._taken.add(name)
        return name

    def _rule_name(self, number: int) -> str:
        if number not in self._names:
            rule = self._grammar.rules[number]
            is_spliced = all(edge.action == Action.SPLICE for edge in rule.edges)
            self._names[number] = self._fresh("_" * is_spliced + _snake(rule.name))
            self._rules(number)
        return self._names[number]

    def _label(self, edge: Edge) -> str:
        if edge.action != Action.BUILD:
            return ""
        definition = self._grammar.elements[edge.element].definition
        is_tree = definition.cls is Tree
        return _snake(definition.members[0].absent if is_tree else definition.cls.__name__)

    def _rule(self, number: int) -> Iterator[str]:
        """Each class that the rule builds gives alternatives of its own, under its name."""
        name, edges = self._names[number], _with_text(list(self._grammar.rules[number].edges))
        labels = _by_label(edges, self._label)
        alternatives: dict[str, str] = {}
        helpers: dict[str, Alternatives] = {}
        for label, own in labels.items():
            arcs = [Arc(edge.source, edge.target, self._symbol(edge)) for edge in own]
            bodies, more = as_rules(arcs, lambda: self._fresh(f"_{name.lstrip('_')}_rest"))
            helpers |= more
            for body in bodies:
                if body in alternatives:  # Lark forbids one alternative under two names.
                    helpers[twin := self._fresh(f"_{label}")] = [body]
                    body = twin
                alternatives[body] = f"{body} -> {label}" if label not in ("", name) else body
        is_choice = "" in labels and not name.startswith("_")
        yield _definition("?" * is_choice + name, list(alternatives.values()))
        yield from (_definition(helper, bodies) for helper, bodies in helpers.items())

    def _symbol(self, edge: Edge) -> str:
        if edge.step == Step.RULE:
            return self._rule_name(edge.symbol)
        if edge.step != Step.TOKEN:
            return ""
        terminal = self._grammar.terminals[edge.symbol]
        if isinstance(terminal, Literal):
            return self._literal(terminal, is_kept=edge.slot >= 0)
        if edge.symbol not in self._terminals:
            self._terminals[edge.symbol] = self._terminal(terminal, is_kept=edge.slot >= 0)
        name = self._terminals[edge.symbol][0]
        return f"{name}+" if isinstance(terminal, LineBreak) else name

    def _literal(self, literal: Literal, is_kept: bool) -> str:
        """Lark drops strings from its trees and keeps regexes, so a value is written as one."""
        ignore_case = self._grammar.ignore_case
        if not is_kept and not literal.needs_space:
            return " ".join(lark_string(word, ignore_case) for word in literal.words)
        after = r"(?!\S)" if literal.needs_space else ""
        flags = re.IGNORECASE if ignore_case else 0
        return " ".join(lark_regex(re.compile(re.escape(w) + after, flags)) for w in literal.words)

    def _terminal(self, terminal: object, is_kept: bool) -> tuple[str, str]:
        if not isinstance(terminal, Token):
            return self._fresh("_NEWLINE"), r"/\r\n?|\n/"
        name = self._fresh("_" * (not is_kept) + _snake(terminal.name).upper())
        if not isinstance(regex := terminal.source, re.Pattern):
            return name, ""
        if may_be_empty(regex):
            return name, f"{lark_regex(regex)}  // Lark rejects this: it can match no text."
        return name, lark_regex(regex)


def _definition(head: str, alternatives: Alternatives) -> str:
    return f"{head}: " + "\n    | ".join(alternatives).rstrip()
