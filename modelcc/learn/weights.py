"""Learned probabilities, and their file: JSON with a version."""

import json
import os
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from modelcc.errors import ModelError, quoted
from modelcc.files import write_atomically
from modelcc.grammar.choices import Choices, as_choices, choices_of
from modelcc.grammar.data import Grammar
from modelcc.learn.words import Words
from modelcc.model.records import Token

FORMAT, VERSION = "modelcc weights", 1

_FIT_AGAIN = "fit this model again, or use the one that the weights were learned for"
_LARGEST_COUNT = 1e300  # Their sum has to stay finite.
_ROUNDING = 1e-6
_MOST_NAMED = 3

_Table: TypeAlias = dict[str, dict[str, float]]


class Weights(NamedTuple):
    """What `fit` has learned.

    Attributes:
        choices: The probability of each option of each choice.
        words: For each token that learns, how often it had each text.
        backs_off: Whether such a token takes texts that it was never seen with.
    """

    choices: _Table
    words: _Table
    backs_off: bool = True


class _DamageError(Exception):
    """Says which part of a file is not as `save` writes it."""


def learners(grammar: Grammar) -> list[str]:
    """The tokens that learn their texts."""
    return [found.learn for found in grammar.terminals if isinstance(found, Token) and found.learn]


def with_weights(grammar: Grammar, choices: Choices, weights: Weights) -> Grammar:
    """`grammar` is one that `as_choices` gave."""
    probabilities = {
        parameter: weights.choices[name][option]
        for name, options in choices.items()
        for option, parameter in options.items()
    }
    words = {name: Words(counts, weights.backs_off) for name, counts in weights.words.items()}
    terminals = tuple(
        found._replace(weigh=words.get(found.learn)) if isinstance(found, Token) else found
        for found in grammar.terminals
    )
    return grammar._replace(probabilities=probabilities, terminals=terminals, weights=weights)


def save(grammar: Grammar, path: str | os.PathLike[str]) -> None:
    """For a parser that has learned nothing, the file says just that."""
    content = {
        "format": FORMAT,
        "version": VERSION,
        "root": grammar.rules[0].name,
        "learned": grammar.weights and grammar.weights._asdict(),
    }
    write_atomically(path, json.dumps(content, indent=1).encode() + b"\n")


def with_saved_weights(grammar: Grammar, path: str | os.PathLike[str]) -> Grammar:
    where = os.fsdecode(path)
    weights = _load(where, grammar.rules[0].name)
    if weights is None and grammar.weights is not None:
        problem = "it says that nothing was learned, and this parser is fitted"
        raise ModelError(where, problem, "start from one that is not")
    if weights is None:
        return grammar
    grammar = as_choices(grammar)
    choices = choices_of(grammar)
    in_model = _entries(choices, learners(grammar))
    in_file = _entries(weights.choices, weights.words)
    if missing := in_model - in_file:
        raise ModelError(where, f"it has no weight for {_listed(missing)}", _FIT_AGAIN)
    if spare := in_file - in_model:
        raise ModelError(where, f"the model has nothing like its {_listed(spare)}", _FIT_AGAIN)
    return with_weights(grammar, choices, weights)


def _load(path: str, root: str) -> Weights | None:
    content = _read(path)
    try:
        if (version := _field(content, "version", int)) != VERSION:
            problem = f"its format is version {version}, and this release reads {VERSION}"
            raise ModelError(path, problem, "upgrade modelcc")
        if (owner := _field(content, "root", str)) != root:
            raise ModelError(path, f"these weights are for {owner}, not for {root}", _FIT_AGAIN)
        learned = _field(content, "learned", dict, type(None))
        return None if learned is None else _checked(learned)
    except _DamageError as error:
        raise ModelError(path, f"it is damaged: {error}", "save the weights again") from None


def _read(path: str) -> dict[str, Any]:
    hint = "give a file that save_weights or `modelcc fit` wrote"
    try:
        with open(path, "rb") as file:
            content = json.load(file)
    except (ValueError, RecursionError) as error:
        raise ModelError(path, f"this is not JSON ({str(error).splitlines()[0]})", hint) from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ModelError(path, "this is not a file of weights", hint)
    return content


def _field(record: dict[str, Any], key: str, *kinds: type) -> Any:
    if key not in record:
        raise _DamageError(f"{quoted(key)} is missing")
    if type(record[key]) not in kinds:
        raise _DamageError(f"{quoted(key)} cannot be {reprlib.repr(record[key])}")
    return record[key]


def _checked(learned: dict[str, Any]) -> Weights:
    if unknown := sorted(learned.keys() - Weights._fields):
        raise _DamageError(f"{quoted(unknown[0])} has no place in 'learned'")
    choices = _table(learned, "choices", "a probability", largest=1)
    for name, options in choices.items():
        if (total := sum(options.values())) > 1 + _ROUNDING:
            raise _DamageError(f"the probabilities of {quoted(name)} sum to {total:.7g}")
    words = _table(learned, "words", "a count", _LARGEST_COUNT)
    backs_off = _field(Weights._field_defaults | learned, "backs_off", bool)
    return Weights(choices, words, backs_off)


def _table(learned: dict[str, Any], key: str, meaning: str, largest: float) -> _Table:
    table: _Table = _field(learned, key, dict)
    for name in table:
        for entry, value in _field(table, name, dict).items():
            if not (type(value) in (int, float) and 0 <= value <= largest):
                place = f"{quoted(entry)} in {quoted(name)}"
                raise _DamageError(f"{place} is {reprlib.repr(value)}, which is not {meaning}")
    return table


def _entries(choices: Mapping[str, Iterable[str]], words: Iterable[str]) -> set[tuple[str, str]]:
    """What a file and a model have to agree on."""
    options = {(name, option) for name in choices for option in choices[name]}
    return options | {(name, "its texts") for name in words}


def _listed(entries: set[tuple[str, str]]) -> str:
    named = ", ".join(quoted(": ".join(entry)) for entry in sorted(entries)[:_MOST_NAMED])
    others = len(entries) - _MOST_NAMED
    return f"{named} and {others} more" if others > 0 else named
