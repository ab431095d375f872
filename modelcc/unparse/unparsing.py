"""Writes an element out, and makes sure that the text reads back as it."""

from collections.abc import Callable, Iterator
from typing import Any

from modelcc.collector import collector_paused
from modelcc.derive.deriver import Derivation
from modelcc.engine.parse import Language
from modelcc.errors import ParseError, UnparseError, quoted
from modelcc.limits import Budget
from modelcc.model.tree import children
from modelcc.semantics.roles import Semantics
from modelcc.unparse.layout import laid_out
from modelcc.unparse.paths import Qualifiers
from modelcc.unparse.spelling import Speller
from modelcc.unparse.tokens import Writer


@collector_paused()
def unparse(
    language: Language,
    semantics: Semantics,
    root: Any,
    known: list[Any],
    read_back: Callable[[str], Any] | None,
) -> str:
    """Tries the neatest text first, and plainer ones if `read_back` gives something else."""
    first, budget = None, Budget(language.limits)
    qualifiers = Qualifiers(semantics, root, known)
    for brackets in ("needed", "all"):
        speller = Speller(language, brackets)
        if (derivation := speller.derive(root, budget)) is None:
            raise speller.error()
        for text in _texts(Writer(speller, qualifiers, derivation), speller):
            budget.check()
            fault = read_back and _fault(root, derivation, speller, text, read_back)
            if not fault:
                return text
            first = first or f"{quoted(text)} {fault}"
    problem = f"no text was found that reads back as this element: {first}"
    raise UnparseError(f"{problem}; pass check=False to get it anyway")


def _texts(writer: Writer, speller: Speller) -> Iterator[str]:
    yield (tight := laid_out(writer.tokens, speller.skips, True, not writer.has_blocks))
    if (loose := laid_out(writer.tokens, speller.skips, False, False)) != tight:
        yield loose


def _fault(
    root: Any, derivation: Derivation, speller: Speller, text: str, read_back: Callable[[str], Any]
) -> str:
    try:
        again = read_back(text)
    except ParseError as error:
        return f"does not parse ({error.problem})"
    if again == root:
        return ""
    inner = (child for _, child in derivation.edges() if isinstance(child, Derivation))
    if not any(child.is_added for child in inner):
        return "is read differently"
    brackets = speller.bracket_classes
    return "" if _classes(root, brackets) == _classes(again, brackets) else "is read differently"


def _classes(root: Any, but: set[type]) -> list[type]:
    """Unlike `walk`, it meets an object as often as the tree holds it."""
    found, stack = [], [root]
    while stack:
        element = stack.pop()
        found.append(type(element))
        stack += reversed(children(element))
    return [cls for cls in found if cls not in but]
