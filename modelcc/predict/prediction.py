"""The reading that `Prefix.predict` gives."""

import math
from typing import NamedTuple, TypeVar

from modelcc.engine.parse import Parse
from modelcc.predict.frontier import Frontier, Session
from modelcc.predict.generator import Generator
from modelcc.predict.virtual import union_of, virtual_at
from modelcc.readings.explanation import Explanation
from modelcc.readings.forest import Reading
from modelcc.semantics.drafts import Draft
from modelcc.semantics.factors import factors_by_element
from modelcc.semantics.scopes import Known
from modelcc.text import Span

T = TypeVar("T", covariant=True)


class Derivation(NamedTuple):
    """The root of `parse`, in the chart of `session` as the text of `frontier` sees it.

    Attributes:
        unfinished: The blueprints of the elements that have begun and lack text, innermost first.
    """

    session: Session
    frontier: Frontier
    parse: Parse
    cost: float
    unfinished: list[int]


class Prediction(Reading[T]):
    """It is built at once, since its chart goes on growing. No hook and no setup runs on it."""

    def __init__(
        self, generator: Generator, derivation: Derivation, known: Known, log_total: float
    ) -> None:
        self.log_probability, self._log_total = 0.0 - derivation.cost, log_total
        self.derivation, parse = derivation, derivation.parse
        self.draft: Draft | None = None
        if generator.semantics.linked:
            self.draft = Draft(parse, generator.semantics, known, parse.root)
            _await_targets(self.draft, parse.span(len(parse.text), len(parse.text)))
        self._root = self.draft.root if self.draft else parse.build(parse.root)

    @property
    def score(self) -> float:
        return self.probability

    @property
    def confidence(self) -> float:
        """Its share of the prefix's probability."""
        return min(math.exp(self.log_probability - self._log_total), 1.0)

    def explain(self) -> Explanation:
        """The choices that it makes, before they are conditioned on the sentence ending."""
        session, frontier, parse, _, _ = self.derivation
        with session:
            session.store.move_origins(frontier.starts)  # Another prefix may have moved them since.
            by_element = factors_by_element(parse, parse.root)
        return Explanation(factor for factors in by_element for factor in factors)


def _await_targets(draft: Draft, end: Span) -> None:
    """A name that nothing has declared yet may still be."""
    for site in draft.sites:
        if site.fault and site.name:
            written = site.name.written
            draft.put(site, virtual_at(end, written.__name__, union_of(written.targets)))
