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
from modelcc.model.records import Token
from modelcc.text import Span


class Language:
    """A grammar, ready to parse with. It never changes, so threads can share it."""

    def __init__(self, grammar: Grammar, limits: Limits) -> None:
        self.grammar = grammar
        self.limits = limits
        self.program = Program(grammar)
        self.recipes = [Recipe(blueprint) for blueprint in grammar.elements]
        self.converters = [
            found.convert if isinstance(found, Token) and not callable(found.source) else None
            for found in grammar.terminals
        ]
        definitions = [blueprint.definition for blueprint in grammar.elements]
        numbers = {definition.cls: number for number, definition in enumerate(definitions)}
        self.losers = [frozenset(numbers[cls] for cls in found.prefer) for found in definitions]
        self.has_filters = any(self.losers) or bool(grammar.tails)


class Parse:
    """Raises `ParseError` if the grammar gives the text no reading.

    `text` is the `window` of the caller's string that is read. The store's offsets count from
    its start, and those in spans from the start of the whole string.
    """

    __slots__ = ("budget", "is_weighted", "language", "root", "store", "text", "window")

    def __init__(self, language: Language, window: Span, keeps_all: bool) -> None:
        self.language = language
        self.window = window
        self.budget = Budget(language.limits)
        self.budget.check_length(window.end - window.start)
        self.text = window.text
        chart = Chart(language.program, self.text, self.budget, keeps_all)
        self.root = chart.run()
        if self.root < 0:
            furthest = chart.end
            del chart  # The search for the error makes another.
            raise parse_error(language.program, window, self.budget, furthest)
        self.store = chart.store
        self.is_weighted = chart.scanner.has_weights or bool(language.grammar.probabilities)

    def build(self, derivation: int) -> Any:
        converters = self.language.converters if self.store.keeps_all else None
        builder = Builder(self.store, self.language.recipes, self.window, self.budget, converters)
        return builder.build(derivation)

    def span(self, start: int, end: int) -> Span:
        return self.window.part(start, end)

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
        start = program.terminals.skippers[program.outer_skipping].skip(self.text, end)
        problem = (
            f"this could go on the {cls.__name__} before it or belong further out, "
            'and composition("explicit") asks the text to say which'
        )
        return ParseError(self.span(start, start), problem)
