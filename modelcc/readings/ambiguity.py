"""Finds a tie between the two best readings, and says what would settle it."""

from modelcc.engine.parse import Parse
from modelcc.errors import AmbiguityError, quoted
from modelcc.forest.derivation import Part, class_of, is_rule, parts_of, rules_in
from modelcc.forest.store import Store
from modelcc.grammar.data import Action, Step
from modelcc.model.tree import span_of
from modelcc.search.inquiry import Inquiry, Outcome
from modelcc.semantics.drafts import Draft
from modelcc.semantics.scopes import NO_TARGET
from modelcc.text import printable, shorten

_DEEPEST_SKETCH = 4
_WIDEST_SKETCH = 200


def tied_nodes(parse: Parse) -> list[int]:
    """Those of the best derivation that have another one which is as good."""
    store = parse.store
    return [node for node in store.ambiguous_nodes(parse.root) if store.tied_link(node) >= 0]


def check_no_tie(parse: Parse) -> None:
    """Raises `AmbiguityError` for the smallest stretch of text whose best readings tie."""
    store, tied = parse.store, tied_nodes(parse)
    if not tied:
        return
    node = min(tied, key=lambda node: _size(store, node))
    link = store.tied_link(node)
    rival = store.derive(node, link, *store.link(link)[1:3])
    raise tie_error(parse, node, rival, _place(parse, node))


def rivalry_error(inquiry: Inquiry, first: Outcome, second: Outcome) -> AmbiguityError:
    """The error for two readings that tie, at the first place where they differ."""
    store, pairs = inquiry.parse.store, [(first.derivation, second.derivation, 0)]
    while pairs:
        one, other, at = pairs.pop()
        if one == other:
            continue
        ways = [store.link(store.node(node)[1]) for node in (one, other)]
        shapes = [
            [edge, *(_identity(store, part) for part in (pred, child))]
            for edge, pred, child, _ in ways
        ]
        if shapes[0] != shapes[1]:
            return tie_error(inquiry.parse, one, other, at)
        before, _, end = store.extent(one, at)
        pairs += [(ways[0][2], ways[1][2], end), (ways[0][1], ways[1][1], before)]
    return _reference_error(inquiry, first, second)


def _identity(store: Store, node: int) -> object:
    return (store.node(node)[0], store.extent(node, 0)) if is_rule(store, node) else node


def _reference_error(inquiry: Inquiry, first: Outcome, second: Outcome) -> AmbiguityError:
    draft, other = (inquiry.draft(found.derivation, found.bindings) for found in (first, second))
    pairs = zip(draft.sites, other.sites, strict=True)
    sites = next(pair for pair in pairs if pair[0].chosen != pair[1].chosen)
    readings = [f"it refers to {_described(draft, site.chosen)}" for site in sites]
    where = f"{type(draft.outline.elements[sites[0].owner]).__name__}.{sites[0].member.name}"
    hint = f"Rank the candidates with probability(estimator) or a constraint on {where}."
    return AmbiguityError(span_of(sites[0].name) or draft.span(sites[0].owner), readings, hint)


def _described(draft: Draft, target: int) -> str:
    if target == NO_TARGET:
        return "nothing"
    name = type(draft.resolver.target(target)).__name__
    place = draft.span(target) if target >= 0 else span_of(draft.resolver.target(target))
    if place is None:
        return f"a known {name}"
    which = "the" if target >= 0 else "the known"
    return f"{which} {name} {quoted(place.text)} at line {place.line}, column {place.column}"


def tie_error(parse: Parse, node: int, rival: int, at: int) -> AmbiguityError:
    """The error for two derivations of one node."""
    store = parse.store
    sides = [_members(store, side, at) for side in (node, rival)]
    classes = [class_of(store, side) for side in (node, rival)]
    shared = next((i for i, (a, b) in enumerate(zip(*sides, strict=False)) if a[1:] != b[1:]), 0)
    # Of a long list, only the items that differ are shown.
    if classes[0] and classes[1] and (shared < 4 or classes[0] is not classes[1]):
        _, start, end = store.extent(node, at)
        sketches = [_sketch(parse, side, at, 0) for side in (node, rival)]
    else:
        start, end = min(side[shared].start for side in sides if side[shared:]), sides[0][-1].end
        sketches = [_sketch_parts(parse, side[shared:], 0) for side in sides]
    if sketches[0] == sketches[1]:
        sketches = [
            f"{text}, as {_slots(side)}" for text, side in zip(sketches, sides, strict=True)
        ]
    readings = [printable(shorten(sketch, _WIDEST_SKETCH)) for sketch in sketches]
    place = parse.span(start, max(start, end))
    return AmbiguityError(place, readings, _hint(store, classes, sides))


def _size(store: Store, node: int) -> tuple[int, int]:
    _, start, end = store.extent(node, 0)
    return end - start, start


def _place(parse: Parse, node: int) -> int:
    """Where the best derivation uses a node, which an empty one does not know itself."""
    return next((p.before for p, _ in rules_in(parse.store, parse.root) if p.child == node), 0)


def _members(store: Store, node: int, at: int) -> list[Part]:
    """What an element has read, through the rules that only choose its class or splice values."""
    found = []
    stack = parts_of(store, node, at)[::-1]
    while stack:
        part = stack.pop()
        is_helper = is_rule(store, part.child) and class_of(store, part.child) is None
        if is_helper or part.edge.action == Action.PASS:
            stack += reversed(parts_of(store, part.child, part.before))
        elif part.child:
            found.append(part)
    return found


def _sketch(parse: Parse, node: int, at: int, depth: int) -> str:
    cls = class_of(parse.store, node)
    assert cls is not None
    _, start, end = parse.store.extent(node, at)
    if depth >= _DEEPEST_SKETCH:
        return f"{cls.__name__}({shorten(parse.text[start:end], 20)})"
    return f"{cls.__name__}({_sketch_parts(parse, _members(parse.store, node, at), depth + 1)})"


def _sketch_parts(parse: Parse, parts: list[Part], depth: int) -> str:
    return " ".join(
        _sketch(parse, part.child, part.before, depth)
        if is_rule(parse.store, part.child)
        else shorten(parse.text[part.start : part.end], 30)
        for part in parts[:_WIDEST_SKETCH]
    )


def _slots(parts: list[Part]) -> str:
    """The members that the parts fill, for readings that differ in nothing else."""
    names = [part.edge.member for part in parts[-_DEEPEST_SKETCH:]]
    return ", ".join(filter(None, names))


def _hint(store: Store, classes: list[type | None], sides: list[list[Part]]) -> str:
    first, second = classes
    if first and second and _is_rotation(store, sides[0], sides[1], first, second):
        name = first.__name__
        if first is second:
            return f'Give {name} or its operators a priority and an associativity("left").'
        return f"Give {name} and {second.__name__} each a priority, and an associativity."
    if first and second and first is not second:
        return f"Put @prefer({second.__name__}) on {first.__name__}, or give them probabilities."
    for one, other in zip(*sides, strict=False):
        cls, rival = class_of(store, one.child), class_of(store, other.child)
        if cls and cls is rival and one.end != other.end:
            name = _innermost(store, one, other).__name__
            return f'Put @composition("eager") or "lazy" on {name}.'
        if one[1:] != other[1:]:
            break
    return "Tell them apart with a prefix or a separator, or give the model probabilities."


def _is_rotation(
    store: Store, one: list[Part], other: list[Part], first: type, second: type
) -> bool:
    """Whether each reading has the other's class as an operand, on opposite sides."""
    if len(one) < 2 or len(other) < 2:
        return False
    return any(
        (class_of(store, mine.child), class_of(store, theirs.child)) == (second, first)
        for mine, theirs in ((one[0], other[-1]), (one[-1], other[0]))
    )


def _innermost(store: Store, one: Part, other: Part) -> type:
    """The class that ends earlier in one reading than in the other, and not through a member."""
    while True:
        inner = [_members(store, part.child, part.before)[-1:] for part in (one, other)]
        if not all(inner) or inner[0][0].start != inner[1][0].start:
            break
        if inner[0][0].edge.step != Step.RULE or inner[1][0].edge.step != Step.RULE:
            break
        if class_of(store, inner[0][0].child) is not class_of(store, inner[1][0].child):
            break
        one, other = inner[0][0], inner[1][0]
    cls = class_of(store, one.child)
    assert cls is not None
    return cls
