"""Chooses among the readings of a grammar file: as Lark does, or by saying that it cannot.

Priorities reward a reading, and the chart can only order costs that never fall. So they are put
on the links of the finished forest instead.
"""

from collections.abc import Sequence
from typing import Any, cast

from modelcc.engine.parse import Parse
from modelcc.errors import AmbiguityError
from modelcc.forest.store import Store
from modelcc.formats.productions import Production
from modelcc.model.element import span
from modelcc.model.labelled import Tree
from modelcc.text import printable, shorten

_Way = tuple[int, int, int, int]  # A link, its edge, its predecessor and its child.

_NO_PRODUCTION = Production("", ())

_DEEPEST_SKETCH = 4
_WIDEST_SKETCH = 200


def rank_by_priority(parse: Parse) -> None:
    """Makes each reading cost as much as its priority falls short of the highest."""
    store = parse.store
    parse.graph()  # This unfolds Leo links, and gives empty nodes their places.
    stack, seen = [parse.root], {0, parse.root}
    while stack:
        ways = store.ways(node := stack.pop())
        priorities = [_production(store, way).priority for way in ways]
        if any(priorities):
            _add_costs(store, node, [-priority for priority in priorities])
        parts = {part for way in ways for part in way[2:]} - seen
        seen |= parts
        stack += parts
    parse.graph().rescore()
    _add_costs(store, parse.root, [-store.node(parse.root)[2]] * len(store.ways(parse.root)))


def _production(store: Store, way: _Way) -> Production:
    """Only one of a production's edges carries it."""
    parameters = store.tables.records[way[1]].parameters
    return cast(Production, parameters[0]) if parameters else _NO_PRODUCTION


def _add_costs(store: Store, node: int, costs: Sequence[float]) -> None:
    last = -1
    for (link, _, pred, child), cost in zip(store.ways(node), costs, strict=True):
        last = store.append(node, last, link, pred, child, cost)


def first_written(parse: Parse) -> int:
    """The derivation that takes, from the root down, the first of the best alternatives."""
    store = parse.store
    parse.graph()
    made: list[int] = []
    above: set[int] = set()
    stack: list[tuple[int, _Way | None]] = [(parse.root, None)]
    while stack:
        node, way = stack.pop()
        if way is not None:
            above.remove(node)
            made.append(store.derive(node, way[0], made.pop(), made.pop()))
        elif node and (way := _first_way(store, node, above)):
            above.add(node)
            stack += [(node, way), (way[2], None), (way[3], None)]
        else:
            made.append(node)
    return made[0]


def _first_way(store: Store, node: int, above: set[int]) -> _Way | None:
    """`None` leaves a node its own best derivation: it is a token, or only a cycle goes on."""
    ways = [] if node in above else store.ways(node)
    if len(ways) > 1:
        best = min(_cost(store, way) for way in ways)
        ways = [way for way in ways if _cost(store, way) == best]
        ways = [way for way in ways if way[3] != node and way[3] not in above]
        ways.sort(key=lambda way: (_production(store, way).order, -_split(store, way)))
    return ways[0] if ways else None


def _cost(store: Store, way: _Way) -> float:
    """A whole number, so sums of these compare exactly."""
    return store.node(way[2])[2] + store.node(way[3])[2] - _production(store, way).priority


def _split(store: Store, way: _Way) -> int:
    """Where the last symbol starts. The later, the more text goes to those on its left."""
    return store.extent(way[3], 0)[1]


def labelled_tie(one: Tree, other: Tree) -> AmbiguityError:
    """The error for two trees, at the smallest subtree that holds their first difference."""
    one, other = _first_difference(one, other)
    readings = [printable(shorten(_sketch(tree, 0), _WIDEST_SKETCH)) for tree in (one, other)]
    hint = "Call parse_all (or give --top) for the readings, or rank them in a .pcfg file."
    return AmbiguityError(span(one), readings, hint)


def _first_difference(*roots: Tree) -> tuple[Tree, ...]:
    """The first two subtrees whose children differ. `!=` at each level would be quadratic."""
    stack = [roots]
    while stack:
        one, other = stack.pop()
        if [*map(_outline, one.children)] != [*map(_outline, other.children)]:
            return one, other
        pairs = zip(reversed(one.children), reversed(other.children), strict=True)
        stack += [pair for pair in pairs if isinstance(pair[0], Tree)]
    return roots


def _outline(child: Any) -> object:
    return (child.label, span(child).end) if isinstance(child, Tree) else child


def _sketch(child: Any, depth: int) -> str:
    if not isinstance(child, Tree):
        return str(child)
    if depth == _DEEPEST_SKETCH:
        return f"({child.label} {shorten(span(child).text, 30)})"
    return f"({' '.join([child.label, *(_sketch(inner, depth + 1) for inner in child.children)])})"
