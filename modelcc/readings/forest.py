"""`Forest` and `Reading`: all the readings of a text, and one of them."""

import math
import threading
from collections.abc import Iterator
from functools import cached_property
from itertools import count, islice
from typing import TYPE_CHECKING, Generic, TypeVar

from modelcc.forest import sums
from modelcc.forest.graph import Graph
from modelcc.forest.ranking import Ranking
from modelcc.limits import Budget
from modelcc.readings.explanation import Explanation, constant_factors
from modelcc.readings.parse import Parse
from modelcc.readings.tree import syntax_graph

if TYPE_CHECKING:
    import networkx

T = TypeVar("T", covariant=True)


class Forest(Generic[T]):
    """The readings of a text, packed. Iterating gives them best first, and builds them lazily."""

    def __init__(self, parse: Parse) -> None:
        self._parse = parse
        self._ranking = Ranking(parse.store)
        self._graph: Graph | None = None
        self._log_total: float | None = None
        self._lock = threading.RLock()  # Unpacking adds to the store.

    def count(self) -> int | float:
        """The number of readings, without listing them; `math.inf` if there is no end to them."""
        with self._lock:
            return sums.count(self._unpacked())

    @property
    def log_probability(self) -> float:
        """The logarithm of the sum over all readings. Raises `DivergenceError` if there is none."""
        with self._lock:
            if self._log_total is None:
                self._log_total = sums.log_total(self._unpacked()) + 0.0
            return self._log_total

    def best(self) -> "Reading[T]":
        return Reading(self, self._parse.root)

    def top(self, k: int) -> "list[Reading[T]]":
        """The `k` best readings, or all of them if there are fewer."""
        return list(islice(self, k))

    def __iter__(self) -> "Iterator[Reading[T]]":
        yield self.best()
        for index in count(1):
            with self._lock:
                self._unpacked()
                derivation = self._ranking.derivation(self._parse.root, index, self._parse.budget)
            if derivation < 0:
                return
            yield Reading(self, derivation)

    def __repr__(self) -> str:
        return f"<Forest of {self._parse.span(0, len(self._parse.text))!r}>"

    def _unpacked(self) -> Graph:
        self._parse.budget = Budget(self._parse.language.limits)
        if self._graph is None:
            self._graph = self._parse.graph()
        return self._graph


class Reading(Generic[T]):
    """One way to lay the model over the text."""

    def __init__(self, forest: Forest[T], derivation: int) -> None:
        self._forest = forest
        self._derivation = derivation
        with forest._lock:
            self.log_probability = 0.0 - forest._parse.store.node(derivation)[2]

    @cached_property
    def root(self) -> T:
        """Objects of this reading's own, which no other reading shares."""
        parse = self._forest._parse
        with self._forest._lock:
            parse.budget = Budget(parse.language.limits)
            return parse.build(self._derivation)  # type: ignore[no-any-return]

    @property
    def probability(self) -> float:
        """The product of its factors. A long text's is too small for a float: use the logarithm."""
        return math.exp(self.log_probability)

    @property
    def confidence(self) -> float:
        """Its share of the sum over all readings."""
        return min(math.exp(self.log_probability - self._forest.log_probability), 1.0)

    def explain(self) -> Explanation:
        """Every factor of its probability, with its source. It prints as a table."""
        with self._forest._lock:
            return Explanation(constant_factors(self._forest._parse, self._derivation))

    def to_networkx(self) -> "networkx.MultiDiGraph[int]":
        """The abstract syntax graph. Node 0 is the root.

        Nodes have `element`, `label` and `span`; edges have `member` and `kind`.
        """
        return syntax_graph(self.root)

    def __repr__(self) -> str:
        return f"<Reading with probability {self.probability:.4g}: {self.root!r}>"
