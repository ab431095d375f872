"""What the hooks further out can see of a partial reading, and what its own hooks make of it."""

from functools import partial
from typing import Any

import cython
from attrs import NOTHING

from modelcc.errors import ModelError
from modelcc.grammar.data import Action
from modelcc.search.inquiry import Inquiry
from modelcc.semantics import faults
from modelcc.semantics.context import LookedOut
from modelcc.semantics.factors import inner_calculus, probability_of, value_in

if not cython.compiled:
    from math import inf as INFINITY
    from math import log

    from modelcc.search.variants import Queue, Variant, new_variant
    from modelcc.semantics.context import cost_of, new_context, run_hook
    from modelcc.semantics.roles import Check, Role

_PASS, _BUILD = Action.PASS, Action.BUILD


class Viewer:
    """Makes the variant that one edge leads to.

    The members read so far are a chain of `(earlier, slot, value, key)`. A member's key is its
    summary, or else something that no other reading of it has. A chain's key is a number.
    """

    def __init__(self, inquiry: Inquiry) -> None:
        parse = inquiry.parse
        self.inquiry, self.store, self.window = inquiry, parse.store, parse.window
        self.builder, self.recipes = parse.builder(), parse.language.recipes
        self.roles, self.is_additive = inquiry.semantics.roles, inquiry.semantics.is_additive
        self.summaries = inquiry.summaries
        self.reaches: dict[Any, int] = {}
        self._chains: dict[Any, int] = {}

    def _role(self, number: int) -> Role:
        return self.roles[number]

    def reads(self, edge: int, queue: Queue) -> bool:
        """Whether any hook can read the element that an edge is in."""
        owner = self.store.tables.edges[edge].owner
        return queue.is_observed or (owner >= 0 and len(self._role(owner).local_checks) > 0)

    def is_read(self, edge: int) -> bool:
        found = self.store.tables.edges[edge]
        return found.owner < 0 or found.slot < 0 or self._is_read(found.owner, found.slot)

    def _is_read(self, owner: int, slot: int) -> bool:
        """A class's own `__init__` may read anything."""
        return self._role(owner).members[slot].is_read or not self.recipes[owner].is_direct

    def is_quoted(self, node: int) -> bool:
        """Whether a node is the text of a reference, which no hook here can read."""
        if self.store.nodes[node].state < 0:
            return False
        edge = self.store.links[self.store.nodes[node].link].edge
        element = self.store.tables.edges[edge].element
        return element >= 0 and self.recipes[element].is_name

    def calculus_of(self, edge: int, queue: Queue) -> Any:
        """The calculus of an edge's factors. Rule 0 brings in the root's."""
        if self.is_additive:
            return None
        found = self.store.tables.edges[edge]
        number = max(found.owner, found.element)
        if number >= 0:
            return inner_calculus(self._role(number).calculus, queue.calculus)
        return self.inquiry.semantics.calculus if found.slot >= 0 else None

    def view(self, queue: Queue, edge: int, pred: Variant, child: Variant) -> Variant:
        result, action = new_variant(-1), self.store.tables.edges[edge].action
        calculus = self.calculus_of(edge, queue)
        if calculus is not None:
            self._combine(result, calculus, edge, pred, child)
        if action == _PASS:
            result.value, result.key = child.value, child.key
        elif self.reads(edge, queue):
            self._read(result, edge, pred, child)
            if action == _BUILD:
                self._build(result, queue, edge, calculus)
        if calculus is not queue.calculus and result.fault is None:
            self._cast(result, calculus, queue)
        return result

    def _read(self, result: Variant, edge: int, pred: Variant, child: Variant) -> int:
        found = self.store.tables.edges[edge]
        result.value, result.key, result.folds = pred.value, pred.key, pred.folds
        if self.store.nodes[child.node].state < 0:
            if found.slot >= 0:
                value = self.builder.value(edge, child.node)
                self._add(result, found.owner, found.slot, value, _token_key(value, child.node))
        elif found.slot >= 0:
            self._add(result, found.owner, found.slot, child.value, child.key)
        else:  # A free order's helper rule, whose members are this element's.
            for entry in _entries(child.value):
                self._add(result, found.owner, entry[1], entry[2], entry[3])
        return 0

    def _add(self, result: Variant, owner: int, slot: int, value: Any, key: Any) -> int:
        fold = self._role(owner).members[slot].fold
        result.value = result.value, slot, value, key
        if fold is not None and value is not NOTHING:
            folds = dict(result.folds)
            folds[slot] = fold.step(folds.get(slot, fold.initial), value)
            result.folds = tuple(sorted(folds.items()))
        elif self._is_read(owner, slot):
            result.key = self._chains.setdefault((result.key, slot, key), len(self._chains))
        return 0

    def _build(self, result: Variant, queue: Queue, edge: int, calculus: Any) -> int:
        number = self.store.tables.edges[edge].element
        role, recipe, entry = self._role(number), self.recipes[number], result.value
        while entry is not None:
            self.builder.push(entry[2], entry[1])
            entry = entry[0]
        _, start, end = self.store.extent(queue.node, 0)
        result.value, result.key, result.folds = self.builder.make(recipe, 0, start, end), None, ()
        if recipe.waits and not role.references:
            recipe.finish(result.value, self.builder.containers)
        if self._judge(result, role, calculus, start, end) and queue.is_observed:
            result.summaries = role.summaries
            result.key = _summary_of(result.value, role) if role.summaries else object()
        return 0

    def _judge(self, result: Variant, role: Role, calculus: Any, start: int, end: int) -> bool:
        for check in role.local_checks:
            try:
                outcome = self._call(check, result.value, start, end)
            except LookedOut:
                continue
            if calculus is not None and not check.is_constraint:
                value = value_in(calculus, outcome, check.hook.name)
                result.score = calculus.combine(result.score, value)
                continue
            cost = cost_of(check, outcome)
            if cost == INFINITY:
                result.fault = partial(faults.rejected, check.hook, self.window.part(start, end))
                return False
            result.cost += cost
        return True

    def _call(self, check: Check, element: Any, start: int, end: int) -> Any:
        if not check.takes_context:
            return check.function(element)
        source, start, end = self.window.source, self.window.start + start, self.window.start + end
        context = new_context(check, source, start, end, self.reaches, None, 0, None)
        return run_hook(context, element)

    def remember(self, variant: Variant) -> int:
        """Keeps the summaries of an element that others will be built on."""
        for index in range(len(variant.summaries)):
            self.summaries.keep(variant.value, variant.summaries[index][1], variant.key[index][1])
        return 0

    def _combine(
        self, result: Variant, calculus: Any, edge: int, pred: Variant, child: Variant
    ) -> int:
        """Under another calculus, the constants go into the score instead of the cost."""
        probabilities = self.store.tables.grammar.probabilities
        parameters, read = self.store.tables.records[edge].parameters, self.store.nodes[child.node]
        declared = [probabilities[p] for p in parameters if p in probabilities]
        token_cost = read.cost if read.state < 0 else 0.0
        declared += [probability_of(token_cost)] if token_cost else []
        result.cost = -self.store.tables.edges[edge].cost - token_cost
        result.score = calculus.neutral
        for value in [pred.score, child.score, *map(calculus.value, declared)]:
            result.score = result.score if value is None else calculus.combine(result.score, value)
        return 0

    def _cast(self, result: Variant, calculus: Any, queue: Queue) -> int:
        degree = calculus.degree(result.score)
        if degree <= 0:
            _, start, end = self.store.extent(queue.node, 0)
            result.fault = partial(faults.impossible, self.window.part(start, end))
        elif queue.calculus is None:
            result.cost, result.score = result.cost - log(degree), None
        else:
            result.score = queue.calculus.cast(result.score, calculus)
        return 0


def _summary_of(element: Any, role: Role) -> tuple[Any, ...]:
    """By name, so that a method and its overrides are one summary."""
    key = tuple([(name, function(element)) for name, function in role.summaries])
    try:
        hash(key)
    except TypeError as error:
        where = f"{type(element).__name__}.{key[0][0]}"
        raise ModelError(where, f"a summary is not hashable ({error})", "return a tuple") from None
    return key


def _token_key(value: Any, token: int) -> Any:
    return (type(value), value) if type(value) in (str, int, bool) else token


def _entries(chain: Any) -> list[Any]:
    found = []
    while chain is not None:
        found.append(chain)
        chain = chain[0]
    return found[::-1]
