"""The learned scorer, as matchers and table estimators over the X-bar model."""

import re
from bisect import bisect_right
from collections import defaultdict
from functools import lru_cache, partial
from typing import Any

import numpy as np

from modelcc import (
    Match,
    Matcher,
    Scores,
    Syntax,
    arc_table,
    head,
    head_table,
    pattern,
    probability,
    setup,
    span,
)
from modelcc.languages import roles, xbar
from modelcc.languages.analysis import HEADS, LEVELS, THRESHOLD, Analysis, Groups, Matches
from modelcc.languages.contractions import Contractions
from modelcc.languages.dependencies import Arc, arcs_of
from modelcc.languages.network import Array, Network
from modelcc.languages.spelling import pieces
from modelcc.languages.threads import one_thread
from modelcc.languages.treebank import ROOT

# Dependency trees do not say how far a coordination reaches, so like goes with like.
_UNLIKE_CONJUNCT = 0.05
_REMEMBERED_SENTENCES = 16
_RIGHTWARD = ("conj", "appos", "flat", "fixed", "goeswith")  # They always follow their head.
_NONE: dict[int, tuple[Match, ...]] = {}


class Scorer:
    """Runs the network once for each sentence. Calling it gives the sentence's `Scores`."""

    def __init__(
        self,
        network: Network,
        word: re.Pattern[str],
        contractions: Contractions,
        anaphors: frozenset[str],
        threshold: float = THRESHOLD,
    ) -> None:
        self._arguments = network, word, contractions, anaphors, threshold
        self._network, self._word, self._contractions = network, word, contractions
        self._anaphors, self._threshold = anaphors, threshold
        self._groups = Groups(network)
        self._masks: dict[tuple[str, type, bool], Array] = {}
        self._analysis = lru_cache(_REMEMBERED_SENTENCES)(self._analyse)
        self._matches = lru_cache(_REMEMBERED_SENTENCES)(self._match)

    def __reduce__(self) -> tuple[Any, ...]:
        return Scorer, self._arguments

    def __call__(self, text: str) -> Scores:
        analysis = self._analysis(text)
        with one_thread:
            return analysis.scores() if analysis else Scores([], defaultdict(list))

    def matcher(self, cls: type[xbar.Word]) -> Matcher:
        """The tokens of a word class, with the probability of its tag in their sentence."""
        tag = cls.__name__ if cls is xbar.IndependentPronoun else xbar.TAGS[cls]
        return partial(Scorer._tokens, self, tag)

    def _tokens(self, tag: str, text: str, start: int) -> tuple[Match, ...]:
        return self._matches(text).get(tag, _NONE).get(start, ())

    def syntax(self) -> Syntax:
        found: Syntax = defaultdict(list)
        for word_class in xbar.WORD_CLASSES:
            found[word_class].append(pattern(self.matcher(word_class)))
        for cls in roles.phrase_classes():
            for name in roles.member_names(cls):
                table = roles.MEMBERS.get(name)
                if name == getattr(cls, "HEAD", None):
                    found[cls, name].append(head)
                elif table:
                    found[cls, name].append(arc_table(self, table))
                for needed in (name, f"has {table}"):
                    if needed in HEADS or needed in LEVELS:
                        found[cls].append(head_table(self, needed))
        for cls in [*roles.FUNCTIONS, *roles.RESIDUES]:
            found[cls].append(head_table(self, cls.__name__))
        found[xbar.Sentence] += [head_table(self, "root"), setup(self.label)]
        found[xbar.Stray].append(head_table(self, "stray"))
        found[xbar.UnlikeConjunct].append(probability(_UNLIKE_CONJUNCT))
        return dict(found)

    def _analyse(self, text: str) -> Analysis | None:
        words = pieces(text, self._word, self._contractions)
        with one_thread:
            return Analysis(self._network, self._groups, words, self._threshold) if words else None

    def _match(self, text: str) -> Matches:
        analysis = self._analysis(text)
        found = analysis.matches() if analysis else {}
        pronouns, independent = found.get("PRON", {}), {}
        for start, (match,) in list(pronouns.items()):
            if match.value.lower() not in self._anaphors:
                independent[start] = pronouns.pop(start)
        return found | {xbar.IndependentPronoun.__name__: independent}

    def label(self, sentence: xbar.Sentence) -> None:
        """Gives each word the likeliest relation that fits the head and the place that it got."""
        place, arcs = span(sentence), arcs_of(sentence)
        analysis = self._analysis(place.text)
        assert analysis is not None
        words = _numbers(analysis, arcs, place.start)
        heads = [
            word if arc.head == ROOT else words[arc.head]
            for word, arc in zip(words, arcs, strict=True)
        ]
        with one_thread:
            scores = self._network.label(analysis.encoding, np.array(words), np.array(heads))
        scores += np.array([self._mask(arc) for arc in arcs])
        for arc, best in zip(arcs, scores.argmax(1).tolist(), strict=True):
            arc.word.label = self._network.relations[best]

    def _mask(self, arc: Arc) -> Array:
        """What to add to the score of each relation, to rule out those that the place does."""
        key = arc.member, arc.holder, arc.word.__class__ is xbar.Punctuation
        if key not in self._masks:
            self._masks[key] = (-1000 * self._faults(*key)).astype(np.float32)
        return self._masks[key]

    def _faults(self, member: str, holder: type, is_mark: bool) -> Array:
        """Graded, so that a place with no fitting relation still gets a valid one."""
        groups, relations = self._groups, [r.partition(":")[0] for r in self._network.relations]
        allowed = groups.by_role.get(roles.MEMBERS.get(member, ""))
        allowed = groups.by_function.get(holder, 1) if allowed is None else allowed
        is_backward = np.isin(relations, _RIGHTWARD) & (member in ("modifiers", "links"))
        is_invalid = is_backward | (np.isin(relations, "punct") != is_mark)
        is_wrong_about_root = np.isin(relations, "root") == bool(member)
        faults: Array = 1 - allowed + 2 * is_invalid + 4 * is_wrong_about_root
        return faults


def _numbers(analysis: Analysis, arcs: list[Arc], offset: int) -> list[int]:
    """The head word of each token, as the network counts. Names get their parts on the way."""
    if len(arcs) == len(analysis.pieces):
        return list(range(len(arcs)))
    starts = [piece.start + offset for piece in analysis.pieces]
    names = {(name.first, name.last): name for name in analysis.names}
    found = []
    for arc in arcs:
        place = span(arc.word)
        first, last = (max(bisect_right(starts, at) - 1, 0) for at in (place.start, place.end - 1))
        if name := names.get((first, last)):
            arc.word.parts = analysis.names[name]
        found.append(name.head if name else first)
    return found
