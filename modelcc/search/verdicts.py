"""The ways to choose the references of one unit in one tree, with what the hooks make of each."""

from collections.abc import Callable
from functools import cache
from typing import Any

from attrs import frozen

from modelcc.limits import Budget
from modelcc.search.inquiry import Inquiry
from modelcc.search.streams import Listed, Nested, Option, Product, Stream
from modelcc.search.units import Unit
from modelcc.semantics.drafts import Draft, Site, Tally
from modelcc.semantics.factors import combined, factors_by_element, with_estimates

_OVERHEAD = 5  # Of trying one choice of targets, in elements.


@frozen(eq=False)
class Binding:
    draft: Draft
    site: Site
    target: int

    def identities(self) -> tuple[Any, Any]:
        return self.draft.site_identity(self.site), self.draft.identity(self.target)


def verdicts(draft: Draft, unit: Unit, budget: Budget, hint: str) -> Stream:
    if unit.fault:
        return Listed([], unit.fault)
    targets = Product([_targets(draft, site) for site in unit.sites])

    def judge() -> Stream:
        tally = Tally()
        passes = all(draft.judge(index, tally) for index in unit.calls)
        return Listed([Option(tally.cost)] if passes else [], tally.fault)

    if not unit.calls:
        return targets
    return _for_each(targets, judge, len(unit.calls) + len(unit.sites), budget, hint)


def scored_whole(inquiry: Inquiry, draft: Draft, derivation: int, hint: str) -> Stream:
    """Under another calculus no factor stands alone. Costs are relative to the derivation's."""
    if fault := draft.first_fault():
        return Listed([], fault)
    draft.reaches, draft.skips_local = None, False
    constants, base = factors_by_element(inquiry.parse, derivation), inquiry.plain(derivation).cost

    def judge() -> Stream:
        tally = draft.judge_all(True)
        if tally.fault:
            return Listed([], tally.fault)
        factors = with_estimates(constants, draft, tally.factors)
        _, cost, fault = combined(draft, factors, inquiry.semantics.calculus)
        return Listed([] if fault else [Option(cost - base)], fault)

    open_sites = [site for site in draft.sites if len(site.candidates) > 1]
    targets = [
        Listed([Option(choice=Binding(draft, s, t)) for t in s.candidates]) for s in open_sites
    ]
    size, budget = draft.outline.count, inquiry.parse.budget
    return _for_each(Product(targets), judge, size, budget, hint, is_bound=False)


def _for_each(
    targets: Stream,
    judge: Callable[[], Stream],
    size: int,
    budget: Budget,
    hint: str,
    is_bound: bool = True,
) -> Stream:
    @cache
    def expand(index: int) -> Stream:
        budget.spend(size + _OVERHEAD if index else 0, hint)
        for binding in (targets.get(index) or Option()).decisions():
            binding.draft.assign(binding.site, binding.target)
        return judge()

    return Nested(targets, lambda index, _: expand(index), is_bound)


def _targets(draft: Draft, site: Site) -> Stream:
    options, fault = [], None
    for target in site.candidates:
        draft.assign(site, target)
        if draft.judge_site(site, tally := Tally()):
            options.append(Option(tally.cost, 0, Binding(draft, site, target)))
        fault = fault or tally.fault
    draft.assign(site, site.candidates[0])
    return Listed(sorted(options, key=lambda option: option.cost), fault)
