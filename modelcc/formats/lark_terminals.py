"""Spells strings and regexes so that Lark reads them back unchanged."""

import re
from importlib import import_module

_FLAGS = {re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s", re.VERBOSE: "x"}
_LEADING_FLAGS = re.compile(r"\A(?:\(\?[aimsux]+\))+")
_PIECE = re.compile(r"""\\x[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\\\"|\\.|[/\n\r]""", re.DOTALL)
_LINE_ENDS = {"\n": r"\n", "\r": r"\r"}


def may_be_empty(regex: re.Pattern[str]) -> bool:
    """Lark takes no terminal whose shortest match, by `re`'s own measure, has no characters."""
    parsed = import_module("re._parser").parse(regex.pattern, regex.flags)
    return bool(parsed.getwidth()[0] == 0)


def lark_string(text: str, ignore_case: bool) -> str:
    if "\\" in text or not text.isprintable():
        return lark_regex(re.compile(re.escape(text), re.IGNORECASE if ignore_case else 0))
    return '"' + text.replace('"', '\\"') + ('"i' if ignore_case else '"')


def lark_regex(regex: re.Pattern[str]) -> str:
    is_verbose = bool(regex.flags & re.VERBOSE)
    source = _LEADING_FLAGS.sub("", regex.pattern)
    source = _PIECE.sub(lambda piece: _escaped(piece[0], is_verbose), source)
    source += "\n" if is_verbose else ""  # Lark appends a bracket, which a comment would swallow.
    if regex.flags & re.ASCII:
        source = f"(?a:{source})"
    return f"/{source}/" + "".join(letter for flag, letter in _FLAGS.items() if regex.flags & flag)


def _escaped(piece: str, is_verbose: bool) -> str:
    """Lark turns escapes into their characters before `re` sees them, so `\\x2e` would be a dot."""
    if piece == "/":
        return r"\/"
    if piece == '\\\\"':
        return r"\\\x22"
    if piece in _LINE_ENDS:
        return piece if is_verbose else _LINE_ENDS[piece]
    if piece[1] in _LINE_ENDS:
        return rf"\{ord(piece[1]):03o}"
    if is_verbose and piece[1] in "nrtf":
        return rf"\{ord(piece.encode().decode('unicode_escape')):03o}"
    if len(piece) > 2 and 32 <= (code := int(piece[2:], 16)) < 127:
        return rf"\{code:03o}"
    return piece
