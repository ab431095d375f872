"""Writes an element out, and makes sure that the text reads back as it."""

from collections.abc import Callable, Iterator
from typing import Any

from modelcc.collector import collector_paused
from modelcc.derive.spelling import Speller
from modelcc.engine.parse import Language
from modelcc.errors import ParseError, UnparseError, quoted
from modelcc.grammar.data import Grammar
from modelcc.limits import Budget
from modelcc.model.records import Model, Token, classes_in, shapes_in
from modelcc.semantics.roles import Semantics
from modelcc.text import shorten
from modelcc.unparse.comparing import difference
from modelcc.unparse.delimiters import Delimiters
from modelcc.unparse.layout import laid_out
from modelcc.unparse.paths import Qualifiers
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
        for text in _texts(language, speller, qualifiers, root, budget):
            fault = read_back and _fault(root, text, read_back, speller.bracket_classes)
            if not fault:
                return text
            first = first or f"{quoted(text)} {fault}"
    problem = f"no text was found that reads back as this element: {first}"
    raise UnparseError(f"{problem}; pass check=False to get it anyway")


def _texts(
    language: Language, speller: Speller, qualifiers: Qualifiers, root: Any, budget: Budget
) -> Iterator[str]:
    def qualify(rule: int, target: Any, owner: Any) -> Any:
        path = qualifiers.path_to(target, owner)
        if path.is_absolute and (anchored := speller.derive_by(rule, path, budget)):
            return anchored
        # What seems to hide its first name may be of a kind that no path goes through.
        relative = path._replace(is_absolute=False)
        return speller.derive_by(rule, relative, budget) if path.qualifiers else None

    if (derivation := speller.derive(root, budget)) is None:
        raise UnparseError(_misfit(language.grammar, speller.misfit, root))
    delimiters = Delimiters(language)
    writer = Writer(language.grammar, delimiters, qualify, derivation)
    budget.check()
    yield (tight := laid_out(writer.tokens, delimiters.skips, True, not writer.has_blocks))
    if (loose := laid_out(writer.tokens, delimiters.skips, False, False)) != tight:
        yield loose


def _fault(root: Any, text: str, read_back: Callable[[str], Any], brackets: set[type]) -> str:
    try:
        return difference(root, read_back(text), brackets)
    except ParseError as error:
        return f"does not parse ({error.problem})"


def _misfit(grammar: Grammar, misfit: Any, root: Any) -> str:
    problem, model = f"the model has no text for {shorten(repr(misfit), 100)}", grammar.source
    if not isinstance(model, Model):
        return problem
    name = type(misfit).__name__
    if misfit is root and type(root) not in classes_in(model.root):
        return f"{problem}, since its root is {model.root.name}; use generate({name})"
    if (definition := model.definitions.get(type(misfit))) is None:
        return f"{problem}, since it never reads the class {name}"
    shapes = [shape for member in definition.members for shape in shapes_in(member.shape)]
    tokens = [shape for shape in shapes if isinstance(shape, Token) and not shape.format]
    if any(token.convert or callable(token.source) for token in tokens):
        return f"{problem}; if a token converts its text, give its pattern a format="
    return f"{problem}; one of its members holds what that member cannot read"
