"""The declared names that fit where a reference is due."""

import math
from collections.abc import Iterator
from typing import Any

from modelcc.derive.spelling import Speller
from modelcc.model.records import Definition, Delimited, Written
from modelcc.model.tree import span_of
from modelcc.predict.expectations import Chance
from modelcc.predict.frontier import Frontier
from modelcc.predict.generator import Generator
from modelcc.predict.prediction import Prediction
from modelcc.predict.virtual import lacks_text
from modelcc.semantics.drafts import Draft
from modelcc.semantics.scopes import Scope, parts_of


def declared_names(
    generator: Generator, frontier: Frontier, due: list[Chance], prediction: Prediction[Any]
) -> Iterator[tuple[str, int, float]]:
    """Each with its start and the logarithm of its weight: together, that of a new name."""
    if (draft := prediction.draft) is None:
        return
    speller = Speller(generator.language)
    for found, symbol, weight in due:
        start = found.opening.start
        scopes = _qualifying_scopes(draft, start)
        if scopes is None:
            scopes = _scope_at(generator, draft, prediction.derivation.unfinished, start).visible()
        names = dict.fromkeys(
            speller.name(written, target)
            for written in generator.names[symbol]
            for target in _targets(draft, written, scopes)
        )
        typed = frontier.tail[start - frontier.offset :]
        fitting = [name for name in names if name and name.startswith(typed) and name != typed]
        weight += math.log(generator.masses.of_symbol(symbol)) - math.log(len(fitting) or 1)
        yield from ((name, start, weight) for name in fitting)


def _targets(draft: Draft, written: Written, scopes: list[Scope]) -> Iterator[Any]:
    for keys, number in draft.resolver.declared(written, scopes):
        target = draft.resolver.target(number)
        if not any(lacks_text(getattr(target, member)) for member in keys.members):
            yield target


def _qualifying_scopes(draft: Draft, start: int) -> list[Scope] | None:
    """If a name at `start` goes on with a path, the scopes that the path so far leads to."""
    for site in draft.sites:
        if site.name is None or not site.name.written.is_path:
            continue
        last = parts_of(site.name)[-1]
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
