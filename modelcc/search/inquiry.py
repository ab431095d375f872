"""What all the parts of one search share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

from modelcc.collector import collector_slowed
from modelcc.engine.parse import Parse
from modelcc.forest.graph import Graph
from modelcc.semantics.drafts import Draft
from modelcc.semantics.scopes import Known
from modelcc.semantics.summaries import Summaries


class Outcome(NamedTuple):
    """A reading: a tree, and the target of each reference that has several candidates."""

    cost: float
    rank: int
    derivation: int
    bindings: Mapping[Any, Any] = {}


class Inquiry:
    def __init__(self, parse: Parse, known: Known, beam: int | None) -> None:
        self.parse, self.known, self.semantics, self.beam = parse, known, known.semantics, beam
        self.summaries = Summaries()

    @contextmanager
    def searching(self) -> Iterator[None]:
        """For a search: it remembers summaries, and spares a large one the full collections."""
        with self.summaries.in_use(), collector_slowed() if self.parse.is_large else nullcontext():
            yield

    def draft(self, derivation: int, bindings: Mapping[Any, Any] | None = None) -> Draft:
        return Draft(self.parse, self.semantics, self.known, derivation, bindings)

    def final_draft(self, derivation: int, bindings: Mapping[Any, Any] | None = None) -> Draft:
        return Draft(self.parse, self.semantics, self.known, derivation, bindings, is_final=True)

    def graph(self, root: int) -> Graph:
        return Graph(self.parse.store, [root], self.parse.budget)

    def plain(self, derivation: int) -> Outcome:
        _, _, cost, rank = self.parse.store.node(derivation)
        return Outcome(cost, rank, derivation)
