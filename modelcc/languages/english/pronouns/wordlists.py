"""Learns the word lists: tags and number from a treebank, kinds from WordNet, names from text."""

import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from modelcc.languages.english.pronouns.pairs import ANAPHORS, FAMILIES
from modelcc.languages.english.pronouns.words import TOKEN, Entry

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
    entries = _tagged(lines(treebank))
    for word, (kind, gender) in _first_senses(wordnet):
        entry = entries.get(word, Entry())
        entries[word] = entry._replace(kind=entry.kind or kind, gender=gender)
    for word, gender in _genders(lines(text), entries):
        entries[word] = entries.get(word, Entry("PROPN"))._replace(kind="person", gender=gender)
    return entries


def lines(path: Path) -> Iterator[str]:
    """The lines of a plain or `.xz` file."""
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8-sig") as file:
        yield from file


def _tagged(treebank: Iterable[str]) -> dict[str, Entry]:
    parts: dict[str, Counter[str]] = defaultdict(Counter)
    marks: dict[str, Counter[str]] = defaultdict(Counter)
    for line in treebank:
        fields = line.split("\t")
        if fields[0].isdigit() and fields[1].isalpha():
            word, tag, features = fields[1].lower(), fields[3], fields[5].split("|")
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
    senses = {line[:8]: _sense(line) for line in lines(wordnet / "data.noun")}
    for line in lines(wordnet / "index.noun"):
        fields = line.split()
        if not line.startswith(" ") and fields[0].isalpha():
            yield fields[0], senses[fields[-int(fields[2])]]


def _sense(line: str) -> tuple[str, str]:
    kind = _KINDS.get(line[9:11], "other")
    match = _GENDERED.match(line.partition("| ")[2]) if kind == "person" else None
    return kind, (match.lastgroup or "") if match else ""


def _genders(text: Iterable[str], entries: dict[str, Entry]) -> list[tuple[str, str]]:
    """A name has the gender of the pronouns that mostly follow it.

    Common nouns are left out: old novels would make every doctor a man.
    """
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    uses = Counter[str]()
    for line in text:
        uses.update(words := TOKEN.findall(line))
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
            for other in words[max(index - _GENDER_WINDOW, 0) : index] if form != "object" else ():
                part = entries.get(other.lower(), Entry()).part
                if other.istitle() and part in ("", "PROPN") and other.isalpha():
                    yield other.lower(), FAMILIES[family]
            return
