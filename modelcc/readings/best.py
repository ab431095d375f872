"""The best reading alone, for a model with hooks or references."""

from typing import Any

from modelcc.collector import collector_paused
from modelcc.forest.store import compare
from modelcc.readings.ambiguity import rivalry_error, tied_nodes
from modelcc.search.inquiry import Inquiry, Outcome
from modelcc.semantics.drafts import Draft


def best_root(inquiry: Inquiry) -> Any:
    is_weighted = inquiry.parse.is_weighted or inquiry.semantics.has_estimators
    if inquiry.parse.is_large:
        with collector_paused():  # Until the names and sites, which outnumber elements, are gone.
            root = _obvious_root(inquiry, is_weighted)
    else:
        root = _obvious_root(inquiry, is_weighted)
    if root is not None:
        return root
    with inquiry.searching():
        outcome = _searched(inquiry, is_weighted)
    return root_of(inquiry, outcome)


def _searched(inquiry: Inquiry, is_weighted: bool) -> Outcome:
    from modelcc.search.results import Results  # Most texts need no search, nor its import.

    if not inquiry.parse.store.keeps_all and inquiry.parse.is_ambiguous:
        inquiry.parse.fill_chart(keeps_all=True)
    results = Results(inquiry)
    first, second = results.get(0), None if is_weighted else results.get(1)
    assert first is not None
    if second and compare(first.cost, first.rank >> 32, second.cost, second.rank >> 32) == 0:
        raise rivalry_error(inquiry, first, second)
    return first


def _obvious_root(inquiry: Inquiry, is_weighted: bool) -> Any:
    """Of the best tree, if it is the only one, or if no hook takes anything from its lead."""
    parse, is_ambiguous = inquiry.parse, inquiry.parse.is_ambiguous
    if not inquiry.semantics.is_additive or (is_ambiguous and parse.language.has_filters):
        return None
    if is_ambiguous and not is_weighted and tied_nodes(parse):
        return None
    with inquiry.summaries.in_use():
        draft = inquiry.final_draft(parse.root)
        if not draft.is_settled():
            return None
        tally = draft.judge_all(False)
    if tally.fault and not is_ambiguous:
        raise tally.fault()
    return None if is_ambiguous and (tally.fault or tally.cost) else _handed_out(inquiry, draft)


def root_of(inquiry: Inquiry, outcome: Outcome) -> Any:
    if inquiry.semantics.is_trivial:
        return inquiry.parse.build(outcome.derivation)
    return _handed_out(inquiry, inquiry.final_draft(outcome.derivation, outcome.bindings))


def _handed_out(inquiry: Inquiry, draft: Draft) -> Any:
    if inquiry.semantics.has_setups:
        draft.set_up()
    return draft.root
