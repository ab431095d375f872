"""The reading that `Prefix.predict` gives."""

import math
from functools import cached_property
from typing import Any, TypeVar

from modelcc.engine.parse import Parse
from modelcc.predict.generator import Generator
from modelcc.predict.virtual import union_of, virtual_at
from modelcc.readings.explanation import Explanation
from modelcc.readings.forest import Reading
from modelcc.semantics.drafts import Draft
from modelcc.semantics.factors import factors_by_element
from modelcc.semantics.scopes import Known

T = TypeVar("T", covariant=True)


class Prediction(Reading[T]):
    """It is built at once, since its chart goes on growing. No hook and no setup runs on it."""

    def __init__(
        self, generator: Generator, parse: Parse, known: list[Any], cost: float, log_total: float
    ) -> None:
        self.log_probability, self._log_total = 0.0 - cost, log_total
        self._parse, self._end = parse, parse.span(len(parse.text), len(parse.text))
        self.draft: Draft | None = None
        self.unfinished: list[int] = []  # As in `Finisher`.
        if generator.semantics.linked:
            self.draft = Draft(
                parse, generator.semantics, Known(known, generator.semantics), parse.root
            )
            self._await_targets(self.draft)
        self.root = self.draft.root if self.draft else parse.build(parse.root)

    def _await_targets(self, draft: Draft) -> None:
        """A name that nothing has declared yet may still be."""
        for site in draft.sites:
            if site.fault and site.name:
                written = site.name.written
                draft.put(site, virtual_at(self._end, written.__name__, union_of(written.targets)))

    @property
    def score(self) -> float:
        return self.probability

    @property
    def confidence(self) -> float:
        """Its share of the prefix's probability."""
        return min(math.exp(self.log_probability - self._log_total), 1.0)

    def explain(self) -> Explanation:
        """The choices that it makes, before they are conditioned on the sentence ending."""
        return Explanation(self._explanation)

    @cached_property
    def _explanation(self) -> list[Any]:
        return [f for factors in factors_by_element(self._parse, self._parse.root) for f in factors]
