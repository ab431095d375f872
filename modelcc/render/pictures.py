"""The one door through which results reach their pictures.

`Reading`, `Forest` and `LexicalGraph` lie below this package, and import this module only when a
picture is asked for. That also keeps the drawing libraries out of `import modelcc`.
"""

from modelcc.render.dot import LARGEST_UNASKED, as_svg, unasked_svg
from modelcc.render.lexical_graph import lexical_graph
from modelcc.render.page import page, unasked_page
from modelcc.render.parse_graph import reading_graph, unasked_reading

__all__ = [
    "LARGEST_UNASKED",
    "as_svg",
    "lexical_graph",
    "page",
    "reading_graph",
    "unasked_page",
    "unasked_reading",
    "unasked_svg",
]
