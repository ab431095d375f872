"""A probabilistic parser generator in which typed classes are the grammar."""

import importlib
from typing import TYPE_CHECKING, Any

from modelcc import uncertainty
from modelcc.engine.lattice import LexicalGraph, LexicalToken
from modelcc.errors import (
    AmbiguityError,
    DivergenceError,
    Error,
    ExampleError,
    LimitError,
    ModelError,
    ParseError,
    UnparseError,
)
from modelcc.lexicon import Lexicon
from modelcc.limits import Limits
from modelcc.memory import COMPILED
from modelcc.model.annotations import (
    NEWLINE,
    abstract,
    arc_table,
    associativity,
    calculus,
    composition,
    flag,
    free_order,
    head,
    head_table,
    indented,
    key,
    omit,
    optional,
    pattern,
    position,
    prefer,
    prefix,
    priority,
    probability,
    reference,
    repeat,
    scope,
    separator,
    skip,
    span_table,
    suffix,
)
from modelcc.model.base import Annotation
from modelcc.model.element import Element, span
from modelcc.model.hierarchy import Syntax
from modelcc.model.hooks import constraint, fold, setup, summary, unread
from modelcc.model.labelled import Token, Tree
from modelcc.model.tree import walk
from modelcc.parser import Parser, generate, load
from modelcc.readings.explanation import Explanation
from modelcc.readings.forest import Forest, Reading
from modelcc.render.json import format_json
from modelcc.render.outline import format_tree
from modelcc.semantics.context import Context, Reference
from modelcc.semantics.factors import Factor
from modelcc.text import Match, Matcher, Scores, Span

if TYPE_CHECKING:
    from modelcc.formats.view import GrammarView
    from modelcc.learn.agreements import Agreement
    from modelcc.predict.expectations import Expected
    from modelcc.predict.prefix import Prefix
    from modelcc.predict.virtual import Virtual
    from modelcc.recover.damage import Damaged
    from modelcc.recover.recovery import Recovery
    from modelcc.render.parse_graph import format_dot, format_svg
    from modelcc.tools.checking import Report
else:
    # Most programs only parse, and should not wait for these to be imported.
    _LATE = {
        "Agreement": "learn.agreements",
        "Expected": "predict.expectations",
        "GrammarView": "formats.view",
        "Prefix": "predict.prefix",
        "Report": "tools.checking",
        "Damaged": "recover.damage",
        "Recovery": "recover.recovery",
        "Virtual": "predict.virtual",
        "format_dot": "render.parse_graph",
        "format_svg": "render.parse_graph",
    }

    def __dir__() -> list[str]:
        return sorted({*globals(), *_LATE})

    def __getattr__(name: str) -> Any:
        if name not in _LATE:
            raise AttributeError(f"module 'modelcc' has no attribute {name!r}")
        return getattr(importlib.import_module(f"modelcc.{_LATE[name]}"), name)


__version__ = "0.1.0"

__all__ = [
    "COMPILED",
    "NEWLINE",
    "Agreement",
    "AmbiguityError",
    "Annotation",
    "Context",
    "Damaged",
    "DivergenceError",
    "Element",
    "Error",
    "ExampleError",
    "Expected",
    "Explanation",
    "Factor",
    "Forest",
    "GrammarView",
    "LexicalGraph",
    "LexicalToken",
    "Lexicon",
    "LimitError",
    "Limits",
    "Match",
    "Matcher",
    "ModelError",
    "ParseError",
    "Parser",
    "Prefix",
    "Reading",
    "Recovery",
    "Reference",
    "Report",
    "Scores",
    "Span",
    "Syntax",
    "Token",
    "Tree",
    "UnparseError",
    "Virtual",
    "abstract",
    "arc_table",
    "associativity",
    "calculus",
    "composition",
    "constraint",
    "flag",
    "fold",
    "format_dot",
    "format_json",
    "format_svg",
    "format_tree",
    "free_order",
    "generate",
    "head",
    "head_table",
    "indented",
    "key",
    "load",
    "omit",
    "optional",
    "pattern",
    "position",
    "prefer",
    "prefix",
    "priority",
    "probability",
    "reference",
    "repeat",
    "scope",
    "separator",
    "setup",
    "skip",
    "span",
    "span_table",
    "suffix",
    "summary",
    "uncertainty",
    "unread",
    "walk",
]
