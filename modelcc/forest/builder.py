# cython: boundscheck=False, wraparound=False
"""Builds the user's objects from one derivation, with explicit stacks and so at any depth.

Links lead from right to left, so the values of an element lie on the stack in reverse.
"""

from collections.abc import Sequence
from typing import Any

import cython
from attrs import NOTHING

from modelcc.grammar.data import Action
from modelcc.limits import Budget
from modelcc.text import Span

if not cython.compiled:
    from modelcc.forest.outline import Outline
    from modelcc.forest.recipes import Name, Recipe
    from modelcc.forest.store import Store
    from modelcc.memory import new_block
    from modelcc.model.located import place

    PyObject_GenericSetAttr = object.__setattr__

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
        is_lenient: bool,
    ) -> None:
        self.converters, self.is_lenient = converters, is_lenient
        self.store, self.recipes, self.budget = store, recipes, budget
        self.source, self.offset = window.source, window.start
        self.values: list[Any] = []
        self.fields: list[Any] = []
        self.containers: dict[str, Any] = {}
        self.size = self.depth = 0
        self._slots = new_block(cython.sizeof("int"))
        self._frames = new_block(cython.sizeof("Frame"))

    def build(self, root: int, outline: Outline | None = None) -> Any:
        """The element of a derivation. An `outline` is told of each element in it."""
        self.outline = outline
        store = self.store
        self.depth = 0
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
            if slot >= 0:
                self.push(self.value(way.edge, way.child), slot)
        self.size -= 1
        return self.values[self.size]

    def value(self, edge: int, token: int) -> Any:
        """What an edge puts in its slot when it reads a token, or nothing."""
        if token == 0:
            return _MISSING  # A list that is there, but empty.
        if self.store.tables.edges[edge].has_constant and self.store.nodes[token].link < 0:
            return self.store.tables.constants[edge]
        found = self.store.nodes[token]
        if self.converters is None or self.converters[-2 - found.state] is None:
            return self.store.values[found.link]
        start, end = self.offset + self.store.origins[found.origin].start, self.offset + found.end
        return self.converters[-2 - found.state](self.source.text[start:end])

    def _first_link(self, node: int) -> int:
        if self.store.links[self.store.nodes[node].link].edge < 0:
            self.store.unfold(node)
        return self.store.nodes[node].link

    def sketch(self, recipe: Recipe, reads: Sequence[tuple[int, int]]) -> dict[str, Any]:
        """The members that these edges and children fill, by name, with no instance made."""
        for index in range(len(reads) - 1, -1, -1):
            edge, child = cython.cast("int", reads[index][0]), cython.cast("int", reads[index][1])
            is_element = self.store.nodes[child].state >= 0
            value = self.build(child) if is_element else self.value(edge, child)
            self.push(value, self.store.tables.edges[edge].slot)
        self.containers = {}
        self._gather(recipe, 0)
        self.size = 0
        values = {recipe.fields[field]: self._field(recipe, field) for field in range(recipe.size)}
        for name, container in self.containers.items():
            values[name] = container(values[name])
        return {name: value for name, value in values.items() if value is not _MISSING}

    def push(self, value: Any, slot: int) -> int:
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
        self.frames[depth].first = 0 if self.outline is None else self.outline.count
        self.frames[depth].slot = slot
        self.frames[depth].resume = resume
        self.depth += 1
        return node

    def _leave(self) -> int:
        self.depth -= 1
        frame = self.frames[self.depth]
        if frame.element < 0:
            return frame.resume
        recipe, found = self.recipes[frame.element], self.store.nodes[frame.node]
        if recipe.yields_to_only_child and self.size == frame.base + 1:
            self.slots[frame.base] = frame.slot
            return frame.resume
        start = frame.before if found.origin < 0 else self.store.origins[found.origin].start
        end = frame.before if found.origin < 0 else found.end
        element = self.make(recipe, frame.base, start, end)
        self.push(element, frame.slot)
        if self.outline is None:
            return frame.resume
        if recipe.is_name:
            self.outline.forget(frame.first)
        else:
            self.outline.add(element, frame.element, frame.first, start, end)
        if recipe.waits:
            self.outline.waiting.append((recipe, element, self.containers))
        return frame.resume

    def make(self, recipe: Recipe, base: int, start: int, end: int) -> Any:
        """Takes the values above `base` off the stack, and makes an instance of them."""
        if recipe.waits:
            self.containers = {}
        self._gather(recipe, base)
        self.size = base
        element = self._name(recipe) if recipe.is_name else self._construct(recipe)
        if recipe.has_span:
            place(element, self.source, self.offset + start, self.offset + end)
        return element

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
                if recipe.waits:
                    self.containers[recipe.names[slot.field]] = container
                else:
                    self.fields[slot.field] = container(self.fields[slot.field])
        return 0

    def _construct(self, recipe: Recipe) -> Any:
        cls = cython.cast("type", recipe.cls)
        made: Any = cls.__new__(cls) if recipe.is_direct else {}
        for field in range(recipe.size):
            value = self._field(recipe, field)
            if value is _MISSING:
                continue
            if recipe.is_direct:
                PyObject_GenericSetAttr(made, recipe.names[field], value)
            else:
                made[recipe.names[field]] = value
        return made if recipe.is_direct else recipe.call(made, self.is_lenient)

    def _name(self, recipe: Recipe) -> Any:
        name = Name.__new__(Name)
        name.written = recipe.cls
        name.values = [self._field(recipe, field) for field in range(recipe.size)]
        return name

    def _field(self, recipe: Recipe, field: int) -> Any:
        """Takes a value out of `fields`, and leaves those empty for the next instance."""
        value = self.fields[field]
        if value is _MISSING:
            factory = recipe.factories[field]
            return recipe.defaults[field] if factory is None else factory()
        self.fields[field] = _MISSING
        return value
