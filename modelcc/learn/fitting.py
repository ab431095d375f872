"""Relative frequencies from elements, and expectation maximisation from texts (Baker 1979)."""

import math
import sys
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from modelcc.engine.parse import Language
from modelcc.errors import ExampleError, LimitError, ModelError, ParseError
from modelcc.grammar.choices import as_choices, choices_of, normalized
from modelcc.grammar.data import Grammar
from modelcc.learn.counts import Counter, Counts, MisfitError
from modelcc.learn.weights import Weights, learners, with_weights
from modelcc.limits import Budget, Limits
from modelcc.model.records import Parameter
from modelcc.semantics.roles import Semantics
from modelcc.semantics.scopes import Known
from modelcc.uncertainty import Probability

Progress = Callable[[int, int], object]

_USUAL_ITERATIONS = 30
_CONVERGED = 1e-6  # The gain in the log likelihood, as a share of it.
_MOST_SMOOTHING = 1e30  # It drowns any count already, and a larger one could overflow.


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
        if not (isinstance(smoothing, float | Real) and 0 <= smoothing < math.inf):
            raise ValueError(f"smoothing is {smoothing!r}, and has to be a number from 0")
        if not (progress is None or callable(progress)):
            raise TypeError(f"progress is {progress!r}, and has to be a function")
        self._smoothing = float(min(smoothing, _MOST_SMOOTHING))
        self._budget = Budget(limits)
        self._start = as_choices(grammar)
        self._choices = choices_of(self._start)
        self._semantics = Semantics(self._start, Probability())
        if not self._semantics.is_additive:
            root = grammar.rules[0].name
            raise ModelError(root, "fit learns probabilities", "remove the other calculi")
        self._known = Known(known, self._semantics)
        self._progress, self._done, self._total = progress, 0, 0
        self._failures: dict[int, str] = {}

    def run(self, examples: Iterable[Any], iterations: int | None) -> Grammar:
        if not (iterations is None or (isinstance(iterations, int | Integral) and iterations > 0)):
            raise ValueError(f"iterations is {iterations!r}, and has to be a whole number from 1")
        texts, labelled = _texts_and_labelled(examples)
        passes = int(iterations or _USUAL_ITERATIONS)
        self._total = len(labelled) + passes * len(texts)
        given = self._counted(self._start, labelled, Counts())
        if texts:
            # The first guess has to leave every text its readings, whatever the smoothing.
            guess = self._estimated(given, self._smoothing or 1.0) if labelled else self._start
            grammar = self._maximized(guess, texts, given, passes, may_stop=iterations is None)
        else:
            grammar = self._estimated(given, self._smoothing)
        if self._failures:
            raise ExampleError(dict(sorted(self._failures.items())), len(texts) + len(labelled))
        return grammar

    def _maximized(
        self, grammar: Grammar, texts: dict[int, str], given: Counts, passes: int, may_stop: bool
    ) -> Grammar:
        before = -math.inf
        for _ in range(passes):
            counts = self._counted(grammar, texts, given.copy())
            if self._failures:
                break
            grammar = self._estimated(counts, self._smoothing)
            after = counts.log_likelihood
            if may_stop and abs(after - before) <= _CONVERGED * -after:
                break
            before = after
        return grammar

    def _counted(self, grammar: Grammar, examples: Mapping[int, Any], counts: Counts) -> Counts:
        if not examples:  # A large grammar's tables take a while to make.
            return counts
        language = Language(grammar, self._budget.limits)
        counter = Counter(language, self._semantics, self._known, counts)
        for number, example in examples.items():
            try:
                counter.add(example)
            except ParseError as error:
                self._failures[number] = str(error).partition("\n")[0]
            except (MisfitError, LimitError) as error:
                self._failures[number] = str(error)
            self._budget.check()  # The time is for the whole run, and no one example's fault.
            self._done += 1
            if self._progress:
                self._progress(self._done, self._total)
        return counts

    def _estimated(self, counts: Counts, smoothing: float) -> Grammar:
        choices = {}
        for name, options in self._choices.items():
            shares = self._shares(list(options.values()), counts, smoothing)
            choices[name] = dict(zip(options, shares, strict=True))
        earlier = self._start.weights.words if self._start.weights else {}
        words = {
            name: dict(counts.words.get(name) or earlier.get(name, {}))
            for name in learners(self._start)
        }
        return with_weights(self._start, self._choices, Weights(choices, words, smoothing > 0))

    def _shares(self, options: list[Parameter], counts: Counts, smoothing: float) -> list[float]:
        """Smoothing follows the probabilities so far, which a choice that was never made keeps."""
        priors = [self._start.probabilities[option] for option in options]
        uses = [counts.options.get(option, 0.0) for option in options]
        if not any(uses):
            return priors
        added = smoothing * len(options)
        shares = normalized([used + added * p for used, p in zip(uses, priors, strict=True)])
        # A share that underflows would rule out what smoothing promises to keep.
        floors = [sys.float_info.min if smoothing and prior else 0.0 for prior in priors]
        return list(map(max, shares, floors))


def _texts_and_labelled(examples: Iterable[Any]) -> tuple[dict[int, str], dict[int, Any]]:
    """Each by its index among the examples."""
    if isinstance(examples, Mapping):  # Going through it would drop the labels without a word.
        raise TypeError("fit takes no mapping; for (text, element) pairs, give its items()")
    if isinstance(examples, str | bytes) or not isinstance(examples, Iterable):
        raise TypeError("fit takes several examples; put this one in a list")
    texts, labelled = {}, {}
    for number, example in enumerate(examples):
        if isinstance(example, str):
            texts[number] = example
        else:
            labelled[number] = example
    return texts, labelled
