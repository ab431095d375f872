"""Counts of tagged words and of tag sequences, from Google Books n-gram files.

The 2012 files have a line for each n-gram and year, and the 2020 files one for each n-gram:

    ngram TAB year TAB match_count TAB volume_count
    ngram TAB year,match_count,volume_count TAB year,match_count,volume_count ...

A token is a word (`saw`), a tagged word (`saw_VERB`) or a tag alone (`_VERB_`). One occurrence in
a book is listed in all those spellings, so each reader counts one of them and skips the others.
"""

import re
from collections import Counter
from collections.abc import Container, Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter

from modelcc.languages.lines import File, records

# Google's twelve tags, by the names that Universal Dependencies gave them later.
_UNIVERSAL = {tag: tag for tag in ["ADJ", "ADP", "ADV", "DET", "NOUN", "NUM", "PRON", "VERB", "X"]}
_UNIVERSAL |= {"CONJ": "CCONJ", "PRT": "PART", ".": "PUNCT"}
_PLACEHOLDERS = {f"_{tag}_": name for tag, name in _UNIVERSAL.items()}
_PLACEHOLDERS |= {"_START_": "START", "_END_": "END"}

_LAYOUT_2012 = re.compile(r"\d{1,4}\t\d+\t\d+", re.ASCII)
_LAYOUT_2020 = re.compile(r"\d{1,4},\d+,\d+(?:\t\d{1,4},\d+,\d+)*", re.ASCII)
_LAYOUTS = (
    "expected an n-gram, a tab, and then year, matches and volumes: "
    "once with tabs between them (2012), or for each year with commas (2020)"
)


def read_ngram_words(
    *paths: File, years: Container[int] | None = None, min_count: int = 1
) -> dict[str, dict[str, float]]:
    """Each word's count under each tag, from the tagged 1-grams, as `Lexicon` takes them.

    Args:
        years: The years to count, such as `range(1950, 2020)`; all by default.
        min_count: Drops a word's tag with fewer matches. That happens while reading, to bound
            memory, and needs the years of an n-gram on adjacent lines, as Google has them.

    Raises:
        SourceError: If a line has neither layout.
    """
    words: dict[str, dict[str, float]] = {}
    lines = records(paths, partial(_tagged_word, years=years))
    for (word, tag), group in groupby(lines, key=itemgetter(0)):
        if (count := sum(matches for _, matches in group)) >= max(min_count, 1):
            row = words.setdefault(word, {})
            row[tag] = row.get(tag, 0) + count
    return words


def read_ngram_tags(*paths: File, years: Container[int] | None = None) -> Counter[tuple[str, ...]]:
    """The count of each n-gram of tags alone, such as `("DET", "NOUN")`.

    The two ends of a sentence are the tags "START" and "END".

    Raises:
        SourceError: If a line has neither layout.
    """
    counts = Counter[tuple[str, ...]]()
    for tags, matches in records(paths, partial(_tag_sequence, years=years)):
        counts[tags] += matches
    return +counts


def _tagged_word(line: str, years: Container[int] | None) -> Iterator[tuple[tuple[str, str], int]]:
    ngram, numbers = _fields(line)
    word, _, tag = ngram.rpartition("_")
    if tag in _UNIVERSAL and word.split() == [word]:
        yield (word, _UNIVERSAL[tag]), _matches(numbers, years)


def _tag_sequence(line: str, years: Container[int] | None) -> Iterator[tuple[tuple[str, ...], int]]:
    ngram, numbers = _fields(line)
    tokens = ngram.split(" ")
    if all(token in _PLACEHOLDERS for token in tokens):
        yield tuple(_PLACEHOLDERS[token] for token in tokens), _matches(numbers, years)


def _fields(line: str) -> tuple[str, str]:
    """Not `csv`: a quotation mark is a word here, and quotes nothing."""
    ngram, _, numbers = line.partition("\t")
    if not ngram or not (_LAYOUT_2012.fullmatch(numbers) or _LAYOUT_2020.fullmatch(numbers)):
        raise ValueError(f"{_LAYOUTS}; found {line[:60]!r}")
    return ngram.strip(" "), numbers


def _matches(numbers: str, years: Container[int] | None) -> int:
    fields = numbers.replace(",", "\t").split("\t")
    pairs = zip(fields[::3], fields[1::3], strict=True)
    return sum(int(matches) for year, matches in pairs if years is None or int(year) in years)
