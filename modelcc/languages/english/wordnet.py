"""Nouns of several words, from WordNet's database files (their format is `wndb(5WN)`)."""

from collections.abc import Iterator
from pathlib import Path


def names(directory: Path) -> set[str]:
    """The names of people, places and other single things: "New York"."""
    found = set()
    for fields in _records(directory / "data.noun"):
        if "@i" in fields:
            lemmas = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
            found |= {lemma.replace("_", " ") for lemma in lemmas if lemma[0].isupper()}
    return {name for name in found if " " in name}


def collocations(directory: Path) -> set[str]:
    """The common nouns that also occur in WordNet's tagged texts: "ice cream"."""
    attested = {
        fields[0] for fields in _records(directory / "index.noun") if _tagged_senses(fields)
    }
    found = set()
    for fields in _records(directory / "data.noun"):
        found |= attested.intersection(fields[4 : 4 + 2 * int(fields[3], 16) : 2])
    return {lemma.replace("_", " ") for lemma in found if "_" in lemma}


def _tagged_senses(fields: list[str]) -> int:
    return int(fields[5 + int(fields[3])])


def _records(path: Path) -> Iterator[list[str]]:
    """The fields of each line after the licence, without its gloss."""
    with path.open(encoding="utf-8") as file:
        yield from (line.partition("|")[0].split() for line in file if not line.startswith(" "))
