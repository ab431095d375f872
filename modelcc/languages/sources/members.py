"""The probabilities of X-bar members, from which tags stand next to which.

N-grams have no brackets, so a member counts as present where the word next to its head could
start or end it. That is rough: a preposition after a noun may belong to the verb.
"""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from modelcc import ModelError, Syntax, probability
from modelcc.languages import xbar


class _Evidence(NamedTuple):
    """Bigrams, with "*" for any tag. Of `cases` less `exceptions`, `signs` show the member."""

    cases: str
    exceptions: str
    signs: str


# A run of nouns or of verbs has one head, and pronouns head nominal phrases too.
_NOMINALS = "NOUN *, PRON *", "NOUN NOUN"
_VERBALS = "VERB *", "VERB VERB"
_MEMBERS = {
    (xbar.NominalPhrase, "modifiers"): _Evidence(*_NOMINALS, "DET NOUN, ADJ NOUN, NUM NOUN"),
    (xbar.NominalPhrase, "complements"): _Evidence(*_NOMINALS, "NOUN ADP, NOUN ADJ"),
    (xbar.VerbalPhrase, "modifiers"): _Evidence(*_VERBALS, "VERB VERB, ADV VERB"),
    (xbar.VerbalPhrase, "complements"): _Evidence(
        *_VERBALS,
        "VERB ADJ, VERB ADP, VERB ADV, VERB DET, VERB NOUN, VERB NUM, VERB PART, VERB PRON",
    ),
    (xbar.AdjectivalPhrase, "modifiers"): _Evidence("ADJ *", "", "ADV ADJ"),
    (xbar.AdjectivalPhrase, "complements"): _Evidence("ADJ *", "", "ADJ ADP, ADJ PART"),
    (xbar.AdverbialPhrase, "modifiers"): _Evidence("ADV *", "", "ADV ADV"),
}


def constructions(tags: Mapping[tuple[str, ...], int]) -> Syntax:
    """A constant probability for each member that the counts of tag n-grams tell about.

    Google splits its files by an n-gram's first token, so a member is left out unless there are
    n-grams for every first tag that it needs.

    Raises:
        ModelError: If that leaves none.
    """
    bigrams, found = _bigrams(tags), Syntax()
    for place, evidence in _MEMBERS.items():
        cases, exceptions, signs = map(_pairs, evidence)
        if all(bigrams[first, "*"] for first, _ in [*cases, *signs]):
            total = sum(bigrams[pair] for pair in cases) - sum(bigrams[pair] for pair in exceptions)
            present = min(sum(bigrams[pair] for pair in signs), total)
            # Half an occurrence each way keeps what was never seen possible.
            found[place] = [probability((present + 0.5) / (total + 1))]
    if not found:
        hint = "read the 2-gram files that have lines such as `_DET_ _NOUN_`"
        raise ModelError("constructions", "the tag n-grams tell about no member", hint)
    return found


def with_constructions(syntax: Syntax, tags: Mapping[tuple[str, ...], int]) -> Syntax:
    """A copy of the syntax, with `constructions(tags)` in the place of its own constants."""
    found = dict(syntax)
    for place, annotations in constructions(tags).items():
        kept = [each for each in syntax.get(place, ()) if type(each) is not type(annotations[0])]
        found[place] = [*kept, *annotations]
    return found


def _bigrams(tags: Mapping[tuple[str, ...], int]) -> Counter[tuple[str, str]]:
    """From the shortest n-grams that hold them: longer ones count the same text again."""
    length = min((len(ngram) for ngram in tags if len(ngram) > 1), default=0)
    found = Counter[tuple[str, str]]()
    for ngram, count in tags.items():
        if len(ngram) == length:
            found[ngram[0], ngram[1]] += count
            found[ngram[0], "*"] += count
    return found


def _pairs(bigrams: str) -> list[tuple[str, str]]:
    return [(first, second) for first, second in map(str.split, filter(None, bigrams.split(",")))]
