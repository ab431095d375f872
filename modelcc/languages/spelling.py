"""How text is cut into sentences and words."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import attrs

from modelcc.languages.contractions import Contractions, key

LONGEST_SENTENCE = 200
"""In words. The tables of arcs grow with the square of a sentence's length."""

LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
WORD = rf"{LETTER}+(?:_{LETTER}+)*"
"""An ordinary word, in a language that takes hyphens as words of their own."""

SPACED = re.compile(r"[^\s\ufeff]\S*")

_ADDRESS = r"(?:https?://|www\.)[^\s<>\"]*[\w/]|\w[\w.+-]{0,63}@[\w.-]*\w"
_GAP = re.compile(
    r"(?P<stop>(?:(?<![.?!…])[.?!…]+|(?:—|--)(?=[\"”]))(?P<quote>[\"'’”»)\]_]*))?"
    r"(?P<space>[\s\ufeff]+)"
)
_BLANK_LINE = re.compile(r"(?:(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*){2}")
_OPENING = re.compile(r"[\"'‘“„«¿¡(\[_*-]{0,8}(\w)")
_MARGIN = re.compile(r"[\s\ufeff]*")  # Files that were joined have byte order marks further down.
_LONGEST_ABBREVIATION = 12


class Piece(NamedTuple):
    """A word and its place. In a contraction, `form` is not what the text has there."""

    start: int
    end: int
    form: str


@attrs.frozen(slots=False)
class Spelling:
    """A language's habits of writing. Each is a regex, which matches in any letter case.

    Attributes:
        titles: Abbreviations whose full stop never ends a sentence.
        abbreviations: Others that keep their full stop.
        special: Words that the general rules would cut wrongly. It is a verbose regex.
        ordinary: Any other word.
        speaker: What goes on a sentence after a quoted question or cry.
    """

    titles: str
    abbreviations: str = "etc"
    special: str = "(?!)"
    ordinary: str = rf"{LETTER}+(?:-{LETTER}+)*"
    speaker: str = "(?!)"

    @cached_property
    def word(self) -> re.Pattern[str]:
        """One word or sign."""
        return re.compile(
            rf"""
              {_ADDRESS}
            | {self.special}
            | (?:[^\W\d]\.){{2,}}(?!\w)
            | (?:{self.titles}|{self.abbreviations}|(?-i:[A-HJ-Z]))\.(?!\.|\s*\Z)
            | \d+(?:[.,:/]\d+)+
            | [:;]-?[()DP](?!\w)
            | _+ | {self.ordinary}
            | [?!][?!.]* | \.+[?!]+ | [()\[\]"] | (?P<sign>\S)(?P=sign)*
            """,
            re.VERBOSE | re.IGNORECASE,
        )

    @cached_property
    def _abbreviation(self) -> re.Pattern[str]:
        return re.compile(
            rf"(?<![\w'’])(?:(?P<title>(?i:{self.titles})|[A-HJ-Z]|\w\.\w)"
            rf"|(?i:{self.abbreviations}))\.(?=\s)"
        )

    @cached_property
    def _speaker(self) -> re.Pattern[str]:
        return re.compile(self.speaker, re.IGNORECASE)

    def sentence_bounds(self, text: str) -> Iterator[tuple[int, int]]:
        """Where each sentence starts and ends, without the white space around it."""
        margin = _MARGIN.match(text)
        start, end = margin.end() if margin else 0, len(text.rstrip())
        for gap in _GAP.finditer(text, start, end):
            if _BLANK_LINE.search(gap["space"]) or self._is_full_stop(gap, start):
                yield from self.parts(text, start, gap.start("space"))
                start = gap.end()
        if start < end:
            yield from self.parts(text, start, end)

    def _is_full_stop(self, gap: re.Match[str], start: int) -> bool:
        opening = gap["stop"] and _OPENING.match(gap.string, gap.end())
        if not opening or (gap.start() - start < 3 and gap.string[start].isdigit()):
            return False
        if gap["quote"] and gap["stop"][0] != "." and self._speaker.match(gap.string, gap.end()):
            return False
        end = gap.end("stop")
        near = self._abbreviation.finditer(gap.string, max(end - _LONGEST_ABBREVIATION, 0), end + 2)
        short = next((each for each in near if each.end() == end), None)
        if not opening[1].islower():
            return not (short and (short["title"] or opening[1].isdigit()))
        # Who writes no capital after a stop seldom writes one at the start.
        is_plain = gap["stop"] == "." or (gap.string[start].islower() and ".." not in gap["stop"])
        return is_plain and not short and not gap["quote"]

    def parts(self, text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        """A sentence, or if it is too long, its parts, which end at punctuation if they can."""
        most = LONGEST_SENTENCE * 3 // 4  # Contractions will make more words of them.
        while end - start > most:
            words = [*islice(self.word.finditer(text, start, end), most + 1)]
            if len(words) <= most:
                break
            cut = max(range(most // 3, most), key=lambda i: (".,:;".find(words[i][0]), i))
            yield start, words[cut].end()
            start = words[cut + 1].start()
        yield start, end


def pieces(text: str, word: re.Pattern[str], contractions: Contractions) -> list[Piece]:
    """The words of one sentence. If there are too many, the last has all the rest of the text."""
    found: list[Piece] = []
    for match in islice(word.finditer(text, text.startswith("\ufeff")), LONGEST_SENTENCE + 1):
        if forms := contractions.get(key(match[0])):
            found += _shared_out(match, forms)
        else:
            found.append(Piece(match.start(), match.end(), match[0]))
    if len(found) > LONGEST_SENTENCE:
        start, end = found[LONGEST_SENTENCE - 1].start, len(text.rstrip())
        found[LONGEST_SENTENCE - 1 :] = [Piece(start, end, text[start:end])]
    return found


def _shared_out(match: re.Match[str], forms: Sequence[str]) -> Iterator[Piece]:
    """Each word of a contraction gets some of its letters: "de" and "l" for "de el"."""
    start, end = match.span()
    is_literal = "".join(forms) == match[0].lower()
    for index, form in enumerate(forms):
        later = len(forms) - 1 - index
        stop = min(start + len(form), end - later) if later else end
        if is_literal:
            form = match.string[start:stop]
        elif index == 0 and match[0][0].isupper():
            form = form.capitalize()
        yield Piece(start, stop, form)
        start = stop
