"""Looks for trouble in a model before any text does."""

import random
import re
import sys
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

from attrs import frozen

from modelcc.engine.parse import Language
from modelcc.engine.stepping import tokens_of
from modelcc.errors import AmbiguityError, Error, ModelError
from modelcc.grammar.data import Action, Literal
from modelcc.grammar.regex import table_for
from modelcc.model.element import Element
from modelcc.model.records import Elements, Model, Token, shapes_in
from modelcc.predict.generator import Generator
from modelcc.predict.sampling import Sampler
from modelcc.readings.ambiguity import rivalry_error
from modelcc.search.inquiry import Inquiry
from modelcc.search.results import Results
from modelcc.text import printable

_DRAWS, _LONGEST, _MOST_AMBIGUITIES = 3000, 30, 10
_PATIENCE = 10  # Draws in a row, at the start, that may fail to make up a token.
_CHARACTERS = sorted(
    range(32, 127), key=lambda code: (not chr(code).isalnum(), chr(code).isupper(), code)
)


class Overlap(NamedTuple):
    """Two tokens that both read `text`."""

    first: str
    second: str
    text: str


class Ambiguity(NamedTuple):
    text: str
    error: AmbiguityError


@frozen
class Report:
    """It prints as text.

    Attributes:
        unreachable: The classes of the root's module, or of the model, that no text can have.
        empty: The classes that match the empty text, and the choices with no class.
        overlaps: They are harmless wherever the grammar tells the two apart.
        ambiguities: Of the texts that were tried, the shortest for each cause.
        texts: How many were tried. Finding none is no proof that there is none.
    """

    unreachable: list[str]
    empty: list[str]
    overlaps: list[Overlap]
    ambiguities: list[Ambiguity]
    texts: int
    note: str = ""

    def __str__(self) -> str:
        overlaps = [
            printable(f"{first} and {second} both read {text!r}")
            for first, second, text in self.overlaps
        ]
        ambiguities = [
            "\n  ".join([f"{text!r}, where {error.problem}:", *error.details])
            for text, error in self.ambiguities
        ]
        sections = {
            "Unreachable classes": self.unreachable,
            "Empty classes": self.empty,
            "Overlapping tokens": overlaps,
            f"Ambiguities in {self.texts:,} short texts{self.note}": ambiguities,
        }
        return "\n\n".join(
            "\n  ".join([f"{title}:", *lines]) if lines else f"{title}: none"
            for title, lines in sections.items()
        )


class _Dice:
    """Makes some free choices, and then the simplest, which keeps texts short and varied."""

    def __init__(self) -> None:
        self._random, self._freedom = random.Random(0), 0.0

    def start(self) -> None:
        self._freedom = self._random.uniform(0.2, 1)

    def pick(self, weights: list[float]) -> int:
        # It comes back in the end, for a token that refuses its plainest text.
        self._freedom = self._freedom * 0.97 if self._freedom > 1e-4 else 1.0
        return self._random.randrange(len(weights)) if self._random.random() < self._freedom else 0


def check(language: Language, generator: Generator, inquire: Callable[[str], Inquiry]) -> Report:
    """`inquire` fills the chart of a text."""
    overlaps, note = list(dict.fromkeys(_overlaps(language))), ""
    try:
        texts = _short_texts(generator, overlaps)
    except ModelError as error:
        texts, note = [], f" ({error.where}: {error.problem})"
    by_cause: dict[str, Ambiguity] = {}
    tried = 0
    while tried < len(texts) and len(by_cause) < _MOST_AMBIGUITIES:
        text, tried = texts[tried], tried + 1
        if rivalry := _rivalry(text, inquire):
            classes = {reading.partition("(")[0] for reading in rivalry.readings}
            by_cause.setdefault(f"{sorted(classes)} {rivalry.hint}", Ambiguity(text, rivalry))
    ambiguities = list(by_cause.values())
    return Report(_unreachable(language), _empty(language), overlaps, ambiguities, tried, note)


def _rivalry(text: str, inquire: Callable[[str], Inquiry]) -> AmbiguityError | None:
    """The two best readings of a text that has several."""
    try:
        inquiry = inquire(text)
        with inquiry.searching():
            results = Results(inquiry)
            first, second = results.get(0), results.get(1)
        return rivalry_error(inquiry, first, second) if first and second else None
    except Error:
        return None


def _short_texts(generator: Generator, overlaps: list[Overlap]) -> list[str]:
    """Shortest first. Some have a word changed to one that two tokens read."""
    sampler, dice, texts = Sampler(generator), _Dice(), set[str]()
    for draw in range(_DRAWS):
        dice.start()
        try:
            text = sampler.text(dice, _LONGEST)
        except ModelError:
            if not texts and draw >= _PATIENCE:
                raise
            continue
        if text is not None:
            texts.add(text)
            words = text.split(" ")
            if overlaps:
                words[draw % len(words)] = overlaps[draw // 7 % len(overlaps)].text
                texts.add(" ".join(words))
    return sorted(texts, key=lambda text: (len(text.split()), len(text), text))


def _unreachable(language: Language) -> list[str]:
    model, grammar = language.grammar.source, language.grammar
    if not isinstance(model, Model):
        kept = {rule.name for rule in grammar.rules}
        names = dict.fromkeys(production.name for production in model.productions)
        return [] if model.lark_text else [name for name in names if name not in kept]
    built = {
        grammar.elements[e.element].definition.cls
        for r in grammar.rules
        for e in r.edges
        if e.action == Action.BUILD
    }
    used = {base for cls in [*built, *model.outside] for base in getattr(cls, "__mro__", ())}
    module = model.root.declared[0].__module__
    beside = [
        found
        for found in vars(sys.modules.get(module, object)).values()
        if isinstance(found, type) and issubclass(found, Element) and found.__module__ == module
    ]
    classes = dict.fromkeys([*(c for c in model.definitions if isinstance(c, type)), *beside])
    return [cls.__name__ for cls in classes if cls not in used]


def _empty(language: Language) -> list[str]:
    grammar, program = language.grammar, language.program
    silent = [
        program.tables.records[edge]
        for node in range(program.empties.node_count)
        for _, edge, _, _ in program.empties.ways(node)
    ]
    built = [
        grammar.elements[edge.element].definition for edge in silent if edge.action == Action.BUILD
    ]
    names = [
        d.cls.__name__
        if isinstance(grammar.source, Model) or not d.members
        else d.members[0].absent
        for d in built
    ]
    found = [f"{name} matches the empty text" for name in dict.fromkeys(names)]
    members = [m for d in getattr(grammar.source, "definitions", {}).values() for m in d.members]
    hollow = [
        s.name
        for m in members
        for s in shapes_in(m.shape)
        if isinstance(s, Elements) and not s.options
    ]
    return [*found, *(f"{name} has no subclass to read" for name in dict.fromkeys(hollow))]


def _overlaps(language: Language) -> Iterator[Overlap]:
    numbered, program = list(enumerate(language.grammar.terminals)), language.program
    patterns: list[tuple[int, Any]] = [
        (n, t) for n, t in numbered if isinstance(t, Token) and isinstance(t.source, re.Pattern)
    ]
    for number, token in patterns:
        for text in (t.text for _, t in numbered if isinstance(t, Literal)):
            if tokens_of(program, number, text):
                yield Overlap(token.name, repr(text), text)
    for (one, first), (other, second) in combinations(patterns, 2):
        is_one_type = first.source == second.source and first.description  # Two `int`s, say.
        if is_one_type or first.name == second.name:
            continue
        for text in _shared_texts(first.source, second.source):
            if tokens_of(program, one, text) and tokens_of(program, other, text):
                yield Overlap(first.name, second.name, text)
                break


def _shared_texts(first: re.Pattern[str], second: re.Pattern[str]) -> Iterator[str]:
    """Shortest first, by running both regexes' tables side by side."""
    one, other = table_for(first, True), table_for(second, True)
    queue, seen = [(1, 1, "")], {(0, 0)}
    for left, right, text in queue:
        for code in _CHARACTERS:
            pair = one.rows[left][code], other.rows[right][code]
            if all(pair) and one.accepting[pair[0]] and other.accepting[pair[1]]:
                yield text + chr(code)
            if all(pair) and pair not in seen:
                seen.add(pair)
                queue.append((*pair, text + chr(code)))
