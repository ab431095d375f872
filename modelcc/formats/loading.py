"""From a grammar file's path to its grammar."""

import os

from modelcc.errors import ModelError, ParseError
from modelcc.files import read_text
from modelcc.formats.nltk_grammar import compile_listing
from modelcc.formats.nltk_syntax import read_listing
from modelcc.grammar.data import Grammar
from modelcc.limits import Limits
from modelcc.text import BYTE_ORDER_MARK, LINE_END


def load_grammar(path: str, encoding: str, start: str | None) -> Grammar:
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in (".lark", ".cfg", ".pcfg"):
        raise ModelError(path, "its name does not give its format", "use .lark, .cfg or .pcfg")
    try:
        text = read_text(path, encoding, Limits()).removeprefix(BYTE_ORDER_MARK)
    except ParseError as error:
        where = f"{path}:{error.line}:{error.column}"
        raise ModelError(where, *error.problem.split("; ", 1)) from None
    if suffix == ".lark":
        return _from_lark(LINE_END.sub("\n", text), path, start or "start")
    is_weighted = suffix == ".pcfg"
    return compile_listing(read_listing(text, path, is_weighted, start), path, is_weighted)


def _from_lark(text: str, path: str, start: str) -> Grammar:
    # Importing lark takes longer than loading most grammars.
    from modelcc.formats.lark_errors import LarkFile
    from modelcc.formats.lark_grammar import compile_rules
    from modelcc.formats.lark_syntax import read_rules

    file = LarkFile(path, text)
    try:
        return compile_rules(read_rules(file, start), file, start)
    except RecursionError:
        problem = "its brackets are nested too deeply, or its imports go round in a circle"
        raise ModelError(path, problem, "give inner parts names, or break the circle") from None
