"""A parser's side that writes and continues sentences instead of reading them."""

from collections.abc import Callable
from functools import cached_property, partial
from numbers import Integral, Real
from typing import Any

from modelcc.engine.parse import Language, Parse
from modelcc.errors import ParseError
from modelcc.limits import Budget
from modelcc.predict.dice import Dice, SeededDice
from modelcc.predict.generator import Generator
from modelcc.predict.prefix import Prefix, Start
from modelcc.predict.sampling import Sampler
from modelcc.readings.forest import Forest
from modelcc.search.inquiry import Inquiry
from modelcc.semantics.roles import Semantics
from modelcc.semantics.scopes import Known
from modelcc.text import window

_COST_OF_A_DRAW = 100  # In candidates.
_HINT = "make the constraints easier to meet, give a larger max_tokens"


class Oracle:
    def __init__(self, language: Language, semantics: Semantics, beam: int | None) -> None:
        self._language, self._semantics, self._beam = language, semantics, beam
        self.generator = Generator(language.grammar, language.limits)

    def prefix(self, text: str, known: list[Any]) -> Prefix[Any]:
        accepts = partial(self._accepts, known) if self._may_reject else None
        return Start[Any](self.generator, self._indexed(known), accepts).prefix(text)

    def sample(self, seed: int | None, most_tokens: int, known: list[Any]) -> Any:
        if not (isinstance(most_tokens, int | Real) and most_tokens >= 0):
            raise ValueError(f"max_tokens is {most_tokens!r}, and has to be a number from 0")
        dice = SeededDice(int(seed) if isinstance(seed, int | Integral) else seed)
        attempt, budget = self.attempts(most_tokens, known), Budget(self._language.limits)
        while (root := attempt(dice, budget)) is None:
            budget.spend(_COST_OF_A_DRAW, _HINT)
        return root

    def attempts(self, most_tokens: int, known: list[Any]) -> Callable[[Dice, Budget | None], Any]:
        """A function that draws once. It gives a root, or `None` if that draw is ruled out."""
        indexed = self._indexed(known)

        def best_root(text: str) -> Any:
            return self._forest(known, text).best().root

        def attempt(dice: Dice, budget: Budget | None) -> Any:
            budget = budget or Budget(self._language.limits)
            return self._sampler.attempt(dice, most_tokens, indexed, best_root, budget)

        return attempt

    def _indexed(self, known: list[Any]) -> Known:
        return Known(known, self.generator.semantics)

    @cached_property
    def _may_reject(self) -> bool:
        """Whether a sentence that a prefix's chart reads can still fail to parse."""
        language, semantics = self._language, self._semantics
        has_hooks = bool(semantics.local or semantics.waiting or language.table_uses)
        return language.has_guards or has_hooks or language.has_filters

    @cached_property
    def _sampler(self) -> Sampler:
        return Sampler(self.generator)

    def _forest(self, known: list[Any], text: str) -> Forest[Any]:
        parse = Parse(self._language, window(text, references=self._semantics.references), True)
        return Forest(Inquiry(parse, Known(known, self._semantics), self._beam))

    def _accepts(self, known: list[Any], text: str) -> bool:
        try:
            self._forest(known, text)
        except ParseError:
            return False
        return True
