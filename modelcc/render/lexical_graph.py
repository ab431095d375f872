"""The lexical graph. Tokens meet at points, since an edge for each pair would bury them."""

from collections.abc import Collection, Sequence

from modelcc.engine.lattice import LexicalToken
from modelcc.render import dot


def lexical_graph(
    tokens: Sequence[LexicalToken],
    after: dict[int, list[int]],
    complete: Collection[int],
) -> dot.Graph:
    """`after` has the tokens that follow each offset, in order; `complete`, where the text ends."""
    graph = dot.new_graph(rankdir="LR", nodesep="0.15", ranksep="0.2")
    live = set(complete)
    for offset in reversed(after):
        if any(tokens[number].end in live for number in after[offset]):
            live.add(offset)
    drawn: set[int] = set()
    for offset, numbers in after.items():
        look = {"peripheries": "2"} if offset in complete else {}
        graph.node(f"at{offset}", "", shape="point", width="0.07", height="0.07", **look)
        for group in _by_span(tokens, numbers):
            name, end = f"token{group[0]}", tokens[group[0]].end
            style = "solid" if end in live else "dashed"
            graph.edge(f"at{offset}", name, style=style)
            if group[0] not in drawn:
                drawn.add(group[0])
                look = {"fillcolor": dot.YELLOW} if end in live else {"style": "rounded,dashed"}
                graph.node(name, _label([tokens[number] for number in group]), **look)
                graph.edge(name, f"at{end}", style=style, arrowhead="none")
    return graph


def _by_span(tokens: Sequence[LexicalToken], numbers: list[int]) -> list[list[int]]:
    groups: dict[tuple[int, int], list[int]] = {}
    for number in sorted(numbers):
        groups.setdefault((tokens[number].start, tokens[number].end), []).append(number)
    return list(groups.values())


def _label(rivals: list[LexicalToken]) -> str:
    """The text, and under it all that it can be, likeliest first."""
    rivals.sort(key=lambda token: -token.probability)
    kinds = [dot.small(_kind(token)) for token in rivals]
    return dot.label([dot.bold(rivals[0].text) or dot.escaped(repr(rivals[0].text)), *kinds])


def _kind(token: LexicalToken) -> str:
    name = "literal" if token.name == token.text else token.name
    return name if token.probability == 1 else f"{name}  {token.probability:.2g}"
