"""`generate` and `Parser`: the front that joins the model, the grammar and the engine."""

import os
import re
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from modelcc.engine.lattice import LexicalGraph
from modelcc.errors import ParseError
from modelcc.files import read_text
from modelcc.grammar.compiler import compile_model
from modelcc.grammar.data import Grammar
from modelcc.limits import Budget, Limits
from modelcc.model.checks import skip_regexes
from modelcc.model.hierarchy import Syntax
from modelcc.model.reader import read_model
from modelcc.readings.ambiguity import check_no_tie
from modelcc.readings.forest import Forest
from modelcc.readings.parse import Language, Parse
from modelcc.text import window

T = TypeVar("T", covariant=True)
Root = TypeVar("Root")


def generate(
    model: type[Root],
    /,
    *,
    syntax: Syntax | None = None,
    skip: str | re.Pattern[str] | Sequence[str | re.Pattern[str]] | None = r"\s+",
    ignore_case: bool = False,
    limits: Limits | None = None,
) -> "Parser[Root]":
    """A parser for a class, its subclasses, and all that they hold.

    Args:
        model: The root class.
        syntax: Annotations by class or by `(class, "member")`, which replace those of their kind.
        skip: What is skipped before each token: a regex, several, or `None`.
        ignore_case: Whether literals match in any letter case.
        limits: Bounds on the work of each call.

    Raises:
        ModelError: The classes do not describe a language.
    """
    regexes = skip_regexes(skip if isinstance(skip, list | tuple) else [skip], "generate(skip=)")
    grammar = compile_model(read_model(model, syntax or {}), regexes, ignore_case)
    return Parser(grammar, limits or Limits())


class Parser(Generic[T]):
    """Reads texts into objects. It is immutable, thread-safe, re-entrant and picklable."""

    __slots__ = ("__weakref__", "_language")

    def __init__(self, grammar: Grammar, limits: Limits) -> None:
        self._language = Language(grammar, limits)

    def __reduce__(self) -> tuple[Any, ...]:
        return Parser, (self._language.grammar, self._language.limits)

    def __repr__(self) -> str:
        return f"<Parser for {self._language.grammar.rules[0].name}>"

    def parse(self, text: str, *, start: int = 0, end: int | None = None) -> T:
        """The root of the best reading.

        With `start` or `end`, only that part is read, but spans and errors index the whole text.

        Raises:
            ParseError: The text has no reading.
            AmbiguityError: Two readings tie for first, and the model has no probabilities.
            LimitError: The work passes one of the parser's `Limits`.
        """
        parse = Parse(self._language, window(text, start, end), self._language.has_filters)
        if parse.store.has_merges:
            parse.apply_filters()
            if not parse.is_weighted:
                check_no_tie(parse)
        return parse.build(parse.root)  # type: ignore[no-any-return]

    def parse_file(self, path: str | os.PathLike[str], encoding: str = "utf-8") -> T:
        """Like `parse`. Line ends are kept as they are, and errors name the file."""
        try:
            return self.parse(read_text(path, encoding, self._language.limits))
        except ParseError as error:
            error.path = os.fspath(path)
            raise

    def parse_all(self, text: str, *, start: int = 0, end: int | None = None) -> Forest[T]:
        """All the readings. Raises `ParseError` if there is none, and never `AmbiguityError`."""
        parse = Parse(self._language, window(text, start, end), keeps_all=True)
        parse.apply_filters()
        return Forest(parse)

    def scan(self, text: str) -> LexicalGraph:
        """All the tokens of a text, whether or not the grammar can use them."""
        budget = Budget(self._language.limits)
        budget.check_length(window(text).end)
        return LexicalGraph(self._language.program, text, budget)
