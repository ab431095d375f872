"""Reads a `.lark` file through Lark's own loader, and rejects what cannot be honoured."""

import re
from typing import Any, NamedTuple

from lark.exceptions import LarkError, UnexpectedCharacters
from lark.load_grammar import load_grammar

from modelcc.errors import ModelError
from modelcc.formats.lark_terminals import may_be_empty

_PLACE = re.compile(r",? at line (\d+),? col(?:umn)? (\d+)")


class LarkRules(NamedTuple):
    """Lark's plain BNF: its `Rule`s, and its `TerminalDef`s and their regexes by name."""

    rules: list[Any]
    terminals: dict[str, Any]
    regexes: dict[str, re.Pattern[str]]
    ignored: list[str]


def read_rules(text: str, path: str, start: str) -> LarkRules:
    try:
        grammar, _ = load_grammar(text, path, [], False)  # type: ignore[no-untyped-call]
        _check_start([str(name) for name, given, *_ in grammar.rule_defs if not given], start, path)
        definitions, rules, ignored = grammar.compile([start], set())
    except OSError as error:
        problem = f"%import cannot read {error.filename}"
        raise ModelError(path, problem, "write %import .name for a file beside this one") from None
    except (LarkError, re.error, OverflowError, UnicodeError, AssertionError, ImportError) as error:
        raise _rejected(path, str(error), error.__context__) from None
    terminals = {str(terminal.name): terminal for terminal in definitions}
    used = [symbol.name for rule in rules for symbol in rule.expansion if symbol.is_term]
    if declared := sorted({*used, *ignored} - set(terminals)):
        problem = f"%declare leaves {', '.join(declared)} to a postlexer, and none can be run"
        raise ModelError(path, problem, "give each of these terminals a pattern")
    regexes = {name: _regex(terminal, path) for name, terminal in terminals.items()}
    return LarkRules(rules, terminals, regexes, [str(name) for name in ignored])


def _check_start(names: list[str], start: str, path: str) -> None:
    if not names:
        hint = "it is a library of terminals, so %import them into a grammar"
        raise ModelError(path, "it has no rules", hint)
    if start not in names:
        hint = f"add one, or choose another, as in load(..., start={names[0]!r})"
        raise ModelError(path, f"it has no rule called {start}", hint)


def _rejected(path: str, message: str, cause: BaseException | None) -> ModelError:
    """Lark's message, with its place moved to the front and without its excerpt."""
    if place := _PLACE.search(message):
        path, message = f"{path}:{place[1]}:{place[2]}", message[: place.start()]
    if isinstance(cause, UnexpectedCharacters):  # Often one that an editor put in unseen.
        message = f"{message} {cause.char!r}"
    return ModelError(path, " ".join(message.split()).rstrip(".:"), "Lark cannot load it either")


def _regex(terminal: Any, path: str) -> re.Pattern[str]:
    source, name = terminal.pattern.to_regexp(), terminal.user_repr()
    try:
        regex = re.compile(source)
    except (re.error, OverflowError) as error:
        hint = "write it for the re module, since Lark's regex=True is not supported"
        raise ModelError(path, f"the terminal {name} is no regex ({error})", hint) from None
    if may_be_empty(regex):
        hint = "make it take a character at least, and optional where it is used"
        raise ModelError(path, f"the terminal {name} can match the empty string", hint)
    return regex
