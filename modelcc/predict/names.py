"""The declared names that fit where a reference is due."""

import math
from collections.abc import Iterator
from typing import Any

from modelcc.model.records import Definition, Delimited, Written
from modelcc.model.tree import span_of
from modelcc.predict.expectations import Chance
from modelcc.predict.frontier import Frontier
from modelcc.predict.generator import Generator
from modelcc.predict.prediction import Prediction
from modelcc.predict.targets import declared
from modelcc.predict.virtual import lacks_text
from modelcc.semantics.drafts import Draft
from modelcc.semantics.faults import spelled
from modelcc.semantics.scopes import Scope


def declared_names(
    generator: Generator, frontier: Frontier, due: list[Chance], prediction: Prediction[Any]
) -> Iterator[tuple[str, int, float]]:
    """Each with its start and the logarithm of its weight: together, that of a new name."""
    if (draft := prediction.draft) is None:
        return
    for found, symbol, weight in due:
        start = found.opening.start
        scopes = _qualifying_scopes(draft, start)
        if scopes is None:
            scopes = _scope_at(generator, draft, prediction.derivation.unfinished, start).visible()
        kinds = generator.names[symbol]
        names = dict.fromkeys(name for kind in kinds for name in _names(draft, kind, scopes))
        typed = frontier.tail[start - frontier.offset :]
        fitting = [name for name in names if name.startswith(typed) and name != typed]
        weight += math.log(generator.masses.of_symbol(symbol)) - math.log(len(fitting) or 1)
        yield from ((name, start, weight) for name in fitting)


def _names(draft: Draft, written: Written, scopes: list[Scope]) -> Iterator[str]:
    for keys, number in declared(draft.resolver, written, scopes):
        target = draft.resolver.target(number)
        if not any(lacks_text(getattr(target, member)) for member in keys.members):
            yield spelled(keys, target)


def _qualifying_scopes(draft: Draft, start: int) -> list[Scope] | None:
    """If a name at `start` goes on with a path, the scopes that the path so far leads to."""
    for site in draft.sites:
        if site.name is None or site.name.written.families:
            continue
        last = site.name.values[-1]
        place = span_of(last)
        if any(map(lacks_text, last.values)) or (place and place.end > start):
            scopes = draft.resolver.qualified(site.name, draft.scope_of[site.owner])
            if scopes is not None:
                return scopes
    return None


def _scope_at(generator: Generator, draft: Draft, unfinished: list[int], start: int) -> Scope:
    """The innermost one that reaches the end of the text, unless a delimiter has closed it."""
    last = draft.outline.entry(0)[3] if draft.outline.count else 0
    lacking = sum(draft.roles[number].is_scope for number in unfinished)
    inner = draft.resolver.top
    for owner, scope in draft.resolver.scopes.items():
        if owner < 0:
            continue
        number, _, begin, end = draft.outline.entry(owner)
        if end >= last and begin <= start:
            if lacking <= 0 and _has_suffix(generator.language.grammar.elements[number].definition):
                break
            inner, lacking = scope, lacking - 1
    return inner


def _has_suffix(definition: Definition) -> bool:
    shapes = [member.shape for member in definition.members[-1:]]
    return bool(definition.suffix) or any(isinstance(s, Delimited) and s.suffix for s in shapes)
