"""Compiles NLTK's productions into a grammar, with one rule for each nonterminal."""

import re

from modelcc.errors import ModelError
from modelcc.formats.nltk_syntax import Listing, is_terminal
from modelcc.formats.productions import (
    CHILD,
    GrammarFile,
    Path,
    Production,
    Read,
    as_parameters,
    automaton_of,
    deriving,
    start_edges,
    tree_blueprint,
)
from modelcc.grammar.data import (
    NO_SLOT,
    EndOfInput,
    Grammar,
    Literal,
    Rule,
    Skipping,
    Step,
    Terminal,
)
from modelcc.grammar.symbols import Numbering


def compile_listing(listing: Listing, path: str, is_weighted: bool) -> Grammar:
    """As in NLTK, a nonterminal without productions is no error: it derives nothing."""
    usable = _usable([production for production, weight in listing.weights.items() if weight])
    if listing.start not in usable:
        hint = "give it an alternative that ends in words, and check the spelling of its symbols"
        raise ModelError(path, f"{listing.start} derives no text", hint)
    symbols = _Symbols(deriving([found for group in usable.values() for found in group]))
    rules = [Rule(listing.start, start_edges(symbols[listing.start][0]))]
    for element, name in enumerate(symbols.names):
        paths = [Path(symbols.reads(found), found, element) for found in usable[name]]
        rules.append(Rule(name, automaton_of(paths, shares_suffixes=True)))
    return Grammar(
        rules=tuple(rules),
        terminals=tuple(symbols.terminals.values),
        skippings=(Skipping((re.compile(r"\s+"),)),),
        elements=tuple(map(tree_blueprint, symbols.names)),
        tails=(),
        probabilities=as_parameters(listing.weights if is_weighted else {}),
        source=GrammarFile(listing.start, tuple(listing.weights)),
    )


def _usable(productions: list[Production]) -> dict[str, list[Production]]:
    """By name, the productions that derive some text."""
    symbols = {symbol for production in productions for symbol in production.symbols}
    productive = deriving(productions, filter(is_terminal, symbols))
    usable: dict[str, list[Production]] = {}
    for production in productions:
        if productive.issuperset(production.symbols):
            usable.setdefault(production.name, []).append(production)
    return usable


class _Symbols(dict[str, tuple[Read, ...]]):
    """How each symbol is read. Rules and terminals are numbered as they are first asked for."""

    def __init__(self, nullable: set[str]) -> None:
        self._nullable = nullable
        self.names: list[str] = []
        self.terminals: Numbering[Terminal] = Numbering()
        self.terminals(EndOfInput())

    def reads(self, production: Production) -> tuple[Read, ...]:
        return tuple([read for symbol in production.symbols for read in self[symbol]])

    def __missing__(self, symbol: str) -> tuple[Read, ...]:
        if is_terminal(symbol):
            # 'New York' is two words of the text, and one leaf.
            first, *others = symbol[1:-1].split()
            self[symbol] = self._word(first, symbol[1:-1]), *map(self._word, others)
        else:
            self.names.append(symbol)
            rule = len(self.names)
            self[symbol] = (Read(Step.RULE, rule, empty=rule if symbol in self._nullable else -1),)
        return self[symbol]

    def _word(self, word: str, leaf: str | None = None) -> Read:
        terminal = self.terminals(Literal(word, (word,), whole_word=False, needs_space=True))
        return Read(Step.TOKEN, terminal, slot=NO_SLOT if leaf is None else CHILD, value=leaf)
