"""Words the faults of a `.lark` file, and finds their places, which Lark gives for few of them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lark import Token, Tree
from lark.exceptions import GrammarError, LarkError, UnexpectedCharacters, VisitError
from lark.load_grammar import TERMINALS, _literal_to_pattern

from modelcc.errors import ModelError, quoted
from modelcc.text import Source, printable

_KINDS = "COMMENT", "STRING", "REGEXP", "RULE", "TERMINAL"
_DIRECTIVES = "_IGNORE", "_OVERRIDE", "_DECLARE", "_EXTEND", "_IMPORT"
_TOKEN = re.compile("|".join(f"(?P<{kind}>{TERMINALS[kind]})" for kind in _KINDS + _DIRECTIVES))
_AFTER_A_DEFINED_NAME = re.compile(r"[ \t]*(\{[^{}\n]*\})?[ \t]*(\.[ \t]*[-+]?\d+)?[ \t]*:")
# Names that Lark makes up.
_REPETITION = re.compile(r"__(\w+)_(?:plus|star)_\d+")
_IGNORED = re.compile(r"__IGNORE_(\d+)")

_PLACE = re.compile(r",? at line (\d+),? col(?:umn)? (\d+)")
# How Lark's messages name the rule or terminal that is at fault. The first that fits counts.
_CULPRITS = [
    r"\) in (\w+)\)$",
    r"['`](\w+)['`]",
    r"(?:not defined:|nonexisting \w+|extend \w+|\* <) ?(\w+)",
    r"\((\w+)\)$",
]
_ALSO_IN_LARK = "Lark cannot load it either"


class LarkFile(NamedTuple):
    path: str
    text: str

    def error(self, word: str, problem: str, hint: str) -> ModelError:
        """At the last definition of a name, or else the first use of that name or literal."""
        if repetition := _REPETITION.fullmatch(word):
            problem = problem.replace(word, f"a repetition in {repetition[1]}")
            places = self._places(repetition[1])
        elif ignored := _IGNORED.fullmatch(word):
            problem = problem.replace(word, "%ignore")
            places = self._places("%ignore")[int(ignored[1]) :]
        else:
            places = self._places(word)
        where = self.path
        if places:
            line, column = Source(self.text).position(places[0])
            where = f"{where}:{line}:{column}"
        return ModelError(where, printable(problem), hint)

    def rejection(self, error: Exception, last_read: str) -> ModelError:
        """For what Lark's loader raised. A mistake of syntax is in the file that it read last."""
        message = " ".join(str(error).split())
        if place := _PLACE.search(message):
            problem = message[: place.start()].rstrip(".:")
            if isinstance(cause := error.__context__, UnexpectedCharacters):
                problem += f" {cause.char!r}"  # Often one that an editor put in unseen.
            where = f"{last_read}:{place[1]}:{place[2]}"
            return ModelError(where, printable(problem), _ALSO_IN_LARK)
        if fault := self._bad_literal() or self._bad_range(error):
            return fault
        if not isinstance(error, LarkError):  # Its own code failed, which tells a user little.
            hint = "look for a template or a %declared name inside a terminal, or a huge number"
            return ModelError(self.path, printable(f"Lark's loader fails with {error!r}"), hint)
        culprits = (found[1] for way in _CULPRITS if (found := re.search(way, message)))
        return self.error(next(culprits, ""), message.rstrip(".:!"), _ALSO_IN_LARK)

    def _places(self, word: str) -> list[int]:
        uses = [token for token in self._tokens() if token[0] == word]
        definitions = [use for use in uses if _AFTER_A_DEFINED_NAME.match(self.text, use.end())]
        return [token.start() for token in definitions[-1:] or uses]

    def _tokens(self) -> Iterator[re.Match[str]]:
        return _TOKEN.finditer(self.text)

    def _bad_literal(self) -> ModelError | None:
        for token in self._tokens():
            if token.lastgroup not in ("STRING", "REGEXP"):
                continue
            try:
                _literal_to_pattern(Token(token.lastgroup, token[0]))  # type: ignore[no-untyped-call]
            except (GrammarError, ValueError) as error:
                is_worded = isinstance(error, GrammarError) and len(error.args) == 1
                problem = str(error) if is_worded else f"{quoted(token[0])} has a bad escape"
                return self.error(token[0], problem, _ALSO_IN_LARK)
        return None

    def _bad_range(self, error: Exception) -> ModelError | None:
        if not (isinstance(error, VisitError) and isinstance(tree := error.obj, Tree)):
            return None
        if tree.data != "range":
            return None
        first, last = tree.children
        problem = f"{first}..{last} is no range"
        return self.error(str(first), problem, "give it one character at each end, and no flags")
