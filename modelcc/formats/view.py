"""A parser's grammar, for people and other tools to read."""

from typing import Any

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

    def to_dot(self) -> str:
        """The class diagram in Graphviz's language; for a grammar file, which rule uses which."""
        return str(self._graph().source)

    def to_svg(self) -> str:
        """`to_dot`, drawn. Raises `Error` if Graphviz is missing or the graph is too large."""
        from modelcc.render.dot import as_svg

        return as_svg(self._graph())

    def to_railroad(self) -> str:
        """One SVG with a railroad diagram for each rule. It needs no Graphviz."""
        from modelcc.render.tracks import sheet

        return sheet(self._rules())

    def _repr_svg_(self) -> str | None:
        from modelcc.render.dot import unasked_svg

        return unasked_svg(self._graph)

    def _graph(self) -> Any:
        from modelcc.render.class_diagram import class_diagram
        from modelcc.render.rule_graph import rule_graph

        source = self._grammar.source
        is_file = isinstance(source, GrammarFile)
        return rule_graph(self._rules()) if is_file else class_diagram(source)

    def _rules(self) -> list[Any]:
        from modelcc.render.file_tracks import lark_rules, production_rules
        from modelcc.render.model_tracks import model_rules

        source = self._grammar.source
        if not isinstance(source, GrammarFile):
            return model_rules(source)
        if source.lark_text:
            return lark_rules(source.lark_text)
        return production_rules(source.start, source.productions, self._grammar.probabilities)
