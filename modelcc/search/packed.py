"""The readings of a forest in which every derivation is a reading, at its own cost."""

import math
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

from modelcc.forest import sums
from modelcc.forest.graph import Graph
from modelcc.forest.ranking import Ranking
from modelcc.search.inquiry import Inquiry, Outcome


class Packed:
    """`bindings` has, for some links, the targets of the references that taking it decides."""

    def __init__(
        self,
        inquiry: Inquiry,
        root: int,
        graph: Graph | None = None,
        bindings: Mapping[int, Any] | None = None,
    ) -> None:
        self._inquiry, self._root, self._graph, self._bindings = inquiry, root, graph, bindings

    def graph(self) -> Graph:
        self._graph = self._graph or self._inquiry.graph(self._root)
        return self._graph

    def outcomes(self) -> Iterator[Outcome | None]:
        parse = self._inquiry.parse
        ranking = Ranking(parse.store)
        for index in count():
            if (derivation := ranking.derivation(self._root, index, parse.budget)) < 0:
                return
            outcome = self._inquiry.plain(derivation)
            if self._bindings:
                outcome = outcome._replace(bindings=self._decided(derivation, ranking))
            yield outcome
            self.graph()  # The best derivation needs none, but the ranking of the others does.

    def count(self) -> int | float:
        return math.inf if self.graph().is_cyclic else sums.counts(self.graph())[0]

    def log_total(self) -> float:
        return sums.log_totals(self.graph())[0]

    def _decided(self, derivation: int, ranking: Ranking) -> dict[Any, Any]:
        store, found, stack = self._inquiry.parse.store, {}, [derivation]
        while stack:
            state, link, _, _ = store.node(node := stack.pop())
            if state >= 0:
                found.update((self._bindings or {}).get(ranking.sources.get(node, link), ()))
                stack += store.link(link)[1:3]
        return found
