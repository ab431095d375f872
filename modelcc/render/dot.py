"""What all the graphs share: their look, labels that stay text, and running Graphviz."""

import html
import shutil
import subprocess
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import graphviz

from modelcc.errors import Error
from modelcc.text import printable, shorten

Graph: TypeAlias = Any
"""A `graphviz.Digraph`. That package declares no types."""

INK, FAINT, LINE, LINK = "#1f2933", "#616e7c", "#7b8794", "#b3261e"
BLUE, YELLOW, WHITE = "#e6f0fa", "#fff4d1", "#ffffff"

# In nodes plus edges. Graphviz takes far more than linear time, and recurses on long paths.
LARGEST, LARGEST_UNASKED = 5_000, 600
_SECONDS, _SECONDS_UNASKED = 60, 5

_MISSING = (
    "drawing SVG needs Graphviz, and its program dot is not on the PATH; install it with "
    "'apt install graphviz', 'brew install graphviz', 'winget install graphviz' or "
    "'conda install graphviz', or ask for DOT, which needs no program"
)
_INSTEAD = "draw a part of it, or ask for DOT and lay that out yourself"


def new_graph(**attributes: str) -> Graph:
    font = {"fontname": "Arial", "fontcolor": INK}
    box = {"shape": "box", "style": "rounded,filled", "margin": "0.1,0.05", "height": "0.3"}
    return graphviz.Digraph(
        graph_attr={**font, "fontsize": "12", "pad": "0.15", **attributes},
        node_attr={**font, **box, "fontsize": "12", "color": LINE, "width": "0.4"},
        edge_attr={**font, "fontsize": "10", "color": LINE, "arrowsize": "0.7"},
    )


def escaped(text: str) -> str:
    r"""Text for an HTML-like label, where Graphviz still expands `\N` and chokes on a lone `]`."""
    return html.escape(printable(shorten(text))).replace("\\", "\\\\").replace("]", "&#93;")


def small(text: str, color: str = FAINT) -> str:
    return text and f'<font point-size="10" color="{color}">{escaped(text)}</font>'


def bold(text: str) -> str:
    return text.strip() and f"<b>{escaped(text)}</b>"


def label(lines: Iterable[str]) -> str:
    """Lines of markup, one under the other. Empty ones are left out."""
    rows = "".join(f"<tr><td>{line}</td></tr>" for line in lines if line)
    return rows and f'<<table border="0" cellspacing="0" cellpadding="1">{rows}</table>>'


def as_svg(graph: Graph, largest: int = LARGEST, seconds: float = _SECONDS) -> str:
    """Runs `dot` itself, since the package's own call has no time limit."""
    if (program := shutil.which("dot")) is None:
        raise Error(_MISSING)
    if (size := len(graph.body)) > largest:
        raise Error(f"the picture has {size:,} nodes and edges, over {largest:,}; {_INSTEAD}")
    try:
        done = subprocess.run(
            [program, "-Tsvg"], input=graph.source.encode(), capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise Error(f"Graphviz did not finish in {seconds:g} seconds; {_INSTEAD}") from None
    except OSError as error:
        raise Error(f"cannot run {program}: {error.strerror}") from None
    _, opening, rest = done.stdout.decode(errors="replace").partition("<svg")
    if done.returncode or not opening:
        complaint = shorten(done.stderr.decode(errors="replace").strip(), 200)
        raise Error(f"Graphviz failed with status {done.returncode}: {printable(complaint)}")
    return f"<svg{rest}"  # Without the XML prologue it can also stand inside a page.


def unasked_svg(draw: Callable[[], Graph]) -> str | None:
    """For a notebook, which shows the plain text when it gets `None`."""
    try:
        return as_svg(draw(), LARGEST_UNASKED, _SECONDS_UNASKED)
    except Error:
        return None
