"""Verb valence: how likely each verb is to take each argument frame.

The frames are those of Connine et al. (1984) with one more for quotations, as in Jurafsky's report
on probabilistic valence. A verbal phrase shows only what follows its verb, so the estimator sums
over the frames that could lie behind that: "was seen" looks like "has slept".
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Flag, auto
from functools import reduce
from pathlib import Path
from typing import Any, Self, TypeAlias

import attrs

from modelcc import ModelError, Syntax, fold, probability, span, summary, unread
from modelcc.languages import roles, xbar
from modelcc.languages.language import combined
from modelcc.languages.storage import Format, is_count, is_text, list_of, table_of


class Slot(Flag):
    """The kinds of argument. A set of them is all that a frame depends on."""

    NONE = 0
    NP = auto()
    SECOND_NP = auto()
    PP = auto()
    INFINITIVE = auto()
    FOR_INFINITIVE = auto()
    WH = auto()
    THAT = auto()
    GERUND = auto()
    BARE_INFINITIVE = auto()
    QUOTE = auto()
    ADJECTIVE = auto()
    PASSIVE = auto()


# The first row whose slots are all there names the frame.
_FRAMES = [
    ("passive", Slot.PASSIVE),
    ("quote", Slot.QUOTE),
    ("perception", Slot.BARE_INFINITIVE),
    ("perception", Slot.NP | Slot.GERUND),
    ("NP inf-S", Slot.NP | Slot.INFINITIVE),
    ("NP wh-S", Slot.NP | Slot.WH),
    ("NP that-S", Slot.NP | Slot.THAT),
    ("inf-S PP", Slot.FOR_INFINITIVE),
    ("inf-S PP", Slot.INFINITIVE | Slot.PP),
    ("inf-S", Slot.INFINITIVE),
    ("wh-S", Slot.WH),
    ("that-S", Slot.THAT),
    ("verb-ing", Slot.GERUND),
    ("other", Slot.ADJECTIVE),
    ("NP NP", Slot.SECOND_NP),
    ("NP PP", Slot.NP | Slot.PP),
    ("NP", Slot.NP),
    ("PP", Slot.PP),
    ("0", Slot.NONE),
]
FRAMES = (
    *("0", "PP", "inf-S", "inf-S PP", "wh-S", "that-S", "verb-ing", "perception", "NP", "NP NP"),
    *("NP PP", "NP inf-S", "NP wh-S", "NP that-S", "other", "passive", "quote"),
)
"""In the order of the report's columns."""

_FRAME_COUNTS = table_of(is_count, keys=FRAMES.__contains__)
FORMAT = Format(
    version=1,
    fields={
        "frames": table_of(_FRAME_COUNTS),
        "lemmas": table_of(is_text),
        "participles": list_of(is_text),
        "shown": table_of(_FRAME_COUNTS, keys=FRAMES.__contains__),
    },
    remedy="count the frames again",
)

_SLOTS: dict[type, Slot] = {
    xbar.Object: Slot.NP,
    xbar.IndirectObject: Slot.NP,
    xbar.Oblique: Slot.PP,
    xbar.Predicative: Slot.ADJECTIVE,
}
_OPENING = 40  # Characters of a clause that are enough to hold its first word.
_PRIOR_COUNT = 10.0

Table: TypeAlias = Mapping[str, Mapping[str, int]]
ClauseSlot: TypeAlias = Callable[[str, bool], Slot]
"""A language's way to class a clause, from its text and whether its subject lies outside it."""


def with_slot(slots: Slot, slot: Slot) -> Slot:
    return slots | slot | (Slot.SECOND_NP if Slot.NP in slots & slot else Slot.NONE)


def frame_of(slots: Slot) -> str:
    return next(frame for frame, needed in _FRAMES if needed in slots)


def _as_set(forms: Iterable[str]) -> frozenset[str]:
    return frozenset(forms)


@attrs.frozen
class Valence:
    """What was counted from a treebank.

    Attributes:
        frames: For each lemma, the count of each frame.
        lemmas: The lemma of each verb form, in lower case.
        participles: The forms that can be passive.
        shown: For each frame, how often what follows the verb looks like each frame.
    """

    frames: Table
    lemmas: Mapping[str, str]
    participles: frozenset[str] = attrs.field(converter=_as_set)
    shown: Table

    def distribution(self, lemma: str | None = None) -> dict[str, float]:
        """P(frame | lemma), drawn towards that of all verbs, which an unknown lemma gets."""
        totals = {frame: sum(self.shown.get(frame, {}).values()) + 0.5 for frame in FRAMES}
        counts, everything = self.frames.get(lemma or "", {}), sum(totals.values())
        total = sum(counts.values()) + _PRIOR_COUNT
        return {
            frame: (counts.get(frame, 0) + _PRIOR_COUNT * totals[frame] / everything) / total
            for frame in FRAMES
        }

    def odds(self, form: str) -> dict[str, float]:
        """For each frame as shown, how much likelier it is after this form than after any verb."""
        can_be_passive = form in self.participles
        own = self._as_shown(self.lemmas.get(form), can_be_passive)
        return {frame: own[frame] / p for frame, p in self._as_shown(None, can_be_passive).items()}

    def _as_shown(self, lemma: str | None, can_be_passive: bool) -> dict[str, float]:
        weights = Counter[str]()
        for frame, p in self.distribution(lemma).items():
            if can_be_passive or frame != "passive":
                looks = self.shown.get(frame) or {frame: 1}
                total = sum(looks.values())
                weights.update({look: p * count / total for look, count in looks.items()})
        return {frame: weight / weights.total() for frame, weight in weights.items()}

    def save(self, path: Path) -> None:
        content = attrs.asdict(self, recurse=False)
        FORMAT.save(path, content | {"participles": sorted(self.participles)})

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**FORMAT.load(path))


class Estimator:
    """Marks down a verbal phrase whose frame is rarer with its verb than with verbs at large.

    The grammar already pays for the frame itself, so the factor is the ratio of the two
    probabilities, to the power of `weight`, and at most 1.
    """

    def __init__(self, valence: Valence, clause_slot: ClauseSlot, weight: float) -> None:
        if not weight >= 0:
            raise ModelError("valence", f"the weight is {weight!r}", "give 0 or more")
        self._valence, self._clause_slot, self._weight = valence, clause_slot, weight
        self._factors: dict[str, dict[str, float]] = {}

    def frame_probability(self, phrase: xbar.VerbalPhrase) -> float:
        form = phrase.verb.text.lower()
        if form not in self._valence.lemmas or not isinstance(phrase.verb, xbar.Verb):
            return 1.0
        if (factors := self._factors.get(form)) is None:
            odds = self._valence.odds(form).items()
            factors = self._factors[form] = {f: min(r, 1.0) ** self._weight for f, r in odds}
        return factors.get(frame_of(reduce(self._step, phrase.complements, Slot.NONE)), 1.0)

    def _step(self, slots: Slot, dependent: xbar.Dependent) -> Slot:
        return with_slot(slots, self._slot(dependent))

    def _slot(self, dependent: xbar.Dependent) -> Slot:
        """All readings of a span have its text, so this need not look inside the complement."""
        if not isinstance(dependent, xbar.ClausalObject | xbar.OpenClause):
            return _SLOTS.get(type(dependent), Slot.NONE)
        place = span(dependent)
        opening = place.part(0, min(place.end - place.start, _OPENING)).text
        return self._clause_slot(opening, isinstance(dependent, xbar.OpenClause))

    def added_to(self, syntax: Syntax, beside: Sequence[Any] = ()) -> Syntax:
        """A new syntax with this estimator, and the promises that keep its search polynomial.

        Args:
            beside: Hooks of the syntax that read nothing after a head. They and this estimator
                join each other's promises. With any other hook, the promises lapse.
        """
        own, hooks = [self.frame_probability], [self.frame_probability, *beside]
        found: Syntax = {
            place: [_shared(each, hooks) for each in row] for place, row in syntax.items()
        }
        complements = xbar.VerbalPhrase, "complements"
        found[complements] = [a for a in found.get(complements, ()) if not _is_unread(a)]
        added: Syntax = {
            xbar.VerbalPhrase: [probability(self.frame_probability)],
            complements: [fold(self._step, Slot.NONE, only_for=hooks)],
            (xbar.VerbalPhrase, "modifiers"): [unread(only_for=own)],
            xbar.AfterHead: [summary(self._slot, only_for=hooks)],
        }
        for cls in roles.subclasses(xbar.AfterHead):
            added[cls, "complement"] = [unread(only_for=hooks)]
        return combined(found, added)


def _is_unread(annotation: object) -> bool:
    return isinstance(annotation, type(unread))


def _shared(annotation: Any, hooks: list[Any]) -> Any:
    """A promise to some of these hooks, made to them all."""
    named = getattr(annotation, "only_for", None)
    if not named or any(hook not in hooks for hook in named):
        return annotation
    if isinstance(annotation, summary):
        return summary(annotation.function, only_for=hooks)
    if isinstance(annotation, fold):
        return fold(annotation.step, annotation.initial, only_for=hooks)
    return unread(only_for=hooks)
