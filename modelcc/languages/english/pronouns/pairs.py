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
_FARTHEST_SENTENCE = 2  # The training data has no antecedent further back.


def pairs(passage: Passage, pronoun: int) -> Iterator[tuple[int, list[str]]]:
    """The possible nouns before the pronoun, nearest first, then the later ones of its sentence."""
    family, form = ANAPHORS[passage.tokens[pronoun].lower][0], _form(passage, pronoun)
    for step in (-1, 1):
        yield from _one_way(passage, pronoun, step, family, form)


def _one_way(
    passage: Passage, pronoun: int, step: int, family: int, form: str
) -> Iterator[tuple[int, list[str]]]:
    tokens, own = passage.tokens, passage.tokens[pronoun]
    opening, chain = passage.near(pronoun, -1).entry.part, _chain_start(passage, pronoun, family)
    between = _Between()
    for index in range(pronoun + step, len(tokens) if step > 0 else -1, step):
        token = tokens[index]
        if abs(token.start - own.start) > REACH or token.sentence > own.sentence:
            return
        if token.entry.part not in NOUNS:
            between.add_word(token, tokens[index - 1], family)
            continue
        mention = passage.mention(index)
        back = min(own.sentence - token.sentence, _FARTHEST_SENTENCE)
        place, role = "ahead" if step > 0 else f"back {back}", mention.role
        clash = _clash(token, mention, FAMILIES[family])
        agrees, is_subject = clash is None, role in SUBJECTS
        distance, verbs = abs(index - pronoun).bit_length(), 0 if back else min(between.verbs, 2)
        cues = [
            f"clash {clash}",
            f"{place} {form}",
            f"{place} role {role}",
            f"{place} {form} {is_subject} verbs {verbs}",
            f"{place} {opening} {is_subject}",
            f"{place} echo {between.has_echo} {chain < pronoun}",
            f"{place} agrees {agrees} {is_subject} {min(between.subjects, 1)}",
            f"distance {step} {distance}",
            f"distance {step} {distance} {form}",
            f"rivals {step} {min(between.rivals, 4)} {agrees}",
            f"rivals {step} {min(between.rivals, 2)} {agrees} {form}",
            f"subjects {step} {min(between.subjects, 2)}",
            f"again {step} {token.lower in between.nouns}",
            f"chain {(chain - index).bit_length() if index < chain < pronoun else None}",
        ]
        if form in ("object", "reflexive") and not back and step < 0 and between.verbs == 1:
            cues.append(f"own clause {form} {is_subject and not between.has_clause}")
        if step > 0 and form == "subject" and between.is_copula and mention.is_head:
            cues.append(f"predicate {role}")
        yield index, cues
        between.add_noun(token, agrees and mention.is_head, is_subject)


class _Between:
    """What has been passed on the way from a pronoun to a candidate."""

    def __init__(self) -> None:
        self.verbs = self.rivals = self.subjects = 0
        self.has_echo = self.has_clause = self.is_copula = False
        self.nouns: set[str] = set()

    def add_word(self, token: Token, before: Token, family: int) -> None:
        part = token.entry.part
        self.verbs += part in VERBS and before.entry.part not in VERBS
        self.has_echo = self.has_echo or ANAPHORS.get(token.lower, (-1,))[0] == family
        self.has_clause = self.has_clause or part in ("PRON", "SCONJ", "PART", "GERUND")
        if token.lower in _COPULAS or token.lower == "as":
            self.is_copula = self.verbs < 2
        elif part in ("ADP", "VERB", "PRON", "SCONJ", "PART"):
            self.is_copula = False

    def add_noun(self, token: Token, is_rival: bool, is_subject: bool) -> None:
        self.nouns.add(token.lower)
        self.rivals += is_rival
        self.subjects += is_rival and is_subject


def _clash(token: Token, mention: Mention, family: str) -> str | None:
    """What, by the word lists, speaks against the pair."""
    part, number, kind, _ = token.entry
    if family == "they":
        return "number" if mention.number == "singular" and kind != "group" else None
    if number == "plural" or (number == "plural?" and part != "PROPN"):
        return "number"
    if family == "it":
        return "person" if kind == "person" or mention.gender else None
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
