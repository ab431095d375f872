"""The lexical graph: every token of a text, whatever the grammar makes of them."""

import heapq
import math
from typing import TYPE_CHECKING, Any, NamedTuple

from modelcc.collector import collector_paused
from modelcc.engine.characters import Characters
from modelcc.engine.failure import name_of
from modelcc.engine.program import Program
from modelcc.engine.scanner import Scanner
from modelcc.forest.store import Store
from modelcc.limits import Budget

if TYPE_CHECKING:
    import networkx


class LexicalToken(NamedTuple):
    """`name` is the token's class or member, or the literal itself."""

    name: str
    text: str
    start: int
    end: int
    probability: float


class LexicalGraph:
    """A token follows another if only skipped text lies between them.

    Attributes:
        tokens: All that can be reached from the start of the text, in order.
    """

    @collector_paused()
    def __init__(self, program: Program, text: str, budget: Budget) -> None:
        characters = Characters(text)
        self._start = program.start_of(characters)
        self._complete: set[int] = set()
        found: dict[tuple[Any, ...], LexicalToken] = {}
        after: dict[int, dict[tuple[Any, ...], None]] = {}
        pending, store = [self._start], Store(program.tables, None, False)
        scanner = Scanner(program.terminals, store, characters, False)
        kinds = [(name_of(t), type(t).__name__) for t in program.tables.grammar.terminals]
        while pending:
            position = heapq.heappop(pending)
            if position in after:
                continue
            budget.check(len(found))
            tokens = _tokens_after(scanner, store, kinds, text, position)
            if program.skip(characters, position) == len(text):
                self._complete.add(position)
            after[position] = dict.fromkeys(tokens)
            found.update(tokens)
            for token in tokens.values():
                heapq.heappush(pending, token.end)
        numbers = {key: number for number, key in enumerate(sorted(found))}
        self.tokens = [found[key] for key in numbers]
        self._after = {end: [numbers[key] for key in keys] for end, keys in after.items()}

    def count(self) -> int:
        """The number of token sequences that cover the whole text."""
        onward: dict[int, int] = {}
        for position in reversed(self._after):
            ways = sum(onward[self.tokens[number].end] for number in self._after[position])
            onward[position] = ways + (position in self._complete)
        return onward[self._start]

    @collector_paused()
    def to_networkx(self) -> "networkx.DiGraph[int]":
        """A node for each index into `tokens`, with that token's fields as attributes."""
        import networkx

        graph: networkx.DiGraph[int] = networkx.DiGraph()
        graph.add_nodes_from((number, token._asdict()) for number, token in enumerate(self.tokens))
        for number, token in enumerate(self.tokens):
            graph.add_edges_from((number, following) for following in self._after[token.end])
        return graph

    def to_dot(self) -> str:
        """The graph in Graphviz's language. Tokens that lead to no end of the text are dashed."""
        return str(self._graph().source)

    def to_svg(self) -> str:
        """`to_dot`, drawn. Raises `Error` if Graphviz is missing or the graph is too large."""
        from modelcc.render import pictures

        return pictures.as_svg(self._graph())

    def _repr_svg_(self) -> str | None:
        from modelcc.render import pictures

        is_huge = len(self._after) > pictures.LARGEST_UNASKED
        return None if is_huge else pictures.unasked_svg(self._graph)

    def _graph(self) -> Any:
        from modelcc.render import pictures

        return pictures.lexical_graph(self.tokens, self._after, self._complete)

    def __repr__(self) -> str:
        return f"<LexicalGraph of {len(self.tokens)} tokens>"


def _tokens_after(
    scanner: Scanner, store: Store, kinds: list[tuple[str, str]], text: str, position: int
) -> dict[Any, LexicalToken]:
    """Keyed so that a token found under two skippings, or for two members, is one token.

    `kinds` has each terminal's name and type.
    """
    tokens = {}
    for candidate in range(scanner.look(position)):
        first, start = store.node_count, scanner.start_of(candidate)
        if start >= len(text):
            continue
        scanner.scan(candidate, -1)
        ends: list[int] = []
        for node in range(first, store.node_count):
            state, _, cost, _ = store.node(node)
            (name, kind), end = kinds[-2 - state], store.extent(node, 0)[2]
            key = start, end, name, kind, ends.count(end)
            tokens[key] = LexicalToken(name, text[start:end], start, end, math.exp(-cost))
            ends.append(end)
    return tokens
