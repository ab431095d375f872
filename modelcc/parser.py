"""`generate` and `Parser`: the front that joins the model, the grammar and the engine."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from modelcc.collector import collector_paused
from modelcc.engine.lattice import LexicalGraph
from modelcc.engine.parse import Language, Parse
from modelcc.errors import AmbiguityError, Error, ModelError, ParseError
from modelcc.files import read_text
from modelcc.grammar.compiler import compile_model
from modelcc.grammar.data import Grammar
from modelcc.limits import Budget, Limits
from modelcc.model.checks import calculus_of, skip_regexes
from modelcc.model.hierarchy import Syntax
from modelcc.model.labelled import Tree
from modelcc.model.reader import read_model
from modelcc.readings.ambiguity import check_no_tie
from modelcc.readings.best import best_root
from modelcc.readings.forest import Forest, Reading
from modelcc.search.inquiry import Inquiry
from modelcc.semantics.roles import Semantics
from modelcc.semantics.scopes import Known
from modelcc.text import Span, window
from modelcc.uncertainty import Calculus, Probability

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from modelcc.formats.view import GrammarView
    from modelcc.learn.agreements import Agreement
    from modelcc.predict.oracle import Oracle
    from modelcc.predict.prefix import Prefix
    from modelcc.recover.recovery import Recovery
    from modelcc.tools.checking import Report

T = TypeVar("T", covariant=True)
Root = TypeVar("Root")


def generate(
    model: type[Root],
    /,
    *,
    syntax: Syntax | None = None,
    skip: str | re.Pattern[str] | Sequence[str | re.Pattern[str]] | None = r"\s+",
    ignore_case: bool = False,
    uncertainty: Calculus[Any] | type[Calculus[Any]] | None = None,
    weights: str | os.PathLike[str] | None = None,
    beam: int | None = None,
    limits: Limits | None = None,
) -> "Parser[Root]":
    """A parser for a class, its subclasses, and all that they hold.

    Args:
        model: The root class.
        syntax: Annotations by class or by `(class, "member")`, which replace those of their kind.
        skip: What is skipped before each token: a regex, several, or `None`.
        ignore_case: Whether literals match in any letter case.
        uncertainty: How factors combine into a score, if not as probabilities.
        weights: A file that `save_weights` wrote for this model and syntax.
        beam: Tries references, and hooks that look beyond their element, on only this many of the
            best trees. Results may then miss readings; without it they are exact.
        limits: Bounds on the work of each call.

    Raises:
        ModelError: The classes do not describe a language.
    """
    regexes = skip_regexes(skip if isinstance(skip, list | tuple) else [skip], "generate(skip=)")
    records = read_model(model, syntax or {})
    grammar = compile_model(records, regexes, ignore_case)._replace(source=records)
    if not (beam is None or (type(beam) is int and beam > 0)):
        raise ModelError("generate(beam=)", f"{beam!r} is not a number of trees", "give 1 or more")
    calculus = calculus_of(uncertainty or Probability, "generate(uncertainty=)")
    return Parser(_weighted(grammar, weights), _limits(limits, "generate"), calculus, beam)


def load(
    path: str | os.PathLike[str],
    encoding: str = "utf-8",
    *,
    start: str | None = None,
    weights: str | os.PathLike[str] | None = None,
    limits: Limits | None = None,
) -> "Parser[Tree]":
    """A parser for a `.lark` file, or for NLTK's `.cfg` or `.pcfg`. No code in it is run.

    Args:
        start: The rule of the root, if not the file's own.
        weights: A file that `save_weights` wrote for this grammar.
        limits: Bounds on the work of each call.

    Raises:
        ModelError: The file is no grammar, or uses something that cannot be honoured.
        OSError: It cannot be read.
    """
    from modelcc.formats.loading import load_grammar

    with collector_paused():
        grammar = load_grammar(os.fspath(path), encoding, start)
        kind = _LarkParser if grammar.source.lark_text else _NltkParser
        return kind(_weighted(grammar, weights), _limits(limits, "load"), Probability(), None)


def _limits(given: Limits | None, call: str) -> Limits:
    if not isinstance(given, Limits | None):
        raise ModelError(f"{call}(limits=)", f"{given!r} is not a Limits", "give Limits(...)")
    return given or Limits()


def _weighted(grammar: Grammar, path: str | os.PathLike[str] | None) -> Grammar:
    if path is None:
        return grammar
    from modelcc.learn.weights import with_saved_weights

    return with_saved_weights(grammar, path)


class Parser(Generic[T]):
    """Reads texts into objects. It is immutable, thread-safe, re-entrant and picklable."""

    __slots__ = ("__weakref__", "_arguments", "_beam", "_language", "_oracle", "_semantics")

    def __init__(
        self, grammar: Grammar, limits: Limits, calculus: Calculus[Any], beam: int | None
    ) -> None:
        self._arguments = grammar, limits, calculus, beam
        self._language = Language(grammar, limits)
        self._semantics, self._beam = Semantics(grammar, calculus), beam
        self._oracle: Oracle | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    def __repr__(self) -> str:
        return f"<Parser for {self._language.grammar.rules[0].name}>"

    @property
    def grammar(self) -> "GrammarView":
        """What it reads: `str()` gives EBNF, and `to_lark()` exports."""
        from modelcc.formats.view import GrammarView

        return GrammarView(self._language.grammar)

    def parse(
        self, text: str, known: Iterable[Any] = (), *, start: int = 0, end: int | None = None
    ) -> T:
        """The root of the best reading.

        References can also find the `known` elements, and those inside them. With `start` or
        `end`, only that part is read, but spans and errors index the whole text.

        Raises:
            ParseError: The text has no reading.
            AmbiguityError: Two readings tie for first, and the model has no probabilities.
            LimitError: The work passes one of the parser's `Limits`.
        """
        language, semantics = self._language, self._semantics
        parse = Parse(
            language, window(text, start, end, semantics.references), language.has_filters
        )
        if not semantics.is_trivial:
            return best_root(Inquiry(parse, Known(known, semantics), self._beam))  # type: ignore[no-any-return]
        if parse.store.has_merges:
            if language.has_filters and parse.is_ambiguous:
                parse.apply_filters(parse.graph())
            if not (parse.is_weighted or semantics.has_estimators):
                check_no_tie(parse)
        return parse.build(parse.root)  # type: ignore[no-any-return]

    def parse_file(
        self, path: str | os.PathLike[str], encoding: str = "utf-8", known: Iterable[Any] = ()
    ) -> T:
        """Like `parse`. Line ends are kept as they are, and errors name the file."""
        try:
            return self.parse(read_text(path, encoding, self._language.limits), known)
        except ParseError as error:
            error.path = os.fspath(path)
            raise

    def parse_all(
        self, text: str, known: Iterable[Any] = (), *, start: int = 0, end: int | None = None
    ) -> Forest[T]:
        """All the readings. Raises `ParseError` if there is none, and never `AmbiguityError`."""
        part = window(text, start, end, self._semantics.references)
        return Forest(self._inquiry(part, Known(known, self._semantics)))

    def _inquiry(self, text: Span, known: Known) -> Inquiry:
        return Inquiry(Parse(self._language, text, keeps_all=True), known, self._beam)

    def parse_many(
        self, texts: Iterable[str], executor: "Executor | None" = None
    ) -> Iterator[T | Error]:
        """What `parse` gives for each text, or the error that it raises: lazily, and in order.

        An executor's workers get the parser once each, and the texts a few batches at a time.
        """
        from modelcc.batches import mapped

        if isinstance(texts, str):
            raise TypeError("parse_many takes several texts; put this one in a list")
        return mapped(self.parse, texts, executor)

    def find(self, text: str, known: Iterable[Any] = ()) -> Iterator[Reading[T]]:
        """The best reading of each leftmost longest sentence inside free text."""
        from modelcc.tools.finding import find

        whole = window(text, references=self._semantics.references)
        given = Known(known, self._semantics)
        return find(self._language, whole, lambda part: Forest(self._inquiry(part, given)))

    def recover(
        self, text: str, known: Iterable[Any] = (), *, start: int = 0, end: int | None = None
    ) -> "Recovery[T]":
        """Like `parse`, but it goes on after each error, and returns them all with what it read."""
        from modelcc.recover.recovery import recover

        part, given = window(text, start, end, self._semantics.references), list(known)
        return recover(
            self._language,
            self._semantics,
            part,
            given,
            lambda: self.parse(text, given, start=start, end=end),
        )

    def unparse(self, element: object, known: Iterable[Any] = (), *, check: bool = True) -> str:
        """Text that parses back to an equal element, with brackets added where they are needed.

        Raises:
            UnparseError: There is none. Without `check`, the text is not parsed to make sure.
        """
        from modelcc.unparse.unparsing import unparse

        given = list(known)
        read_back = (lambda text: self.parse(text, given)) if check else None
        return unparse(self._language, self._semantics, element, given, read_back)

    def check(self) -> "Report":
        """Unreachable and empty classes, overlapping tokens, and the shortest ambiguous texts."""
        from modelcc.tools.checking import check

        known, generator = Known((), self._semantics), self._predicting().generator
        return check(self._language, generator, lambda text: self._inquiry(window(text), known))

    def scan(self, text: str) -> LexicalGraph:
        """All the tokens of a text, whether or not the grammar can use them."""
        budget = Budget(self._language.limits)
        budget.check_length(window(text).end)
        return LexicalGraph(self._language.program, text, budget)

    def fit(
        self,
        examples: Iterable[Any],
        *,
        smoothing: float = 0.1,
        iterations: int | None = None,
        known: Iterable[Any] = (),
        progress: Callable[[int, int], object] | None = None,
    ) -> Self:
        """A new parser, with the probability of each choice learned from examples.

        Args:
            examples: Elements and `(text, element)` pairs are counted. In a pair, a function that
                says whether a root is the right one may stand for the element. Plain texts go
                through expectation maximisation.
            smoothing: Added to the count of each option. With 0, what was never seen is ruled out.
            iterations: Passes over the plain texts; by default until they gain little, up to 30.
            progress: Called with the number of examples done, and the most that there will be.

        Raises:
            ExampleError: It lists every example that does not fit the model.
        """
        from modelcc.learn.fitting import Fitting

        grammar, limits, calculus, beam = self._arguments
        fitting = Fitting(grammar, limits, known, smoothing, progress)
        return type(self)(fitting.run(examples, iterations), limits, calculus, beam)

    def with_weights(self, path: str | os.PathLike[str]) -> Self:
        """A new parser with the weights that `save_weights` wrote for this one's model."""
        grammar, limits, calculus, beam = self._arguments
        return type(self)(_weighted(grammar, path), limits, calculus, beam)

    def save_weights(self, path: str | os.PathLike[str]) -> None:
        """Writes what `fit` has learned, for `generate(..., weights=path)`."""
        from modelcc.learn.weights import save

        save(self._language.grammar, path)

    def agreements(self, examples: Iterable[Any], *, chance: float = 0.01) -> "list[Agreement]":
        """The pairs of members whose summaries agree in every example, too often to be `chance`.

        An example is an element, a `(text, element)` pair, or a text, whose best reading counts.
        """
        from modelcc.learn.agreements import find_agreements

        if isinstance(examples, str):
            raise TypeError("agreements takes several examples; put this one in a list")
        return find_agreements(self._language.grammar, self._roots(examples), chance)

    def _roots(self, examples: Iterable[Any]) -> Iterator[Any]:
        budget = Budget(self._language.limits)
        for example in examples:
            budget.check()
            match example:
                case str():
                    yield self.parse(example)
                case [str(), root] | root:
                    yield root

    def prefix(self, text: str = "", known: Iterable[Any] = ()) -> "Prefix[T]":
        """The beginning of a sentence. Raises `ParseError` if no sentence starts like that."""
        return self._predicting().prefix(text, list(known))

    def sample(
        self, seed: int | None = None, known: Iterable[Any] = (), *, max_tokens: int = 10_000
    ) -> T:
        """A random root that meets the constraints, drawn by the constant probabilities.

        Raises:
            LimitError: Draw after draw was too long, or was ruled out by a hook or a reference.
        """
        return self._predicting().sample(seed, max_tokens, list(known))  # type: ignore[no-any-return]

    def _predicting(self) -> "Oracle":
        if self._oracle is None:
            from modelcc.predict.oracle import Oracle

            self._oracle = Oracle(self._language, self._semantics, self._beam)
        return self._oracle


class _NltkParser(Parser[Tree]):
    """Words a tie in the grammar's labels, since all its elements are of one class."""

    __slots__ = ()

    def parse(
        self, text: str, known: Iterable[Any] = (), *, start: int = 0, end: int | None = None
    ) -> Tree:
        try:
            return super().parse(text, start=start, end=end)
        except AmbiguityError:
            from modelcc.formats.ties import labelled_tie

            first, second = self.parse_all(text, start=start, end=end).top(2)
            raise labelled_tie(first.root, second.root) from None


class _LarkParser(Parser[Tree]):
    """In Lark's notation priorities and the order of alternatives settle every tie."""

    __slots__ = ()

    def parse(
        self, text: str, known: Iterable[Any] = (), *, start: int = 0, end: int | None = None
    ) -> Tree:
        parse = Parse(self._language, window(text, start, end), False)
        if self._language.grammar.weights or not parse.is_ambiguous:
            return parse.build(parse.root)  # type: ignore[no-any-return]
        from modelcc.formats.ties import first_written

        parse.fill_chart(keeps_all=True)
        return parse.build(first_written(self._ranked(parse)))  # type: ignore[no-any-return]

    def parse_all(
        self, text: str, known: Iterable[Any] = (), *, start: int = 0, end: int | None = None
    ) -> Forest[Tree]:
        parse = Parse(self._language, window(text, start, end), keeps_all=True)
        return Forest(Inquiry(self._ranked(parse), Known(known, self._semantics), None))

    def _ranked(self, parse: Parse) -> Parse:
        from modelcc.formats.ties import rank_by_priority

        if self._language.grammar.source.has_priorities and not self._language.grammar.weights:
            rank_by_priority(parse)
        return parse
