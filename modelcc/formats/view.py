"""A parser's grammar, for people and other tools to read."""

from modelcc.formats.ebnf import model_as_ebnf, productions_as_ebnf
from modelcc.formats.lark_export import export
from modelcc.formats.productions import GrammarFile
from modelcc.grammar.data import Grammar


class GrammarView:
    """`str()` gives EBNF. A grammar that came from a `.lark` file gives that file's text."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar

    def __repr__(self) -> str:
        return f"<Grammar of {self._grammar.rules[0].name}>"

    def __str__(self) -> str:
        source = self._grammar.source
        if not isinstance(source, GrammarFile):
            return model_as_ebnf(source)
        return source.lark_text or productions_as_ebnf(source, self._grammar.probabilities)

    def to_lark(self) -> str:
        """A grammar for Lark's Earley parser. Its first comments say what it cannot express."""
        source = self._grammar.source
        if isinstance(source, GrammarFile) and source.lark_text:
            return source.lark_text
        return export(self._grammar)
