"""From an element back to text."""

from collections.abc import Callable, Iterator
from typing import Any

from modelcc.engine.parse import Language
from modelcc.errors import ParseError, UnparseError, quoted
from modelcc.grammar.matching import Match
from modelcc.limits import Budget, collector_paused
from modelcc.model.tree import children
from modelcc.tools.layout import Layout
from modelcc.tools.writing import Speller


def unparse(language: Language, root: Any, read_back: Callable[[str], Any] | None) -> str:
    """Tries the neatest text first, and plainer ones if `read_back` gives something else."""
    first, budget = None, Budget(language.limits)
    for brackets in ("needed", "all"):
        speller = Speller(language, brackets, budget)
        with collector_paused():
            if (match := speller.match(root)) is None:
                raise speller.error()
            layout = Layout(language.grammar, speller, root, match)
        for text in _texts(layout):
            fault = read_back and _fault(root, match, speller, text, read_back)
            if not fault:
                return text
            first = first or f"{quoted(text)} {fault}"
    problem = f"no text was found that reads back as this element: {first}"
    raise UnparseError(f"{problem}; pass check=False to get it anyway")


def _texts(layout: Layout) -> Iterator[str]:
    yield (tight := layout.text(is_tight=True))
    if (loose := layout.text(is_tight=False)) != tight:
        yield loose


def _fault(
    root: Any, match: Match, speller: Speller, text: str, read_back: Callable[[str], Any]
) -> str:
    try:
        again = read_back(text)
    except ParseError as error:
        return f"does not parse ({error.problem})"
    if again == root:
        return ""
    classes = [
        [cls for cls in _classes(tree) if cls not in speller.bracket_classes]
        for tree in (root, again)
    ]
    has_more = any(isinstance(child, Match) and child.is_added for _, child in match.edges())
    return "" if has_more and classes[0] == classes[1] else "is read differently"


def _classes(root: Any) -> Iterator[type]:
    """Unlike `walk`, it meets an object as often as the tree holds it."""
    stack = [root]
    while stack:
        yield type(element := stack.pop())
        stack += reversed(children(element))
