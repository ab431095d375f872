"""The parse graph: a result's tree, with its references as dashed edges."""

from itertools import islice
from typing import Any

from modelcc.model.tree import walk
from modelcc.readings.forest import Reading
from modelcc.render import dot
from modelcc.render.nodes import NO_PARENT, Node, nodes_of, nodes_of_reading
from modelcc.render.scores import score_text, weight_text


def format_dot(root: object) -> str:
    """The parse graph of a root in Graphviz's language. A list of roots makes one picture."""
    return str(_graph(nodes_of(root)).source)


def format_svg(root: object) -> str:
    """`format_dot`, drawn. Raises `Error` if Graphviz is missing or the graph is too large."""
    return dot.as_svg(_graph(nodes_of(root)))


def reading_graph(reading: Reading[Any]) -> dot.Graph:
    nodes, multiplies = nodes_of_reading(reading), reading._multiplies()
    graph = _graph(nodes, multiplies)
    if any(node.factors for node in nodes):
        graph.attr(label=dot.label([dot.escaped(score_text(reading))]))
    return graph


def unasked_reading(reading: Reading[Any]) -> str | None:
    """Counts first, so that a huge reading's hooks are not run again for nothing."""
    is_huge = any(True for _ in islice(walk(reading.root), dot.LARGEST_UNASKED, None))
    return None if is_huge else dot.unasked_svg(lambda: reading_graph(reading))


def _graph(nodes: list[Node], multiplies: bool = True) -> dot.Graph:
    graph = dot.new_graph(nodesep="0.2", ranksep="0.35", labelloc="t")
    for number, node in enumerate(nodes):
        graph.node(str(number), _label(node, multiplies), **_look(node))
    for number, node in enumerate(nodes):
        if node.parent != NO_PARENT:
            graph.edge(str(node.parent), str(number), arrowhead="none")
    for number, node in enumerate(nodes):
        for member, target in node.references:
            name = dot.label([dot.small(member, dot.LINK)])
            look = {"style": "dashed", "color": dot.LINK, "constraint": "false"}
            graph.edge(str(number), str(target), name, **look)
    return graph


def _label(node: Node, multiplies: bool) -> str:
    values, weight = map(dot.escaped, node.values), weight_text(node.factors, multiplies)
    return dot.label([dot.small(node.member), dot.bold(node.label), *values, dot.small(weight)])


def _look(node: Node) -> dict[str, str]:
    if node.is_outside:
        return {"style": "rounded,dashed"}
    return {"fillcolor": dot.YELLOW if node.is_leaf else dot.BLUE}
