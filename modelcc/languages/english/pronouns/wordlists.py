"""Learns the word lists: tags and number from a treebank, kinds from WordNet, names from text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from modelcc.languages.english.pronouns.pairs import ANAPHORS, FAMILIES
from modelcc.languages.english.pronouns.words import TOKEN, Entry
from modelcc.languages.lines import records
from modelcc.languages.treebank import Tree, read_treebank

# By the numbers of WordNet's lexicographer files, `lexnames(5WN)`.
_KINDS = {"05": "animal", "06": "thing", "14": "group", "15": "place", "17": "place"}
_KINDS |= {"18": "person", "23": "amount", "28": "time"}
_LEAST_NOUN_SHARE, _SURE_NOUN_SHARE = 0.1, 0.85
# The head of a gloss: "a married man", "an adult female person", but not "a man or woman who".
_GENDERED = re.compile(
    r"(?:(?!(?:of|or|who|for)\b)\w+ ){0,3}?(?:who is )?"
    r"(?:(?P<he>male|man|boy|father|son|brother|husband)"
    r"|(?P<she>female|woman|girl|mother|daughter|sister|wife))\b(?!'| or)"
)
_GENDER_WINDOW = 8  # Words after a noun in which a pronoun counts as a vote.
_MOST_LOWER_CASE = 0.05
_NO_PERSONS = ("place", "time", "group")
_LEAST_VOTES, _LEAST_VOTE_SHARE = 2, 0.75


def word_lists(treebank: Path, wordnet: Path, text: Path) -> dict[str, Entry]:
    """From a CoNLL-U file, the folder of WordNet's `data.noun`, and a sentence a line."""
    entries = _tagged(read_treebank(treebank))
    for word, (kind, gender) in _first_senses(wordnet):
        entry = entries.get(word, Entry())
        entries[word] = entry._replace(kind=entry.kind or kind, gender=gender)
    for word, gender in _genders(records([text], _words), entries):
        entries[word] = entries.get(word, Entry("PROPN"))._replace(kind="person", gender=gender)
    return entries


def _words(line: str) -> Iterator[list[str]]:
    yield TOKEN.findall(line)


def _tagged(trees: Iterable[Tree]) -> dict[str, Entry]:
    parts: dict[str, Counter[str]] = defaultdict(Counter)
    marks: dict[str, Counter[str]] = defaultdict(Counter)
    for token in (token for tree in trees for token in tree.tokens):
        if token.form.isalpha():
            word, tag, features = token.form.lower(), token.tag, token.features.split("|")
            parts[word]["GERUND" if tag == "VERB" and word.endswith("ing") else tag] += 1
            marks[word]["possessive"] += "Poss=Yes" in features
            if tag in ("NOUN", "PROPN"):
                marks[word]["singular" if "Number=Sing" in features else "plural"] += 1
    return {word: _entry(counts, marks[word]) for word, counts in parts.items()}


def _entry(parts: Counter[str], marks: Counter[str]) -> Entry:
    share = (parts["NOUN"] + parts["PROPN"]) / parts.total()
    part = parts.most_common(1)[0][0]
    if share >= _SURE_NOUN_SHARE:
        part = max(["NOUN", "PROPN"], key=parts.__getitem__)
    elif share >= _LEAST_NOUN_SHARE:
        rival = next(tag for tag, _ in parts.most_common() if tag not in ("NOUN", "PROPN"))
        part = f"{rival}?" if rival in ("VERB", "ADJ") else "OTHER?"
    number = max(["", "singular", "plural"], key=marks.__getitem__)
    return Entry(part, number, "possessive" if 2 * marks["possessive"] > parts.total() else "")


def _first_senses(wordnet: Path) -> Iterator[tuple[str, tuple[str, str]]]:
    """The kind and gender of each noun's first sense, which is its commonest."""
    senses = dict(records([wordnet / "data.noun"], _sense))

    def first_sense(line: str) -> Iterator[tuple[str, tuple[str, str]]]:
        word, *fields = line.split()
        if not line.startswith(" ") and word.isalpha():  # The licence's lines start with a space.
            try:
                yield word, senses[fields[-int(fields[1])]]
            except (LookupError, ValueError):
                raise ValueError("it lists no sense that data.noun has") from None

    return records([wordnet / "index.noun"], first_sense)


def _sense(line: str) -> Iterator[tuple[str, tuple[str, str]]]:
    """A line of `data.noun` starts with its offset and its lexicographer file: `wndb(5WN)`."""
    kind = _KINDS.get(line[9:11], "other")
    match = _GENDERED.match(line.partition("| ")[2]) if kind == "person" else None
    yield line[:8], (kind, (match.lastgroup or "") if match else "")


def _genders(sentences: Iterable[list[str]], entries: dict[str, Entry]) -> list[tuple[str, str]]:
    """A name has the gender of the pronouns that mostly follow it.

    Common nouns are left out: old novels would make every doctor a man.
    """
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    uses = Counter[str]()
    for words in sentences:
        uses.update(words)
        for word, family in _votes(words, entries):
            votes[word][family] += 1
    found = []
    for word, counts in votes.items():
        family, count = counts.most_common(1)[0]
        is_name = uses[word] < _MOST_LOWER_CASE * uses[word.title()]
        is_clear = count >= max(_LEAST_VOTES, _LEAST_VOTE_SHARE * counts.total())
        if is_name and is_clear and entries.get(word, Entry()).kind not in _NO_PERSONS:
            found.append((word, family))
    return found


def _votes(words: list[str], entries: dict[str, Entry]) -> Iterator[tuple[str, str]]:
    """Only a sentence's first pronoun votes: later ones often refer to the first."""
    for index, word in enumerate(words):
        family, form = ANAPHORS.get(word.lower(), (None, ""))
        if family is not None and FAMILIES[family] in ("he", "she"):
            window = 0 if form == "object" else _GENDER_WINDOW
            for other in words[max(index - window, 0) : index]:
                part = entries.get(other.lower(), Entry()).part
                if other.istitle() and part in ("", "PROPN") and other.isalpha():
                    yield other.lower(), FAMILIES[family]
            return
