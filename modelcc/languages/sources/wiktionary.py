"""Words and their parts of speech, from the JSON Lines that wiktextract makes of Wiktionary."""

import json
from collections.abc import Iterator
from functools import partial
from operator import itemgetter
from typing import Any

from modelcc import Error
from modelcc.languages.lines import File, records

# Affixes, proverbs, characters and the like are no words of a sentence, and are left out.
_UNIVERSAL = {
    "adj": "ADJ",
    "adv": "ADV",
    "adv_phrase": "ADV",
    "ambiposition": "ADP",
    "article": "DET",
    "conj": "CCONJ SCONJ",
    "det": "DET",
    "determiner": "DET",
    "intj": "INTJ",
    "name": "PROPN",
    "noun": "NOUN",
    "num": "NUM",
    "particle": "PART",
    "postp": "ADP",
    "prep": "ADP",
    "pron": "PRON",
    "punct": "PUNCT",
    "symbol": "SYM",
    "verb": "VERB",
}
_UNUSUAL = frozenset({"archaic", "dated", "dialectal", "misspelling", "obsolete", "rare"})
_UNUSUAL_WEIGHT = 0.1
# Entries of `forms` that describe an inflection table, or name another word.
_NOT_A_FORM = frozenset({"auxiliary", "class", "inflection-template", "romanization", "table-tags"})


def read_wiktionary(
    *paths: File, language: str = "en", forms: bool = True
) -> dict[str, dict[str, float]]:
    """Each word's weight under each Universal Dependencies tag, as `Lexicon` takes them.

    A dictionary has no frequencies, so each sense counts 1, and a rare or obsolete one 0.1.

    Args:
        language: The `lang_code` of the entries to keep.
        forms: Whether an entry's inflected forms of one word count as the entry does.

    Raises:
        SourceError: If a line is not an entry or a redirect.
        Error: If no word is of the language.
    """
    words: dict[str, dict[str, float]] = {}
    for word, tag, weight in records(paths, partial(_weights, language=language, forms=forms)):
        row = words.setdefault(word, {})
        row[tag] = row.get(tag, 0) + weight
    if not words:
        hint = 'give a Wiktionary language code, such as "en", and an extract that has it'
        raise Error(f"no word in the files has the lang_code {language!r}; {hint}")
    return words


def _weights(line: str, language: str, forms: bool) -> Iterator[tuple[str, str, float]]:
    entry = _entry(line)
    if "redirect" in entry or _text(entry, "lang_code") != language:
        return
    word, tags = _text(entry, "word").strip(), _UNIVERSAL.get(_text(entry, "pos"), "").split()
    # A form may be listed several times, and then its most usual use counts.
    spellings = dict(sorted(_forms(entry), key=itemgetter(1))) if forms else {}
    spellings |= {word: 1.0} if word else {}
    for sense in _objects(entry, "senses") or [{}]:
        labels = _labels(sense)
        for tag in ["AUX"] if tags == ["VERB"] and {"auxiliary", "modal"} & labels else tags:
            for spelling, weight in spellings.items():
                yield spelling, tag, weight * _weight(labels) / len(tags)


def _forms(entry: dict[str, Any]) -> Iterator[tuple[str, float]]:
    """Forms of several words ("more happy", "has seen") are left for the grammar to build."""
    length = len(entry["word"].split())
    for form in _objects(entry, "forms"):
        spelling, labels = form.get("form"), _labels(form)
        is_word = isinstance(spelling, str) and any(map(str.isalnum, spelling))
        if is_word and len(form["form"].split()) == length and not labels & _NOT_A_FORM:
            yield form["form"].strip(), _weight(labels)


def _weight(labels: set[str]) -> float:
    return _UNUSUAL_WEIGHT if labels & _UNUSUAL else 1.0


def _entry(line: str) -> dict[str, Any]:
    hint = "give one JSON object a line, as wiktextract writes without --human-readable"
    try:
        entry = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"this is not JSON ({error.msg}, column {error.colno}); {hint}") from None
    except RecursionError:
        raise ValueError(f"this is nested too deeply; {hint}") from None
    if not isinstance(entry, dict):
        raise ValueError(f"this is not an object; {hint}")
    return entry


def _text(entry: dict[str, Any], key: str) -> str:
    if not isinstance(value := entry.get(key), str):
        raise ValueError(f"the entry needs a string as {key!r}")
    return value


def _objects(entry: dict[str, Any], key: str) -> list[dict[str, Any]]:
    values = entry.get(key) or []
    if not isinstance(values, list) or not all(isinstance(value, dict) for value in values):
        raise ValueError(f"{key!r} is not a list of objects")
    return values


def _labels(item: dict[str, Any]) -> set[str]:
    labels = item.get("tags") or []
    if not isinstance(labels, list) or not all(isinstance(label, str) for label in labels):
        raise ValueError("'tags' is not a list of strings")
    return set(labels)
