"""`Lexicon`: matchers that look words up in a table of counts.

Unknown words are guessed as in Brants' TnT tagger: the tags of rare words with the same shape,
refined by ever longer endings.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from numbers import Real
from typing import Any, Literal, TypeAlias

import attrs

from modelcc.errors import ModelError
from modelcc.text import Match, Matcher

Counts: TypeAlias = dict[str, float]
Matches: TypeAlias = dict[str, tuple[Match, ...]]

# `\w` leaves out the combining marks of these blocks, which would cut a decomposed word in two.
_LETTER = r"[\w\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f]"
_WORD = rf"(?<!{_LETTER}){_LETTER}+|(?!{_LETTER})\S"
_SPACE = re.compile(r"\s*")

_RARE = 3  # Words seen at most this often stand in for unknown ones.
_LONGEST_ENDING = 4
_BACK_OFF = 2.0  # How many words' worth of evidence a shorter ending brings to a longer one.
_OTHER_CASES = 2.0  # How many occurrences an entry's other spellings are worth, at most.
_UNKNOWN_COUNT = 0.5  # An unknown word is rarer than one that was seen once.
_CACHED_ENTRIES = 50_000
_LARGEST_COUNT = 1e100  # Sums and products of such counts still fit into a float.


class Lexicon:
    """Words with the number of times each was seen under each tag.

    An entry matches whole words only, and a space in it stands for any white space. A lexicon
    and its matchers can be pickled and shared between threads.

    Args:
        entries: Maps a word, or several, to its count for each tag.
        given: "word" for P(tag | word); "tag" for P(word | tag), which is the one to multiply
            with a grammar's own probabilities of the tags.
        smoothing: How many occurrences to add to each entry, shared among all tags by its shape
            and ending, so that it may take a tag that it was never seen with. Entries of
            several words are left alone, since an ending says little about them.
        guess: Whether a word that is no entry matches, by its shape and ending.
        threshold: Drops a tag that only smoothing or guessing gives to a word, if P(tag | word)
            is below this. The word's likeliest tag always stays.
        case: "exact"; "ignore"; or "prefer", where the entry as written counts in full and its
            other spellings for two occurrences at most.
        word: The regex for one word or sign. It cuts up entries and text alike.
        normalize: Rewrites each word of an entry or the text before they are compared.

    Raises:
        ModelError: If a count or an option is not valid.
    """

    def __init__(
        self,
        entries: Mapping[str, Mapping[str, float]],
        *,
        given: Literal["word", "tag"] = "word",
        smoothing: float = 0.0,
        guess: bool = False,
        threshold: float = 0.0,
        case: Literal["exact", "ignore", "prefer"] = "exact",
        word: str | re.Pattern[str] = _WORD,
        normalize: Callable[[str], str] = str,
    ) -> None:
        _check_choice("given", given, ["word", "tag"])
        _check_choice("case", case, ["exact", "ignore", "prefer"])
        _check_number("smoothing", smoothing, math.inf)
        _check_number("threshold", threshold, 1)
        self._given, self._smoothing, self._guess = given, smoothing, guess
        self._threshold, self._case = threshold, case
        self._word, self._normalize = _compiled(word), normalize
        self._entries: dict[str, Counts] = {}
        self._any_case: dict[str, Counts] = {}
        self._totals: Counts = {}
        self._beginnings: set[str] = set()
        for entry, counts in checked_entries(entries):
            self._enter(entry, counts)
        self._cache: dict[str, Counts] = {}
        self._latest: tuple[str, int, Matches] = ("", 0, {})

    @property
    def tags(self) -> list[str]:
        """The tags that occur in the entries, sorted."""
        return sorted(self._totals)

    def matcher(self, tag: str) -> Matcher:
        """The matcher for the words that take a tag. It gives shorter matches first."""
        if tag not in self._totals:
            hint = f"use one of {', '.join(self.tags)}" if self._totals else "add entries"
            raise ModelError("Lexicon", f"no entry has the tag {tag!r}", hint)
        return _TagMatcher(self, tag)

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self._entries):,} entries and {len(self._totals)} tags>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_cache": {}, "_latest": ("", 0, {})}

    def _enter(self, entry: str, counts: Mapping[str, float]) -> None:
        entry = entry.strip()
        keys = list(self._keys(entry, 0))
        if not keys or keys[-1][1] != len(entry):
            hint = "remove it, or give a `word` regex that covers it"
            raise ModelError("Lexicon", f"the entry {entry!r} is not made of words", hint)
        for tag in counts:
            self._totals[tag] = self._totals.get(tag, 0) + counts[tag]
        if seen := {tag: count for tag, count in counts.items() if count}:
            key = keys.pop()[0]
            self._beginnings.update(beginning.casefold() for beginning, _ in keys)
            _merge(self._entries, key, seen)
            if self._case != "exact":
                _merge(self._any_case, key.casefold(), seen)

    def _keys(self, text: str, start: int) -> Iterator[tuple[str, int]]:
        """The first word from `start` on, the first two, and so on, each with where it ends."""
        key = ""
        while (word := self._word.match(text, start)) and (end := word.end()) > start:
            key += self._normalize(word.group())
            yield key, end
            space = _SPACE.match(text, end)
            start = space.end() if space else end
            key += " " * (start > end)

    def _matches(self, text: str, start: int) -> Matches:
        """Every tag's matches. A parser asks for all tags at one place before it moves on."""
        # Read once and replaced whole, so that another thread can only cause a second look-up.
        latest = self._latest
        if latest[0] is not text or latest[1] != start:
            self._latest = latest = (text, start, self._look_up(text, start))
        return latest[2]

    def _look_up(self, text: str, start: int) -> Matches:
        matches: Matches = {}
        for further, (key, end) in enumerate(self._keys(text, start)):
            counts = self._counts(key)
            if counts or (self._guess and not further):
                for tag, probability in self._probabilities(key, counts).items():
                    matches[tag] = (*matches.get(tag, ()), Match(end, probability))
            if key.casefold() not in self._beginnings:
                break
        return matches

    def _counts(self, key: str) -> Counts:
        exact, any_case = self._entries.get(key, {}), self._any_case.get(key.casefold(), {})
        if self._case != "prefer":
            return exact if self._case == "exact" else any_case
        others = {tag: count - exact.get(tag, 0) for tag, count in any_case.items()}
        weight = _OTHER_CASES / max(sum(others.values()), _OTHER_CASES)
        return {tag: exact.get(tag, 0) + weight * count for tag, count in others.items()}

    def _probabilities(self, key: str, counts: Counts) -> Counts:
        found = self._cache.get(key)
        if found is None:
            found = self._tags_given_word(key, counts)
            if self._given == "tag":
                # Bayes' rule. A guess can credit a tiny tag with more than all its occurrences.
                count = sum(counts.values()) or _UNKNOWN_COUNT
                found = {tag: min(p * count / self._totals[tag], 1.0) for tag, p in found.items()}
            if len(self._cache) < _CACHED_ENTRIES:
                self._cache[key] = found
        return found

    def _tags_given_word(self, key: str, counts: Counts) -> Counts:
        if counts and (not self._smoothing or " " in key):
            return _shares(counts)
        guessed = self._guesser.guess(key)
        tags = _blend(counts, guessed, self._smoothing) if counts else guessed
        floor = min(self._threshold, max(tags.values(), default=0))
        return {tag: p for tag, p in tags.items() if p >= floor or tag in counts}

    @cached_property
    def _guesser(self) -> "_Guesser":
        return _Guesser(self._entries, self._totals, cased=self._case != "ignore")


@attrs.frozen
class _TagMatcher:
    lexicon: Lexicon
    tag: str

    def __call__(self, text: str, start: int) -> Iterable[Match]:
        return self.lexicon._matches(text, start).get(self.tag, ())

    def is_unfinished(self, text: str, start: int) -> bool:
        """Whether more text could change the matches here."""
        for key, end in self.lexicon._keys(text, start):
            if end == len(text) or key.casefold() not in self.lexicon._beginnings:
                return end == len(text)
            start = end
        return not text[start:].strip()

    @property
    def texts(self) -> Counts:
        """The entries that have the tag, with their counts."""
        entries = self.lexicon._entries.items()
        return {entry: counts[self.tag] for entry, counts in entries if self.tag in counts}


class _Guesser:
    """P(tag | shape and ending). It is above 0 for every tag that has a count."""

    def __init__(self, entries: dict[str, Counts], totals: Counts, cased: bool) -> None:
        self._cased = cased
        self._prior = _shares({tag: count for tag, count in totals.items() if count})
        self._evidence: dict[str, Counts] = {}
        words = [(key, counts) for key, counts in entries.items() if " " not in key]
        rare = [(key, counts) for key, counts in words if sum(counts.values()) <= _RARE]
        for key, counts in rare or words:
            for clue in self._clues(key):
                row = self._evidence.setdefault(clue, {})
                for tag, count in counts.items():
                    row[tag] = row.get(tag, 0) + count

    def guess(self, key: str) -> Counts:
        tags = self._prior
        for clue in self._clues(key):
            if clue in self._evidence:
                tags = _blend(self._evidence[clue], tags, _BACK_OFF)
        return tags

    def _clues(self, key: str) -> list[str]:
        """From the vaguest to the most telling."""
        lower = key.lower()
        shape = _shape(key if self._cased else lower)
        lengths = range(1, min(len(lower), _LONGEST_ENDING) + 1)
        return ["", shape, *(f"{shape} {lower[-length:]}" for length in lengths)]


def _shape(word: str) -> str:
    if not word.isalpha():
        if any(map(str.isdigit, word)):
            return "mixed" if any(map(str.isalpha, word)) else "number"
        if not any(map(str.isalpha, word)):
            return "sign"
    if word[0].isupper():
        return "upper" if word.isupper() else "capital"
    return "lower"


def _shares(counts: Counts) -> Counts:
    total = sum(counts.values())
    return {tag: count / total for tag, count in counts.items()}


def _blend(counts: Counts, prior: Counts, weight: float) -> Counts:
    total = sum(counts.values()) + weight
    return {tag: (counts.get(tag, 0) + weight * p) / total for tag, p in prior.items()}


def _merge(table: dict[str, Counts], key: str, counts: Counts) -> None:
    """Adds to a row without changing it in place, since tables share their rows."""
    if old := table.get(key):
        counts = {tag: old.get(tag, 0) + counts.get(tag, 0) for tag in old | counts}
    table[key] = counts


def checked_entries(entries: object) -> Iterator[tuple[str, Mapping[str, float]]]:
    """Raises `ModelError` at whatever is not a word with a count for each tag."""
    hint = 'write entries like {"saw": {"NOUN": 3, "VERB": 97}}'
    if not isinstance(entries, Mapping):
        raise ModelError("Lexicon", "the entries are not a mapping", hint)
    for entry, counts in entries.items():
        if not isinstance(entry, str) or not isinstance(counts, dict | Mapping):
            raise ModelError("Lexicon", f"{entry!r}: {counts!r} is not a word with counts", hint)
        for tag, count in counts.items():
            if not isinstance(tag, str):
                raise ModelError("Lexicon", f"the tag {tag!r} of {entry!r} is not a string", hint)
            if type(count) is not int or count < 0:
                _check_number(f"the count of {entry!r} as {tag}", count, math.inf)
            if count > _LARGEST_COUNT:
                problem = f"the count of {entry!r} as {tag} is over {_LARGEST_COUNT}"
                raise ModelError("Lexicon", problem, "scale the counts down")
        yield entry, counts


def _check_number(name: str, value: Any, limit: float) -> None:
    is_number = isinstance(value, float | Real) and not isinstance(value, bool)
    if not (is_number and 0 <= value <= limit and value != math.inf):
        wanted = f"a number from 0 to {limit}" if limit < math.inf else "a finite number, 0 or more"
        raise ModelError("Lexicon", f"{name} is {value!r}", f"give {wanted}")


def _check_choice(name: str, value: str, choices: list[str]) -> None:
    if value not in choices:
        hint = f"use one of {', '.join(map(repr, choices))}"
        raise ModelError("Lexicon", f"{name} is {value!r}", hint)


def _compiled(word: str | re.Pattern[str]) -> re.Pattern[str]:
    try:
        return re.compile(word)
    except (re.error, TypeError) as error:
        raise ModelError("Lexicon", f"word is not a regex ({error})", "correct it") from None
