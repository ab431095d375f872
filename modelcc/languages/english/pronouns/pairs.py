"""The cues that depend on where a pronoun stands, for each word that it may refer to."""

from collections.abc import Iterator

from modelcc.languages.english.pronouns.passage import (
    NOUNS,
    SUBJECTS,
    VERBS,
    Mention,
    Passage,
    Token,
)

REACH = 600
"""How many characters an antecedent may start before or after its pronoun."""

FAMILIES = ("he", "she", "it", "they")
_FORMS = {
    "subject": ("he", "she", "it", "they"),
    "object": ("him", "", "", "them"),
    "possessive": ("his", "her", "its", "their"),
    "independent": ("", "hers", "", "theirs"),
    "reflexive": ("himself", "herself", "itself", "themselves"),
}
ANAPHORS = {
    word: (family, form)
    for form, words in _FORMS.items()
    for family, word in enumerate(words)
    if word
}
"""Each pronoun that takes an antecedent, with its index in `FAMILIES` and its form."""

_COPULAS = frozenset({"is", "was", "are", "were", "'s", "re", "be", "been", "became"})
_INFANTS = frozenset({"baby", "child", "infant"})
# The data has too few passages with both a man and a woman, say, to teach how firm these are.
_HOPELESS = ("gender", "thing")
_FARTHEST_SENTENCE = 2  # The training data has no antecedent further back.


def pairs(passage: Passage, pronoun: int) -> Iterator[tuple[int, list[str]]]:
    """The possible nouns before the pronoun, nearest first, then the later ones of its sentence."""
    for step in (-1, 1):
        yield from _Walk(passage, pronoun, step).pairs()


class _Walk:
    """Goes one way from a pronoun, and keeps count of what it has passed."""

    def __init__(self, passage: Passage, pronoun: int, step: int) -> None:
        self._passage, self._pronoun, self._step = passage, pronoun, step
        self._family = ANAPHORS[passage.tokens[pronoun].lower][0]
        self._form = _form(passage, pronoun)
        self._opening = passage.near(pronoun, -1).entry.part
        self._chain = _chain_start(passage, pronoun, self._family)
        self._verbs = self._rivals = self._subjects = 0
        self._has_echo = self._has_clause = self._is_copula = False
        self._nouns: set[str] = set()

    def pairs(self) -> Iterator[tuple[int, list[str]]]:
        tokens, step = self._passage.tokens, self._step
        own = tokens[self._pronoun]
        for index in range(self._pronoun + step, len(tokens) if step > 0 else -1, step):
            token = tokens[index]
            if abs(token.start - own.start) > REACH or token.sentence > own.sentence:
                return
            if token.entry.part not in NOUNS:
                self._pass_word(token, tokens[index - 1])
                continue
            mention = self._passage.mention(index)
            clash = _clash(token, mention, FAMILIES[self._family])
            if clash not in _HOPELESS:
                back = min(own.sentence - token.sentence, _FARTHEST_SENTENCE)
                cues = self._cues(index, mention.role, back, clash)
                yield index, cues + ([] if back else self._clause_cues(mention))
            self._nouns.add(token.lower)
            if mention.is_head and clash is None:
                self._rivals += 1
                self._subjects += mention.role in SUBJECTS

    def _pass_word(self, token: Token, before: Token) -> None:
        part = token.entry.part
        self._verbs += part in VERBS and before.entry.part not in VERBS
        self._has_echo = self._has_echo or ANAPHORS.get(token.lower, (-1,))[0] == self._family
        self._has_clause = self._has_clause or part in ("PRON", "SCONJ", "PART", "GERUND")
        if token.lower in _COPULAS or token.lower == "as":
            self._is_copula = self._verbs < 2
        elif part in ("ADP", "VERB", "PRON", "SCONJ", "PART"):
            self._is_copula = False

    def _cues(self, index: int, role: str, back: int, clash: str | None) -> list[str]:
        step, form, chain, pronoun = self._step, self._form, self._chain, self._pronoun
        place, distance = "ahead" if step > 0 else f"back {back}", abs(index - pronoun).bit_length()
        agrees, is_subject = clash is None, role in SUBJECTS
        return [
            f"clash {clash}",
            f"{place} {form}",
            f"{place} role {role}",
            f"{place} {form} {is_subject} verbs {0 if back else min(self._verbs, 2)}",
            f"{place} {self._opening} {is_subject}",
            f"{place} echo {self._has_echo} {chain < pronoun}",
            f"{place} agrees {agrees} {is_subject} {min(self._subjects, 1)}",
            f"distance {step} {distance}",
            f"distance {step} {distance} {form}",
            f"rivals {step} {min(self._rivals, 4)} {agrees}",
            f"rivals {step} {min(self._rivals, 2)} {agrees} {form}",
            f"subjects {step} {min(self._subjects, 2)}",
            f"again {step} {self._passage.tokens[index].lower in self._nouns}",
            f"chain {(chain - index).bit_length() if index < chain < pronoun else None}",
        ]

    def _clause_cues(self, mention: Mention) -> list[str]:
        """For "John hurt him", "John hurt himself" and "he is a doctor"."""
        if self._step < 0 and self._form in ("object", "reflexive") and self._verbs == 1:
            return [f"own clause {self._form} {mention.role in SUBJECTS and not self._has_clause}"]
        if self._step > 0 and self._form == "subject" and self._is_copula and mention.is_head:
            return [f"predicate {mention.role}"]
        return []


def _clash(token: Token, mention: Mention, family: str) -> str | None:
    """What, by the word lists, speaks against the pair."""
    part, number, kind, _ = token.entry
    if family == "they":
        return "number" if mention.number == "singular" and kind != "group" else None
    if number == "plural" or (number == "plural?" and part != "PROPN"):
        return "number"
    if family == "it":
        is_adult = kind == "person" and part == "NOUN" and token.lower not in _INFANTS
        return "gender" if mention.gender or is_adult else "person" if kind == "person" else None
    if mention.gender:
        return "gender" if mention.gender != family else None
    if part == "PROPN":
        return "name" if kind in ("place", "time", "group", "acronym") else None
    return "thing" if kind not in ("person", "animal", "") else None


def _chain_start(passage: Passage, pronoun: int, family: int) -> int:
    """The earliest like pronoun nearby. Whatever that refers to, this one mostly does too."""
    tokens, start = passage.tokens, pronoun
    for index in range(pronoun - 1, -1, -1):
        token, own = tokens[index], tokens[pronoun]
        if token.sentence < own.sentence - _FARTHEST_SENTENCE or token.start < own.start - REACH:
            break
        if token.lower in ANAPHORS and ANAPHORS[token.lower][0] == family:
            start = index
    return start


def _form(passage: Passage, pronoun: int) -> str:
    """The words next to "it" and "her" tell which form they are."""
    word = passage.tokens[pronoun].lower
    form, before, after = ANAPHORS[word][1], passage.near(pronoun, -1), passage.near(pronoun, 1)
    if word == "it" and before.entry.part in ("ADP", "VERB", "GERUND"):
        return form if after.entry.part == "AUX" else "object"
    if word == "her" and after.entry.part in ("DET", "ADP", "PART", "CCONJ", ",", ".", "EDGE"):
        return "object"
    return form


def cues_for_none(passage: Passage, pronoun: int) -> list[str]:
    """What suggests that there is no noun to refer to, as in "it is hard to say"."""
    following = [passage.near(pronoun, offset) for offset in range(1, 7)]
    form = _form(passage, pronoun)
    cues = ["none", f"none {form}"]
    if passage.tokens[pronoun].lower == "it":
        links = [token.lower for token in following[1:] if token.lower in ("to", "that", "if")]
        parts = " ".join(token.entry.part for token in following[:2])
        has_adjective = any(token.entry.part == "ADJ" for token in following[:3])
        if form == "subject" and has_adjective and links and following[0].entry.part != "VERB":
            cues.append("extraposed")
        cues += [f"none {form} {links[:1]} {has_adjective}", f"none {parts}", f"none {links[:1]}"]
    return cues
