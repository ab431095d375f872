"""A probabilistic parser generator in which typed classes are the grammar."""

from modelcc.engine.lattice import LexicalGraph, LexicalToken
from modelcc.errors import (
    AmbiguityError,
    DivergenceError,
    Error,
    LimitError,
    ModelError,
    ParseError,
)
from modelcc.lexicon import Lexicon
from modelcc.limits import Limits
from modelcc.memory import COMPILED
from modelcc.model.annotations import (
    NEWLINE,
    Annotation,
    abstract,
    associativity,
    composition,
    flag,
    free_order,
    omit,
    optional,
    pattern,
    position,
    prefer,
    prefix,
    priority,
    probability,
    repeat,
    separator,
    skip,
    suffix,
)
from modelcc.model.element import Element, span
from modelcc.model.hierarchy import Syntax
from modelcc.parser import Parser, generate
from modelcc.readings.explanation import Explanation, Factor
from modelcc.readings.forest import Forest, Reading
from modelcc.readings.tree import walk
from modelcc.render.json import format_json
from modelcc.render.outline import format_tree
from modelcc.text import Match, Matcher, Span

__version__ = "0.1.0"

__all__ = [
    "COMPILED",
    "NEWLINE",
    "AmbiguityError",
    "Annotation",
    "DivergenceError",
    "Element",
    "Error",
    "Explanation",
    "Factor",
    "Forest",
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
    "Reading",
    "Span",
    "Syntax",
    "abstract",
    "associativity",
    "composition",
    "flag",
    "format_json",
    "format_tree",
    "free_order",
    "generate",
    "omit",
    "optional",
    "pattern",
    "position",
    "prefer",
    "prefix",
    "priority",
    "probability",
    "repeat",
    "separator",
    "skip",
    "span",
    "suffix",
    "walk",
]
