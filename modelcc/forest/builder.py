# cython: boundscheck=False, wraparound=False
"""Builds the user's objects from one derivation, with explicit stacks and so at any depth.

Links lead from right to left, so the values of an element lie on the stack in reverse.
"""

import gc
from typing import Any

import cython
from attrs import NOTHING

from modelcc.grammar.data import Action
from modelcc.limits import Budget
from modelcc.text import Span

if not cython.compiled:
    from modelcc.forest.recipes import Recipe
    from modelcc.forest.store import Store
    from modelcc.memory import new_block
    from modelcc.model.located import place

_MISSING = NOTHING
_PASS = Action.PASS


class Builder:
    """The scanner has converted each token once. A builder that shares the store with others is
    given `converters`, by terminal, to make values that are its reading's own.
    """

    def __init__(
        self,
        store: Store,
        recipes: list[Recipe],
        window: Span,
        budget: Budget,
        converters: list[Any] | None,
    ) -> None:
        self.converters = converters
        self.store, self.recipes, self.budget = store, recipes, budget
        self.source, self.offset = window.source, window.start
        self.values: list[Any] = []
        self.fields: list[Any] = []
        self.size = self.depth = 0
        self._slots, self._frames = (
            new_block(cython.sizeof("int")),
            new_block(cython.sizeof("Frame")),
        )

    def build(self, root: int) -> Any:
        """The root element of a derivation of the whole text."""
        # Nothing here becomes garbage, and the collector would walk the growing tree again and
        # again: that doubles the time for a large text.
        pauses = self.store.node_count > 10_000 and gc.isenabled()
        if pauses:
            gc.disable()
        try:
            return self._read(root)
        finally:
            if pauses:
                gc.enable()

    def _read(self, root: int) -> Any:
        store = self.store
        self.size = self.depth = 0
        node = self._enter(root, 0, 0, 0)
        rounds = 0
        while self.depth:
            if node == 0:
                node = self._leave()
                rounds += 1
                if rounds & 0xFFFF == 0:
                    self.budget.check()
                continue
            link = self._first_link(node)
            way = store.links[link]
            slot = store.tables.edges[way.edge].slot
            if store.nodes[way.child].state >= 0:
                end = store.nodes[node].end
                at = end if end >= 0 else self.frames[self.depth - 1].before
                node = self._enter(way.child, slot, way.pred, at)
                continue
            node = way.pred
            if slot < 0:
                continue
            if way.child == 0:
                self._push(_MISSING, slot)  # A list that is there, but empty.
            elif store.tables.edges[way.edge].has_constant:
                self._push(store.tables.constants[way.edge], slot)
            else:
                self._push(self._value(way.child), slot)
        return self.values[0]

    def _value(self, token: int) -> Any:
        found = self.store.nodes[token]
        if self.converters is None or self.converters[-2 - found.state] is None:
            return self.store.values[found.link]
        start, end = self.offset + self.store.origins[found.origin].start, self.offset + found.end
        return self.converters[-2 - found.state](self.source.text[start:end])

    def _first_link(self, node: int) -> int:
        if self.store.links[self.store.nodes[node].link].edge < 0:
            self.store.unfold(node)
        return self.store.nodes[node].link

    def _push(self, value: Any, slot: int) -> int:
        if self.size == len(self.values):
            self.values.append(value)
            self.slots = cython.cast("int*", self._slots.reserve(self.size + 16))
        else:
            self.values[self.size] = value
        self.slots[self.size] = slot
        self.size += 1
        return 0

    def _enter(self, node: int, slot: int, resume: int, at: int) -> int:
        """Opens a frame for a rule's final node, or for the class that it merely chooses."""
        link = self._first_link(node)
        edge = self.store.links[link].edge
        while self.store.tables.edges[edge].action == _PASS:
            node = self.store.links[link].child
            link = self._first_link(node)
            edge = self.store.links[link].edge
        if self.depth == self._frames.capacity:
            self.frames = cython.cast("Frame*", self._frames.reserve(self.depth + 16))
        origin, depth = self.store.nodes[node].origin, self.depth
        self.frames[depth].node = node
        self.frames[depth].element = self.store.tables.edges[edge].element
        self.frames[depth].base = self.size
        self.frames[depth].before = self.store.origins[origin].after if origin >= 0 else at
        self.frames[depth].slot = slot
        self.frames[depth].resume = resume
        self.depth += 1
        return node

    def _leave(self) -> int:
        self.depth -= 1
        frame = self.frames[self.depth]
        if frame.element < 0:
            return frame.resume
        recipe = self.recipes[frame.element]
        self._gather(recipe, frame.base)
        element = self._construct(recipe)
        if recipe.has_span:
            found = self.store.nodes[frame.node]
            start = frame.before if found.origin < 0 else self.store.origins[found.origin].start
            end = frame.before if found.origin < 0 else found.end
            place(element, self.source, self.offset + start, self.offset + end)
        self.size = frame.base
        self._push(element, frame.slot)
        return frame.resume

    def _gather(self, recipe: Recipe, base: int) -> int:
        """Sorts the values above `base` into `fields`."""
        while len(self.fields) < recipe.size:
            self.fields.append(_MISSING)
        for index in range(self.size - 1, base - 1, -1):
            slot, value = recipe.slots[self.slots[index]], self.values[index]
            if not slot.is_many:
                self.fields[slot.field] = value
                continue
            if self.fields[slot.field] is _MISSING:
                self.fields[slot.field] = []
            if value is not _MISSING:
                items = self.fields[slot.field]
                items.append(value)
        for index in range(base, self.size if recipe.converts else base):
            slot, container = recipe.slots[self.slots[index]], recipe.containers[self.slots[index]]
            if slot.is_many and type(self.fields[slot.field]) is not container:
                self.fields[slot.field] = container(self.fields[slot.field])
        return 0

    def _construct(self, recipe: Recipe) -> Any:
        """Makes an instance from `fields`, and leaves those empty for the next one."""
        cls = cython.cast("type", recipe.cls)
        made: Any = cls.__new__(cls) if recipe.is_direct else {}
        for field in range(recipe.size):
            value = self.fields[field]
            self.fields[field] = _MISSING
            if value is _MISSING:
                factory = recipe.factories[field]
                value = recipe.defaults[field] if factory is None else factory()
                if value is _MISSING:
                    continue
            if recipe.is_direct:
                setattr(made, recipe.names[field], value)
            else:
                made[recipe.names[field]] = value
        return made if recipe.is_direct else cls(**made)
