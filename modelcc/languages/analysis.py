"""What the network makes of one sentence, as tokens and tables for the chart.

The network gives each word a distribution over heads, and each arc one over relations. Summed by
role, those are the probabilities that a member holds a word. What is improbable becomes 0, which
keeps the chart small.
"""

from typing import TypeAlias

import numpy as np

from modelcc import Match, Scores
from modelcc.languages import roles
from modelcc.languages.names import Name, names_in
from modelcc.languages.network import Array, Network
from modelcc.languages.spelling import Piece
from modelcc.languages.treebank import ROOT, Token

Matches: TypeAlias = dict[str, dict[int, tuple[Match, ...]]]
"""By tag and start."""

THRESHOLD = 2e-3
"""For a short sentence. It grows with the square of the length, to hold the chart's size."""

# The network is overconfident. This makes the English development set far likelier.
_TEMPERATURE = 1.7
_SHORT = 5
_HIGHEST_THRESHOLD = 0.05
# Up to each of these lengths, a word keeps one more tag and head, however improbable, so that a
# constraint leaves it a choice.
_ROOMY = (8, 12)
_WIDENED_HEADS = 3  # For a word whose likeliest arc does not fit into a tree.
# Beyond each word's best, a sentence keeps only so many tags and arcs. That bounds the chart where
# the network has no opinion, as on a list of words.
_SPARE_TAGS, _SPARE_ARCS = 25, 50
_LIKELY_ROLE = 0.2  # An arc that is kept keeps such a role, however improbable the arc is.
_LAST_RESORT = 1e-12
_SPLIT_NAME = 0.1  # A name's words, read apart, say nothing that the name does not.
_LOOSE_LINK = 0.01  # The same for a conjunction that is read inside its conjunct.

_OPENERS = ("preposition", "subordinator", "copula")
_LEVELS = ("subject", *_OPENERS, "conjunct")
_ARC_TABLES = (*_LEVELS, "link", "dependent")
_MINOR_TAGS = ("ADP", "SCONJ", "PART", "CCONJ", "DET", "PUNCT")
_TAG_GROUPS = {
    "preposition": ("ADP",),
    "subordinator": ("ADP", "SCONJ", "PART"),
    "copula": ("AUX",),
    "conjunction": ("CCONJ",),
    "minor": _MINOR_TAGS,
}

HEADS = {
    "noun": ("NOUN", "PROPN", "PRON", "NUM", "SYM", "X"),
    "verb": ("VERB", "AUX"),
    "adjective": ("ADJ",),
    "adverb": ("ADV", "INTJ"),
    "word": _MINOR_TAGS,
}
LEVELS = {f"has {name}": name for name in _LEVELS}
"""Tables of the words that can head each phrase. They spare the chart guesses that must fail."""

_ROLES = list(roles.RELATIONS)
_FUNCTIONS = [*roles.FUNCTIONS, *roles.RESIDUES]


class Groups:
    """The matrices that sum a network's tags and relations into what the grammar tells apart."""

    def __init__(self, network: Network) -> None:
        member = [[roles.has_role(each, role) for role in _ROLES] for each in network.relations]
        self.roles = np.array(member, np.float32)
        tags = [[tag in group for group in _TAG_GROUPS.values()] for tag in network.tags]
        self.tags = np.array(tags, np.float32)
        self.heads = np.array([[tag in own for own in HEADS.values()] for tag in network.tags])
        columns = dict(zip(_ROLES, self.roles.T, strict=True))
        functions = [columns[role] for role in roles.FUNCTIONS.values()]
        functions += [1 - sum(columns[role] for role in own) for own in roles.RESIDUES.values()]
        self.functions = np.array(functions, np.float32).T
        self.by_role = columns
        self.by_function = dict(zip(_FUNCTIONS, self.functions.T, strict=True))


def softmax(scores: Array) -> Array:
    """Of each row."""
    weights: Array = np.exp((scores - scores.max(1, keepdims=True)) / _TEMPERATURE)
    weights /= weights.sum(1, keepdims=True)
    return weights


class Analysis:
    """`names` has the runs of words that may also be one token, each with its own tree."""

    def __init__(
        self, network: Network, groups: Groups, pieces: list[Piece], threshold: float
    ) -> None:
        self.pieces, self._network, self._groups = pieces, network, groups
        self._threshold = min(threshold * max(len(pieces) / _SHORT, 1) ** 2, _HIGHEST_THRESHOLD)
        forms = [piece.form[:100] for piece in pieces]
        self.encoding = network.encode(forms)
        self._tags = softmax(self.encoding.tags)
        self._arcs = softmax(self.encoding.arcs)
        self._best_tags = [network.tags[tag] for tag in self._tags.argmax(1).tolist()]
        self._best_heads: list[int] = self._arcs.argmax(1).tolist()
        self._closing = roles.closing_start(forms, self._best_tags)
        self.names = self._names()
        self._choices = 1 + sum(len(pieces) <= length for length in _ROOMY)
        self._has_tag = self._tags >= self._floors(np.sort(self._tags), _SPARE_TAGS)[:, None]

    def _names(self) -> dict[Name, tuple[Token, ...]]:
        tags, heads = self._best_tags, self._best_heads
        pairs = zip(tags, heads, strict=True)
        if not any(tags[head] == "PROPN" and tag in ("PROPN", "ADJ") for tag, head in pairs):
            return {}
        scores = self._network.label(self.encoding, np.arange(len(heads)), np.array(heads))
        relations = [self._network.relations[each] for each in scores.argmax(1).tolist()]
        tokens = [
            Token(piece.form, tags[i], ROOT if heads[i] == i else heads[i], relations[i])
            for i, piece in enumerate(self.pieces)
        ]
        return {name: name.parts(tokens) for name in names_in(tokens)}

    def matches(self) -> Matches:
        tags = self._tags
        found: Matches = {tag: {} for tag in self._network.tags}
        words, kept = np.nonzero(self._has_tag)
        chances = tags[words, kept].tolist()
        for word, tag, p in zip(words.tolist(), kept.tolist(), chances, strict=True):
            start, end, form = self.pieces[word]
            found[self._network.tags[tag]][start] = (Match(end, p, form),)
        for name in self.names:
            inner = [word for word in range(name.first, name.last + 1) if word != name.head]
            p = tags[name.first : name.last + 1].max(1).prod() * self._arcs[inner].max(1).prod()
            start, end = self.pieces[name.first].start, self.pieces[name.last].end
            found["PROPN"][start] = (*found["PROPN"].get(start, ()), Match(end, float(p)))
        return found

    def scores(self) -> Scores:
        size, closing = len(self.pieces), self._closing
        dependents, heads = self._candidates()
        arcs = self._arcs[dependents, heads]
        relations = softmax(self._network.label(self.encoding, dependents, heads))
        shares = self._shares(dependents, heads, arcs, relations)
        link, plain = shares[-2:]
        is_kept = (shares * arcs >= self._threshold) | (shares >= _LIKELY_ROLE)
        is_kept[-1] |= link >= _LIKELY_ROLE  # A link may turn out not to be outermost.
        members = np.zeros((len(_ARC_TABLES) + 1, size, size))
        members[:-1, heads, dependents] = np.minimum(shares * arcs, 1) * is_kept
        members[-1, :, closing:] = np.maximum(self._arcs[closing:].T, self._threshold)
        for name in self.names:
            word = name.last if name.first == name.head else name.first
            members[:, self._best_heads[word], word] *= _SPLIT_NAME
        tables = dict(zip([*_ARC_TABLES, "closing"], members, strict=True))
        tables |= self._functions(dependents, arcs * plain, relations)
        tables |= zip(HEADS, (self._has_tag @ self._groups.heads).T, strict=True)
        tables |= zip(LEVELS, members[: len(LEVELS)].max(2) > 0, strict=True)
        tables["root"] = np.maximum(self._arcs.diagonal(), _LAST_RESORT)
        tables["stray"] = np.full(size, _LAST_RESORT) * (np.arange(size) < closing)
        words = [(start, end) for start, end, _ in self.pieces]
        return Scores(words, tables, {(name.first, name.last): name.head for name in self.names})

    def _floors(self, ranked: Array, spare: int) -> Array:
        """The least probability that each word keeps, given its probabilities in rising order."""
        others = ranked[:, :-1][ranked[:, :-1] >= self._threshold]
        floor = np.sort(others)[-spare] if len(others) > spare else self._threshold
        floors: Array = np.minimum(ranked[:, -self._choices :][:, 0], floor)
        return floors

    def _candidates(self) -> tuple[Array, Array]:
        """The dependent and the head of each arc that is worth trying."""
        arcs = self._arcs[: self._closing, : self._closing].copy()
        np.fill_diagonal(arcs, 0)
        ranked = np.sort(arcs)
        floors = self._floors(ranked, _SPARE_ARCS)
        if self._choices == 1:  # A sure root needs no head.
            floors = np.maximum(floors, self._threshold)
        if misfits := _misfits(self._best_heads[: self._closing])[-_SPARE_ARCS // 2 :]:
            floors[misfits] = np.minimum(floors[misfits], ranked[misfits, -_WIDENED_HEADS:][:, 0])
        dependents, heads = np.nonzero(arcs >= np.maximum(floors, _LAST_RESORT)[:, None])
        return dependents, heads

    def _shares(self, dependents: Array, heads: Array, arcs: Array, relations: Array) -> Array:
        """The probability of each of `_ARC_TABLES`, given each arc."""
        role = dict(zip(_ROLES, (relations @ self._groups.roles).T, strict=True))
        tag = dict(zip(_TAG_GROUPS, (self._tags @ self._groups.tags).T, strict=True))
        is_before = dependents < heads
        is_comma = np.array([piece.form in roles.COMMAS for piece in self.pieces])[dependents]

        def opening(name: str) -> Array:
            share: Array = role[name] * tag[name][dependents] * is_before
            return share

        conjunct = role["conjunct"] * (1 - tag["minor"][heads]) * ~is_before
        levels = [role["subject"] * is_before, *map(opening, _OPENERS), conjunct]
        link = opening("conjunction") + role["punctuation"] * is_comma * is_before
        in_conjunct = np.bincount(dependents, arcs * conjunct, len(self.pieces))[heads]
        plain = 1 - sum(levels) - link * in_conjunct * (1 - _LOOSE_LINK)
        return np.array([*levels, link * (in_conjunct > self._threshold), plain]).clip(0)

    def _functions(self, dependents: Array, weights: Array, relations: Array) -> dict[str, Array]:
        """The probability of each function, given that a word is some head's plain dependent."""
        by_word = (np.arange(len(self.pieces))[:, None] == dependents) * (weights + _LAST_RESORT)
        by_word /= by_word.sum(1, keepdims=True) + _LAST_RESORT**2
        tables = np.minimum(by_word @ (relations @ self._groups.functions), 1).T
        tables *= tables >= self._threshold
        return {cls.__name__: table for cls, table in zip(_FUNCTIONS, tables, strict=True)}


def _misfits(heads: list[int]) -> list[int]:
    """The words that keep these heads from being a tree without crossing arcs.

    They are left over by shift and reduce, where a word takes its head once it has all its own
    dependents.
    """
    waiting, stack = [0] * len(heads), list[int]()
    for word, head in enumerate(heads):
        if head != word and head < len(heads):
            waiting[head] += 1
    for word in range(len(heads)):
        stack.append(word)
        while len(stack) > 1:
            left, right = stack[-2:]
            if heads[left] == right and not waiting[left]:
                waiting[heads[stack.pop(-2)]] -= 1
            elif heads[right] == left and not waiting[right]:
                waiting[heads[stack.pop()]] -= 1
            else:
                break
    return [] if len(stack) == 1 and heads[stack[0]] == stack[0] else stack
