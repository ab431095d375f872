"""A parser's side that writes and continues sentences instead of reading them."""

import random
from functools import cached_property, partial
from typing import Any

from modelcc.engine.parse import Language, Parse
from modelcc.errors import ParseError
from modelcc.grammar.data import Step
from modelcc.limits import Budget
from modelcc.predict.generator import Generator
from modelcc.predict.prefix import Prefix, Start
from modelcc.predict.sampling import Sampler
from modelcc.predict.spelling import Dice
from modelcc.readings.forest import Forest
from modelcc.search.inquiry import Inquiry
from modelcc.semantics.roles import Semantics
from modelcc.text import window

_COST_OF_A_DRAW = 100  # In candidates.
_HINT = "make the constraints easier to meet, or the sentences shorter"


class _Random:
    def __init__(self, seed: int | None) -> None:
        self._random = random.Random(seed)

    def pick(self, weights: list[float]) -> int:
        return self._random.choices(range(len(weights)), weights)[0]


class Oracle:
    def __init__(self, language: Language, semantics: Semantics, beam: int | None) -> None:
        self._language, self._semantics, self._beam = language, semantics, beam
        self.generator = Generator(language.grammar, language.limits)

    def prefix(self, text: str, known: list[Any]) -> Prefix[Any]:
        semantics = self._semantics
        may_reject = (
            semantics.local
            or semantics.waiting
            or self._language.has_filters
            or self._language.table_uses
        )
        accepts = partial(self._accepts, known) if may_reject or self._has_guards else None
        return Start[Any](self.generator, known, accepts).prefix(text)

    def sample(self, seed: int | None, most_tokens: int, known: list[Any]) -> Any:
        dice, budget = _Random(seed), Budget(self._language.limits)
        while (root := self.attempt(dice, most_tokens, known)) is None:
            budget.spend(_COST_OF_A_DRAW, _HINT)
        return root

    def attempt(self, dice: Dice, most_tokens: int, known: list[Any]) -> Any:
        return self._sampler.attempt(
            dice, most_tokens, known, lambda text: self._forest(known, text).best().root
        )

    @cached_property
    def _has_guards(self) -> bool:
        return any(e.step == Step.NOTHING and e.symbol for e in self.generator.tables.records)

    @cached_property
    def _sampler(self) -> Sampler:
        return Sampler(self.generator)

    def _forest(self, known: list[Any], text: str) -> Forest[Any]:
        parse = Parse(self._language, window(text, references=self._semantics.references), True)
        return Forest(Inquiry(parse, self._semantics, known, self._beam))

    def _accepts(self, known: list[Any], text: str) -> bool:
        try:
            self._forest(known, text)
        except ParseError:
            return False
        return True
