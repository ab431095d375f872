"""Lists what a grammar has that Lark's notation has no words for."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator

from modelcc.grammar.data import Grammar, LineBreak, Literal, Step
from modelcc.model.records import Definition, Token

_OF_CLASSES: dict[str, Callable[[Definition], object]] = {
    "constraints and estimators": lambda d: d.hooks or any(m.hooks for m in d.members),
    "table estimators": lambda d: d.tables or any(m.arcs for m in d.members),
    "references, which are not resolved": lambda d: any(m.reference for m in d.members),
    "keys, which may clash": lambda d: d.keys,
    "prefer": lambda d: d.prefer,
    "composition": lambda d: d.composition,
    "setup methods": lambda d: d.setups,
    "an uncertainty calculus": lambda d: d.calculus,
}
_OF_TOKENS: dict[str, Callable[[Token], object]] = {
    "matchers, left to a custom lexer by %declare": lambda t: not isinstance(t.source, re.Pattern),
    "conversions, which may reject a token": lambda t: t.convert,
    "tokens that may not be keywords": lambda t: not t.keywords,
    "tokens of every length": lambda t: t.every_length,
}


def losses(grammar: Grammar) -> Iterator[str]:
    if grammar.probabilities:
        yield "probabilities"
    definitions = [found.definition for found in grammar.elements if not found.is_quoted]
    for loss, has in _OF_CLASSES.items():
        yield from _naming(loss, (found.cls.__name__ for found in definitions if has(found)))
    tokens = [terminal for terminal in grammar.terminals if isinstance(terminal, Token)]
    for loss, applies in _OF_TOKENS.items():
        yield from _naming(loss, (token.name for token in tokens if applies(token)))
    yield from _of_layout(grammar)


def _of_layout(grammar: Grammar) -> Iterator[str]:
    literals = [terminal for terminal in grammar.terminals if isinstance(terminal, Literal)]
    if any(found.whole_word and re.match(r"\w", found.text[-1]) for found in literals):
        yield "that a keyword is a whole word"
    if len(grammar.skippings) > 1:
        yield "a skip of a class or member: the outermost applies everywhere"
    if any(isinstance(terminal, LineBreak) for terminal in grammar.terminals):
        yield "NEWLINE at the end of the input: the last line needs its line end"
    if any(edge.step == Step.EMPTY for rule in grammar.rules for edge in rule.edges):
        yield "elements without text, which are left out of the tree"


def _naming(loss: str, names: Iterable[str]) -> Iterator[str]:
    if listed := ", ".join(sorted(set(names))):
        yield "\n//   ".join(textwrap.wrap(f"{loss}: {listed}", 94))
