"""Compiles a model into a grammar.

Each member type becomes a rule that chooses among classes, and each class a rule of its own.
Both are copied on demand for every skipping and every set of priority bounds they are met in,
and once more, without weights or hooks, where the text of a reference quotes them.
"""

from collections import Counter
from typing import NamedTuple

from modelcc.errors import ModelError
from modelcc.grammar import automata, precedence
from modelcc.grammar.data import (
    FINAL,
    START,
    Action,
    Blueprint,
    Edge,
    Grammar,
    Rule,
    Step,
    Tail,
    state_count,
)
from modelcc.grammar.determinize import determinize
from modelcc.grammar.layout import Layout, slots_of
from modelcc.grammar.precedence import Bounds, Level, Position
from modelcc.grammar.pruning import pruned
from modelcc.grammar.symbols import Block, FreeOrder, Numbering, Symbols, Wanted
from modelcc.model.records import Definition, Model, Skip, Written, classes_in

MOST_FREE_MEMBERS = 14


class _Choice(NamedTuple):
    request: int
    bounds: Bounds
    is_quoted: bool


class _Element(NamedTuple):
    cls: type
    variant: int
    skipping: int
    site: str
    closed: Position  # The sides at which it may not have an operand.
    inherited: Bounds
    is_quoted: bool


class _Draft(NamedTuple):
    """The automaton of a class, before bounds are applied. Its symbols are still requests."""

    edges: list[tuple[Edge, Position]]
    open: Position


def compile_model(model: Model, skip: Skip, ignore_case: bool) -> Grammar:
    return _Compiler(model, skip).compile(ignore_case)


class _Compiler:
    def __init__(self, model: Model, skip: Skip) -> None:
        self._model = model
        self._symbols = Symbols(model, skip)
        self._rules: Numbering[_Choice | _Element | FreeOrder | Block | None] = Numbering()
        self._tails: Numbering[Tail] = Numbering()
        self._drafts: dict[tuple[type, int, int], _Draft] = {}
        definitions = model.definitions
        self._elements: Numbering[tuple[type, bool]] = Numbering()
        self._variants = {c: precedence.variants(d, definitions) for c, d in definitions.items()}
        self._has_levels = any(v.level != Level() for vs in self._variants.values() for v in vs)
        self._operators = precedence.Operators()
        if self._has_levels:
            self._find_operators()

    def compile(self, ignore_case: bool) -> Grammar:
        self._rules(None)
        rules = [self._rule(key) for key in self._rules.values]
        definitions = self._model.definitions
        return Grammar(
            pruned(self._inlined(rules)),
            tuple(self._symbols.terminals.values),
            tuple(self._symbols.skippings.values),
            tuple(_blueprint(definitions[cls], quoted) for cls, quoted in self._elements.values),
            tuple(self._tails.values),
            self._model.probabilities,
            ignore_case,
            self._symbols.outer,
            tuple(self._model.outside.values()),
        )

    def _rule(self, key: _Choice | _Element | FreeOrder | Block | None) -> Rule:
        match key:
            case _Choice():
                return self._choice(key)
            case _Element():
                return self._element(key)
            case FreeOrder():
                return self._free_order(key)
            case Block():
                return self._block(key)
        return self._start()

    def _start(self) -> Rule:
        outer = self._symbols.outer
        root = self._symbol(
            self._symbols.wanted(self._model.root, outer, "the root"), Bounds(), False
        )
        edges = [Edge(2, 3, step, root, outer, slot=0) for step in (Step.RULE, Step.EMPTY)]
        end_of_input = Edge(3, FINAL, Step.TOKEN, 0, outer)
        return Rule(self._model.root.name, (Edge(START, 2), *edges, end_of_input))

    def _symbol(self, request: int, bounds: Bounds, is_quoted: bool) -> int:
        wanted = self._symbols.requests.values[request]
        if isinstance(wanted, FreeOrder | Block):
            return self._rules(wanted._replace(is_quoted=is_quoted))
        bounds = self._operators.at_least(wanted.elements.floor, bounds)
        return self._rules(_Choice(request, bounds, is_quoted))

    def _choice(self, key: _Choice) -> Rule:
        wanted = self._symbols.requests.values[key.request]
        assert isinstance(wanted, Wanted)
        edges = []
        for cls, parameters in wanted.elements.options:
            is_quoted = key.is_quoted or isinstance(cls, Written)
            unit = Edge(START, FINAL, slot=0, action=Action.PASS)._replace(
                parameters=() if is_quoted else parameters, element=self._elements((cls, is_quoted))
            )
            for variant in range(len(self._variants[cls])):
                symbol = self._rules(self._element_key(cls, variant, wanted, key.bounds, is_quoted))
                edges += [unit._replace(step=s, symbol=symbol) for s in (Step.RULE, Step.EMPTY)]
        return Rule(wanted.elements.name, tuple(edges))

    def _element_key(
        self, cls: type, variant: int, wanted: Wanted, bounds: Bounds, is_quoted: bool
    ) -> _Element:
        definition, level, _ = self._variants[cls][variant]
        skipping = self._symbols.inside(definition.skip, wanted.skipping)
        left, right = self._draft(cls, variant, skipping).open
        closed = Position(left and level in bounds.left, right and level in bounds.right)
        inherited = Bounds(
            self._operators.inherited(level, bounds.left) if left > closed.first else frozenset(),
            self._operators.inherited(level, bounds.right) if right > closed.last else frozenset(),
        )
        site = wanted.site if definition.composition else ""
        return _Element(cls, variant, skipping, site, closed, inherited, is_quoted)

    def _element(self, key: _Element) -> Rule:
        level = self._variants[key.cls][key.variant].level
        allowed = {
            edge: position
            for edge, position in self._draft(key.cls, key.variant, key.skipping).edges
            if not (position.first and key.closed.first) and not (position.last and key.closed.last)
        }
        edges = []
        for edge in automata.trimmed(list(allowed)):
            bounds = self._operators.of_operand(level, allowed[edge], key.inherited)
            edges.append(self._resolved(edge, bounds, key))
        built = [
            edge._replace(action=Action.BUILD, element=edge.owner) if edge.target == FINAL else edge
            for edge in automata.folded(edges)
        ]
        return Rule(key.cls.__name__, self._with_tail(built, key.cls, key.site))

    def _free_order(self, key: FreeOrder) -> Rule:
        definition, name = self._model.definitions[key.cls], key.cls.__name__
        layout = Layout(definition, self._symbols)
        if key.member:
            anchor = next(member for member in layout.anchors if member.name == key.member)
            draft = determinize(layout.unit(anchor, key.skipping), key.skipping, name)
            edges = automata.folded([self._resolved(edge, Bounds(), key) for edge in draft])
        elif len(layout.anchors) > MOST_FREE_MEMBERS:
            problem = f"free_order takes at most {MOST_FREE_MEMBERS} members"
            raise ModelError(name, problem, "read a list of a union of small classes instead")
        else:
            units = [self._rules(key._replace(member=member.name)) for member in layout.anchors]
            edges = automata.any_order(
                units, key.skipping, self._elements((key.cls, key.is_quoted))
            )
        if definition.composition and not definition.suffix:
            return Rule(name, self._with_tail(_marking_extensions(edges), key.cls, key))
        return Rule(name, tuple(edges))

    def _block(self, key: Block) -> Rule:
        lines = Layout(self._model.definitions[key.cls], self._symbols).block(key)
        draft = determinize(lines, key.skipping, key.cls.__name__)
        edges = automata.folded([self._resolved(edge, Bounds(), key) for edge in draft])
        return Rule(key.cls.__name__, tuple(edges))

    def _resolved(self, edge: Edge, bounds: Bounds, key: _Element | FreeOrder | Block) -> Edge:
        is_rule = edge.step in (Step.RULE, Step.EMPTY)
        return edge._replace(
            symbol=self._symbol(edge.symbol, bounds, key.is_quoted) if is_rule else edge.symbol,
            parameters=() if key.is_quoted else edge.parameters,
            owner=self._elements((key.cls, key.is_quoted)),
        )

    def _with_tail(self, edges: list[Edge], cls: type, part: object) -> tuple[Edge, ...]:
        policy = self._model.definitions[cls].composition
        if policy is None:
            return tuple(edges)
        tail = self._tails(Tail(cls, policy), key=(cls, part))
        return tuple(edge._replace(tail=tail) for edge in edges)

    def _draft(self, cls: type, variant: int, skipping: int) -> _Draft:
        if (cls, variant, skipping) not in self._drafts:
            definition, _, required = self._variants[cls][variant]
            expression = Layout(definition, self._symbols, required).element(skipping)
            edges = determinize(expression, skipping, cls.__name__)
            if definition.composition:
                edges = _marking_extensions(edges)
            placed = precedence.with_positions(edges, lambda edge: self._is_operand(edge, cls))
            is_open = Position(any(p.first for _, p in placed), any(p.last for _, p in placed))
            self._drafts[cls, variant, skipping] = _Draft(placed, is_open)
        return self._drafts[cls, variant, skipping]

    def _is_operand(self, edge: Edge, cls: type) -> bool:
        if not self._has_levels or edge.step != Step.RULE:
            return False
        wanted = self._symbols.requests.values[edge.symbol]
        return isinstance(wanted, Wanted) and cls in classes_in(wanted.elements)

    def _find_operators(self) -> None:
        for cls, variants in self._variants.items():
            for number, (definition, level, _) in enumerate(variants):
                held = [c for member in definition.members for c in classes_in(member.shape)]
                if cls not in held:
                    continue
                if definition.free_order and len(definition.members) > 1 and level != Level():
                    problem = "an operator in free order has no fixed first or last operand"
                    raise ModelError(cls.__name__, problem, "remove free_order or the priority")
                skipping = self._symbols.inside(definition.skip, self._symbols.outer)
                draft = self._draft(cls, number, skipping)
                self._operators.add(level, *draft.open, precedence.is_infix(draft.edges))

    def _inlined(self, rules: list[Rule]) -> list[Rule]:
        """Moves a class into its choice if that is its only one, or if it holds no elements."""
        passes = (e for rule in rules for e in rule.edges if e.action == Action.PASS)
        uses = Counter(edge.symbol for edge in passes if edge.step == Step.RULE)
        movable = {
            symbol
            for symbol, count in uses.items()
            if rules[symbol].edges
            if count == 1 or all(edge.step != Step.RULE for edge in rules[symbol].edges)
        }
        return [
            _with_classes_inside(rule, rules, movable) if isinstance(key, _Choice) else rule
            for key, rule in zip(self._rules.values, rules, strict=True)
        ]


def _blueprint(definition: Definition, is_quoted: bool) -> Blueprint:
    if is_quoted:
        members = [
            member._replace(hooks=(), is_head=False, arcs=None) for member in definition.members
        ]
        definition = Definition(definition.cls, tuple(members), prefer=definition.prefer)
    return Blueprint(definition, slots_of(definition), is_quoted)


def _marking_extensions(edges: list[Edge]) -> list[Edge]:
    accepting = automata.accepting_states(edges)
    return [edge._replace(extends=edge.consumes and edge.source in accepting) for edge in edges]


def _with_classes_inside(choice: Rule, rules: list[Rule], movable: set[int]) -> Rule:
    edges = [edge for edge in choice.edges if edge.symbol not in movable]
    offset = 0
    for unit in choice.edges:
        if unit.symbol not in movable or unit.step != Step.RULE:
            continue
        inner = rules[unit.symbol].edges
        for edge in inner:
            source, target = (s if s in (START, FINAL) else s + offset for s in edge[:2])
            parameters = edge.parameters + (unit.parameters if target == FINAL else ())
            edges.append(edge._replace(source=source, target=target, parameters=parameters))
        offset += state_count(inner) - 2
    return Rule(choice.name, tuple(edges))
