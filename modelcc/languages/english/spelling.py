"""How English text is cut into sentences and words."""

import re
from collections.abc import Iterator

_ADDRESS = r"(?:https?://|www\.)\S*[\w/]|\w[\w.+-]{0,63}@[\w.-]*\w"
_NEGATED = "ai|are|ca|could|did|do|does|had|has|have|is|should|was|were|wo|would"

WORD = re.compile(
    rf"""
      {_ADDRESS}
    | \d+(?:[.,:/]\d+)+
    | \w+?(?=n['’]t\b) | n['’]t\b | ['’](?:s|m|d|re|ve|ll)\b
    | (?:{_NEGATED})(?=nt\b) | can(?=not\b) | (?:gon|wan)(?=na\b) | got(?=ta\b)
    | [\w\u0300-\u036f]+
    | [?!]+ | (\S)\1*
    """,
    re.VERBOSE | re.IGNORECASE,
)
"""One word or sign as the treebank has them: "don't" is "do" and "n't"."""

_IS_ADDRESS = re.compile(_ADDRESS, re.IGNORECASE).fullmatch
_PLAIN = str.maketrans("‘’“”123456789", "''\"\"000000000") | str.maketrans({"…": "...", "—": "--"})
_CONTRACTION = re.compile(r"[a-z]+'(?:s|m|d|re|ve|ll)", re.IGNORECASE)
_LONG_RUN = re.compile(r"(\W)\1{3,}")

_TITLES = "mr|mrs|ms|messrs|dr|prof|rev|hon|st|mt|gen|col|capt|lt|sgt|sen|rep|gov|vs|cf"
_ABBREVIATION = re.compile(rf"(?<![\w'’])(?:(?i:{_TITLES})|[A-HJ-Z]|\w\.\w)\.\Z")
_LONGEST_ABBREVIATION = 8
_GAP = re.compile(r"(?P<stop>(?<![.?!…])[.?!…]+[\"'’”)\]]*)?(?P<space>\s+)")
_BLANK_LINE = re.compile(r"(?:(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*){2}")
_OPENING = re.compile(r"[\"'‘“(\[]*(\w)")
_MARGIN = re.compile(r"\ufeff?\s*")


def normalize(word: str) -> str:
    """One spelling for words that behave alike: addresses, numbers of one form, quotes."""
    if word.isalpha():
        return word
    if _IS_ADDRESS(word):
        return "name@address"
    return _LONG_RUN.sub(r"\1\1\1", word.translate(_PLAIN))


def normalize_entry(entry: str) -> str:
    return WORD.sub(lambda word: normalize(word.group()), entry)


def is_contraction(entry: str) -> bool:
    return _CONTRACTION.fullmatch(entry) is not None


def sentence_bounds(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends, without the white space around it."""
    margin = _MARGIN.match(text)
    start, end = margin.end() if margin else 0, len(text.rstrip())
    for gap in _GAP.finditer(text, start, end):
        if _BLANK_LINE.search(gap["space"]) or _is_full_stop(gap):
            yield start, gap.start("space")
            start = gap.end()
    if start < end:
        yield start, end


def _is_full_stop(gap: re.Match[str]) -> bool:
    opening = gap["stop"] and _OPENING.match(gap.string, gap.end())
    if not opening or opening[1].islower():
        return False
    end = gap.end("stop")
    return not _ABBREVIATION.search(gap.string, max(end - _LONGEST_ABBREVIATION, 0), end)
