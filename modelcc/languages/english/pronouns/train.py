"""Trains the pronoun model: `python -m modelcc.languages.english.pronouns.train --help`.

It maximises the probability of all the right candidates together, by full-batch Adam from zero,
so it needs no seed.
"""

import argparse
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from modelcc import Error
from modelcc.languages.english.pronouns import MODEL
from modelcc.languages.english.pronouns.evaluation import Example, read_examples
from modelcc.languages.english.pronouns.model import Model
from modelcc.languages.english.pronouns.pairs import ANAPHORS, FAMILIES, cues_for_none, pairs
from modelcc.languages.english.pronouns.passage import Passage
from modelcc.languages.english.pronouns.wordlists import word_lists
from modelcc.languages.english.pronouns.words import Entry

Array = NDArray[np.float64]

# A weight is a sum of parts: for all pronouns, for "he" and "she", and for one family.
_SHARING = np.array([[1, 1, 1, 1], [1, 1, 0, 0], *np.eye(len(FAMILIES))])
_PENALTY = 15.0
# The penalty draws these weights to what grammar says, and the others to 0. The data has too few
# cases to teach how firm these rules are.
_PRIORS = {
    "clash number": -3.0,
    "clash person": -1.0,
    "own clause object True": -3.0,
    "own clause reflexive True": 2.0,
    "extraposed": 6.0,
}
_STEPS, _RATE = 120, 0.1
# In "Ann left. She is a doctor", the data allows "doctor", but a reader wants "Ann".
_CREDIT_FOR_LATER = 0.3
# When to give up is learned from pronouns that refer to a clause, and, since every pronoun of the
# data refers to something, from copies with the right nouns struck out.
_WEIGHT_WITHOUT_NOUN = 0.15
_WEIGHT_WITH_MENTIONS_STRUCK = 0.02


class _Choice(NamedTuple):
    """The cues of each of a pronoun's candidates, and how right each is."""

    family: int
    options: list[list[str]]
    credits: list[float]
    weight: float


def train(examples: Sequence[Example], treebank: Path, wordnet: Path, text: Path) -> Model:
    """See `word_lists` for the three paths."""
    return fit(examples, word_lists(treebank, wordnet, text))


def fit(examples: Sequence[Example], entries: Mapping[str, Entry]) -> Model:
    """Learns the weights for given word lists."""
    choices = [choice for example in examples for choice in _choices(example, entries)]
    if not choices:
        raise Error("no example marks a form of he, she, it or they")
    objective = _Objective(choices)
    parts = np.zeros((len(objective.cues), len(_SHARING)))
    priors = np.array([[_PRIORS.get(cue, 0.0)] for cue in objective.cues])
    mean, square = np.zeros_like(parts), np.zeros_like(parts)
    for step in range(1, _STEPS + 1):
        gradient = objective.gradient(priors + parts @ _SHARING) @ _SHARING.T + _PENALTY * parts
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        parts -= _RATE * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
    rows = (priors + parts @ _SHARING).round(3).tolist()
    return Model(entries, dict(zip(objective.cues, rows, strict=True)))


def _choices(example: Example, entries: Mapping[str, Entry]) -> Iterator[_Choice]:
    passage = Passage(example.text, entries)
    pronoun = bisect_right(passage.starts, example.pronoun) - 1
    if pronoun < 0 or passage.tokens[pronoun].lower not in ANAPHORS:
        return
    family, none = ANAPHORS[passage.tokens[pronoun].lower][0], cues_for_none(passage, pronoun)
    options = {i: cues + passage.mention(i).cues for i, cues in pairs(passage, pronoun)}
    mentions = {bisect_right(passage.starts, at) - 1 for at in example.antecedents} & set(options)
    later = _CREDIT_FOR_LATER if min(mentions, default=pronoun) < pronoun else 1.0
    credits = [(index in mentions) * (1.0 if index < pronoun else later) for index in options]
    if mentions:
        yield _Choice(family, [none, *options.values()], [0.0, *credits], 1.0)
    wrong = [cues for index, cues in options.items() if index not in mentions]
    weight = _WEIGHT_WITH_MENTIONS_STRUCK if mentions else _WEIGHT_WITHOUT_NOUN
    yield _Choice(family, [none, *wrong], [1.0] + [0.0] * len(wrong), weight)


class _Objective:
    """The negative log likelihood, over flat arrays with a row for each option of each choice."""

    def __init__(self, choices: list[_Choice]) -> None:
        options = [(choice.family, cues) for choice in choices for cues in choice.options]
        self.cues = sorted({cue for _, cues in options for cue in cues})
        firsts = {cue: number * len(FAMILIES) for number, cue in enumerate(self.cues)}
        self._cells = np.array([firsts[cue] + family for family, cues in options for cue in cues])
        self._rows = np.repeat(np.arange(len(options)), [len(cues) for _, cues in options])
        self._owners = np.repeat(np.arange(len(choices)), [len(c.options) for c in choices])
        self._credits = np.concatenate([choice.credits for choice in choices])
        self._weights = np.array([choice.weight for choice in choices])[self._owners]

    def gradient(self, weights: Array) -> Array:
        odds = np.exp(np.bincount(self._rows, weights.ravel()[self._cells]))
        errors = (self._shares(odds) - self._shares(odds * self._credits)) * self._weights
        sums = np.bincount(self._cells, errors[self._rows], weights.size)
        return np.asarray(sums, np.float64).reshape(weights.shape)

    def _shares(self, odds: Array) -> Array:
        return odds / np.bincount(self._owners, odds)[self._owners]


def main(arguments: Sequence[str] | None = None) -> None:
    command = argparse.ArgumentParser(description="Train the English pronoun model.")
    command.add_argument(
        "examples", type=Path, help="JSON Lines of marked pronouns, plain or packed"
    )
    command.add_argument("--treebank", type=Path, required=True, help="CoNLL-U, plain or packed")
    command.add_argument("--wordnet", type=Path, required=True, help="the folder of data.noun")
    command.add_argument("--text", type=Path, required=True, help="a sentence a line, for gender")
    command.add_argument("--output", type=Path, default=MODEL)
    options = command.parse_args(arguments)
    try:
        examples = read_examples(options.examples)
        model = train(examples, options.treebank, options.wordnet, options.text)
        model.save(options.output)
    except (OSError, Error) as error:
        command.error(str(error))
    print(f"{len(examples):,} pronouns, {len(model.entries):,} words, {len(model.weights):,} cues")


if __name__ == "__main__":
    main()
