"""One text on its way through one parser: its chart, and the objects built from it."""

from typing import Any

from modelcc.engine.chart import Chart
from modelcc.engine.failure import parse_error
from modelcc.engine.program import Program
from modelcc.errors import ParseError
from modelcc.forest.builder import Builder
from modelcc.forest.filters import Pruner
from modelcc.forest.graph import Graph
from modelcc.forest.recipes import Recipe
from modelcc.grammar.data import Grammar
from modelcc.limits import Budget, Limits
from modelcc.text import Source, Span


class Language:
    """A grammar, ready to parse with. It never changes, so threads can share it."""

    def __init__(self, grammar: Grammar, limits: Limits) -> None:
        self.grammar = grammar
        self.limits = limits
        self.program = Program(grammar)
        self.recipes = [Recipe(blueprint) for blueprint in grammar.elements]
        definitions = [blueprint.definition for blueprint in grammar.elements]
        numbers = {definition.cls: number for number, definition in enumerate(definitions)}
        self.losers = [frozenset(numbers[cls] for cls in found.prefer) for found in definitions]
        self.has_filters = any(self.losers) or bool(grammar.tails)


class Parse:
    """Raises `ParseError` if the grammar gives the text no reading."""

    __slots__ = ("budget", "is_weighted", "language", "root", "source", "store")

    def __init__(self, language: Language, text: str, keeps_all: bool) -> None:
        if not isinstance(text, str):
            raise TypeError(f"a parser reads a str, not {type(text).__name__}; decode it first")
        self.language = language
        self.budget = Budget(language.limits)
        self.budget.check_length(len(text))
        self.source = Source(text)
        chart = Chart(language.program, str(text), self.budget, keeps_all)
        self.root = chart.run()
        if self.root < 0:
            furthest = chart.end
            del chart  # The search for the error makes another.
            raise parse_error(language.program, self.source, self.budget, furthest)
        self.store = chart.store
        self.is_weighted = chart.scanner.has_weights or bool(language.grammar.probabilities)

    def build(self, derivation: int) -> Any:
        return Builder(self.store, self.language.recipes, self.source, self.budget).build(
            derivation
        )

    def span(self, start: int, end: int) -> Span:
        return Span(self.source, start, end)

    def graph(self) -> Graph:
        return Graph(self.store, [self.root], self.budget)

    def apply_filters(self) -> None:
        """Removes the readings that `prefer` and `composition` rule out."""
        if not self.language.has_filters or not self.store.ambiguous_nodes(self.root):
            return
        tails = self.language.grammar.tails
        pruner = Pruner(self.graph())
        pruner.apply_preferences(self.language.losers)
        if conflict := pruner.apply_compositions([tail.policy for tail in tails]):
            raise self._explicit_error(tails[conflict[0]].cls, conflict[2])
        pruner.commit()
        self.graph().rescore()

    def _explicit_error(self, cls: type, end: int) -> ParseError:
        program = self.language.program
        start = program.terminals.skippers[program.outer_skipping].skip(self.source.text, end)
        problem = (
            f"this could go on the {cls.__name__} before it or belong further out, "
            'and composition("explicit") asks the text to say which'
        )
        return ParseError(self.span(start, start), problem)
