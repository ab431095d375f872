"""All that prediction and sampling work out from a grammar. It is made once, when first needed."""

from functools import cached_property
from typing import Any

from modelcc.grammar.data import Grammar, Step
from modelcc.limits import Limits
from modelcc.model.records import Written
from modelcc.predict.completions import Completions
from modelcc.predict.forward import Corners
from modelcc.predict.masses import Masses
from modelcc.semantics.roles import Semantics
from modelcc.uncertainty import Probability


class Generator:
    def __init__(self, grammar: Grammar, limits: Limits) -> None:
        self.masses = Masses(grammar, limits)
        self.language, self.tables = self.masses.language, self.masses.tables
        self.may_end_without_line_end = any(r.step == Step.AT_END for r in self.tables.records)

    @cached_property
    def corners(self) -> Corners:
        return Corners(self.masses)

    @cached_property
    def completions(self) -> Completions:
        return Completions(self.masses)

    @cached_property
    def semantics(self) -> Semantics:
        return Semantics(self.language.grammar, Probability())

    @cached_property
    def names(self) -> dict[int, list[Written]]:
        """The symbols that read the name in a reference, with what they read."""
        grammar, found = self.language.grammar, dict[int, Any]()
        for symbol, rule in enumerate(grammar.rules, self.tables.terminal_count):
            built = [
                grammar.elements[e.element].definition.cls for e in rule.edges if e.element >= 0
            ]
            if written := [
                cls for cls in dict.fromkeys(built) if isinstance(cls, Written) and cls.families
            ]:
                found[symbol] = written
        return found
