"""`Prefix`: the beginning of a text, which can be fed more."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

from modelcc.engine.failure import parse_error
from modelcc.engine.parse import Parse
from modelcc.engine.stepping import Layer, Scanned
from modelcc.errors import LimitError, ParseError
from modelcc.grammar.data import Literal
from modelcc.predict import expectations
from modelcc.predict.expectations import END, Chance, Expected
from modelcc.predict.frontier import Frontier, Session, advanced, first_frontier
from modelcc.predict.generator import Generator
from modelcc.predict.names import declared_names
from modelcc.predict.prediction import Derivation, Prediction
from modelcc.predict.stacks import likeliest_stack
from modelcc.predict.virtual import Finisher
from modelcc.readings.forest import Reading
from modelcc.search.streams import log_sum
from modelcc.semantics.scopes import Known
from modelcc.text import shorten, window

T = TypeVar("T", covariant=True)

# Other continuations leave their sets in a shared chart. Past this many nodes, and several times
# its own, a prefix moves to a new one.
_MOST_FOREIGN_NODES, _TIMES_ITS_OWN = 200_000, 8


class Start(Generic[T]):
    """What the prefixes of one text share. `accepts` says whether hooks let a sentence stand."""

    def __init__(
        self, generator: Generator, known: Known, accepts: Callable[[str], bool] | None
    ) -> None:
        self.generator, self.known, self.accepts = generator, known, accepts

    def prefix(self, text: str) -> "Prefix[T]":
        session = Session(self.generator)
        return Prefix(self, session, first_frontier(session), (None, window(text).text))


class Prefix(Generic[T]):
    """It is immutable, so one prefix can be continued in many ways, also from several threads.

    Its probabilities are the constant ones, normalised at each choice, given that the sentence
    ends. Hooks and references play no part in them.
    """

    def __init__(self, start: Start[T], session: Session, before: Frontier, pieces: Any) -> None:
        self._start, self._generator, self._session = start, start.generator, session
        self._pieces = pieces  # A chain, so that feeding need not copy the text so far.
        with session:
            session.budget.check_length(before.length + len(pieces[1]))
            frontier = advanced(session, before, pieces[1])
        if frontier is None:
            raise self._error()
        self._frontier = frontier
        # The chart also has items whose every way to an end has probability 0.
        if self._generator.has_dead_ends and not (self._whole or self._begun):
            raise self._error()

    def feed(self, more: str) -> "Prefix[T]":
        """The prefix with more text. Raises `ParseError` if no sentence starts like that."""
        session, more = self._session, window(more).text
        most_nodes = _TIMES_ITS_OWN * self._frontier.checkpoint.size + _MOST_FOREIGN_NODES
        if not session.is_broken and session.store.node_count <= most_nodes:
            try:
                return Prefix(self._start, session, self._frontier, (self._pieces, more))
            except LimitError as error:
                if error.limit != "items":  # Those may be the other continuations'.
                    raise
        return self._start.prefix(self.text + more)

    @cached_property
    def text(self) -> str:
        pieces, earlier = [], self._pieces
        while earlier:
            earlier, piece = earlier
            pieces.append(piece)
        return "".join(reversed(pieces))

    @cached_property
    def complete(self) -> bool:
        """Whether the text is a sentence as it stands."""
        accepts = self._start.accepts
        return bool(self._endings) and (accepts is None or accepts(self.text))

    @cached_property
    def log_probability(self) -> float:
        """Of all the sentences that start with these whole tokens.

        If the text can only end in half a token, it is of those that start with one that fits.
        """
        return min(log_sum(chance.log_weight for chance in self._whole or self._begun), 0.0)

    def expected(self) -> list[Expected]:
        """What may come next, likeliest first. The probabilities sum to 1."""
        generator, grammar = self._generator, self._generator.language.grammar
        begun = self._begun
        if self._whole:  # Any word may be the start of a longer name, which is then no news.
            begun = [c for c in begun if isinstance(grammar.terminals[c.symbol], Literal)]
        following = [chance for chance in self._whole if chance.symbol != END]
        # The text cannot end inside a comment, but that may be all that is left to do after it.
        chances = [*following, *self._endings, *begun] or self._whole
        with self._session:
            due = expectations.of_symbols(self._session, self._frontier, generator.names)
        names = declared_names(generator, self._frontier, due, self._prediction()) if due else ()
        return expectations.listed(grammar, chances, names)

    def predict(self) -> Reading[T]:
        """The likeliest connected reading, with a `Virtual` for each thing that must still come."""
        return self._prediction()

    def __repr__(self) -> str:
        return f"<Prefix {shorten(self.text)!r}>"

    @cached_property
    def _whole(self) -> list[Chance]:
        with self._session:
            return list(expectations.after_whole_tokens(self._session, self._frontier))

    @cached_property
    def _begun(self) -> list[Chance]:
        with self._session:
            return list(expectations.inside_a_token(self._session, self._frontier))

    @cached_property
    def _endings(self) -> list[Chance]:
        if not self._generator.may_end_without_line_end:
            return [c for c in self._whole if c.symbol == END and c.open.opening.is_at_end]
        if self._session.is_broken:
            return self._start.prefix(self.text)._endings
        with self._session:
            return list(expectations.without_a_line_end(self._session, self._frontier))

    def _prediction(self) -> Prediction[T]:
        if self._session.is_broken:
            return self._start.prefix(self.text)._prediction()
        # This fills the cached properties that are read below. In Python 3.11 each has one lock for
        # all instances, and to wait for that while holding the session's would be a deadlock.
        log_total = self.log_probability
        with self._session:
            derivation = self._likeliest_derivation()
            return Prediction(self._generator, derivation, self._start.known, log_total)

    def _likeliest_derivation(self) -> Derivation:
        generator, session = self._generator, self._session
        session.store.move_origins(self._frontier.starts)
        text = window(self.text, references=generator.semantics.references)
        parse = Parse.of_store(generator.language, text, session.store)
        finisher = Finisher(generator, parse)
        layers, completions = self._last_layers(finisher), generator.completions.costs
        cost, stack = likeliest_stack(session.stepper.chart, generator.corners, completions, layers)
        parse.root = finisher.finished(stack)
        return Derivation(session, self._frontier, parse, cost, finisher.unfinished)

    def _last_layers(self, finisher: Finisher) -> list[Layer]:
        """Half a token is taken to be the likeliest one that it can become."""
        if self._whole:
            by_set = {chance.open.layer.first: chance.open.layer for chance in self._whole}
            return list(by_set.values())
        found, terminal, _ = max(self._begun, key=lambda chance: chance.log_weight)
        virtual = finisher.virtual_token(terminal)
        token = Scanned(terminal, found.opening.origin, self._frontier.length, value=virtual)
        return [self._session.step([token], token.end)]

    def _error(self) -> ParseError:
        language = self._generator.language
        try:
            Parse(language, window(self.text), False)
        except ParseError as error:
            return error
        return parse_error(language.program, window(self.text), self._session.budget, 0)
