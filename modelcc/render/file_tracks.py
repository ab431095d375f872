"""The railroad diagrams of a grammar file."""

from collections.abc import Iterable, Mapping
from typing import Any

from modelcc.render import tracks
from modelcc.render.tracks import Rule, Track

# The library recurses on groups within groups, and no reader could follow more.
_DEEPEST = 60


def production_rules(
    start: str, productions: Iterable[Any], probabilities: Mapping[Any, float]
) -> list[Rule]:
    """NLTK's productions, whose terminals are in quotes."""
    ways: dict[str, list[Track]] = {start: []}
    for production in productions:
        items = [
            tracks.literal(symbol[1:-1]) if symbol[0] in "'\"" else tracks.Name(symbol)
            for symbol in production.symbols
        ]
        if production in probabilities:
            items.append(tracks.comment(f"{probabilities[production]:.3g}"))
        ways.setdefault(production.name, []).append(tracks.sequence(items))
    return [Rule(name, tracks.choice(found)) for name, found in ways.items()]


def lark_rules(text: str) -> list[Rule]:
    """The rules and terminals as the file writes them. What it imports is only named."""
    # Lark's public loader would need the file's path again, and has expanded the terminals.
    from lark.load_grammar import _parse_grammar

    ways: dict[str, list[Any]] = {}
    for statement in _parse_grammar(text, "<grammar>").children:  # type: ignore[no-untyped-call]
        is_change = statement.data in ("extend", "override")
        definition = statement.children[0] if is_change else statement
        if definition.data in ("rule", "term"):
            name = next(str(child) for child in definition.children if isinstance(child, str))
            earlier = ways.get(name, []) if statement.data == "extend" else []
            ways[name] = earlier + definition.children[-1].children
    return [Rule(name, tracks.choice(_each(found, 0))) for name, found in ways.items()]


def _each(trees: Iterable[Any], depth: int) -> list[Track]:
    return [_track(tree, depth + 1) for tree in trees]


def _track(tree: Any, depth: int) -> Track:
    if depth > _DEEPEST:
        return tracks.comment("...")
    match getattr(tree, "data", None), getattr(tree, "children", ()):
        case None, _:
            return tracks.Name(str(tree.name))
        case "expansions", _:
            return tracks.choice(_each(tree.children, depth))
        case "alias", [way, alias]:
            return tracks.sequence([_track(way, depth), tracks.comment(f"-> {alias.name}")])
        case "maybe", [inner]:
            return tracks.optional(_track(inner, depth))
        case "expr", [inner, sign, *bounds]:
            return _repeated(_track(inner, depth + 1), sign, bounds)
        case "literal", [text]:
            is_plain = text[0] == text[-1] == '"'
            return tracks.literal(_unquoted(text)) if is_plain else tracks.pattern(str(text))
        case "range", [first, last]:
            return tracks.pattern(f"{first}..{last}")
        case "template_usage", [template, *arguments]:
            given = [tracks.comment("of"), *_each(arguments, depth)]
            return tracks.group(tracks.sequence([_track(template, depth), *given]), "template")
    return tracks.sequence(_each(tree.children, depth))


def _unquoted(text: str) -> str:
    return text[1:-1].replace('\\"', '"').replace("\\\\", "\\")


def _repeated(track: Track, sign: str, bounds: list[str]) -> Track:
    if sign == "?":
        return tracks.optional(track)
    track = tracks.loop(track, [tracks.comment(f"{' to '.join(bounds)} times")] if bounds else [])
    return tracks.optional(track) if sign == "*" or bounds[:1] == ["0"] else track
