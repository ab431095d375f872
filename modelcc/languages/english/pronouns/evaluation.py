"""Passages with one marked pronoun each, and how many of those a parser resolves."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from modelcc import Error, span, walk
from modelcc.languages import xbar
from modelcc.languages.english.pronouns.wordlists import lines


class Example(NamedTuple):
    """`antecedents` has the start of the head word of each mention of the pronoun's entity."""

    text: str
    pronoun: int
    antecedents: tuple[int, ...]


def read_examples(path: Path) -> list[Example]:
    """Lines of `{"text": ..., "pronoun": [start, end], "antecedents": [[start, end], ...]}`."""
    examples = []
    for number, line in enumerate(lines(path), 1):
        try:
            if line.strip():
                record = json.loads(line)
                starts = tuple(start for start, _ in record["antecedents"])
                examples.append(Example(record["text"], record["pronoun"][0], starts))
        except (ValueError, LookupError, TypeError):
            wanted = 'a JSON object with "text", "pronoun" and "antecedents"'
            raise Error(f"{path}, line {number}: expected {wanted}") from None
    return examples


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
