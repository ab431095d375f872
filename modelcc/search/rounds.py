"""The search with whole trees, for references and for the hooks that the refiner cannot run.

The constants and local hooks bound a tree's score, so each group's trees are tried in that order
until the best reading so far beats the next bound. A whole tree takes linear time to build, so
one serves all the groups: round k has each group's k-th tree.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import count, islice, takewhile
from typing import Any

from attrs import frozen

from modelcc.forest import sums
from modelcc.forest.graph import Graph
from modelcc.forest.ranking import Ranking
from modelcc.search.groups import Groups
from modelcc.search.inquiry import Inquiry, Outcome
from modelcc.search.islands import Island, Skeleton
from modelcc.search.streams import Listed, Nested, Option, Product, Stream
from modelcc.search.survey import Survey
from modelcc.search.units import units_of
from modelcc.search.verdicts import Binding, scored_whole, verdicts
from modelcc.semantics.context import LookedOut
from modelcc.semantics.drafts import Draft

_FREE_ROUNDS = 4
_ELEMENT_WEIGHT, _ROUND_OVERHEAD = 5, 50  # In candidates, which then take about equally long.
_HINT = (
    "let hooks read less than context.root, context.graph and context.parent, "
    "put a @summary above references, make the model less ambiguous, "
    "search only the best trees with generate(..., beam=k)"
)


@frozen
class _Pick:
    top: int
    derivation: int


class _Regrouped(Exception):
    """Islands that were searched apart have turned out to share a hook."""


class Rounds:
    """Args:
    reaches: The hooks known to look out, if the local ones are in the forest's costs already.
    trees: Gives the k-th tree or -1, in place of the forest's own, for a single island.
    """

    def __init__(
        self,
        inquiry: Inquiry,
        skeleton: Skeleton,
        reaches: dict[Any, int] | None,
        survey: Survey | None = None,
        trees: Callable[[int], int] | None = None,
        beam: int | None = None,
    ) -> None:
        self._inquiry, self._skeleton, self._survey = inquiry, skeleton, survey
        self._skips_local, self._reaches = reaches is not None, {} if reaches is None else reaches
        self._groups = survey.groups if survey else Groups(len(skeleton.islands))
        if survey is None:
            self._groups.join(range(len(skeleton.islands)))
        self._base = inquiry.plain(skeleton.root)
        self._islands = [Listed(islice(self._trees(i, trees), beam)) for i in skeleton.islands]
        self._has_own_trees = trees is None and beam is None
        self._start()

    def _start(self) -> None:
        members, semantics = self._groups.members(), self._inquiry.semantics
        self._round = cache(self._new_round)
        self._picks = {
            g: Product([self._islands[i] for i in found]) for g, found in members.items()
        }
        # Under another calculus, only a monotone one makes the refiner's scores bounds.
        is_bound = semantics.is_additive or (semantics.is_monotone and self._skips_local)
        searched = [
            Nested(picks, partial(self._expand, g), is_bound) for g, picks in self._picks.items()
        ]
        fixed = Nested(Listed([Option()]), partial(self._expand, None))
        self._searched = Product([fixed, *searched])
        self._all = Product([self._searched, *(self._islands[i] for i in self._groups.free())])

    def _trees(self, island: Island, trees: Callable[[int], int] | None) -> Iterator[Option]:
        parse, best = self._inquiry.parse, self._inquiry.plain(island.top)
        if trees is None:
            ranking = Ranking(parse.store, island.bottom)
            trees = partial(ranking.derivation, island.top, budget=parse.budget)
        for derivation in takewhile(lambda found: found >= 0, map(trees, count())):
            tree = self._inquiry.plain(derivation)
            picks = () if derivation == island.top else _Pick(island.top, derivation)
            yield Option(tree.cost - best.cost, tree.rank - best.rank, picks)

    def _expand(self, group: int | None, index: int, _: Option) -> Stream:
        return self._round(index)(group)

    def _new_round(self, index: int) -> Callable[[int | None], Stream]:
        """The options within one tree, by group; `None` has those that depend on no island."""
        options = [picks.get(index) or Option() for picks in self._picks.values()]
        derivation = self._compose(Option(choice=[option.choice for option in options]))
        draft = self._inquiry.draft(derivation)
        draft.reaches, draft.skips_local = self._reaches, self._skips_local
        if index >= _FREE_ROUNDS:
            work = _ELEMENT_WEIGHT * draft.outline.count + _ROUND_OVERHEAD
            self._inquiry.parse.budget.spend(work, _HINT)
        if not self._inquiry.semantics.is_additive:
            owner = next(iter(self._picks), None)
            whole = scored_whole(self._inquiry, draft, derivation, _HINT)
            return lambda group: whole if group == owner else Listed([Option()])
        return self._by_group(draft)

    def _by_group(self, draft: Draft) -> Callable[[int | None], Stream]:
        changes, joined = self._groups.changes, cache(self._groups.join)
        by_group = defaultdict(list)
        afar = self._survey.island_for if self._survey else lambda _: None
        for unit in units_of(draft, self._skeleton, afar):
            island = self._groups.join(map(joined, filter(None, unit.islands)))  # type: ignore[arg-type]
            if self._skeleton.islands:
                island = self._groups.settle(map(draft.site_identity, unit.sites), island)
            by_group[None if island is None else self._groups.of(island)].append(unit)
        if self._groups.changes != changes:
            raise _Regrouped
        budget = self._inquiry.parse.budget
        return cache(
            lambda group: Product([verdicts(draft, u, budget, _HINT) for u in by_group[group]])
        )

    def _compose(self, option: Option) -> int:
        picks = (found for found in option.decisions() if isinstance(found, _Pick))
        return self._skeleton.compose({pick.top: pick.derivation for pick in picks})

    def outcomes(self) -> Iterator[Outcome | None]:
        """The readings, best first. After a `None`, they come again from the start."""
        while True:
            try:
                for option in self._all:
                    bindings = (found for found in option.decisions() if isinstance(found, Binding))
                    cost, rank = self._base.cost + option.cost, self._base.rank + option.rank
                    targets = dict(binding.identities() for binding in bindings)
                    yield Outcome(cost, rank, self._compose(option), targets)
                if self._all.get(0) is None and self._all.fault is not None:
                    raise self._all.fault()
                return
            except (_Regrouped, LookedOut):
                self._start()
                yield None

    def totals(self, graph: Graph | None) -> tuple[int, float]:
        """The number of readings, and the logarithm of their sum."""
        if graph and graph.is_cyclic and self._has_own_trees:
            self._inquiry.parse.budget.spend(math.inf, _HINT)
        counts = sums.counts(graph) if graph and self._has_own_trees else None
        while True:
            try:
                if graph and counts:
                    self._refuse_hopeless(graph, counts)
                number, log_total = self._searched.count(), self._searched.log_total()
                break
            except (_Regrouped, LookedOut):
                self._start()
        if graph and counts and self._groups.free():
            logs = sums.log_totals(graph)
            for island in (self._skeleton.islands[free] for free in self._groups.free()):
                top, bottom = graph.vertex_of(island.top), graph.vertex_of(island.bottom)
                number *= counts[top] // counts[bottom]
                log_total += logs[top] - logs[bottom] + self._inquiry.plain(island.top).cost
                log_total -= self._inquiry.plain(island.bottom).cost
        return number, log_total - self._base.cost

    def _refuse_hopeless(self, graph: Graph, counts: list[int]) -> None:
        """Every tree of a group has to be tried, so too many of them is known at once."""
        budget = self._inquiry.parse.budget
        for members in self._groups.members().values():
            islands = [self._skeleton.islands[member] for member in members]
            trees = math.prod(
                counts[graph.vertex_of(i.top)] // counts[graph.vertex_of(i.bottom)] for i in islands
            )
            if (trees - _FREE_ROUNDS) * _ROUND_OVERHEAD > (budget.limits.candidates or math.inf):
                budget.spend(math.inf, _HINT)
