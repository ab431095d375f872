"""One whole tree, built and linked, on which hooks can be run."""

import math
from collections import Counter
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any

import cython

from modelcc.engine.parse import Parse
from modelcc.model.structure import PendingSet
from modelcc.model.tree import span_of, syntax_graph
from modelcc.semantics import faults
from modelcc.semantics.context import Reference
from modelcc.semantics.roles import Semantics
from modelcc.semantics.scopes import NO_TARGET, Known
from modelcc.text import Span

if not cython.compiled:
    from math import inf as INFINITY

    from modelcc.forest.outline import Outline
    from modelcc.forest.recipes import Name
    from modelcc.semantics.context import Context, cost_of, new_context, run_hook
    from modelcc.semantics.roles import Check
    from modelcc.semantics.scopes import Resolver, Scope, declared_key

    PyObject_GenericSetAttr = object.__setattr__


class Site:
    """One reference: a member of `owner`, or the item at `position` in one.

    It has no `name` if it is implicit, or absent and only here for its hooks to run.
    """

    owner: int
    member: Any
    checks: tuple[Check, ...]
    name: Name | None
    items: list[Any] | None
    position: int
    candidates: list[int]
    chosen: int
    fault: faults.Fault | None


class Tally:
    """The cost of some hooks, or the first fault. `factors` has each estimate, if asked for."""

    def __init__(self, explains: bool = False) -> None:
        self.cost = 0.0
        self.fault: faults.Fault | None = None
        self.factors: list[tuple[int, str, Any]] | None = [] if explains else None


class Draft:
    """Each reference holds the target that `bindings` gives it, or else its first candidate.

    Attributes:
        sites: Its references. One that `is_final` keeps none that is settled and has no hooks.
        clashes: The pairs of elements that declare one key in one scope.
        reaches: If set, how far each hook may look; see `Context`.
        skips_local: Whether the hooks that stay inside their element are already in the cost.
    """

    def __init__(
        self,
        parse: Parse,
        semantics: Semantics,
        known: Known,
        derivation: int,
        bindings: Mapping[Any, Any] | None = None,
        is_final: bool = False,
    ) -> None:
        self.outline, self.roles = Outline(), semantics.roles
        self.root = parse.build(derivation, self.outline)
        self.outline.close()
        self.window, self.is_additive = parse.window, semantics.is_additive
        self._source, self._offset = parse.window.source, parse.window.start
        self.resolver = Resolver(self.outline.elements, known)
        self.sites: list[Site] = []
        self.clashes: list[tuple[int, int]] = []
        self.scope_of: list[Scope] = []
        self.reaches: dict[Check, int] | None = None
        self.skips_local, self._is_final = False, is_final
        self._graph: Any = None
        self._identities: list[Any] | None = None
        if semantics.linked:
            self._declare()
            self._find_sites()
        if bindings:
            self._bind(bindings)
        if self.outline.waiting:
            with suppress(Exception) if parse.is_lenient else nullcontext():
                self._finish()

    def _declare(self) -> int:
        """Notes the scope inside each element, and declares the element in the one around it."""
        for index in range(self.outline.count):
            entry = self.outline.entries[index]
            role = self.roles[entry.element]
            scope = self.resolver.top if entry.parent < 0 else self.scope_of[entry.parent]
            inner = Scope(scope, index) if role.is_scope else scope
            if role.keys is not None:
                key = declared_key(role.keys, self.outline.elements[index])
                inner = scope.share(role.keys, key, index) if role.is_shared else inner
                is_first = not role.is_shared or inner.owner == index
                rivals = scope.declare(role.keys, key, index) if is_first else []
                if len(rivals) > 1 and role.keys.unique:
                    self._note_clash(rivals, index)
            for kind in role.kinds:
                scope.instances.setdefault(kind, []).append(index)
            if role.is_scope:
                self.resolver.scopes[index] = inner
            self.scope_of.append(inner)
        return 0

    def _note_clash(self, rivals: list[int], index: int) -> None:
        """The tree is no reading, so names need only one candidate of each class from here on."""
        self.clashes.append((rivals[0], index))
        classes = [type(self.outline.elements[rival]) for rival in rivals]
        if classes[-1] in classes[:-1]:
            rivals.pop()

    def _find_sites(self) -> int:
        for index in range(self.outline.count):
            role = self.roles[self.outline.entries[index].element]
            for member, checks in role.references:
                self._add_sites(index, member, checks)
        return 0

    def _add_sites(self, owner: int, member: Any, checks: tuple[Check, ...]) -> int:
        value, first = getattr(self.outline.elements[owner], member.name, None), len(self.sites)
        if type(value) is Name:
            self._site(owner, member, checks, value, None, 0)
        elif type(value) is list:
            items = value
            for position in range(len(items)):
                if type(items[position]) is Name:
                    self._site(owner, member, checks, items[position], items, position)
        if len(self.sites) == first and (checks or member.reference.implicit):
            self._site(owner, member, checks, None, None, 0)
        return 0

    def _site(
        self, owner: int, member: Any, checks: Any, name: Name | None, items: Any, position: int
    ) -> Site:
        site = Site.__new__(Site)
        site.owner, site.member, site.checks, site.fault = owner, member, checks, None
        site.name, site.items, site.position = name, items, position
        if name is not None:
            site.candidates = self.resolver.find(name, self.scope_of[owner])
            if not site.candidates:
                site.fault = partial(faults.unknown_name, self.resolver, *self.resolver.missing)
        elif member.reference.implicit:
            kind = member.reference.targets
            site.candidates = self.resolver.instances(kind, self.scope_of[owner], owner)
            site.candidates.extend([NO_TARGET] if member.reference.may_be_none else [])
            if not site.candidates:
                cls = type(self.outline.elements[owner])
                site.fault = partial(faults.no_candidate, cls, member, self.span(owner))
        else:
            site.candidates = [NO_TARGET]
        self.assign(site, site.candidates[0] if site.candidates else NO_TARGET)
        if not self._is_final or checks or len(site.candidates) != 1:
            self.sites.append(site)
        return site

    def assign(self, site: Site, target: int) -> int:
        site.chosen, self._graph = target, None
        if site.name is None and not site.member.reference.implicit:
            return 0
        return self.put(site, self.resolver.target(target))

    def put(self, site: Site, value: Any) -> int:
        owner = self.outline.elements[site.owner]
        if site.items is not None:
            site.items[site.position] = value
            value = getattr(owner, site.member.name)
            value = value if value is site.items else type(value)(site.items)
        PyObject_GenericSetAttr(owner, site.member.name, value)
        return 0

    def _bind(self, bindings: Mapping[Any, Any]) -> None:
        targets = {self.identity(index): index for index in range(self.outline.count)}
        for site in self.sites:
            if (key := self.site_identity(site)) in bindings:
                self.assign(site, targets.get(bindings[key], bindings[key]))

    def _finish(self) -> None:
        broken = {id(self.outline.elements[site.owner]) for site in self.sites if site.fault}
        waiting = [entry for entry in self.outline.waiting if id(entry[1]) not in broken]
        # On a cycle, an element goes into a set before its own sets are made.
        for _, element, containers in waiting:
            for name, container in containers.items():
                if container is not tuple:
                    PyObject_GenericSetAttr(element, name, PendingSet(getattr(element, name)))
        for recipe, element, containers in waiting:
            recipe.finish(element, containers)

    def identity(self, target: int) -> Any:
        """What an element is known by in every tree that has it."""
        if target < 0:
            return target
        if self._identities is None:
            self._identities, seen = [], Counter[Any]()
            for index in range(self.outline.count):
                number, _, start, end = self.outline.entry(index)
                self._identities.append((number, start, end, seen[number, start, end]))
                seen[number, start, end] += 1
        return self._identities[target]

    def site_identity(self, site: Site) -> Any:
        place = span_of(site.name)
        return self.identity(site.owner), site.member.name, place and place.start

    def first_fault(self) -> faults.Fault | None:
        """Of the keys and references."""
        if self.clashes:
            return self.clash(*self.clashes[0])
        for site in self.sites:
            if site.fault is not None:
                return site.fault
        return None

    def clash(self, first: int, second: int) -> faults.Fault:
        keys = self.roles[self.outline.entry(second)[0]].keys
        element = self.outline.elements[second]
        return partial(faults.duplicate_key, keys, element, self.span(first), self.span(second))

    def is_settled(self) -> bool:
        """Whether no reference has a choice."""
        for site in self.sites:  # noqa: SIM110
            if len(site.candidates) > 1:
                return False
        return True

    def judge_all(self, explains: bool) -> Tally:
        """Runs every hook, with the references as they are now."""
        tally = Tally(explains)
        tally.fault = self.first_fault()
        if tally.fault is not None:
            return tally
        for site in self.sites:
            if site.checks and not self.judge_site(site, tally):
                return tally
        for index in self.outline.children_first():
            if not self.judge(index, tally):
                break
        return tally

    def judge_site(self, site: Site, tally: Tally) -> bool:
        for check in site.checks:
            if not self._call(check, site.owner, self._reference(site), tally):
                return False
        return True

    def judge(self, index: int, tally: Tally) -> bool:
        """Runs an element's hooks, and says whether it passed."""
        role = self.roles[self.outline.entries[index].element]
        for check in role.checks:
            if self._is_due(check) and not self._call(check, index, None, tally):
                return False
        return True

    def has_calls(self, index: int) -> bool:
        role = self.roles[self.outline.entries[index].element]
        return len(role.checks) > 0 and any([self._is_due(check) for check in role.checks])

    def _is_due(self, check: Check) -> bool:
        return not (self.skips_local and check.is_local) or check in (self.reaches or ())

    def _call(self, check: Check, index: int, reference: Any, tally: Tally) -> bool:
        if check.takes_context:
            context = self._context(check, index, self.reaches, reference)
            result = run_hook(context, self.outline.elements[index])
            if self.skips_local and check.is_local and not context.has_looked_out:
                return True
        else:
            result = check.function(self.outline.elements[index])
        if tally.factors is not None and not check.is_constraint:
            tally.factors.append((index, check.hook.name, result))
        cost = cost_of(check, result) if self.is_additive or check.is_constraint else 0.0
        tally.cost += cost
        if cost == INFINITY:
            tally.fault = partial(faults.rejected, check.hook, self.span(index))
        return cost < INFINITY

    def _context(self, check: Check, index: int, reaches: Any, reference: Any) -> Context:
        entry = self.outline.entries[index]
        start, end = self._offset + entry.start, self._offset + entry.end
        return new_context(check, self._source, start, end, reaches, self, index, reference)

    def _reference(self, site: Site) -> Reference | None:
        if site.chosen == NO_TARGET:
            return None
        owner, target = self.span(site.owner), self.resolver.target(site.chosen)
        if site.chosen < 0:
            return known_reference(owner, target)
        place, written = self.span(site.chosen), span_of(site.name)
        is_before = place.start < written.start if written else site.chosen < site.owner
        kind: Any = "anaphoric" if is_before else "cataphoric"
        kind = "recursive" if self.outline.contains(site.chosen, site.owner) else kind
        distance = abs(owner.start - place.start)
        return Reference(target, place, kind, distance, (site.owner, site.chosen))

    def set_up(self) -> int:
        for index in self.outline.children_first():
            role = self.roles[self.outline.entries[index].element]
            for hook in role.setups:
                element = self.outline.elements[index]
                if hook.takes_context:
                    run_hook(self._context(Check(hook, False), index, None, None), element)
                else:
                    hook.function(element)
        return 0

    def span(self, index: int) -> Span:
        return self.window.part(*self.outline.entry(index)[2:])

    def parent_of(self, index: int) -> Any:
        return self.resolver.target(self.outline.entry(index)[1])

    def graph(self) -> Any:
        if self._graph is None:
            self._graph = syntax_graph(self.root)
        return self._graph

    def path_between(self, owner: int, target: int) -> tuple[Any, float]:
        """The smallest element that contains both, and the number of edges through it."""
        if target < 0:
            return None, math.inf
        edges = 0
        while owner != target:
            owner, target = self.outline.entry(max(owner, target))[1], min(owner, target)
            edges += 1
        return self.outline.elements[owner], edges


def known_reference(owner: Span, target: object) -> Reference:
    place = span_of(target)
    if place is None or place.source.text != owner.source.text:
        return Reference(target, place, "anaphoric", math.inf)
    return Reference(target, place, "anaphoric", abs(owner.start - place.start))
