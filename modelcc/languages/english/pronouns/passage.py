"""A text as words, and the cues to how likely each word is to be referred to."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from modelcc.languages.english.pronouns.words import TOKEN, Entry, describe

NAMES = frozenset({"PROPN", "TITLE"})
NOUNS = NAMES | {"NOUN", "VERB?", "ADJ?", "OTHER?"}
VERBS = frozenset({"VERB", "AUX"})
SUBJECTS = frozenset({"first", "subject"})

_BEFORE_A_NOUN = NOUNS | {"ADJ", "NUM"}
_TITLES = frozenset({"mr", "mrs", "ms", "dr", "prof", "st", "rev", "gen", "sen", "vs", "mlle"})
_TITLE_GENDERS = dict.fromkeys(["mr", "sir", "lord", "king", "uncle"], "he")
_TITLE_GENDERS |= dict.fromkeys(["mrs", "ms", "miss", "lady", "queen", "aunt"], "she")
_LONGEST_PHRASE = 8
_MEMORY = 100  # Words. Training passages are about this long.


class Token(NamedTuple):
    """`depth` counts open brackets, and `earlier` is the index of the word's last use, or -1."""

    start: int
    lower: str
    entry: Entry
    sentence: int
    depth: int
    earlier: int


class Mention(NamedTuple):
    """A word that may be a noun. `role` guesses its function from what precedes its phrase."""

    role: str
    is_head: bool
    number: str
    gender: str
    cues: list[str]


_EDGE = Token(-1, "", Entry("EDGE"), -1, 0, -1)


class Passage:
    """Takes time linear in the text. Mentions are worked out when they are first asked for."""

    def __init__(self, text: str, entries: Mapping[str, Entry]) -> None:
        self.tokens = list(_tokens(text, entries))
        self.starts = [token.start for token in self.tokens]
        self._mentions: dict[int, Mention] = {}

    def near(self, index: int, offset: int) -> Token:
        """A word of the same sentence, or else a stand-in whose part is "EDGE"."""
        tokens, other = self.tokens, index + offset
        if 0 <= other < len(tokens) and tokens[other].sentence == tokens[index].sentence:
            return tokens[other]
        return _EDGE

    def mention(self, index: int) -> Mention:
        if (found := self._mentions.get(index)) is None:
            found = self._mentions[index] = self._mention(index)
        return found

    def _mention(self, index: int) -> Mention:
        token, after = self.tokens[index], self.near(index, 1)
        first, last = self._phrase(index)
        role = self._role(index + first)
        is_name, number = token.entry.part in NAMES, token.entry.number
        if self.near(index, last + 1).lower == "and" and role in SUBJECTS:
            number = "joined"
        is_head = after.entry.part not in NOUNS or after.entry.part == "VERB?"
        is_title = token.lower in _TITLE_GENDERS
        gender = self._gender(index) if is_name or is_title else token.entry.gender
        cues = [
            f"gender {gender}",
            *self._word_cues(index, last),
            *self._phrase_cues(index, first, last, role),
            f"number {number}",
            f"number {number} {is_name}",
            f"head {is_head} {is_name}",
            f"brackets {token.depth > 0}",
            f"earlier {self._earlier_role(token)} {is_name}",
        ]
        return Mention(role, is_head, number, gender, cues)

    def _gender(self, index: int) -> str:
        """A title or a first name settles it for the surname."""
        before = self.near(index, -2 if self.near(index, -1).lower == "." else -1)
        for word in (before, self.tokens[index]):
            if word.lower in _TITLE_GENDERS:
                return _TITLE_GENDERS[word.lower]
        return (before if before.entry.part == "PROPN" else self.tokens[index]).entry.gender

    def _earlier_role(self, token: Token) -> str | None:
        if token.earlier < 0:
            return None
        role = self._role(token.earlier + self._phrase(token.earlier)[0])
        return "subject" if role in SUBJECTS else "other"

    def _word_cues(self, index: int, last: int) -> list[str]:
        part, number, kind, _ = self.tokens[index].entry
        before, after = self.near(index, -1), self.near(index, 1)
        is_name = part in NAMES
        # The head of a person's name is its first word after the titles, and of others the last.
        neighbours = " ".join(
            w.entry.part if w.entry.part in NAMES else "" for w in (before, after)
        )
        return [
            f"part {part} {neighbours}",
            f"before {before.entry.part} {is_name}",
            f"after {after.entry.part} {is_name}",
            f"kind {kind}",
            f"kind {kind} {part}",
            f"kind {kind} {number == 'singular'}",
            f"last kind {self.near(index, last).entry.kind if last else None}",
            f"kind before {before.entry.kind if before.entry.part in NOUNS else None} {is_name}",
        ]

    def _phrase_cues(self, index: int, first: int, last: int, role: str) -> list[str]:
        opener, start, follower = (self.near(index, at) for at in (first - 1, first, last + 1))
        is_name = self.tokens[index].entry.part in NAMES
        return [
            f"follower {follower.entry.part}",
            f"follower word {follower.lower if follower.entry.part in ('PRON', 'AUX') else ''}",
            f"role {role}",
            f"role {role} {follower.entry.part}",
            f"opener {opener.lower if opener.entry.part == 'ADP' else opener.entry.part}",
            f"determiner {start.lower if start.entry.part in ('DET', 'PRON') else ''} {is_name}",
        ]

    def _phrase(self, index: int) -> tuple[int, int]:
        """The offsets of the first and last word of the base noun phrase around a word."""
        first = last = 0
        while first > -_LONGEST_PHRASE and (
            (word := self.near(index, first - 1)).entry.part in _BEFORE_A_NOUN
            or word.lower in ("-", ".", "'s")
        ):
            first -= 1
        word = self.near(index, first - 1)
        first -= word.entry.part == "DET" or word.entry.kind == "possessive"
        while last < _LONGEST_PHRASE and self.near(index, last + 1).entry.part in NAMES:
            last += 1
        return first, last

    def _role(self, first: int) -> str:
        opener = self.near(first, -1)
        part = opener.entry.part
        if part == "ADP":
            return "of" if opener.lower == "of" else "oblique"
        if part in ("VERB", "GERUND", "AUX"):
            return "predicate" if part == "AUX" else "object"
        if part == "EDGE":
            return "first"
        earlier = (self.near(first, -offset).entry.part for offset in range(1, 3 * _LONGEST_PHRASE))
        if VERBS.isdisjoint(earlier):
            return "subject"
        return part if part in ("SCONJ", "CCONJ", ",") else "other"


def _tokens(text: str, entries: Mapping[str, Entry]) -> Iterator[Token]:
    seen: dict[str, tuple[int, Entry]] = {}
    index = 0
    for sentence, words in enumerate(_sentences(text)):
        depth, previous = 0, None
        for start, word in words:
            lower, entry = word.lower().replace("’", "'"), describe(word, entries, previous)
            earlier, as_before = seen.get(lower, (-1, entry))
            if index - earlier > _MEMORY:
                earlier = -1
            elif previous is None and as_before.part in NAMES:  # A first word has a capital anyway.
                entry = as_before
            seen[lower], index = (index, entry), index + 1
            depth = max(depth + (word in "([") - (word in ")]"), 0)
            yield Token(start, lower, entry, sentence, depth, earlier)
            previous = entry if previous or word[0].isalnum() else None


def _sentences(text: str) -> Iterator[list[tuple[int, str]]]:
    """Signs and numbers after a full stop, such as a footnote's, stay with their sentence."""
    words: list[tuple[int, str]] = []
    has_ended = False
    for match in TOKEN.finditer(text):
        word = match.group()
        if words and (word.isspace() or (has_ended and word[0].isupper())):
            yield words
            words = []
        if word[0].isalpha():
            has_ended = False
        elif words and word in ".?!":
            before = words[-1][1].lower()
            is_short = before in _TITLES or (len(before) == 1 and before.isalpha())
            has_ended = word != "." or not is_short
        if not word.isspace():
            words.append((match.start(), word))
    yield words
