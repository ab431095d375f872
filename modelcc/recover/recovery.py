"""Every error in a text, and what could be read around them."""

import re
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from attrs import frozen

from modelcc.collector import collector_paused
from modelcc.engine.parse import Language, Parse
from modelcc.errors import AmbiguityError, ParseError
from modelcc.forest.outline import Outline
from modelcc.model.tree import items_of, span_of
from modelcc.recover.damage import Damaged, Marker, damaged_at
from modelcc.recover.repairs import Repairer
from modelcc.semantics.drafts import Draft, Tally
from modelcc.semantics.roles import Semantics
from modelcc.semantics.scopes import Known, parts_of
from modelcc.semantics.summaries import Summaries
from modelcc.text import Span

T = TypeVar("T", covariant=True)

_WORD_OR_SIGN = re.compile(r"\w+|\S")


@frozen
class Recovery(Generic[T]):
    """What `recover` gives.

    Attributes:
        root: What could be parsed, with a `Damaged` for each part that could not; else `None`.
        errors: All of them, in the order of the text. With none, `root` is what `parse` gives.
    """

    root: T | None
    errors: list[ParseError]


def recover(
    language: Language,
    semantics: Semantics,
    window: Span,
    known: list[Any],
    parse: Callable[[], Any],
) -> Recovery[Any]:
    """`parse` reads the text in the usual way."""
    try:
        return Recovery(parse(), [])
    except ParseError as error:
        refusal = error
    repairer = Repairer(language, window)
    if repairer.root < 0:
        return Recovery(None, [damage.error for damage in repairer.damage])
    repaired = Parse.of_store(language, window, repairer.store)
    repaired.root = repairer.root
    with collector_paused():
        root, errors = _salvaged(repaired, repairer, semantics, known)
    if not errors or isinstance(refusal, AmbiguityError):
        errors.append(refusal)
    return Recovery(root, sorted(errors, key=lambda error: error.offset))


def _salvaged(
    parse: Parse, repairer: Repairer, semantics: Semantics, known: list[Any]
) -> tuple[Any, list[ParseError]]:
    errors = []
    if parse.language.has_filters and parse.is_ambiguous:
        try:
            parse.apply_filters(parse.graph())
        except ParseError as error:
            errors.append(error)
    if semantics.is_trivial:
        root = parse.build(parse.root, outline := Outline())
        outline.close()
    else:
        draft = Draft(parse, semantics, Known(known, semantics), parse.root)
        root, outline = draft.root, draft.outline
        # In an ambiguous text the faults of one tree need not be errors.
        faults = _link_errors(draft, repairer, parse.window)
        if not (faults or repairer.damage):
            faults = _hook_errors(draft)
        if not parse.is_ambiguous:
            errors += faults
    marker = Marker(outline, parse.window)
    errors += map(marker.marked, repairer.damage)
    marker.apply()
    return root, errors


def _link_errors(draft: Draft, repairer: Repairer, window: Span) -> list[ParseError]:
    """A name that stands in damaged text may have been declared there, and is no further error."""
    lost = " ".join(window.part(damage.start, damage.end).text for damage in repairer.damage)
    words = set(_WORD_OR_SIGN.findall(lost))
    errors = [draft.clash(*pair)() for pair in draft.clashes if not _lacks_a_name(draft, pair[1])]
    for site in draft.sites:
        if site.fault is None:
            continue
        place = span_of(site.name)
        is_lost = place and words.issuperset(_WORD_OR_SIGN.findall(place.text))
        parts = parts_of(site.name) if site.name else []
        if not (is_lost or any(_is_damaged(part.values) for part in parts)):
            errors.append(site.fault())
        if place:
            draft.put(site, damaged_at(place))
    return errors


def _lacks_a_name(draft: Draft, index: int) -> bool:
    """Whether an element's key is missing from the text, or that of a shared scope around it."""
    scopes = (scope.owner for scope in draft.scope_of[index].visible() if scope.owner >= 0)
    for owner in index, *scopes:
        role, element = draft.roles[draft.outline.entry(owner)[0]], draft.outline.elements[owner]
        names = role.keys.members if owner == index or role.is_shared else ()
        if _is_damaged(getattr(element, name, None) for name in names):
            return True
    return False


def _is_damaged(values: Iterable[Any]) -> bool:
    return any(isinstance(item, Damaged) for value in values for item in items_of(value))


def _hook_errors(draft: Draft) -> list[ParseError]:
    """An element is not judged if one inside it has failed, since its hooks may rely on that."""
    errors, spoilt = [], set[int]()
    with Summaries().in_use():
        for site in draft.sites:
            tally = Tally()
            if len(site.candidates) == 1 and not draft.judge_site(site, tally) and tally.fault:
                errors.append(tally.fault())
                spoilt.add(site.owner)
        for index in draft.outline.children_first() if draft.is_settled() else ():
            if index not in spoilt and not draft.judge(index, tally := Tally()) and tally.fault:
                errors.append(tally.fault())
                spoilt.add(index)
            if index in spoilt:
                spoilt.add(draft.outline.entry(index)[1])
    return errors
