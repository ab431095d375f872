"""All the readings of one text: the front of the search."""

from collections.abc import Iterator
from typing import Any

from modelcc.errors import ParseError
from modelcc.forest.graph import Graph
from modelcc.forest.store import compare
from modelcc.forest.subforests import within
from modelcc.search.antecedents import antecedents_in
from modelcc.search.inquiry import Inquiry, Outcome
from modelcc.search.islands import Skeleton
from modelcc.search.packed import Packed
from modelcc.search.plans import Plan, first_trees, refined
from modelcc.search.refiner import Refiner
from modelcc.search.rounds import Rounds

_TREES_TO_TRY = 8
_LARGE = 100_000  # Nodes. Building such a tree several times would cost more than it can save.


class Results:
    """Raises `ParseError` if there is no reading. Call it inside `inquiry.searching()`.

    The list and the sums each have a search of their own, so that the order of tied readings
    does not depend on what was asked before.
    """

    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry = inquiry
        self._reaches: dict[Any, int] | None = None
        self._apply_filters()
        self._packed = Packed(inquiry, inquiry.parse.root) if inquiry.semantics.is_plain else None
        self._sums: Packed | tuple[int, float] | None = self._packed
        self._rest: Iterator[Outcome] | None = None
        self._found: list[Outcome] = []
        self._is_complete = False
        if inquiry.semantics.is_additive and not inquiry.semantics.is_plain:
            self._take_shortcut()
        self.get(0)

    def get(self, index: int) -> Outcome | None:
        while len(self._found) <= index and not self._is_complete:
            # An error leaves a search half-way through a step, so the next call starts anew.
            rest, self._rest = self._rest or self._new_outcomes(), None
            outcome = next(rest, None)
            self._rest, self._is_complete = rest, outcome is None
            self._found += [outcome] if outcome else []
        return self._found[index] if index < len(self._found) else None

    def count(self) -> int | float:
        sums = self._summed()
        return sums.count() if isinstance(sums, Packed) else sums[0]

    def log_total(self) -> float:
        sums = self._summed()
        return sums.log_total() if isinstance(sums, Packed) else sums[1]

    def graph(self) -> Graph | None:
        """All the readings as one forest, if the search could keep them so."""
        sums = self._summed()
        return sums.graph() if isinstance(sums, Packed) else None

    def _summed(self) -> Packed | tuple[int, float]:
        self._sums = self._sums or Plan(self.inquiry, self.inquiry.parse.root, self._reaches).sums()
        return self._sums

    def _new_outcomes(self) -> Iterator[Outcome]:
        """Leaves out those that were found already, each time that a search starts over."""
        search = self._packed or Plan(self.inquiry, self.inquiry.parse.root, self._reaches)
        last, tied = None, set[Any]()
        for outcome in _after_a_start(search.outcomes()):
            if outcome is None:
                last = self._found[-1] if self._found else None
                tied = {
                    self._signature(o)
                    for o in self._found
                    if last and compare(*o[:2], *last[:2]) == 0
                }
            elif last is None or not tied or compare(*outcome[:2], *last[:2]) > 0:
                yield outcome
            elif compare(*outcome[:2], *last[:2]) == 0:
                if (signature := self._signature(outcome)) in tied:
                    tied.remove(signature)
                else:
                    yield outcome

    def _signature(self, outcome: Outcome) -> Any:
        """What a reading is known by, whichever copy of the forest it comes from."""
        targets: tuple[Any, ...] = ()
        if self.inquiry.semantics.linked:
            draft = self.inquiry.draft(outcome.derivation, outcome.bindings)
            targets = tuple(draft.identity(site.chosen) for site in draft.sites)
        return self.inquiry.parse.store.spelled_out(outcome.derivation), targets

    def _take_shortcut(self) -> None:
        """Finds the first reading, or the only one, without the full search where it can."""
        parse = self.inquiry.parse
        if parse.is_ambiguous:
            if (first := self._quick_first()) is not None:
                self._found.append(first)
        elif (only := self._if_settled(parse.root)) is not None:
            self._found, self._is_complete, self._sums = [only], True, (1, -only.cost)

    def _if_settled(self, tree: int) -> Outcome | None:
        """A tree's reading, if no reference has a choice. Raises `ParseError` if it is none."""
        if self._reaches is not None:  # Some hooks' factors are in the forest's costs already.
            return None
        draft = self.inquiry.final_draft(tree)
        if not draft.is_settled():
            return None
        if (tally := draft.judge_all(False)).fault:
            raise tally.fault()
        outcome = self.inquiry.plain(tree)
        return outcome._replace(cost=outcome.cost + tally.cost)

    def _quick_first(self) -> Outcome | None:
        """Any reading bounds the best one, which then lies in a small part of the forest."""
        inquiry, root = self.inquiry, self.inquiry.parse.root
        is_large = inquiry.parse.store.node_count > _LARGE
        has_one_try = inquiry.beam or (is_large and not inquiry.semantics.implicit)
        best = None
        for tree in first_trees(inquiry, root, 1 if has_one_try else _TREES_TO_TRY):
            bound = inquiry.plain(tree)
            best = best or self._best_of(tree)
            if best and compare(*best[:2], *bound[:2]) <= 0:
                return best
            if best:
                break
        if best is None or inquiry.beam or (graph := inquiry.graph(root)).is_cyclic:
            return None
        return self._best_within(within(graph, best.cost))

    def _best_within(self, root: int) -> Outcome | None:
        """The best reading by its pronouns alone is the best of all if no other hook objects."""
        found = antecedents_in(self.inquiry, self.inquiry.graph(root))
        bound = found.best() if found else None
        outcome = self._best_of(bound.derivation) if bound else None
        if bound and outcome and compare(*outcome[:2], *bound[:2]) <= 0:
            return outcome
        return _first(Plan(self.inquiry, root, self._reaches).outcomes())

    def _best_of(self, tree: int) -> Outcome | None:
        reaches = None if self._reaches is None else dict(self._reaches)
        alone = Skeleton(self.inquiry, tree, [])
        try:
            return self._if_settled(tree) or _first(Rounds(self.inquiry, alone, reaches).outcomes())
        except ParseError:
            return None

    def _apply_filters(self) -> None:
        """Local hooks come before `prefer` and `composition`, but seldom make a difference there.

        So the filters go first, and the result stands if the hooks reject nothing in it.
        """
        inquiry, parse = self.inquiry, self.inquiry.parse
        if not parse.language.has_filters or not parse.is_ambiguous:
            return
        graph = parse.graph()
        if graph.is_cyclic or not (inquiry.semantics.local or inquiry.semantics.calculus):
            parse.apply_filters(graph)
            return
        try:
            pruner = parse.apply_filters(graph)
            if not pruner.has_dropped or (pruner.winners_remain() and self._hooks_reject_nothing()):
                return
        except ParseError:
            pass
        parse.fill_chart(keeps_all=True)
        refiner = refined(inquiry, parse.graph(), parse.root)
        refiner.complete()
        parse.root, self._reaches = refiner.root(), refiner.reaches
        parse.apply_filters(parse.graph())

    def _hooks_reject_nothing(self) -> bool:
        inquiry, parse = self.inquiry, self.inquiry.parse
        if not parse.is_ambiguous and inquiry.semantics.is_additive:
            draft = inquiry.draft(parse.root)
            if draft.judge_all(False).fault is None:
                return True
        refiner = Refiner(inquiry, parse.graph(), parse.root, recombines=True)
        return refiner.complete() and not refiner.has_rejected


def _after_a_start(outcomes: Iterator[Outcome | None]) -> Iterator[Outcome | None]:
    yield None
    yield from outcomes


def _first(outcomes: Iterator[Outcome | None]) -> Outcome | None:
    return next(filter(None, outcomes), None)
