"""Gives the references of a drawn tree something to refer to."""

import math
from functools import cache, partial
from typing import Any

from modelcc.derive.spelling import Speller
from modelcc.engine.parse import Parse
from modelcc.forest.recipes import Name
from modelcc.model.tree import span_of
from modelcc.predict.dice import Dice, pick_evenly
from modelcc.semantics.drafts import Draft, Site, Tally
from modelcc.semantics.factors import elements_of
from modelcc.semantics.scopes import parts_of


def choose_target(draft: Draft, site: Site, dice: Dice) -> bool:
    """For an implicit reference, by the weights that its hooks give the candidates."""
    weights = {}
    for target in site.candidates:
        draft.assign(site, target)
        tally = Tally()
        if draft.judge_site(site, tally) and (weight := math.exp(-tally.cost)):
            weights[target] = weight
    if weights:
        draft.assign(site, list(weights)[dice.pick(list(weights.values()))])
    return bool(weights)


def with_declared_names(parse: Parse, draft: Draft, dice: Dice) -> str | None:
    """The text, with each made-up name replaced by the key of something that it can refer to."""
    key_texts = _key_texts(parse, draft)
    speller = cache(partial(Speller, parse.language))  # Only known targets need one.
    pieces, end = [], 0
    for place, name, owner in _names_in_order(draft):
        written = parts_of(name)[-1].written  # A path is replaced by a name alone.
        visible = draft.resolver.declared(written, draft.scope_of[owner].visible())
        if not visible:
            return None
        _, target = visible[pick_evenly(dice, len(visible))]
        key_text = key_texts.get(target) or speller().name(written, draft.resolver.target(target))
        if key_text is None:
            return None
        pieces += [parse.text[end : place.start], key_text]
        end = place.end
    return "".join([*pieces, parse.text[end:]])


def _names_in_order(draft: Draft) -> list[tuple[Any, Name, int]]:
    """Each with its span and its owner."""
    names: list[Any] = [(span_of(s.name), s.name, s.owner) for s in draft.sites if s.name]
    return sorted(names, key=lambda found: found[0].start)


def _key_texts(parse: Parse, draft: Draft) -> dict[int, str]:
    """By element, its key members as they are written, from the first item to the last of each."""
    found = {}
    for index, element in enumerate(elements_of(parse, parse.root)):
        if (keys := draft.roles[element.number].keys) is None:
            continue
        own = [part for part in element.parts if part.edge.owner == element.number]
        members = [[part for part in own if part.edge.member == name] for name in keys.members]
        texts = [parse.text[parts[0].start : parts[-1].end] for parts in members if parts]
        found[index] = " ".join(texts)
    return found
