"""What each class of a grammar does beyond its syntax, worked out once."""

from collections.abc import Iterable
from typing import Any

from modelcc.errors import ModelError
from modelcc.grammar.data import Blueprint, Grammar
from modelcc.model.hooks import name_of
from modelcc.model.records import Definition, Hook, classes_in
from modelcc.model.references import note_references
from modelcc.uncertainty import Calculus, Probability


class Check:
    """A hook of one class. It `is_local` if it cannot come upon a reference in its element."""

    def __init__(self, hook: Hook, is_local: bool) -> None:
        self.hook, self.function = hook, hook.function
        self.takes_context, self.is_constraint = hook.takes_context, hook.is_constraint
        self.is_local = is_local


def _checks(hooks: Iterable[Hook], is_local: bool) -> tuple[Check, ...]:
    """Constraints come first, so that estimators can rely on them."""
    return tuple([Check(hook, is_local) for hook in sorted(hooks, key=_is_estimator)])


def _is_estimator(hook: Hook) -> bool:
    return not hook.is_constraint


class Role:
    """One class's part in hooks and references.

    Attributes:
        checks: Its hooks, and those of its members that are not references.
        references: Each reference member, with its hooks.
        members: The member of each slot.
        kinds: The types of implicit references that it is an instance of.
    """

    def __init__(self, blueprint: Blueprint, is_local: bool, implicit: list[Any]) -> None:
        self.definition = definition = blueprint.definition
        own = [
            hook for member in definition.members if not member.reference for hook in member.hooks
        ]
        self.checks = _checks([*own, *definition.hooks], is_local)
        self.local_checks = self.checks if is_local else ()
        self.references: tuple[tuple[Any, tuple[Check, ...]], ...] = tuple(
            [(m, _checks(m.hooks, False)) for m in definition.members if m.reference]
        )
        self.setups = definition.setups
        self.summaries = tuple([(name_of(s.function), s.function) for s in definition.summaries])
        self.keys: Any = definition.keys
        self.is_scope, self.is_shared = definition.is_scope, definition.is_shared
        self.calculus = definition.calculus
        by_name = {member.name: member for member in definition.members}
        self.members = tuple([by_name[slot.member] for slot in blueprint.slots])
        kinds = [] if blueprint.is_quoted else implicit
        self.kinds = tuple([targets for targets in kinds if issubclass(definition.cls, targets)])


class Semantics:
    """The roles of a grammar's elements, by their numbers.

    Attributes:
        calculus: That of the root, unless it is plain probability.
        local: The elements that the search can weigh without the tree around them.
        linked: Those that have keys or references.
        waiting: Those whose part in the score needs a whole tree.
        is_plain: Whether every derivation is a reading, at its own cost.
        is_trivial: Whether, besides, its objects need no setting up.
    """

    def __init__(self, grammar: Grammar, calculus: Calculus[Any]) -> None:
        definitions = [found.definition for found in grammar.elements if not found.is_quoted]
        references = [m.reference for d in definitions for m in d.members if m.reference]
        self.implicit = list(dict.fromkeys([r.targets for r in references if r.implicit]))
        exposed = _showing_references(definitions)
        self.roles = [
            Role(found, found.definition.cls not in exposed, self.implicit)
            for found in grammar.elements
        ]
        self._definitions = {d.cls: d for d in [*grammar.outside, *definitions]}
        self.references = note_references(definitions)
        self.calculus = None if type(calculus) is Probability else calculus
        roles = list(enumerate(self.roles))
        self.local = {n for n, role in roles if role.local_checks or role.calculus}
        self.linked = {n for n, role in roles if role.references or role.keys}
        self.waiting = self.linked | {
            n for n, role in roles if role.checks and not role.local_checks
        }
        self.has_setups = any([role.setups for role in self.roles])
        self.is_plain = not (self.local or self.waiting or self.calculus)
        self.is_trivial = self.is_plain and not self.has_setups
        self._describe_scores(definitions)

    def _describe_scores(self, definitions: list[Definition]) -> None:
        hooks = [h for d in definitions for h in sum([m.hooks for m in d.members], d.hooks)]
        tabled = [d for d in definitions if d.tables or any([m.arcs for m in d.members])]
        calculi = [found for found in [self.calculus, *[d.calculus for d in definitions]] if found]
        self.has_estimators = bool(tabled) or any(map(_is_estimator, hooks))
        self.is_additive = all([type(found) is Probability for found in calculi])
        self.is_monotone = all([found.monotone for found in calculi])
        if tabled and not self.is_additive:
            problem = "table estimators give probabilities, and the model has another calculus"
            raise ModelError(tabled[0].cls.__name__, problem, "use probability(function) instead")

    def definition_of(self, cls: type) -> Definition:
        """For a known element, whose class the text may be unable to declare."""
        for base in cls.__mro__:
            if base in self._definitions:
                return self._definitions[base]
        return Definition(cls, ())


def _showing_references(definitions: list[Definition]) -> set[type]:
    """The classes that hold a reference which no summary and no `unread` hides from their hooks."""
    holders: dict[type, list[Definition]] = {}
    found = []
    for definition in definitions:
        for member in definition.members:
            if member.is_read and member.reference:
                found.append(definition)
            for cls in classes_in(member.shape) if member.is_read else ():
                holders.setdefault(cls, []).append(definition)
    for definition in found:
        if not definition.summaries:
            found.extend(holders.pop(definition.cls, ()))
    return {definition.cls for definition in found}
