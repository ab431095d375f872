"""Finds a way through the grammar that gives an element: parsing, from objects instead of text."""

import re
from collections.abc import Generator, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple, TypeAlias

from attrs import NOTHING

from modelcc.grammar.data import FINAL, START, Action, Blueprint, Edge, Grammar, Literal, Step
from modelcc.model.fields import fields_of
from modelcc.model.labelled import Tree
from modelcc.model.records import Delimited, Elements, Member, Token, Written
from modelcc.model.tree import CONTAINERS, children, is_element, items_of


class Match(NamedTuple):
    """The edges of one rule, each with its token's value, its rule's `Match`, or `None`."""

    tokens: int
    steps: tuple[tuple[Edge, Any], ...]
    value: Any = None
    is_added: bool = False  # It is a pair of brackets that `value` does not have.

    def edges(self) -> Iterator[tuple[Edge, Any]]:
        """All of them, at any depth, in the order of the text."""
        stack = [iter(self.steps)]
        while stack:
            if (step := next(stack[-1], None)) is None:
                stack.pop()
                continue
            yield step
            stack += [iter(step[1].steps)] if isinstance(step[1], Match) else []


class _Place(NamedTuple):
    rule: int
    state: int
    read: tuple[int, ...]  # How many values of each slot.
    has_text: bool = False
    returns: tuple[tuple[int, Edge, bool], ...] = ()  # The edges that led into helper rules.


_Request: TypeAlias = tuple[int, Any, bool]  # A rule, a value, and whether to read it as empty.
_Search: TypeAlias = Generator[_Request, Match | None, Match | None]


class _Bracketed(NamedTuple):
    element: Any


class _Bare(NamedTuple):
    """An element inside added brackets, which needs no more."""

    element: Any


class Matcher:
    """Of several ways, it takes one with the fewest tokens.

    It may add the model's round `brackets`: where priorities make them "needed", or around "all"
    operands that hold elements.

    Attributes:
        misfit: After a failure, the innermost value that fitted nowhere.
    """

    def __init__(self, grammar: Grammar, brackets: str = "") -> None:
        self._brackets = brackets
        self.bracket_classes = {
            b.definition.cls for b in grammar.elements if brackets and _is_bracket(b)
        }
        self._grammar = grammar
        self._outgoing: list[dict[int, list[Edge]]] = [{} for _ in grammar.rules]
        self._builds = [
            dict.fromkeys(e.element for e in r.edges if e.action == Action.BUILD)
            for r in grammar.rules
        ]
        for outgoing, rule in zip(self._outgoing, grammar.rules, strict=True):
            for edge in rule.edges:
                outgoing.setdefault(edge.source, []).append(edge)
        self._keywords = {t.text for t in grammar.terminals if isinstance(t, Literal)}
        self.misfit: Any = None
        self._top: Any = None

    def match(self, root: Any) -> Match | None:
        """Searches call each other through this loop, so that depth costs no recursion."""
        known: dict[tuple[int, int, bool], Match | None] = {}
        tried: dict[int, tuple[Any, bool]] = {}
        stack: list[tuple[_Request, _Search]] = [((0, root, False), self._root(root))]
        answer, self._top = None, root
        while stack:
            (rule, value, is_empty), search = stack[-1]
            try:
                request = search.send(answer)
            except StopIteration as stop:
                answer = known[rule, id(value), is_empty] = stop.value
                tried[id(value)] = value, bool(answer) or tried.get(id(value), (None, False))[1]
                stack.pop()
                continue
            key = request[0], id(request[1]), request[2]
            stack += [] if key in known else [(request, self._rule(*request))]
            answer = known.setdefault(key, None)
        misfits = (value for value, fits in tried.values() if not fits)
        self.misfit = next((v for v in misfits if not isinstance(v, _Bare | _Bracketed)), root)
        return answer

    def _root(self, value: Any) -> _Search:
        return (
            yield from self._through(
                0, [edge for edge in self._grammar.rules[0].edges if edge.slot == 0], value, None
            )
        )

    def _through(self, rule: int, edges: list[Edge], value: Any, is_empty: bool | None) -> _Search:
        found = []
        for edge in edges:
            if is_empty in (None, edge.step == Step.EMPTY):
                inner = yield edge.symbol, value, edge.step == Step.EMPTY
                found += [Match(inner.tokens, ((edge, inner),), value)] if inner else []
        return min(found, key=lambda match: match.tokens, default=None)

    def _rule(self, rule: int, value: Any, is_empty: bool) -> _Search:
        if isinstance(value, _Bracketed):
            return (yield from self._in_brackets(rule, value))
        if isinstance(value, _Bare):
            return (yield from self._as_it_is(rule, value.element, is_empty))
        plain = yield from self._as_it_is(rule, value, is_empty)
        may_add = self.bracket_classes and not is_empty and type(value) not in self.bracket_classes
        if may_add and (
            plain is None
            or (self._brackets == "all" and value is not self._top and children(value))
        ):
            return (yield from self._in_brackets(rule, _Bracketed(value))) or plain
        return plain

    def _in_brackets(self, rule: int, wanted: "_Bracketed") -> _Search:
        blueprints = self._grammar.elements
        for edge in self._outgoing[rule].get(START, ()):
            is_bracket = edge.action == Action.PASS and _is_bracket(blueprints[edge.element])
            if is_bracket and edge.consumes and (inner := (yield edge.symbol, wanted, False)):
                return Match(inner.tokens, ((edge, inner),), wanted.element)
        for element in (number for number in self._builds[rule] if _is_bracket(blueprints[number])):
            fields = {blueprints[element].definition.members[0].name: _Bare(wanted.element)}
            if found := (
                yield from self._members(
                    rule, element, _Slots(blueprints[element], fields, None), False
                )
            ):
                return found._replace(is_added=True)
        return None

    def _as_it_is(self, rule: int, value: Any, is_empty: bool) -> _Search:
        blueprints = self._grammar.elements
        passes = [e for e in self._outgoing[rule].get(START, ()) if e.action == Action.PASS]
        passes = [edge for edge in passes if _fields(blueprints[edge.element], value) is not None]
        found = [(yield from self._through(rule, passes, value, is_empty))]
        for element in self._builds[rule]:
            if (fields := _fields(blueprints[element], value)) is not None:
                found.append(
                    (
                        yield from self._members(
                            rule, element, _Slots(blueprints[element], fields, value), is_empty
                        )
                    )
                )
        return min(filter(None, found), key=lambda match: match.tokens, default=None)

    def _members(self, rule: int, element: int, slots: "_Slots", is_empty: bool) -> _Search:
        numbers, seen = count(1), set()
        heap: list[tuple[int, int, _Place, Any]] = [
            (0, 0, _Place(rule, START, (0,) * len(slots.values)), None)
        ]
        while heap:
            tokens, _, place, trail = heappop(heap)
            if place in seen:
                continue
            seen.add(place)
            if place.state == FINAL and place.returns:
                outer, edge, had_text = place.returns[-1]
                if place.has_text == edge.consumes:
                    place = _Place(
                        outer,
                        edge.target,
                        place.read,
                        had_text or place.has_text,
                        place.returns[:-1],
                    )
                    heappush(heap, (tokens, next(numbers), place, trail))
            elif place.state == FINAL and slots.are_read(place.read) and place.has_text != is_empty:
                return Match(tokens, _unwound(trail), slots.owner)
            else:
                for edge in self._outgoing[place.rule].get(place.state, ()):
                    if (
                        edge.owner in (element, -1)
                        and edge.element in (element, -1)
                        and edge.action != Action.PASS
                    ):
                        for more, following, child in (yield from self._follow(edge, place, slots)):
                            heappush(
                                heap,
                                (tokens + more, next(numbers), following, (trail, (edge, child))),
                            )
        return None

    def _follow(
        self, edge: Edge, place: _Place, slots: "_Slots"
    ) -> Generator[_Request, Match | None, list[tuple[int, _Place, Any]]]:
        has_text = place.has_text or edge.consumes
        if edge.slot < 0:
            if edge.step in (Step.RULE, Step.EMPTY):
                returns = (*place.returns, (place.rule, edge, place.has_text))
                return [(0, _Place(edge.symbol, START, place.read, False, returns), None)]
            following = _Place(place.rule, edge.target, place.read, has_text, place.returns)
            return [] if edge.step == Step.AT_END else [(edge.consumes, following, None)]
        values, index = slots.values[edge.slot], place.read[edge.slot]
        if index == len(values) or (values[index] is NOTHING) != (edge.step == Step.NOTHING):
            return []
        read = (*place.read[: edge.slot], index + 1, *place.read[edge.slot + 1 :])
        following = _Place(place.rule, edge.target, read, has_text, place.returns)
        if edge.step in (Step.RULE, Step.EMPTY):
            inner = yield edge.symbol, values[index], edge.step == Step.EMPTY
            return [(inner.tokens, following, inner)] if inner else []
        fits = edge.step == Step.NOTHING or self.fits(edge, values[index], slots.owner)
        return [(edge.consumes, following, values[index])] if fits else []

    def fits(self, edge: Edge, value: Any, owner: Any) -> bool:
        terminal = self._grammar.terminals[edge.symbol]
        if not isinstance(terminal, Token):
            return isinstance(value, bool) == isinstance(edge.value, bool) and bool(
                edge.value == value
            )
        if terminal.convert or not isinstance(terminal.source, re.Pattern):
            return True  # Only the user's code knows which values it gives.
        if is_element(value) or value is None:
            return False
        text = text_of(value)
        if terminal.parse is None:
            is_keyword = not terminal.keywords and text in self._keywords
            return (
                isinstance(value, str) and not is_keyword and bool(terminal.source.fullmatch(text))
            )
        try:
            return bool(terminal.parse(text) == value)
        except ValueError:
            return False


def _is_bracket(blueprint: Blueprint) -> bool:
    definition = blueprint.definition
    if len(definition.members) != 1 or definition.members[0].reference or blueprint.is_quoted:
        return False
    shape, prefix, suffix = definition.members[0].shape, definition.prefix, definition.suffix
    if isinstance(shape, Delimited):
        prefix, suffix = prefix + shape.prefix, shape.suffix + suffix
        shape = shape.inner
    return isinstance(shape, Elements) and (prefix, suffix) == (("(",), (")",))


def text_of(value: Any) -> str:
    """How a plain value is most likely written."""
    return str(value).lower() if isinstance(value, bool) else str(getattr(value, "value", value))


def _unwound(trail: Any) -> tuple[tuple[Edge, Any], ...]:
    steps = []
    while trail:
        trail, step = trail
        steps.append(step)
    return tuple(reversed(steps))


def _fields(blueprint: Blueprint, value: Any) -> dict[str, Any] | None:
    """The members of a value, if this is how it is read."""
    definition = blueprint.definition
    cls, names = definition.cls, [member.name for member in definition.members]
    if isinstance(cls, Written):
        if not isinstance(value, cls.targets):
            return None
        if not cls.families:
            return dict(zip(names, ([], value), strict=True))
        keys = next((keys for keys in cls.families if isinstance(value, keys.family)), None)
        return keys and {
            name: getattr(value, key) for name, key in zip(names, keys.members, strict=True)
        }
    is_other_rule = (
        isinstance(value, Tree) and cls is Tree and value.label != definition.members[0].absent
    )
    if type(value) is not cls or is_other_rule:
        return None
    return {name: getattr(value, name, None) for name in names}


class _Slots:
    """The values that each slot has to take. `NOTHING` is a list that is there, but empty."""

    def __init__(self, blueprint: Blueprint, fields: dict[str, Any], owner: Any) -> None:
        self.owner = owner
        self.values: list[list[Any]] = [[] for _ in blueprint.slots]
        self._may_skip = [False] * len(blueprint.slots)
        cls = blueprint.definition.cls
        defaults = {} if isinstance(cls, Written) else {f.name: f.default for f in fields_of(cls)}
        for member in blueprint.definition.members:
            own = [n for n, slot in enumerate(blueprint.slots) if slot.member == member.name]
            if own and not (member.reference and member.reference.implicit):
                self._fill(
                    member, own, fields[member.name], defaults.get(member.name, NOTHING), blueprint
                )

    def _fill(
        self, member: Member, own: list[int], value: Any, default: Any, blueprint: Blueprint
    ) -> None:
        lists = [n for n in own if blueprint.slots[n].container]
        if isinstance(value, CONTAINERS) and lists:
            slot = next((n for n in lists if type(value) is blueprint.slots[n].container), lists[0])
            self.values[slot] = items_of(value) or [NOTHING]
            self._may_skip[slot] = not value and (not member.optional or value == default)
        else:
            self.values[own[0]] = [value]
            is_absent = value is member.absent or (not is_element(value) and value == default)
            self._may_skip[own[0]] = is_absent and (member.optional or member.absent is not None)

    def are_read(self, read: tuple[int, ...]) -> bool:
        states = zip(read, self.values, self._may_skip, strict=True)
        return all(number == len(values) or may_skip for number, values, may_skip in states)
