"""Compiles Lark's rules into a grammar whose builder shapes trees as Lark does.

Lark tries a terminal both before and after ignored text, where the scanner skips all that it can.
The two differ only for a symbol that may start as ignored text does, here called exposed. Nothing
is skipped before such a symbol: a rule of its own reads the ignored text, piece by piece.
"""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from modelcc.formats.lark_errors import LarkFile
from modelcc.formats.lark_priorities import check_priorities
from modelcc.formats.lark_syntax import LarkRules
from modelcc.formats.productions import (
    CHILD,
    GrammarFile,
    Path,
    Production,
    Read,
    automaton_of,
    deriving,
    start_edges,
    tree_blueprint,
)
from modelcc.grammar.data import (
    FINAL,
    NO_SLOT,
    START,
    Blueprint,
    Edge,
    EndOfInput,
    Grammar,
    Literal,
    Rule,
    Skipping,
    Step,
    Terminal,
)
from modelcc.grammar.pruning import pruned
from modelcc.grammar.regex import table_for
from modelcc.grammar.symbols import Numbering
from modelcc.model import labelled
from modelcc.model.records import Definition, Token

_NO_SKIPPING = 1
_IGNORING = FINAL + 1  # The state after a piece of ignored text.
_ROOT, _PLACEHOLDER = "<root>", "<placeholder>"


def compile_rules(lark: LarkRules, file: LarkFile, start: str) -> Grammar:
    productions = [_production(rule, lark) for rule in lark.rules]
    nullable = deriving(productions)
    check_priorities(productions, nullable, file)
    compiler = _Compiler(lark, productions, nullable)
    rules = pruned(compiler.rules(start))
    if not rules[0].edges:
        raise file.error(start, f"{start} derives no text", "give it an alternative that ends")
    skipping = Skipping(tuple(lark.regexes[name] for name in lark.ignored))
    return Grammar(
        rules=rules,
        terminals=tuple(compiler.terminals.values),
        skippings=(skipping, Skipping(())) if compiler.exposed else (skipping,),
        elements=tuple(compiler.elements.values),
        tails=(),
        probabilities={},
        source=GrammarFile(start, (), file.text, any(found.priority for found in productions)),
    )


def _production(rule: Any, lark: LarkRules) -> Production:
    """Lark adds up the priorities of a reading's rules and terminals."""
    symbols = tuple(str(symbol.name) for symbol in rule.expansion)
    of_terminals = sum(lark.terminals[name].priority for name in symbols if name in lark.terminals)
    priority = (rule.options.priority or 0) + of_terminals
    return Production(str(rule.origin.name), symbols, rule.order, priority)


def _first_columns(lark: LarkRules, name: str) -> set[int]:
    """Those of the regex tables. A string's first character is enough, and its table is cached."""
    pattern, regex = lark.terminals[name].pattern, lark.regexes[name]
    if _is_plain_string(pattern):
        regex = re.compile(re.escape(pattern.value[0]))
    return {column for column, state in enumerate(table_for(regex).rows[1]) if state}


def _is_plain_string(pattern: Any) -> bool:
    return bool(pattern.type == "str" and not pattern.flags)


def _exposed(lark: LarkRules, productions: list[Production], nullable: set[str]) -> set[str]:
    if not lark.ignored:
        return set()
    ignored = {column for name in lark.ignored for column in _first_columns(lark, name)}
    leads: dict[str, list[str]] = {}
    for production in productions:
        for symbol in production.symbols:
            leads.setdefault(symbol, []).append(production.name)
            if symbol not in nullable:
                break
    used = {symbol for production in productions for symbol in production.symbols}
    found = [name for name in used & set(lark.regexes) if ignored & _first_columns(lark, name)]
    for symbol in found:
        found += leads.pop(symbol, ())
    return set(found)


class _Compiler:
    def __init__(self, lark: LarkRules, productions: list[Production], nullable: set[str]) -> None:
        self._lark, self._productions, self._nullable = lark, productions, nullable
        self.exposed = _exposed(lark, productions, nullable)
        self.terminals: Numbering[Terminal] = Numbering()
        self.terminals(EndOfInput())
        self.elements: Numbering[Blueprint] = Numbering()
        # A rule is known by its name, or is the one that does a `Read` after ignored text.
        self._rules: Numbering[str | Read] = Numbering()
        self._rules("")

    def rules(self, start: str) -> list[Rule]:
        placeholder = self.elements(Blueprint(Definition(labelled.Placeholder, ()), ()))
        paths = {_PLACEHOLDER: [Path((), None, placeholder)]}
        for rule, production in zip(self._lark.rules, self._productions, strict=True):
            paths.setdefault(production.name, []).extend(self._paths(rule, production))
        root = self._read(start, False)
        if start.startswith("_"):  # The root has no parent to be inlined into.
            paths[_ROOT] = [Path((root,), None, self._element(start, False))]
            rule = self._rules(_ROOT)
            root = Read(Step.RULE, rule, empty=rule)
        rules = [Rule(start, start_edges(self._spaced(root) if start in self.exposed else root))]
        for key in self._rules.values[1:]:
            if isinstance(key, Read):
                rules.append(Rule("ignored text", self._after_ignored(key)))
            else:
                rules.append(Rule(key, automaton_of(paths.get(key, []), shares_suffixes=False)))
        return rules

    def _element(self, label: str, yields: bool) -> int:
        return self.elements(tree_blueprint(label, yields), key=(label, yields))

    def _paths(self, rule: Any, production: Production) -> Iterator[Path]:
        options, element = rule.options, -1
        if not production.name.startswith("_"):
            label = str(rule.alias or options.template_source or production.name)
            element = self._element(label, bool(options.expand1 and not rule.alias))
        symbols, reads = iter(rule.expansion), []
        for is_placeholder in options.empty_indices or [False] * len(rule.expansion):
            if is_placeholder:
                reads.append((Read(Step.EMPTY, self._rules(_PLACEHOLDER)), False))
                continue
            symbol = next(symbols)
            is_dropped = symbol.is_term and symbol.filter_out and not options.keep_all_tokens
            reads.append((self._read(str(symbol.name), is_dropped), symbol.name in self.exposed))
        return (Path(way, production, element) for way in self._ways(reads))

    def _ways(self, reads: list[tuple[Read, bool]]) -> Iterator[tuple[Read, ...]]:
        """One way for each symbol that can be the first with text: its gap is not this rule's."""
        if not any(is_exposed for _, is_exposed in reads[1:]):
            yield tuple(read for read, _ in reads)
            return
        empties: list[Read] = []
        for index, (read, _) in enumerate(reads):
            if read.step != Step.EMPTY:
                rest = [self._spaced(r) if exposed else r for r, exposed in reads[index + 1 :]]
                yield *empties, read._replace(empty=-1), *rest
                if read.empty < 0:
                    return
            empties.append(read._replace(step=Step.EMPTY, empty=-1))
        yield tuple(empties)

    def _spaced(self, read: Read) -> Read:
        rule = self._rules(read._replace(empty=-1))
        slot = CHILD if read.step == Step.RULE else NO_SLOT
        return Read(Step.RULE, rule, _NO_SKIPPING, slot, empty=read.empty)

    def _after_ignored(self, read: Read) -> tuple[Edge, ...]:
        ignored = [self._terminal(name) for name in dict.fromkeys(self._lark.ignored)]
        edges = []
        for source in (START, _IGNORING):
            edges.append(Edge(source, FINAL, *read[:2], _NO_SKIPPING, read.slot, read.value))
            edges += [Edge(source, _IGNORING, Step.TOKEN, piece, _NO_SKIPPING) for piece in ignored]
        return tuple(edges)

    def _read(self, name: str, is_dropped: bool) -> Read:
        if name not in self._lark.terminals:
            rule = self._rules(name)
            return Read(Step.RULE, rule, empty=rule if name in self._nullable else -1)
        terminal = self.terminals.values[number := self._terminal(name)]
        if is_dropped:
            return Read(Step.TOKEN, number, slot=NO_SLOT)
        value = labelled.Token(name, terminal.text) if isinstance(terminal, Literal) else None
        return Read(Step.TOKEN, number, value=value)

    def _terminal(self, name: str) -> int:
        definition = self._lark.terminals[name]
        pattern = definition.pattern
        if _is_plain_string(pattern):
            return self.terminals(Literal(pattern.value, (pattern.value,), False), key=name)
        shown = str(definition.user_repr()) if name.startswith("__") else name
        token = Token(shown, self._lark.regexes[name], partial(labelled.Token, name))
        return self.terminals(token, key=name)
