"""Reads a `.lark` file through Lark's own loader, and rejects what cannot be honoured."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from lark.load_grammar import REPEAT_BREAK_THRESHOLD, GrammarBuilder

from modelcc.errors import ModelError
from modelcc.formats.lark_errors import LarkFile
from modelcc.formats.lark_terminals import may_be_empty

_MOST_ALTERNATIVES = 200_000  # Lark takes seconds for these, and twice that for each further `?`.


class LarkRules(NamedTuple):
    """Lark's plain BNF: its `Rule`s, and its `TerminalDef`s and their regexes by name."""

    rules: list[Any]
    terminals: dict[str, Any]
    regexes: dict[str, re.Pattern[str]]
    ignored: list[str]


def read_rules(file: LarkFile, start: str) -> LarkRules:
    builder = GrammarBuilder()
    with _explaining(file, builder):
        builder.load_grammar(file.text, file.path)
        grammar = builder.build()
        _check_definitions(grammar.rule_defs, start, file)
        definitions, rules, ignored = grammar.compile([start], set())
    terminals = {str(terminal.name): terminal for terminal in definitions}
    _check_uses(rules, terminals, ignored, file)
    regexes = {name: _regex(terminal, file) for name, terminal in terminals.items()}
    return LarkRules(rules, terminals, regexes, [str(name) for name in ignored])


@contextmanager
def _explaining(file: LarkFile, builder: GrammarBuilder) -> Iterator[None]:
    """On a bad file, Lark's loader may raise nearly any kind of exception."""
    try:
        yield
    except (ModelError, MemoryError, RecursionError):
        raise
    except OSError as error:
        problem = f"%import cannot read {error.filename}"
        raise file.error("", problem, "write %import .name for a file beside this one") from None
    except UnicodeDecodeError:
        raise file.error("", "a file that it imports is not UTF-8", "save that as UTF-8") from None
    except Exception as error:
        *_, last_read = file.path, *builder.used_files
        raise file.rejection(error, str(last_read)) from None


def _check_definitions(definitions: list[Any], start: str, file: LarkFile) -> None:
    names = [str(name) for name, parameters, *_ in definitions if not parameters]
    if not names:
        hint = "it is a library of terminals, so %import them into a grammar"
        raise ModelError(file.path, "it has no rules", hint)
    if start not in names:
        hint = f"add one, or choose another, as in load(..., start={names[0]!r})"
        raise ModelError(file.path, f"it has no rule called {start}", hint)
    for name, _, body, _ in definitions:
        if body is None:
            raise file.error(name, f"%declare is for terminals, and {name} is a rule", "define it")
        if _most_alternatives(body) > _MOST_ALTERNATIVES:
            problem = f"Lark would multiply {name} out to over {_MOST_ALTERNATIVES:,} alternatives"
            raise file.error(name, problem, "move some of its optional parts to rules of their own")


def _most_alternatives(body: Any) -> int:
    """Of any one rule that Lark makes of it. What is under a `*` or `+` gets a rule of its own."""
    counts: dict[int, int] = {}
    for tree in body.iter_subtrees():
        count = _alternatives(tree, [counts.get(id(child), 1) for child in tree.children])
        counts[id(tree)] = min(count, _MOST_ALTERNATIVES + 1)
    return max(counts.values())


def _alternatives(tree: Any, of_children: list[int]) -> int:
    match tree.data, tree.children[1:]:
        case "expansions", _:
            return sum(of_children)
        case ("maybe", _) | ("expr", ["?"]):
            return of_children[0] + 1
        case "expr", ["~", *bounds] if int(bounds[-1]) < REPEAT_BREAK_THRESHOLD:
            times = range(max(int(bounds[0]), 0), int(bounds[-1]) + 1)
            return sum(of_children[0] ** copies for copies in times)
        case "expr", [sign, *_]:
            return 2 if sign == "*" else 1
    return math.prod(of_children)


def _check_uses(
    rules: list[Any], terminals: dict[str, Any], ignored: list[str], file: LarkFile
) -> None:
    used = dict.fromkeys(symbol for rule in rules for symbol in rule.expansion)
    wanted = {*(symbol.name for symbol in used if symbol.is_term), *ignored}
    if declared := sorted(wanted - set(terminals)):
        problem = f"%declare leaves {', '.join(declared)} to a postlexer, and none can be run"
        raise file.error(declared[0], problem, "give each of these terminals a pattern")
    defined = {rule.origin for rule in rules}
    if bare := [symbol.name for symbol in used if not symbol.is_term and symbol not in defined]:
        problem = f"the template {bare[0]} is used without arguments"
        raise file.error(bare[0], problem, f"write {bare[0]}{{...}}")


def _regex(terminal: Any, file: LarkFile) -> re.Pattern[str]:
    source, name = terminal.pattern.to_regexp(), str(terminal.user_repr())
    try:
        regex = re.compile(source)
    except (re.error, OverflowError) as error:
        hint = "write it for the re module, since Lark's regex=True is not supported"
        raise file.error(name, f"the terminal {name} is no regex ({error})", hint) from None
    if may_be_empty(regex):
        hint = "make it take a character at least, and optional where it is used"
        raise file.error(name, f"the terminal {name} can match the empty string", hint)
    return regex
