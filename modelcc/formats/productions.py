"""The productions of a grammar file, and the automata that they become."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, cast

from modelcc.grammar.data import FINAL, NO_SLOT, START, Action, Blueprint, Edge, Slot, Step
from modelcc.model.labelled import Tree
from modelcc.model.records import Collection, Definition, Member, Parameter, Union

CHILD = 0
"""The only slot of a `Tree`."""

_CHILDREN = Member("children", Collection(list, Union(())))
_SLOTS = (Slot("children", list),)


class Production(NamedTuple):
    """One alternative of a rule. It is also the parameter that holds its probability.

    A terminal among its `symbols` is in quotes. `order` and `priority` are Lark's.
    """

    name: str
    symbols: tuple[str, ...]
    order: int = 0
    priority: int = 0

    @property
    def event(self) -> str:
        return "instance"

    def __str__(self) -> str:
        return " ".join([self.name, "->", *self.symbols])


class GrammarFile(NamedTuple):
    """What a loaded grammar prints as. A Lark grammar keeps its own text."""

    start: str
    productions: tuple[Production, ...] = ()
    lark_text: str | None = None
    has_priorities: bool = False


class Read(NamedTuple):
    """One symbol of a production. `empty` is the rule to read as empty instead, if that can be."""

    step: Step
    symbol: int = 0
    gap: int = 0
    slot: int = CHILD
    value: Any = None
    empty: int = -1


class Path(NamedTuple):
    """A way through a rule. Without an `element`, its values go to the rule further out."""

    reads: tuple[Read, ...]
    production: Production | None = None
    element: int = -1


_STOP = Read(Step.NOTHING, slot=NO_SLOT)


def tree_blueprint(label: str, yields_to_only_child: bool = False) -> Blueprint:
    """The label is a member that is never read, so no rule needs a class of its own."""
    member = Member("label", Union(()), optional=True, absent=label)
    return Blueprint(Definition(Tree, (member, _CHILDREN)), _SLOTS, False, yields_to_only_child)


def start_edges(root: Read) -> tuple[Edge, ...]:
    """Rule 0, which reads the root and then the end of the input."""
    automaton = _Automaton(False)
    automaton.connect(2, 3, root, None)
    return Edge(START, 2), *automaton.edges, Edge(3, FINAL, Step.TOKEN, 0)


def automaton_of(paths: Sequence[Path], shares_suffixes: bool) -> tuple[Edge, ...]:
    """A trie of the paths, with each production on one edge of its own.

    To share suffixes, that is the edge where it parts from all others. Otherwise it is the last.
    """
    automaton = _Automaton(shares_suffixes)
    pending = [(START, 0, paths)]
    for state, depth, group in pending:
        branches: dict[Read, list[Path]] = {}
        for path in group:
            if depth == len(path.reads):
                automaton.connect(state, FINAL, _STOP, path, path.production)
            else:
                branches.setdefault(path.reads[depth], []).append(path)
        for read, branch in branches.items():
            if len(branch) == 1:
                automaton.finish(state, branch[0], depth)
            else:
                pending.append((automaton.new_state(), depth + 1, branch))
                automaton.connect(state, pending[-1][0], read, None)
    return tuple(automaton.edges)


class _Automaton:
    def __init__(self, shares_suffixes: bool) -> None:
        self.edges: list[Edge] = []
        self._shares_suffixes = shares_suffixes
        self._last_state = FINAL
        self._suffixes: dict[tuple[Read, int, int], int] = {}

    def new_state(self) -> int:
        self._last_state += 1
        return self._last_state

    def finish(self, state: int, path: Path, depth: int) -> None:
        """Adds the part of a path that it shares with no other as a prefix, last edge first."""
        target, production = FINAL, path.production
        for read in path.reads[:depth:-1]:
            key = read, target, path.element
            if not self._shares_suffixes:
                self.connect(source := self.new_state(), target, read, path, production)
                production = None
            elif not (source := self._suffixes.get(key, 0)):
                source = self._suffixes[key] = self.new_state()
                self.connect(source, target, read, path)
            target = source
        self.connect(state, target, path.reads[depth], path, production)

    def connect(
        self,
        source: int,
        target: int,
        read: Read,
        path: Path | None,
        production: Production | None = None,
    ) -> None:
        element = path.element if path and target == FINAL else -1
        action = Action.SPLICE if element < 0 else Action.BUILD
        parameters = (cast(Parameter, production),) if production else ()
        step, symbol, gap, slot, value, empty = read
        edge = Edge(source, target, step, symbol, gap, slot, value, parameters, "", action, element)
        self.edges.append(edge)
        if empty >= 0:
            self.edges.append(edge._replace(step=Step.EMPTY, symbol=empty))


def deriving(productions: Sequence[Production], given: Iterable[str] = ()) -> set[str]:
    """The names that derive a string of `given` symbols, and those; with none, the empty string."""
    missing = [len(production.symbols) for production in productions]
    stack = [*given, *(production.name for production in productions if not production.symbols)]
    users: dict[str, list[int]] = {}
    for index, production in enumerate(productions if stack else ()):
        for symbol in production.symbols:
            users.setdefault(symbol, []).append(index)
    found = set(stack)
    while stack:
        for index in users.pop(stack.pop(), ()):
            missing[index] -= 1
            if not missing[index]:
                found.add(productions[index].name)
                stack.append(productions[index].name)
    return found


def as_parameters(weights: Mapping[Production, float]) -> Mapping[Parameter, float]:
    """A production does all that the engine and `explain` ask of a parameter."""
    return cast(Mapping[Parameter, float], weights)
