"""Implicit references between words, in a forest of any number of trees.

Natural language needs this: each tree has other nouns for a pronoun to refer to, and there are
far too many trees to try. The best reading is found by branch and bound, and the rest by weaving.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, product
from typing import Any

from modelcc.forest.graph import Graph
from modelcc.forest.store import compare
from modelcc.forest.subforests import cheapest, elements_in, token_spans
from modelcc.search.inquiry import Inquiry, Outcome
from modelcc.search.packed import Packed
from modelcc.search.weaving import HINT, MOST_REFERENCES, Weaver
from modelcc.search.words import Anaphor, Word, anaphors, words_in
from modelcc.semantics.context import LookedOut

_Way = tuple[int, float, tuple[Any, ...]]  # To take a link: a mask, a cost, and bindings.


def antecedents_in(inquiry: Inquiry, graph: Graph) -> "Antecedents | None":
    """`None` unless the forest's implicit references, and their targets, are all words."""
    semantics, present = inquiry.semantics, elements_in(graph)
    roles = {number: semantics.roles[number] for number in present}
    owners = {
        n for n, role in roles.items() if any(m.reference.implicit for m, _ in role.references)
    }
    involved = owners | {number for number, role in roles.items() if role.kinds}
    if not owners or (words := words_in(inquiry, graph, involved)) is None:
        return None
    try:
        found = list(anaphors(inquiry, words))
    except LookedOut:
        return None
    is_everything = present & semantics.waiting == owners and not any(
        role.is_scope or role.keys or role.checks != role.local_checks for role in roles.values()
    )
    return Antecedents(inquiry, graph, words, found, is_everything)


class Antecedents:
    """Unless it `is_everything`, other hooks, keys or scopes can make its readings worse."""

    def __init__(
        self,
        inquiry: Inquiry,
        graph: Graph,
        words: list[Word],
        found: list[Anaphor],
        is_everything: bool,
    ) -> None:
        self._inquiry, self._graph, self._words, self._anaphors = inquiry, graph, words, found
        self.is_everything = is_everything
        self._word_of = {link: number for number, word in enumerate(words) for link in word.links}
        self._tokens: dict[tuple[int, int], list[int]] | None = None
        self._best: list[Outcome | None] = []

    def outcomes(self) -> Iterator[Outcome | None]:
        yield self.best()
        yield None
        yield from self.packed().outcomes()

    def best(self) -> Outcome | None:
        self._best = self._best or [self._branch_and_bound()]
        return self._best[0]

    def _branch_and_bound(self) -> Outcome | None:
        """Each reference hopes for its best target. Where the best tree then lacks one, the search
        goes on with the trees that have it, and apart from those with the trees that do not.
        """
        heap: list[tuple[float, int, Outcome, Any, frozenset[int], frozenset[int]]] = []
        numbers, best = count(), None
        pending = [(frozenset[int](), frozenset[int]())]
        while True:
            for required, excluded in pending:
                self._inquiry.parse.budget.spend(1 + self._graph.link_count // 256, HINT)
                outcome, missing = self._hopeful(required, excluded)
                if outcome and (best is None or compare(*outcome[:2], *best[:2]) < 0):
                    if missing is None:
                        best = outcome
                    else:
                        branch = outcome, missing, required, excluded
                        heappush(heap, (outcome.cost, next(numbers), *branch))
            while heap and best and compare(*heap[0][2][:2], *best[:2]) >= 0:
                heappop(heap)
            if not heap:
                return best
            *_, missing, required, excluded = heappop(heap)
            pending = [(required, excluded | {missing})]
            pending += [] if missing in required else [(required | {missing}, excluded)]

    def _hopeful(
        self, required: frozenset[int], excluded: frozenset[int]
    ) -> tuple[Outcome | None, int | None]:
        """The best reading if every hope came true, and a word that it hopes for in vain."""
        more = dict.fromkeys(self._word_of, 0.0)
        dropped = [link for word in excluded for link in self._words[word].links]
        dropped += [link for word in required for link in self._rivals(word)]
        gone = {self._word_of.get(link) for link in dropped} - {None}
        hopes = [
            (a.word, next((t for t in a.targets if t.word not in gone), None))
            for a in self._anaphors
        ]
        for word, target in hopes:
            for link in self._words[word].links:
                more[link] += target.cost if target else math.inf
        derivation, used = cheapest(self._graph, more | dict.fromkeys(dropped, math.inf))
        if derivation < 0:
            return None, None
        present = {None, *(self._word_of[link] for link in used)}
        taken = [target for word, target in hopes if target and word in present]
        tree = self._inquiry.plain(derivation)
        cost, bindings = tree.cost + sum(t.cost for t in taken), dict(t.binding for t in taken)
        missing = next((target.word for target in taken if target.word not in present), None)
        return tree._replace(cost=cost, bindings=bindings), missing

    def _rivals(self, word: int) -> set[int]:
        """The links that read a word's first character as part of something else."""
        self._tokens = self._tokens or token_spans(self._graph)
        start = self._words[word].identity[1]
        links = {link for (a, b), found in self._tokens.items() if a <= start < b for link in found}
        return links.difference(self._words[word].links)

    def packed(self) -> Packed:
        """All the readings. There has to be one."""
        budget, spans = self._inquiry.parse.budget, list[tuple[int, int]]()
        is_certain = [not self._rivals(word) for word in range(len(self._words))]
        choices: dict[int, list[list[_Way]]] = defaultdict(list)  # By word; one from each list.
        for owner, targets in self._anaphors:
            bit = 1 << len(spans)
            offers = [t for t in targets if t.word is not None and not is_certain[t.word]]
            own = [(0, t.cost, (t.binding,)) for t in targets if t not in offers]
            choices[owner].append([*own, (bit, 0.0, ())] if offers else [*own])
            spans += [self._words[owner].identity[1:3]] if offers else []
            for cost, word, binding in offers:
                offer = bit << MOST_REFERENCES, cost, (binding,)
                choices[word or 0].append([(0, 0.0, ()), offer])
        budget.spend(math.inf if len(spans) > MOST_REFERENCES else 0, HINT)
        additions: dict[int, list[_Way]] = {}
        for word, lists in choices.items():
            budget.spend(max(math.prod(map(len, lists)) - 1, 0), HINT)
            ways = [*map(_together, product(*lists))]
            additions |= dict.fromkeys(self._words[word].links, ways)
        weaver = Weaver(self._graph, additions, spans, budget)
        return Packed(self._inquiry, weaver.weave(), bindings=weaver.bindings)


def _together(ways: tuple[_Way, ...]) -> _Way:
    masks, costs, bindings = zip(*ways, strict=True)
    return sum(masks), sum(costs), sum(bindings, ())
