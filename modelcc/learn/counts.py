"""Counts the choices that examples make: exactly for elements, and on average for plain texts."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import count
from typing import Any

from modelcc.collector import collector_paused
from modelcc.derive.deriver import Deriver
from modelcc.engine.parse import Language, Parse
from modelcc.errors import ParseError
from modelcc.forest import sums
from modelcc.grammar.data import Step
from modelcc.learn.constraints import Constraints
from modelcc.learn.posteriors import expected_uses
from modelcc.learn.words import LEAST_COUNT
from modelcc.limits import Budget
from modelcc.model.records import Parameter, Token
from modelcc.model.tree import is_element, span_of
from modelcc.readings.best import root_of
from modelcc.search.inquiry import Inquiry, Outcome
from modelcc.search.results import Results
from modelcc.semantics.roles import Semantics
from modelcc.semantics.scopes import Known
from modelcc.text import shorten, window

_MOST_READINGS_COMPARED = 200
_COST_OF_A_COMPARISON = 50  # In candidates.


class MisfitError(Exception):
    """An example is no reading of the model."""


class Counts:
    """How often each option and each word was taken, and the log likelihood of the plain texts."""

    def __init__(self) -> None:
        self.options: dict[Parameter, float] = defaultdict(float)
        self.words: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        self.log_likelihood = 0.0

    def copy(self) -> "Counts":
        counts = Counts()
        counts.options.update(self.options)
        for name, words in self.words.items():
            counts.words[name].update(words)
        return counts


class Counter:
    """Raises `MisfitError`, or the parser's own errors, for an example that does not fit."""

    def __init__(
        self, language: Language, semantics: Semantics, known: Known, counts: Counts
    ) -> None:
        self._language, self._semantics, self._known = language, semantics, known
        self._counts = counts
        self._constraints = Constraints(semantics)

    def add(self, example: Any) -> None:
        match example:
            case str():
                self.add_text(example)
            case [str(text), label]:
                self.add_pair(text, label)
            case _:
                self.add_element(example)
                self._check_constraints(example)

    def add_text(self, text: str) -> None:
        inquiry = self._inquiry(text)
        with inquiry.searching():
            results = Results(inquiry)
            if (graph := results.graph()) is not None:
                inside = sums.log_totals(graph)
                log_total = inside[0]
                self._add_uses(inquiry.parse, *expected_uses(graph, inside, inquiry.parse.budget))
            else:
                log_total = results.log_total()
                for outcome in _outcomes(results):
                    self._add_reading(inquiry.parse, outcome, math.exp(-outcome.cost - log_total))
        self._counts.log_likelihood += log_total

    def add_pair(self, text: str, label: Any) -> None:
        """The text shows how its tokens are spelled, where an element has only their values."""
        # A class can be called too, but would say yes to any reading.
        is_test = callable(label) and not (is_element(label) or isinstance(label, type))
        is_meant = label if is_test else lambda root: root == label
        inquiry = self._inquiry(text)
        with inquiry.searching():
            for tried, outcome in enumerate(_outcomes(Results(inquiry))):
                if is_meant(root_of(inquiry, outcome)):
                    self._add_reading(inquiry.parse, outcome, 1.0)
                    return
                inquiry.parse.budget.spend(_COST_OF_A_COMPARISON, "give the element alone")
                if tried == _MOST_READINGS_COMPARED and not is_test and self._add_match(label):
                    self._check_constraints(label)
                    return
        raise MisfitError(f"no reading of {shorten(text)!r} is the one given")

    def add_element(self, element: Any) -> None:
        # A Lark tree keeps no trace of some of its tokens, so its text says more, if it still fits.
        is_lark = getattr(self._language.grammar.source, "lark_text", None)
        if is_lark and (place := span_of(element)):
            with suppress(MisfitError, ParseError):
                self.add_pair(place.text, element)
                return
        if not self._add_match(element):
            misfit = shorten(repr(self._deriver.misfit), 100)
            raise MisfitError(f"the model has no place for {misfit}")

    @collector_paused()
    def _add_match(self, element: Any) -> bool:
        derivation = self._deriver.derive(element, Budget(self._language.limits))
        if derivation is None:
            return False
        for edge, text in derivation.edges():
            for parameter in edge.parameters:
                self._counts.options[parameter] += 1
            if edge.step == Step.TOKEN and edge.slot >= 0:
                self._add_word(edge.symbol, text, 1.0)
        return True

    @cached_property
    def _deriver(self) -> Deriver:
        return Deriver(self._language.grammar)

    def _check_constraints(self, root: Any) -> None:
        if broken := self._constraints.first_broken(root):
            hook, element = broken
            raise MisfitError(f"{shorten(repr(element), 100)} fails the constraint {hook.name}")

    def _inquiry(self, text: str) -> Inquiry:
        whole = window(text, references=self._semantics.references)
        return Inquiry(Parse(self._language, whole, keeps_all=True), self._known, None)

    def _add_reading(self, parse: Parse, outcome: Outcome, weight: float) -> None:
        edges: dict[int, float] = defaultdict(float)
        tokens = {}
        for step in parse.store.spelled_out(outcome.derivation):
            if step > 0:
                edges[step] += weight
            elif step < 0:
                tokens[-step] = weight
        self._add_uses(parse, edges, tokens)

    def _add_uses(self, parse: Parse, edges: dict[int, float], tokens: dict[int, float]) -> None:
        for edge, uses in edges.items():
            for parameter in parse.store.tables.records[edge].parameters:
                self._counts.options[parameter] += uses
        for token, uses in tokens.items():
            _, start, end = parse.store.extent(token, 0)
            terminal = -2 - parse.store.node(token)[0]
            self._add_word(terminal, parse.text[start:end], uses)

    def _add_word(self, number: int, text: str, uses: float) -> None:
        terminal = self._language.grammar.terminals[number]
        if isinstance(terminal, Token) and terminal.learn and uses > LEAST_COUNT:
            self._counts.words[terminal.learn][text] += uses


def _outcomes(results: Results) -> Iterator[Outcome]:
    for index in count():
        if (outcome := results.get(index)) is None:
            return
        yield outcome
