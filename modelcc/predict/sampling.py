"""Random sentences: a derivation is drawn top-down, and its text written as it goes."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import Any

from modelcc.engine.parse import Parse
from modelcc.errors import ModelError, ParseError
from modelcc.forest.store import Store
from modelcc.grammar.data import Edge, Guard, LineBreak, Literal, Step
from modelcc.model.records import Token
from modelcc.model.tree import span_of
from modelcc.predict.generator import Generator
from modelcc.predict.spelling import Dice, made_up
from modelcc.semantics.drafts import Draft, Site, Tally
from modelcc.semantics.factors import elements_of
from modelcc.semantics.faults import spelled
from modelcc.semantics.scopes import Known
from modelcc.semantics.summaries import Summaries
from modelcc.text import window


class Sampler:
    def __init__(self, generator: Generator) -> None:
        self._generator, self._masses = generator, generator.masses
        self._language, self._tables = generator.language, generator.tables
        if not self._masses.of_symbol(self._tables.terminal_count):
            name = self._language.grammar.rules[0].name
            raise ModelError(name, "every sentence has probability 0", "raise some probabilities")

    def attempt(
        self, dice: Dice, most_tokens: int, known: list[Any], parse_text: Callable[[str], Any]
    ) -> Any:
        """A root, or `None` if this draw is too long or a hook or reference rules it out."""
        parse, semantics = self._drawn(dice, most_tokens), self._generator.semantics
        if parse is None or semantics.is_trivial:
            return parse and parse.build(parse.root)
        draft = Draft(parse, semantics, Known(known, semantics), parse.root)
        if any(site.name for site in draft.sites):
            text = _with_declared_names(parse, draft, dice)
            try:
                return None if text is None else parse_text(text)
            except ParseError:
                return None
        with Summaries().in_use():
            if (
                not all(_choose_target(draft, site, dice) for site in draft.sites)
                or draft.judge_all(False).fault
            ):
                return None
        draft.set_up()
        return draft.root

    def text(self, dice: Dice, most_tokens: int) -> str | None:
        """A sentence of the grammar alone, or `None` if this draw is too long."""
        parse = self._drawn(dice, most_tokens)
        return parse.text if parse else None

    @cached_property
    def _options(self) -> dict[int, tuple[list[tuple[int, int, int]], list[float]]]:
        """For each unknown, its terms and their weights, those that end soonest first."""
        masses, values, lengths = self._masses, self._masses.values.tolist(), self._least_lengths()
        by_row = defaultdict(list)
        for row, weight, inner, rest, edge in zip(*masses.terms, masses.edges, strict=True):
            if edge >= 0 and (weight := weight * values[inner] * values[rest]) > 0:
                by_row[row].append((lengths[inner] + lengths[rest], (edge, inner, rest), weight))
        ordered = {row: sorted(found) for row, found in by_row.items()}
        return {
            row: ([o[1] for o in found], [o[2] for o in found]) for row, found in ordered.items()
        }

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

    def _drawn(self, dice: Dice, most_tokens: int) -> Parse | None:
        writer, one = _Writer(self._generator, dice), len(self._masses.values) - 1
        callers: list[tuple[int, int, int, bool]] = []
        unknown, node, has_text, steps = self._masses.states, 0, True, 0
        while unknown in self._options or callers:
            steps += 1
            if writer.count > most_tokens or steps > 100 * most_tokens + 10_000:
                return None
            if unknown not in self._options:  # The end of a rule.
                child, (edge, unknown, node, has_text) = node, callers.pop()
                node = writer.store.extended(node, edge, child)
                continue
            terms, weights = self._options[unknown]
            edge, inner, unknown = terms[dice.pick(weights) if len(terms) > 1 else 0]
            record = self._tables.records[edge]
            writer.gap = record.gap if record.consumes and has_text else writer.gap
            has_text = has_text or record.consumes
            writer.mind(record)
            if inner == one:
                node = writer.store.extended(
                    node, edge, writer.token(record.symbol) if record.consumes else 0
                )
            else:
                callers.append((edge, unknown, node, has_text))
                unknown, node, has_text = inner, 0, False
        text = window("".join(writer.pieces), references=self._generator.semantics.references)
        parse = Parse.of_store(self._language, text, writer.store, is_lenient=False)
        parse.root = node
        return parse


class _Writer:
    """`gap` is the skipping before the next token."""

    def __init__(self, generator: Generator, dice: Dice) -> None:
        self._program, self._grammar, self._dice = (
            generator.language.program,
            generator.language.grammar,
            dice,
        )
        self.store = Store(generator.tables, None, False)
        self.pieces: list[str] = []
        self.count = self.gap = self._length = self._depth = 0
        self._starts_line = False

    def mind(self, edge: Edge) -> None:
        """Follows the guards of indented lists."""
        guard = edge.symbol if edge.step == Step.NOTHING else 0
        self._depth += (guard == Guard.OPENS) - (guard == Guard.ENDS)
        self._starts_line |= guard in (Guard.OPENS, Guard.NEXT_ITEM, Guard.ENDS)

    def token(self, number: int) -> int:
        terminal, after = self._grammar.terminals[number], self._length
        if not isinstance(terminal, Literal | Token | LineBreak):
            return 0
        is_new_line = not self.pieces or self.pieces[-1] == "\n"
        if (self._starts_line or is_new_line) and not isinstance(terminal, LineBreak):
            self._depth *= bool(self.pieces)  # A list that starts the text stays at the margin.
            self._write("\n" * (not is_new_line) + "  " * self._depth)
            self._starts_line = False
        elif not isinstance(terminal, LineBreak):
            self._write(self._space())
        origin = self.store.add_origin(after, self._length)
        self.count += 1
        if not isinstance(terminal, Token):
            self._write(terminal.text if isinstance(terminal, Literal) else "\n")
            return self.store.add_node(-2 - number, origin, self._length, 0.0, 0)
        text, scanned = made_up(self._program, number, terminal, self._dice)
        self._write(text)
        return self.store.add_token(number, origin, self._length, 0.0, 0, scanned.value)

    def _space(self) -> str:
        regexes = self._grammar.skippings[self.gap].regexes
        return next((space for space in " \t\n" if any(r.fullmatch(space) for r in regexes)), "")

    def _write(self, text: str) -> None:
        self.pieces.append(text)
        self._length += len(text)


def _choose_target(draft: Draft, site: Site, dice: Dice) -> bool:
    """By the weights that its hooks give the candidates."""
    weights = []
    for target in site.candidates:
        draft.assign(site, target)
        weights.append(math.exp(-tally.cost) if draft.judge_site(site, tally := Tally()) else 0.0)
    allowed = [
        (target, weight) for target, weight in zip(site.candidates, weights, strict=True) if weight
    ]
    if allowed:
        draft.assign(site, allowed[dice.pick([weight for _, weight in allowed])][0])
    return bool(allowed)


def _with_declared_names(parse: Parse, draft: Draft, dice: Dice) -> str | None:
    """The text, with each made-up name replaced by the key of something that it can refer to."""
    keys, pieces, end = _key_texts(parse, draft), [], 0
    places = [(span_of(site.name), site) for site in draft.sites if site.name]
    for place, site in sorted(places, key=lambda pair: pair[0].start if pair[0] else 0):
        assert place is not None and site.name is not None
        visible = [
            keys.get(target) or spelled(role, draft.resolver.target(target))
            for scope in draft.scope_of[site.owner].visible()
            for role in _families(site.name)
            for targets in scope.names.get(role.family, {}).values()
            for target in targets
            if isinstance(draft.resolver.target(target), site.name.written.targets)
        ]
        if not visible:
            return None
        pieces += [parse.text[end : place.start], visible[dice.pick([1.0] * len(visible))]]
        end = place.end
    return "".join([*pieces, parse.text[end:]])


def _families(name: Any) -> Any:
    return name.written.families or name.values[-1].written.families


def _key_texts(parse: Parse, draft: Draft) -> dict[int, str]:
    """By element, its key members as they are written, from the first item to the last of each."""
    found = {}
    for index, element in enumerate(elements_of(parse, parse.root)):
        keys = draft.roles[element.number].keys
        texts = []
        for member in keys.members if keys else ():
            parts = [
                p
                for p in element.parts
                if p.edge.member == member and p.edge.owner == element.number
            ]
            texts += [parse.text[parts[0].start : parts[-1].end]] if parts else []
        found[index] = " ".join(texts)
    return found
