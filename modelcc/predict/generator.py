"""All that prediction and sampling work out from a grammar. It is made once, when first needed."""

from copy import copy
from functools import cached_property, partial
from typing import Any

from modelcc.grammar.choices import as_choices
from modelcc.grammar.data import Blueprint, Grammar, Step
from modelcc.limits import Limits
from modelcc.model.records import Keys, Token, Written
from modelcc.predict.completions import Completions
from modelcc.predict.forward import Corners
from modelcc.predict.masses import Masses
from modelcc.predict.spelling import Spelling
from modelcc.predict.virtual import lacks_text
from modelcc.semantics.roles import Semantics
from modelcc.uncertainty import Probability


class Generator:
    def __init__(self, grammar: Grammar, limits: Limits) -> None:
        self.masses = Masses(_sparing_virtuals(as_choices(grammar)), limits)
        self.language, self.tables = self.masses.language, self.masses.tables
        self.may_end_without_line_end = any(r.step == Step.AT_END for r in self.tables.records)
        self.has_dead_ends = 0 in self.language.grammar.probabilities.values()
        self._spellings: dict[int, Spelling] = {}

    def spelling(self, terminal: int, token: Token) -> Spelling:
        if terminal not in self._spellings:
            self._spellings[terminal] = Spelling(self.language.program, terminal, token)
        return self._spellings[terminal]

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
        classes = [blueprint.definition.cls for blueprint in grammar.elements]
        for symbol, rule in enumerate(grammar.rules, self.tables.terminal_count):
            built = dict.fromkeys(classes[edge.element] for edge in rule.edges if edge.element >= 0)
            if written := [cls for cls in built if isinstance(cls, Written) and not cls.is_path]:
                found[symbol] = written
        return found


def _sparing_virtuals(grammar: Grammar) -> Grammar:
    """A key that must still come is not handed to the user's `normalize`."""

    def sparing(keys: Keys) -> Keys:
        functions = (f and partial(_unless_virtual, f) for f in keys.normalizers)
        return keys._replace(normalizers=tuple(functions))

    def changed(blueprint: Blueprint) -> Blueprint:
        cls, keys = blueprint.definition.cls, blueprint.definition.keys
        if isinstance(cls, Written):
            cls = copy(cls)
            cls.families = tuple(map(sparing, cls.families))
        definition = blueprint.definition._replace(cls=cls, keys=keys and sparing(keys))
        return blueprint._replace(definition=definition)

    return grammar._replace(elements=tuple(map(changed, grammar.elements)))


def _unless_virtual(normalize: Any, value: Any) -> Any:
    return value if lacks_text(value) else normalize(value)
