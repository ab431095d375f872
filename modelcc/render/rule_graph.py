"""Which rule uses which. It stands in for the class diagram of a grammar without classes."""

from collections.abc import Sequence

from modelcc.render import dot
from modelcc.render.tracks import Rule, names_in


def rule_graph(rules: Sequence[Rule]) -> dot.Graph:
    graph = dot.new_graph(rankdir="LR", nodesep="0.2")
    numbers = {rule.name: str(number) for number, rule in enumerate(rules)}
    for rule in rules:
        used = [numbers[name] for name in names_in(rule.track) if name in numbers]
        fill = dot.BLUE if used else dot.YELLOW
        graph.node(numbers[rule.name], dot.label([dot.bold(rule.name)]), fillcolor=fill)
        graph.edges((numbers[rule.name], other) for other in used)
    return graph
