"""Passages with one marked pronoun each, and how many of those a parser resolves."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from modelcc import span, walk
from modelcc.languages import xbar
from modelcc.languages.lines import records


class Example(NamedTuple):
    """`antecedents` has the start of the head word of each mention of the pronoun's entity."""

    text: str
    pronoun: int
    antecedents: tuple[int, ...]


def read_examples(path: Path) -> list[Example]:
    """Lines of `{"text": ..., "pronoun": [start, end], "antecedents": [[start, end], ...]}`."""
    return list(records([path], _example))


def _example(line: str) -> Iterator[Example]:
    try:
        record = json.loads(line)
        text, places = record["text"], [record["pronoun"], *record["antecedents"]]
        starts = [start for start, _ in places]
    except (ValueError, LookupError, TypeError, RecursionError):
        wanted = 'a JSON object with "text", "pronoun" and "antecedents"'
        raise ValueError(f"expected {wanted}") from None
    if not isinstance(text, str):
        raise ValueError('"text" is not a string')
    for start in starts:
        if type(start) is not int or not 0 <= start < len(text):
            raise ValueError(f"{start!r} is not an offset into the text")
    yield Example(text, starts[0], tuple(starts[1:]))


def evaluate(
    examples: Iterable[Example], parse: Callable[[str], list[xbar.Sentence]]
) -> tuple[int, int]:
    """How many pronouns get an antecedent that covers a mention's head, and how many there are."""
    results = [_is_resolved(example, parse(example.text)) for example in examples]
    return sum(results), len(results)


def _is_resolved(example: Example, sentences: list[xbar.Sentence]) -> bool:
    for sentence in sentences:
        for word in walk(sentence):
            if isinstance(word, xbar.Pronoun) and span(word).start == example.pronoun:
                place = span(word.antecedent) if word.antecedent else None
                return any(place and place.start <= at < place.end for at in example.antecedents)
    return False
