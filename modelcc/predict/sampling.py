"""Random sentences: a derivation is drawn top-down, and its text written as it goes."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from modelcc.engine.parse import Parse
from modelcc.errors import ModelError, ParseError
from modelcc.forest.store import Store
from modelcc.grammar.data import Edge, Guard, LineBreak, Literal, Step
from modelcc.limits import Budget
from modelcc.model.records import Token
from modelcc.predict.dice import Dice, Odds
from modelcc.predict.generator import Generator
from modelcc.predict.targets import choose_target, with_declared_names
from modelcc.semantics.drafts import Draft
from modelcc.semantics.scopes import Known
from modelcc.semantics.summaries import Summaries
from modelcc.text import window

# Empty elements can go on for long without a token, so a draw's steps have a limit too.
_STEPS_PER_TOKEN, _SPARE_STEPS = 100, 10_000
_STEPS_BETWEEN_CHECKS = 1024


class _Move(NamedTuple):
    """One term of `Masses`: an edge, with the unknowns of what it reads and of what follows it."""

    edge: int
    inner: int
    rest: int


class Sampler:
    def __init__(self, generator: Generator) -> None:
        self._generator, self._masses = generator, generator.masses
        self._language, self._tables = generator.language, generator.tables
        if not self._masses.of_symbol(self._tables.terminal_count):
            name = self._language.grammar.rules[0].name
            raise ModelError(name, "every sentence has probability 0", "raise some probabilities")

    def attempt(
        self,
        dice: Dice,
        most_tokens: int,
        known: Known,
        parse_text: Callable[[str], Any],
        budget: Budget,
    ) -> Any:
        """A root, or `None` if this draw is too long or a hook or reference rules it out."""
        semantics = self._generator.semantics
        if (parse := self._drawn(dice, most_tokens, budget)) is None:
            return None
        if semantics.is_trivial:
            return parse.build(parse.root)
        draft = Draft(parse, semantics, known, parse.root)
        if any(site.name for site in draft.sites):
            text = with_declared_names(parse, draft, dice)
            try:
                return None if text is None else parse_text(text)
            except ParseError:
                return None
        with Summaries().in_use():
            has_targets = all(choose_target(draft, site, dice) for site in draft.sites)
            if not has_targets or draft.judge_all(False).fault:
                return None
        draft.set_up()
        return draft.root

    def text(self, dice: Dice, most_tokens: int) -> str | None:
        """A sentence of the grammar alone, or `None` if this draw is too long."""
        parse = self._drawn(dice, most_tokens, Budget(self._language.limits))
        return parse.text if parse else None

    @cached_property
    def _moves(self) -> dict[int, tuple[tuple[_Move, ...], Odds]]:
        """For each unknown but those at the end of a rule. Those that end soonest come first."""
        masses, values, lengths = self._masses, self._masses.values.tolist(), self._least_lengths()
        by_row = defaultdict(list)
        for row, weight, inner, rest, edge in zip(*masses.terms, masses.edges, strict=True):
            if edge >= 0 and (mass := weight * values[inner] * values[rest]) > 0:
                by_row[row].append((lengths[inner] + lengths[rest], _Move(edge, inner, rest), mass))
        table = {}
        for row, found in by_row.items():
            _, moves, weights = zip(*sorted(found), strict=True)
            table[row] = moves, Odds(weights)
        return table

    def _least_lengths(self) -> list[float]:
        """For each unknown, the fewest edges of a way."""
        import numpy as np

        rows, _, inner, rest = map(np.asarray, self._masses.terms)
        lengths = np.append(np.full(len(self._masses.values) - 1, np.inf), 0.0)
        while True:
            before = lengths.copy()
            np.minimum.at(lengths, rows, 1 + lengths[inner] + lengths[rest])
            if np.array_equal(before, lengths):
                return lengths.tolist()  # type: ignore[no-any-return]

    def _drawn(self, dice: Dice, most_tokens: int, budget: Budget) -> Parse | None:
        writer = _Writer(self._generator, dice)
        callers: list[tuple[int, int, int, bool]] = []  # An edge, and the three below after it.
        unknown, node, has_text = self._masses.states, 0, True
        steps, most_steps = 0, _STEPS_PER_TOKEN * most_tokens + _SPARE_STEPS
        while unknown in self._moves or callers:
            steps += 1
            if writer.count > most_tokens or steps > most_steps:
                return None
            if steps % _STEPS_BETWEEN_CHECKS == 0:
                budget.check()
            if unknown not in self._moves:  # The end of a rule.
                child, (edge, unknown, node, has_text) = node, callers.pop()
                node = writer.store.extended(node, edge, child)
                continue
            moves, odds = self._moves[unknown]
            edge, inner, unknown = moves[dice.pick(odds) if len(moves) > 1 else 0]
            record = self._tables.records[edge]
            writer.mind(record, has_text)
            has_text = has_text or record.consumes
            if record.step in (Step.RULE, Step.EMPTY):
                callers.append((edge, unknown, node, has_text))
                unknown, node, has_text = inner, 0, False
            else:
                child = writer.token(record.symbol) if record.consumes else 0
                node = writer.store.extended(node, edge, child)
        return writer.finished(node)


class _Writer:
    """Writes the text of one draw, and its tokens into a store. `count` says how many."""

    def __init__(self, generator: Generator, dice: Dice) -> None:
        self._generator, self._grammar, self._dice = generator, generator.language.grammar, dice
        self.store = Store(generator.tables, None, False)
        self.count = 0
        self._pieces: list[str] = []
        self._length = 0
        self._gap = 0  # The skipping before the next token.
        self._depth, self._starts_line = 0, False

    def mind(self, edge: Edge, has_text: bool) -> None:
        """Follows what is skipped, and the guards of indented lists."""
        if edge.consumes and has_text:  # The gap before a rule's first token is its caller's.
            self._gap = edge.gap
        guard = edge.symbol if edge.step == Step.NOTHING else 0
        self._depth += (guard == Guard.OPENS) - (guard == Guard.ENDS)
        self._starts_line |= guard in (Guard.OPENS, Guard.NEXT_ITEM, Guard.ENDS)

    def token(self, number: int) -> int:
        terminal, after = self._grammar.terminals[number], self._length
        if not isinstance(terminal, Literal | Token | LineBreak):
            return 0
        if not isinstance(terminal, LineBreak):
            self._separate()
        origin = self.store.add_origin(after, self._length)
        self.count += 1
        if not isinstance(terminal, Token):
            self._write(terminal.text if isinstance(terminal, Literal) else "\n")
            return self.store.add_node(-2 - number, origin, self._length, 0.0, 0)
        text, scanned = self._generator.spelling(number, terminal).made_up(self._dice)
        self._write(text)
        return self.store.add_token(number, origin, self._length, 0.0, 0, scanned.value)

    def finished(self, root: int) -> Parse:
        text = window("".join(self._pieces), references=self._generator.semantics.references)
        parse = Parse.of_store(self._generator.language, text, self.store, is_lenient=False)
        parse.root = root
        return parse

    def _separate(self) -> None:
        if not self._pieces:  # A list that starts the text stays at the margin.
            self._depth = 0
        is_new_line = not self._pieces or self._pieces[-1] == "\n"
        if is_new_line or self._starts_line:
            self._write(("" if is_new_line else "\n") + "  " * self._depth)
            self._starts_line = False
        else:
            self._write(self._space())

    def _space(self) -> str:
        regexes = self._grammar.skippings[self._gap].regexes
        return next((space for space in " \t\n" if any(r.fullmatch(space) for r in regexes)), "")

    def _write(self, text: str) -> None:
        self._pieces.append(text)
        self._length += len(text)
