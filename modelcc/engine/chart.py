"""A weighted Earley parser (Earley 1970, Stolcke 1995) over the lattice of all tokens.

There is a set for each offset at which a token ends, and an origin for each way of skipping from
there to the next token. Within a set, items are completed by latest origin and then best score,
so a node's best link is final before anything is built on it (Knuth 1977). An item is only made
if one of the next tokens can follow it.

Time and space are linear on LR(k) grammars, and at worst cubic; with only best links kept,
space is at worst quadratic.
"""

import cython

from modelcc.grammar.data import Step
from modelcc.limits import LARGEST_INDEX, Budget

if not cython.compiled:
    from modelcc.engine.agenda import new_agenda
    from modelcc.engine.characters import Characters
    from modelcc.engine.indentation import verdict
    from modelcc.engine.leo import Chains
    from modelcc.engine.program import Program
    from modelcc.engine.scanner import Scanner
    from modelcc.engine.scores import Scoring
    from modelcc.engine.waiting import Waiting
    from modelcc.forest.store import Store
    from modelcc.memory import new_block

_AT_END = Step.AT_END


class Chart:
    """One run over one text.

    Attributes:
        blind_from: From this offset on, look-ahead is off, so that all expectations are kept.
        is_lax: Whether indentation is ignored.
        chain_threshold: How many completions a set makes before it looks for Leo chains. Short
            chains are cheaper to walk than to remember.
    """

    def __init__(
        self,
        program: Program,
        text: Characters,
        budget: Budget,
        keeps_all: bool,
        scoring: Scoring | None = None,
        blind_from: int = -1,
    ) -> None:
        self.program, self.text, self.budget = program, text, budget
        self.tables = self.program.tables
        self.edges, self.states = self.tables.edges, self.tables.states
        self.symbols = self.tables.symbols
        self.store = Store(self.tables, self.program.empties, keeps_all)
        self.scanner = Scanner(self.program.terminals, self.store, text, blind_from >= 0)
        self.waiting = Waiting(self.tables)
        self.agenda, self.tokens = new_agenda(), new_agenda()
        self.chains: Chains | None = None
        self.scoring, self.head, self.extra = scoring, 0, 0.0
        self.blind_from, self.minds_ties = blind_from, not self.tables.grammar.probabilities
        self.chain_threshold = 16 if scoring is None else LARGEST_INDEX  # A chain has no heads.
        self.work, self.next_check = 0, 4096
        self.most_items = min(budget.limits.items or LARGEST_INDEX, LARGEST_INDEX)
        self.mask, self.misindented = 31, -1
        self.has_met_guard = self.is_lax = False
        self._index = new_block(cython.sizeof("int"))
        self.index = cython.cast("int*", self._index.zeroed(self.mask + 1))

    def run(self, start: int = -1) -> int:
        """The node of the whole text, or of all from `start` on; or -1."""
        start = self.program.start_of(self.text) if start < 0 else start
        self.root = -1
        self.store.add_origin(start, start)
        self.waiting.close()
        self.begin_set(start, start)
        self.add_root()
        self.end_set()
        return self.finish()

    def finish(self) -> int:
        """Makes a set for each offset at which tokens end, until there are no more."""
        while self.tokens.size:
            end = self.tokens.entries[0].key
            self.begin_set(end, end)
            while self.tokens.size and self.tokens.entries[0].key == end:
                self.read(self.tokens.pop())
            self.end_set()
        return self.root

    def begin_set(self, end: int, position: int) -> int:
        """The next token is looked for from `position`."""
        self.end, self.first_node, self.completions = end, self.store.node_count, 0
        self.is_blind = 0 <= self.blind_from <= end
        return self.scanner.look(position)

    def add_root(self) -> int:
        """Starts rule 0, unless it has no edges, since the language is empty."""
        return self.extend(0, 0, 0, 0) if self.states[1].edges else 0

    def read(self, token: int) -> int:
        found = self.store.nodes[token]
        return self._advance(-2 - found.state, found.origin, token)

    def end_set(self) -> int:
        self._complete()
        return self._close()

    def _complete(self) -> int:
        while self.agenda.size:
            cost, rank = self.agenda.entries[0].cost, self.agenda.entries[0].rank
            node = self.agenda.pop()
            found = self.store.nodes[node]
            if found.cost != cost or found.rank != rank:
                continue  # It was improved, and so queued again.
            symbol = self.states[found.state].completes
            self.completions += 1
            seeks_chains = self.completions > self.chain_threshold
            if symbol < 0:
                self._follow_silent_edges(node)
            elif symbol == self.tables.terminal_count:
                self.root = node
            elif not (seeks_chains and self._jump(symbol, found.origin, node)):
                self._advance(symbol, found.origin, node)
        return 0

    def _close(self) -> int:
        """Files the set's items under what they wait for, and scans for that."""
        store, scanner = self.store, self.scanner
        last_node, self.last_origins = store.node_count, store.origin_count
        for skipping in range(scanner.skipping_count):
            waiting_before = self.waiting.count
            for node in range(self.first_node, last_node):
                state = store.nodes[node].state
                for edge in range(self.states[state].edges, self.states[state].silent_edges):
                    symbol = self.edges[edge].symbol
                    if self.edges[edge].gap == skipping and self._may_start(symbol):
                        self.waiting.add(symbol, edge, node)
            if self.waiting.count == waiting_before:
                continue
            store.add_origin(self.end, scanner.starts[skipping])
            origin = self.waiting.close()
            for index in range(scanner.count):
                candidate = scanner.candidates[index]
                if candidate.skipping == skipping and self._predicts(origin, candidate.terminal):
                    scanner.scan(index, origin)
        for token in range(last_node, store.node_count):
            self.tokens.push(store.nodes[token].end, 0.0, 0, token)
        self.work += store.node_count - last_node
        return self._check()

    def _check(self) -> int:
        items = self.store.node_count + self.store.link_count
        if self.work > self.next_check or items > self.most_items:
            self.next_check = self.work + 65536
            self.budget.check(items)
        return 0

    def _advance(self, symbol: int, origin: int, child: int) -> int:
        """Moves all that waits for a symbol at an origin, or is predicted there, over a child."""
        shelf = self.waiting.shelves[origin]
        first, last = shelf.first, self.waiting.shelves[origin + 1].first
        if shelf.mask:  # Most shelves are not sorted, and are spared these calls.
            first, last = self.waiting.first(origin, symbol), self.waiting.last(origin, symbol)
        for index in range(first, last):
            waiter = self.waiting.waiters[index]
            if waiter.symbol == symbol:
                self.extend(waiter.edge, waiter.node, child, self.store.nodes[waiter.node].origin)
        for index in range(self.symbols[symbol].corners, self.symbols[symbol + 1].corners):
            corner = self.tables.corners[index]
            if self._predicts(origin, corner.owner):
                pred = self.program.silent[self.edges[corner.edge].source].anywhere
                self.extend(corner.edge, pred, child, origin)
        self.work += 1 + last - first
        return self._check()

    def _predicts(self, origin: int, symbol: int) -> bool:
        row = cython.cast("Py_ssize_t", origin) * self.waiting.words
        return (self.waiting.predicted[row + (symbol >> 6)] >> (symbol & 63)) & 1 != 0

    def _jump(self, symbol: int, origin: int, child: int) -> bool:
        """Goes straight to the top of a Leo chain, if there is one."""
        if self.chains is None:
            self.chains = Chains(self.program, self.waiting, self.store)
        step = self.chains.step_from(symbol, origin)
        if step < 0 or self.store.steps[step].up < 0:
            return False
        top = self.store.steps[self.store.steps[step].top]
        state = self.edges[top.edge].target
        if self._is_viable(state):
            cost = self.store.steps[step].cost + self.store.nodes[child].cost
            rank = self.store.steps[step].rank + self.store.nodes[child].rank
            self._add(state, top.origin, -1, step, child, cost, rank)
        return True

    def _follow_silent_edges(self, node: int) -> int:
        found = self.store.nodes[node]
        at_end = self.scanner.starts[self.program.outer_skipping] >= self.text.length
        first, last = self.states[found.state].silent_edges, self.states[found.state + 1].edges
        for edge in range(first, last):
            if self.edges[edge].guard and not self._passes(edge, found.origin):
                continue
            symbol, child = self.edges[edge].symbol, 0
            if symbol >= 0:
                empty = self.program.silent[self.symbols[symbol].final]
                child = empty.at_end if at_end else empty.anywhere
            if child >= 0 and (at_end or self.edges[edge].step != _AT_END):
                self.extend(edge, node, child, found.origin)
        return 0

    def _passes(self, edge: int, origin: int) -> bool:
        self.has_met_guard = True
        if self.is_lax:
            return True
        start = self.scanner.starts[self.edges[edge].gap]
        found = verdict(self.edges[edge].guard, self.text, self.store.origins[origin].start, start)
        self.misindented = start if found < 0 else self.misindented
        return found > 0

    def extend(self, edge: int, pred: int, child: int, origin: int) -> int:
        state = self.edges[edge].target
        if not self._is_viable(state):
            return 0
        if self.scoring is not None:
            return self._add_scored(edge, pred, child, origin)
        nodes = self.store.nodes
        cost = self.edges[edge].cost + nodes[pred].cost + nodes[child].cost
        rank = self.edges[edge].elements + nodes[pred].rank + nodes[child].rank
        return self._add(state, origin, edge, pred, child, cost, rank)

    def _add_scored(self, edge: int, pred: int, child: int, origin: int) -> int:
        """Adds an item for each head that the table estimators allow."""
        assert self.scoring is not None
        cost, rank = self.store.cost_of(edge, pred, child), self.store.rank_of(edge, pred, child)
        state = self.edges[edge].target
        for index in range(self.scoring.extend(self.store, edge, pred, child, origin, self.end)):
            self.head, self.extra = self.scoring.moves[index].head, self.scoring.moves[index].cost
            self._add(state, origin, edge, pred, child, cost + self.extra, rank)
        return 0

    def _add(
        self, state: int, origin: int, edge: int, pred: int, child: int, cost: float, rank: int
    ) -> int:
        slot = self._slot(state, origin, self.head)
        node: int = self.index[slot]
        if node < self.first_node:
            node = self.index[slot] = self.store.add_item(
                state, origin, self.end, cost, rank, edge, pred, child, self.extra
            )
            if self.scoring is not None:
                self.scoring.note(node, self.head)
            if 2 * (node - self.first_node) > self.mask:
                self._grow_index()
        elif self._is_of_no_use(node, cost, rank):
            return 0
        elif not self.store.offer(node, edge, pred, child, self.extra, cost, rank):
            return 0  # It is queued already, with a score that is no worse.
        found = self.states[state]
        if found.completes >= 0 or found.silent_edges < self.states[state + 1].edges:
            self.agenda.push(-origin, cost, rank, node)
        return 0

    def _is_of_no_use(self, node: int, cost: float, rank: int) -> bool:
        """A quick test for a link that the store would not keep. In a dense chart most are."""
        if self.store.keeps_all or self.store.links[self.store.nodes[node].link].next < 0:
            return False
        worse_by = cost - self.store.nodes[node].cost
        is_no_better = worse_by > -1e-10 and rank >= self.store.nodes[node].rank
        return worse_by > 1e-6 or (is_no_better and not self.minds_ties)

    def _slot(self, state: int, origin: int, head: int) -> int:
        """Where an item is in the index, or would go. Entries from earlier sets count as free."""
        mixed = (
            cython.cast("uint64_t", state) * 0x2545F491
            + cython.cast("uint64_t", origin) * 0x61C88647
            + cython.cast("uint64_t", head) * 0x3C6EF35F
        )
        slot = cython.cast("int", (mixed >> 10) & self.mask)
        while self.index[slot] >= self.first_node:
            node = self.index[slot]
            found = self.store.nodes[node]
            if found.state == state and found.origin == origin and self._head(node) == head:
                break
            slot = (slot + 1) & self.mask
        return slot

    def _grow_index(self) -> int:
        self.mask = 4 * self.mask + 3
        self.index = cython.cast("int*", self._index.zeroed(self.mask + 1))
        for node in range(self.first_node, self.store.node_count):
            found = self.store.nodes[node]
            self.index[self._slot(found.state, found.origin, self._head(node))] = node
        return 0

    def _head(self, node: int) -> int:
        return 0 if self.scoring is None else self.scoring.heads[node]

    def _is_viable(self, state: int) -> bool:
        return self._fits(self.states[state].viable, self.states[state].viable_row)

    def _may_start(self, symbol: int) -> bool:
        return self._fits(self.symbols[symbol].first, self.symbols[symbol].first_row)

    def _fits(self, summary: int, row: int) -> bool:
        """Whether one of the next tokens is in a lookahead set."""
        if summary & self.scanner.summary == 0:
            return self.is_blind
        if self.tables.terminal_count <= 64:
            return True
        for index in range(self.scanner.count):
            terminal = self.scanner.candidates[index].terminal
            if (self.tables.lookaheads[row + (terminal >> 6)] >> (terminal & 63)) & 1:
                return True
        return self.is_blind

    def expected_terminals(self) -> list[tuple[int, int]]:
        """After a blind set: each of its origins, with each terminal that is wanted there."""
        origins = range(self.last_origins, self.store.origin_count)
        terminals = range(self.tables.terminal_count)
        return [(o, t) for o in origins for t in terminals if self.waiting.predicts(o, t)]

    def expectations(self) -> tuple[int, list[int]]:
        """After a blind run: the furthest offset at which a token was wanted, and which."""
        origins = range(self.last_origins, self.store.origin_count)
        starts = [self.store.origins[cython.cast("int", origin)].start for origin in origins]
        offset = max(starts, default=self.scanner.starts[self.program.outer_skipping])
        wanted = self.expected_terminals()
        return offset, sorted({t for o, t in wanted if self.store.start_of(o) == offset})
