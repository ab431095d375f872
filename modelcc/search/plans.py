"""Chooses the cheapest exact way through one forest."""

from collections.abc import Iterator
from typing import Any

from modelcc.forest.graph import Graph
from modelcc.forest.ranking import Ranking
from modelcc.forest.subforests import ambiguous, elements_in, without
from modelcc.search import islands
from modelcc.search.antecedents import Antecedents, antecedents_in
from modelcc.search.inquiry import Inquiry, Outcome
from modelcc.search.packed import Packed
from modelcc.search.refiner import Refiner
from modelcc.search.rounds import Rounds
from modelcc.search.survey import Survey

# With more variants of one node than this, summaries are not keeping the forest small.
_MOST_VARIANTS = 1024
# Dropping names can leave others without a declaration. Whatever is left is found by the search.
_MOST_SURVEYS = 8


class Plan:
    """`reaches` has the hooks that look out, if the forest's costs include the local ones."""

    def __init__(self, inquiry: Inquiry, root: int, reaches: dict[Any, int] | None) -> None:
        self._inquiry, self._root, self._graph = inquiry, root, inquiry.graph(root)
        self._reaches = None if reaches is None else dict(reaches)
        semantics, present = inquiry.semantics, elements_in(self._graph)
        self._waits = bool(present & semantics.waiting)
        is_local = reaches is None and bool(present & semantics.local or semantics.calculus)
        self._refines = is_local and not self._graph.is_cyclic and bool(ambiguous(self._graph)[0])
        if not is_local and reaches is None:
            self._reaches = {}

    def outcomes(self) -> Iterator[Outcome | None]:
        """The readings, best first. After a `None`, they come again from the start."""
        if self._refines:
            refiner = refined(self._inquiry, self._graph, self._root)
            if not self._waits and not refiner.reaches:
                yield self._inquiry.plain(refiner.root())
                yield None
            affordable = (self._inquiry.parse.budget.limits.candidates or 1 << 30) // 256 + 1
            if not refiner.complete(min(_MOST_VARIANTS, affordable)):
                yield from self._lazily()
                return
            self._adopt(refiner)
        yield from self._search().outcomes()

    def sums(self) -> Packed | tuple[int, float]:
        if self._refines:
            refiner = refined(self._inquiry, self._graph, self._root)
            refiner.complete()
            self._adopt(refiner)
        search = self._search()
        if isinstance(search, Rounds):
            return search.totals(self._graph)
        return search if isinstance(search, Packed) else search.packed()

    def _adopt(self, refiner: Refiner) -> None:
        self._root, self._reaches = refiner.root(), refiner.reaches
        self._graph = self._inquiry.graph(self._root)

    def _lazily(self) -> Iterator[Outcome | None]:
        refiner = Refiner(self._inquiry, self._graph, self._root, recombines=False)
        skeleton = islands.whole(self._inquiry, refiner.root())
        beam = self._inquiry.beam if self._waits or refiner.reaches else None
        rounds = Rounds(self._inquiry, skeleton, refiner.reaches, trees=refiner.root, beam=beam)
        return rounds.outcomes()

    def _search(self) -> Packed | Antecedents | Rounds:
        inquiry, reaches = self._inquiry, self._reaches
        if reaches is not None and not reaches and not self._waits:
            return Packed(inquiry, self._root, self._graph)
        if self._graph.is_cyclic:
            return Rounds(inquiry, islands.whole(inquiry, self._root), reaches, beam=inquiry.beam)
        is_divisible = inquiry.semantics.is_additive and inquiry.beam is None
        if is_divisible and reaches == {} and ambiguous(self._graph)[0]:
            found = antecedents_in(inquiry, self._graph)
            if found and found.is_everything and found.best():
                return found
        skeleton, survey = self._surveyed()
        if not is_divisible and skeleton.islands:
            return Rounds(inquiry, islands.whole(inquiry, self._root), reaches, beam=inquiry.beam)
        return Rounds(inquiry, skeleton, reaches, survey)

    def _surveyed(self) -> tuple[islands.Skeleton, Survey | None]:
        """Drops the alternatives with names that nothing can declare."""
        surveys = 0
        while True:
            skeleton, keys = islands.split(self._inquiry, self._graph, self._root)
            if not skeleton.islands:
                return skeleton, None
            survey = Survey(self._inquiry, skeleton, keys, self._reaches or {})
            surveys += 1
            if survey.shares_scope:
                return islands.whole(self._inquiry, self._root), None
            if not survey.dead_links or surveys == _MOST_SURVEYS:
                return skeleton, survey
            self._root = without(self._graph, survey.dead_links)
            if self._root < 0:
                raise survey.error()
            self._graph = self._inquiry.graph(self._root)


def refined(inquiry: Inquiry, graph: Graph, root: int) -> Refiner:
    """Raises `ParseError` if the local hooks leave no tree."""
    refiner = Refiner(inquiry, graph, root, recombines=True)
    if refiner.root() < 0:
        raise refiner.fault()()
    return refiner


def first_trees(inquiry: Inquiry, root: int, number: int) -> Iterator[int]:
    """The best trees, by their costs in the forest. Only the later ones need it unpacked."""
    yield root
    inquiry.graph(root)
    ranking = Ranking(inquiry.parse.store)
    for index in range(1, number):
        if (tree := ranking.derivation(root, index, inquiry.parse.budget)) < 0:
            return
        yield tree
