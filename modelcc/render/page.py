"""One self-contained page that steps through ranked readings. Its script lays out the trees."""

import html
import json
import re
from collections.abc import Iterable, Sequence
from importlib.resources import files
from itertools import pairwise
from typing import Any

from modelcc.errors import DivergenceError, Error, LimitError
from modelcc.readings.forest import Forest, Reading
from modelcc.render.nodes import Node, nodes_of_reading
from modelcc.render.scores import factor_text, score_text, weight_text
from modelcc.text import LINE_END, Span, printable, shorten

_MOST_NODES = 5_000  # For each reading; a browser crawls on many more.
_LONGEST_UNASKED = 2_000  # In characters.
_VISIBLE = re.compile(r"[^\n\t]+")


def page(forest: Forest[Any], window: Span, top: int) -> str:
    if top < 1:
        raise ValueError(f"top={top} leaves no reading to show; give 1 or more")
    # Only "<" can end a script element, and JSON has another spelling for it.
    data = json.dumps(_data(forest.top(top), window), separators=(",", ":")).replace("<", "\\u003c")
    parts = {"data": data, "style": _asset("page.css"), "script": _asset("page.js")}
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], _asset("page.html"))


def unasked_page(forest: Forest[Any], window: Span) -> str | None:
    """For a notebook. The frame keeps the page's keys and styles apart from the notebook's."""
    if window.end - window.start > _LONGEST_UNASKED:
        return None
    try:
        source = html.escape(page(forest, window, 10))
    except Error:
        return None
    look = "width: 100%; height: 640px; border: 1px solid #ccc"
    frame = f'title="Readings" sandbox="allow-scripts" style="{look}" srcdoc="{source}"'
    return f"<iframe {frame}></iframe>"


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _data(readings: Sequence[Reading[Any]], window: Span) -> dict[str, Any]:
    """The text goes in pieces, cut where any span ends, as JavaScript counts offsets otherwise."""
    trees = [nodes_of_reading(reading) for reading in readings]
    spans = [n.span for nodes in trees for n in nodes[:_MOST_NODES] if _is_in(n.span, window)]
    ends = {end for span in [window, *spans] if span for end in (span.start, span.end)}
    cuts = {offset: number for number, offset in enumerate(sorted(ends))}
    text = window.source.text
    described = [
        {
            "score": printable(score_text(reading)),
            "confidence": confidence,
            "size": len(nodes),
            "nodes": [_node(node, reading, window, cuts) for node in nodes[:_MOST_NODES]],
        }
        for reading, nodes, confidence in zip(readings, trees, _confidences(readings), strict=True)
    ]
    pieces = [_visible(text[start:end]) for start, end in pairwise(cuts)]
    return {"pieces": pieces, "readings": described}


def _confidences(readings: Sequence[Reading[Any]]) -> Iterable[float | None]:
    try:
        return [reading.confidence for reading in readings]
    except (DivergenceError, LimitError):
        return [None] * len(readings)


def _is_in(span: Span | None, window: Span) -> bool:
    """A known element may come from another text, or from another part of this one."""
    if span is None or not window.start <= span.start <= span.end <= window.end:
        return False
    return span.source is window.source


def _node(node: Node, reading: Reading[Any], window: Span, cuts: dict[int, int]) -> dict[str, Any]:
    span = node.span if _is_in(node.span, window) else None
    return {
        "label": _short(node.label),
        "member": _short(node.member),
        "values": [_short(value) for value in node.values],
        "weight": _short(weight_text(node.factors, reading._multiplies())),
        "kind": "outside" if node.is_outside else "leaf" if node.is_leaf else "inner",
        "parent": node.parent,
        "pieces": span and [cuts[span.start], cuts[span.end]],
        "place": f"line {span.line}, column {span.column}" if span else "",
        "references": [(_short(name), to) for name, to in node.references if to < _MOST_NODES],
        "factors": [(printable(factor_text(f)), printable(f.source)) for f in node.factors],
    }


def _short(text: str) -> str:
    return printable(shorten(text, 40))


def _visible(text: str) -> str:
    return _VISIBLE.sub(lambda run: printable(run[0]), LINE_END.sub("\n", text))
