"""Learned probabilities, and their file: JSON with a version."""

import json
import os
from typing import Any, NamedTuple

from modelcc.errors import ModelError, quoted
from modelcc.files import write_atomically
from modelcc.grammar.choices import Choices, as_choices, choices_of
from modelcc.grammar.data import Grammar
from modelcc.learn.words import Words
from modelcc.model.records import Token

FORMAT, VERSION = "modelcc weights", 1

_TRAIN_AGAIN = "fit this model again, or use the one that the weights were learned for"


class Weights(NamedTuple):
    """Attributes:
    choices: The probability of each option of each choice.
    words: For each token that learns, how often it had each text.
    backs_off: Whether such a token takes texts that it was never seen with.
    """

    choices: dict[str, dict[str, float]]
    words: dict[str, dict[str, float]]
    backs_off: bool = True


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
    terminals = [
        found._replace(weigh=words.get(found.learn)) if isinstance(found, Token) else found
        for found in grammar.terminals
    ]
    return grammar._replace(
        probabilities=probabilities, terminals=tuple(terminals), weights=weights
    )


def save(grammar: Grammar, path: str | os.PathLike[str]) -> None:
    """For a parser that has learned nothing, the file says just that."""
    content = {"format": FORMAT, "version": VERSION, "root": grammar.rules[0].name}
    content |= {"learned": grammar.weights and grammar.weights._asdict()}
    write_atomically(path, json.dumps(content, indent=1).encode() + b"\n")


def with_saved_weights(grammar: Grammar, path: str | os.PathLike[str]) -> Grammar:
    where, content = os.fspath(path), _read(path)
    if content.get("root") != grammar.rules[0].name:
        problem = f"these weights are for {content.get('root')}, not for {grammar.rules[0].name}"
        raise ModelError(where, problem, _TRAIN_AGAIN)
    if content.get("learned", "") is None:
        return grammar
    try:
        weights = Weights(**content["learned"])
        is_sound = _are_numbers(weights.choices, 1) and _are_numbers(weights.words, 1e300)
        is_sound &= type(weights.backs_off) is bool
        is_sound &= all(sum(row.values()) < 1 + 1e-6 for row in weights.choices.values())
    except (TypeError, AttributeError, KeyError, OverflowError):
        is_sound = False
    if not is_sound:
        raise ModelError(where, "its probabilities and counts are damaged", "save them again")
    grammar = as_choices(grammar)
    choices = choices_of(grammar)
    _check_same(where, _names(choices, learners(grammar)), _names(weights.choices, weights.words))
    return with_weights(grammar, choices, weights)


def _read(path: str | os.PathLike[str]) -> dict[str, Any]:
    where, hint = os.fspath(path), "give a file that save_weights or `modelcc fit` wrote"
    try:
        with open(path, "rb") as file:
            content = json.loads(file.read())
    except (ValueError, RecursionError) as error:
        raise ModelError(where, f"this is not JSON ({str(error).splitlines()[0]})", hint) from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ModelError(where, "this is not a file of weights", hint)
    if content.get("version") != VERSION:
        problem = (
            f"its format is version {content.get('version')!r}, and this release reads {VERSION}"
        )
        raise ModelError(where, problem, "upgrade modelcc")
    return content


def _are_numbers(table: Any, most: float) -> bool:
    return all(
        type(v) in (int, float) and 0 <= v <= most for row in table.values() for v in row.values()
    )


def _names(choices: Any, words: Any) -> list[str]:
    named = [f"{name}: {option}" for name, options in choices.items() for option in options]
    return [*named, *(f"{name}: its texts" for name in words)]


def _check_same(where: str, model: list[str], file: list[str]) -> None:
    for extra, problem in (
        (sorted(set(model) - set(file)), "it has no weight for {}"),
        (sorted(set(file) - set(model)), "the model has nothing like its {}"),
    ):
        if extra:
            more = f" and {len(extra) - 3} more" if len(extra) > 3 else ""
            raise ModelError(
                where, problem.format(", ".join(map(quoted, extra[:3])) + more), _TRAIN_AGAIN
            )
