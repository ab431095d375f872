"""Relative frequencies from elements, and expectation maximisation from texts (Baker 1979)."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from modelcc.engine.parse import Language
from modelcc.errors import ExampleError, LimitError, ModelError, ParseError
from modelcc.grammar.choices import as_choices, choices_of, normalized
from modelcc.grammar.data import Grammar
from modelcc.learn.counts import Counter, Counts, MisfitError
from modelcc.learn.weights import Weights, learners, with_weights
from modelcc.limits import Limits
from modelcc.semantics.roles import Semantics
from modelcc.uncertainty import Probability

Progress = Callable[[int, int], object]

_USUAL_ITERATIONS = 30
_CONVERGED = 1e-6  # The gain in the log likelihood, as a share of it.


class Fitting:
    """One run. Raises `ExampleError` with every example that does not fit."""

    def __init__(
        self,
        grammar: Grammar,
        limits: Limits,
        known: Iterable[Any],
        smoothing: float,
        progress: Progress | None,
    ) -> None:
        if not 0 <= smoothing < math.inf:
            raise ValueError(f"smoothing is {smoothing!r}, and has to be 0 or more")
        self._start = as_choices(grammar)
        self._choices = choices_of(self._start)
        self._semantics = Semantics(self._start, Probability())
        if not self._semantics.is_additive:
            raise ModelError(
                grammar.rules[0].name, "fit learns probabilities", "remove the other calculi"
            )
        self._limits, self._known, self._smoothing = limits, list(known), smoothing
        self._progress, self._done, self._total = progress, 0, 0
        self._failures: dict[int, str] = {}

    def run(self, examples: Iterable[Any], iterations: int | None) -> Grammar:
        if isinstance(examples, str):
            raise TypeError("fit takes several examples; put this one in a list")
        if not (iterations is None or (isinstance(iterations, int) and iterations > 0)):
            raise ValueError(f"iterations is {iterations!r}, and has to be a whole number from 1")
        numbered = dict(enumerate(examples))
        texts = {number: found for number, found in numbered.items() if isinstance(found, str)}
        labelled = {number: found for number, found in numbered.items() if number not in texts}
        rounds = (iterations or _USUAL_ITERATIONS) if texts else 0
        self._total = len(labelled) + rounds * len(texts)
        given = self._counted(self._start, labelled, Counts())
        # The first guess has to leave every text its readings, whatever the smoothing.
        grammar = (
            self._estimated(given, self._smoothing or float(bool(texts)))
            if labelled or not rounds
            else self._start
        )
        before = -math.inf
        for _ in range(rounds):
            counts = self._counted(grammar, texts, given.copy())
            if self._failures:
                break
            grammar = self._estimated(counts, self._smoothing)
            if (
                iterations is None
                and abs(counts.log_likelihood - before) <= _CONVERGED * -counts.log_likelihood
            ):
                break
            before = counts.log_likelihood
        if self._failures:
            raise ExampleError(dict(sorted(self._failures.items())), len(numbered))
        return grammar

    def _counted(self, grammar: Grammar, examples: dict[int, Any], counts: Counts) -> Counts:
        counter = Counter(Language(grammar, self._limits), self._semantics, self._known, counts)
        for number, example in examples.items():
            try:
                if isinstance(example, str):
                    counter.add_text(example)
                elif (
                    isinstance(example, tuple | list)
                    and len(example) == 2
                    and isinstance(example[0], str)
                ):
                    counter.add_pair(*example)
                else:
                    counter.add_element(example)
            except ParseError as error:
                self._failures[number] = str(error).partition("\n")[0]
            except (MisfitError, LimitError) as error:
                self._failures[number] = str(error)
            self._done += 1
            if self._progress:
                self._progress(self._done, self._total)
        return counts

    def _estimated(self, counts: Counts, smoothing: float) -> Grammar:
        """Smoothing follows the probabilities so far, which a choice that was never made keeps."""
        choices = {}
        for name, options in self._choices.items():
            prior = [self._start.probabilities[parameter] for parameter in options.values()]
            seen = [counts.options.get(parameter, 0.0) for parameter in options.values()]
            weights = [n + smoothing * len(options) * p for n, p in zip(seen, prior, strict=True)]
            choices[name] = dict(
                zip(options, normalized(weights) if any(seen) else prior, strict=True)
            )
        earlier = self._start.weights.words if self._start.weights else {}
        words = {
            name: dict(counts.words.get(name) or earlier.get(name, {}))
            for name in learners(self._start)
        }
        return with_weights(self._start, self._choices, Weights(choices, words, smoothing > 0))
