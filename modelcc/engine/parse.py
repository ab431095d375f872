"""One text on its way through one parser: its chart, and the objects built from it."""

from typing import Any, Self

from modelcc.collector import collector_paused
from modelcc.engine.characters import Characters
from modelcc.engine.chart import Chart
from modelcc.engine.failure import parse_error
from modelcc.engine.program import Program
from modelcc.engine.scores import Scoring, TableUses
from modelcc.errors import ParseError
from modelcc.forest.builder import Builder
from modelcc.forest.filters import Pruner
from modelcc.forest.graph import Graph
from modelcc.forest.outline import Outline
from modelcc.forest.recipes import Recipe
from modelcc.forest.store import Store
from modelcc.grammar.data import Grammar
from modelcc.limits import Budget, Limits
from modelcc.model.records import Definition, Token, is_indented
from modelcc.text import Span


class Language:
    """A grammar, ready to parse with. It never changes, so threads can share it."""

    def __init__(self, grammar: Grammar, limits: Limits) -> None:
        self.grammar = grammar
        self.limits = limits
        self.program = Program(grammar)
        definitions = [blueprint.definition for blueprint in grammar.elements]
        members = [member for definition in definitions for member in definition.members]
        is_linked = any(member.reference for member in members)
        self.recipes = [Recipe(blueprint, is_linked) for blueprint in grammar.elements]
        has_tables = any(d.tables for d in definitions) or any(member.arcs for member in members)
        self.table_uses = TableUses(self.program.tables) if has_tables else None
        self.converters = [
            found.convert if isinstance(found, Token) and not callable(found.source) else None
            for found in grammar.terminals
        ]
        self.losers = [_losers(definition, definitions) for definition in definitions]
        self.has_filters = any(self.losers) or bool(grammar.tails)
        self.has_guards = any(map(is_indented, (member.shape for member in members)))


def _losers(winner: Definition, definitions: list[Definition]) -> frozenset[int]:
    if not winner.prefer:
        return frozenset()
    return frozenset(n for n, other in enumerate(definitions) if other.cls in winner.prefer)


class Parse:
    """Raises `ParseError` if the grammar gives the text no reading.

    `text` is the `window` of the caller's string that is read. The store's offsets count from
    its start, and those in spans from the start of the whole string.
    """

    __slots__ = (
        "_is_shared",
        "budget",
        "is_lenient",
        "is_weighted",
        "language",
        "root",
        "scoring",
        "store",
        "text",
        "window",
    )

    def __init__(self, language: Language, window: Span, keeps_all: bool) -> None:
        self.language = language
        self.window, self.is_lenient = window, False
        self.budget = Budget(language.limits)
        self.budget.check_length(window.end - window.start)
        self.text = window.text
        self.scoring = Scoring(language.table_uses, self.text) if language.table_uses else None
        self.fill_chart(keeps_all)

    @classmethod
    def of_store(
        cls, language: Language, window: Span, store: Store, is_lenient: bool = True
    ) -> Self:
        """For derivations that were made in some other way than by reading the text.

        If it `is_lenient`, they may have stand-ins, which constructors are allowed to refuse.
        """
        parse = cls.__new__(cls)
        parse.language, parse.window, parse.text, parse.store = language, window, window.text, store
        parse.budget, parse.scoring, parse.is_weighted = Budget(language.limits), None, True
        parse._is_shared, parse.is_lenient = False, is_lenient
        return parse

    def fill_chart(self, keeps_all: bool) -> None:
        program = self.language.program
        chart = Chart(program, Characters(self.text), self.budget, keeps_all, self.scoring)
        self.root = chart.run()
        if self.root < 0:
            furthest = chart.end
            del chart  # The search for the error makes another.
            raise self._error(furthest)
        self.store, self._is_shared = chart.store, keeps_all
        self.is_weighted = chart.scanner.has_weights or bool(self.language.grammar.probabilities)

    def _error(self, furthest: int) -> ParseError:
        program, end = self.language.program, furthest
        if self.scoring is not None:
            chart = Chart(program, Characters(self.text), self.budget, False)
            if chart.run() >= 0:
                start = program.skip(Characters(self.text), end)
                problem = "the table estimators give every reading up to here probability 0"
                return ParseError(self.span(start, start), problem)
            end = chart.end
        return parse_error(program, self.window, self.budget, end)

    @property
    def is_ambiguous(self) -> bool:
        return self.store.has_merges and bool(self.store.ambiguous_nodes(self.root))

    @property
    def is_large(self) -> bool:
        return self.store.node_count >= 10_000

    def builder(self) -> Builder:
        converters = self.language.converters if self._is_shared else None
        return Builder(
            self.store, self.language.recipes, self.window, self.budget, converters, self.is_lenient
        )

    def build(self, derivation: int, outline: Outline | None = None) -> Any:
        if not self.is_large:
            return self.builder().build(derivation, outline)
        with collector_paused():
            return self.builder().build(derivation, outline)

    def span(self, start: int, end: int) -> Span:
        return self.window.part(start, end)

    def graph(self) -> Graph:
        return Graph(self.store, [self.root], self.budget)

    def apply_filters(self, graph: Graph) -> Pruner:
        """Removes the readings that `prefer` and `composition` rule out."""
        tails = self.language.grammar.tails
        pruner = Pruner(graph)
        pruner.apply_preferences(self.language.losers)
        if conflict := pruner.apply_compositions([tail.policy for tail in tails]):
            raise self._explicit_error(tails[conflict[0]].cls, conflict[2])
        pruner.commit()
        self.graph().rescore()
        return pruner

    def _explicit_error(self, cls: type, end: int) -> ParseError:
        program = self.language.program
        start = program.skip(Characters(self.text), end)
        problem = (
            f"this could go on the {cls.__name__} before it or belong further out, "
            'and composition("explicit") asks the text to say which'
        )
        return ParseError(self.span(start, start), problem)
