"""From a grammar file's path to its grammar."""

import os

from modelcc.errors import ModelError, ParseError
from modelcc.files import read_text
from modelcc.formats.nltk_grammar import compile_listing
from modelcc.formats.nltk_syntax import read_listing
from modelcc.grammar.data import Grammar
from modelcc.limits import Limits
from modelcc.text import LINE_END


def load_grammar(path: str, encoding: str, start: str | None) -> Grammar:
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in (".lark", ".cfg", ".pcfg"):
        raise ModelError(path, "its name does not give its format", "use .lark, .cfg or .pcfg")
    try:
        text = read_text(path, encoding, Limits()).removeprefix("\ufeff")
    except ParseError as error:
        where = f"{path}:{error.line}:{error.column}"
        raise ModelError(where, *error.problem.split("; ", 1)) from None
    if suffix == ".lark":
        return _from_lark(LINE_END.sub("\n", text), path, start or "start")
    is_weighted = suffix == ".pcfg"
    return compile_listing(read_listing(text, path, is_weighted, start), path, is_weighted)


def _from_lark(text: str, path: str, start: str) -> Grammar:
    # Importing lark takes longer than loading most grammars.
    from modelcc.formats.lark_grammar import compile_rules
    from modelcc.formats.lark_syntax import read_rules

    try:
        return compile_rules(read_rules(text, path, start), text, path, start)
    except RecursionError:
        hint = "give some of the inner parts names of their own"
        raise ModelError(path, "its brackets are nested too deeply", hint) from None
