"""The table of tokens that are several words, such as "del" for "de el", and its file."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from modelcc import ModelError
from modelcc.files import write_atomically
from modelcc.languages.storage import is_text, list_of
from modelcc.languages.treebank import Tree

Contractions: TypeAlias = Mapping[str, Sequence[str]]

_REMEDY = "train the language again"


def key(token: str) -> str:
    """How the table spells a token."""
    return token.lower().replace("’", "'")


def learned(trees: Iterable[Tree]) -> Contractions:
    """The tokens that are more often several words than one."""
    readings: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for tree in trees:
        for form, first, stop, _ in tree.written:
            readings[key(form)][tuple(token.form.lower() for token in tree.tokens[first:stop])] += 1
    usual = {form: counts.most_common(1)[0] for form, counts in readings.items()}
    # One that was seen once is as likely a slip, such as "students" for "student's".
    return {form: words for form, (words, n) in usual.items() if n > 1 and _fits(form, words)}


def _fits(form: str, words: Sequence[str]) -> bool:
    """Each word needs a letter of the token, to have a span of its own."""
    return 1 < len(words) <= len(form) and all(word.split() == [word] for word in words)


def save(table: Contractions, path: Path) -> None:
    write_atomically(path, f"{json.dumps(table, ensure_ascii=False, sort_keys=True)}\n".encode())


def load(path: Path) -> Contractions:
    """Raises `ModelError` if the file is missing or malformed."""
    try:
        table = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise ModelError(str(path), f"it cannot be read ({error})", _REMEDY) from None
    if not isinstance(table, dict):
        raise ModelError(str(path), "it is not a JSON object", _REMEDY)
    for form, words in table.items():
        if not (list_of(is_text)(words) and _fits(form, words)):
            problem = f"{form!r} needs a list of two or more words, and a letter for each"
            raise ModelError(str(path), problem, f"correct it, or {_REMEDY}")
    return table
