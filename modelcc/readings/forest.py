"""`Forest` and `Reading`: all the readings of a text, and one of them."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, islice
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from modelcc.collector import collector_paused
from modelcc.model.tree import syntax_graph
from modelcc.readings.best import root_of
from modelcc.readings.explanation import Explanation
from modelcc.search.inquiry import Inquiry, Outcome
from modelcc.semantics.factors import combined, factors_by_element, with_estimates

if TYPE_CHECKING:
    import networkx

T = TypeVar("T", covariant=True)


class Forest(Generic[T]):
    """The readings of a text, packed. Iterating gives them best first, and builds them lazily."""

    def __init__(self, inquiry: Inquiry) -> None:
        from modelcc.search.results import Results  # Most programs need no search, nor its import.

        self._inquiry = inquiry
        self._log_total: float | None = None
        self._lock = threading.RLock()  # Unpacking adds to the store.
        with inquiry.searching():
            self._results = Results(inquiry)

    def count(self) -> int | float:
        """The number of readings, without listing them; `math.inf` if there is no end to them."""
        with self._searching():
            return self._results.count()

    @property
    def log_probability(self) -> float:
        """The logarithm of the sum over all readings. Raises `DivergenceError` if there is none."""
        with self._searching():
            if self._log_total is None:
                self._log_total = self._results.log_total() + 0.0
            return self._log_total

    def best(self) -> "Reading[T]":
        return next(iter(self))

    def top(self, k: int) -> "list[Reading[T]]":
        """The `k` best readings, or all of them if there are fewer."""
        return list(islice(self, k))

    def __iter__(self) -> "Iterator[Reading[T]]":
        for index in count():
            with self._searching():
                outcome = self._results.get(index)
            if outcome is None:
                return
            yield Reading(self, outcome)

    def to_html(self, top: int = 10) -> str:
        """A self-contained page to step through the `top` best readings. It needs no Graphviz."""
        from modelcc.render import pictures

        return pictures.page(self, self._inquiry.parse.window, top)

    def _repr_html_(self) -> str | None:
        from modelcc.render import pictures

        return pictures.unasked_page(self, self._inquiry.parse.window)

    def __repr__(self) -> str:
        return f"<Forest of {self._inquiry.parse.window!r}>"

    @contextmanager
    def _searching(self) -> Iterator[None]:
        with self._lock, self._inquiry.searching():
            self._inquiry.parse.budget.renew()
            yield


class Reading(Generic[T]):
    """One way to lay the model over the text, with a target for each reference."""

    def __init__(self, forest: Forest[T], outcome: Outcome) -> None:
        self._forest, self._inquiry, self._outcome = forest, forest._inquiry, outcome
        self.log_probability = 0.0 - outcome.cost
        self._root: Any = None

    # Not a `cached_property`: in Python 3.11 its one lock would make all readings take turns.
    @property
    def root(self) -> T:
        """Objects of this reading's own, which no other reading shares."""
        if self._root is None:
            with self._forest._lock:
                if self._root is None:
                    self._inquiry.parse.budget.renew()
                    self._root = root_of(self._inquiry, self._outcome)
        return self._root  # type: ignore[no-any-return]

    @property
    def probability(self) -> float:
        """The product of its factors, or under another calculus the degree of its score.

        A long text's is too small for a float: use the logarithm.
        """
        return math.exp(self.log_probability)

    @property
    def score(self) -> Any:
        """Its value in the parser's calculus."""
        if self._inquiry.semantics.calculus is None:
            return self.probability
        return combined(*self._factors(), self._inquiry.semantics.calculus)[0]

    @property
    def confidence(self) -> float:
        """Its share of the sum over all readings."""
        return min(math.exp(self.log_probability - self._forest.log_probability), 1.0)

    @collector_paused()
    def explain(self) -> Explanation:
        """Every factor of its score, with its source. It prints as a table."""
        return Explanation(factor for factors in self._factors()[1] for factor in factors)

    def _factors(self) -> tuple[Any, Any]:
        with self._forest._searching():
            constants = factors_by_element(self._inquiry.parse, self._outcome.derivation)
            if self._inquiry.semantics.is_trivial:
                return None, constants
            draft = self._inquiry.draft(self._outcome.derivation, self._outcome.bindings)
            return draft, with_estimates(constants, draft, draft.judge_all(True).factors)

    def to_networkx(self) -> "networkx.MultiDiGraph[int]":
        """The abstract syntax graph. Node 0 is the root.

        Nodes have `element`, `label` and `span`. Edges have `member`, and `kind`, which is
        "member" or "reference".
        """
        return syntax_graph(self.root)

    def to_dot(self) -> str:
        """The parse graph in Graphviz's language, with references and each element's factors."""
        from modelcc.render import pictures

        return str(pictures.reading_graph(self).source)

    def to_svg(self) -> str:
        """`to_dot`, drawn. Raises `Error` if Graphviz is missing or the graph is too large."""
        from modelcc.render import pictures

        return pictures.as_svg(pictures.reading_graph(self))

    def _repr_svg_(self) -> str | None:
        from modelcc.render import pictures

        return pictures.unasked_reading(self)

    def _parts(self) -> tuple[Any, list[tuple[Any, Any, Any]]] | None:
        """A root, and its elements with their spans and factors; `None` if those do not pair up."""
        if not hasattr(self, "_outcome"):  # A prediction comes from no forest.
            return None
        draft, factors = self._factors()
        if draft is None:
            with self._forest._searching():
                draft = self._inquiry.draft(self._outcome.derivation, self._outcome.bindings)
        elements = draft.outline.elements
        if len(elements) != len(factors):  # Lark's rules can yield to their only child.
            return None
        return draft.root, [(e, draft.span(i), factors[i]) for i, e in enumerate(elements)]

    def _multiplies(self) -> bool:
        """Whether all its factors are probabilities."""
        return not hasattr(self, "_inquiry") or self._inquiry.semantics.is_additive

    def __repr__(self) -> str:
        return f"<Reading with probability {self.probability:.4g}: {self.root!r}>"
