"""Models and texts for the tests of pictures."""

from typing import Annotated

import modelcc
from modelcc import Element, pattern, prefix, probability

AWKWARD = [
    "\"'q'\"",
    "</script><script>alert(1)</script>",
    "<!--<b>",
    "\\N\\G\\l\\n\\\\",
    "end\\",
    "&amp;&#60;",
    "]",
    "]]>",
    "{{script}}",
    "\x1b[31m\x00\x07",
    "\ud800\uffff",
    "\U0001f600\u65e5\u672c",
]


def spelled(text):
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


@pattern(r"[^ ]+")
class Word(Element):
    text: str


class Words(Element):
    words: list[Word]


class Term(Element): ...


@probability(0.5)
@pattern(r"\d")
class Digit(Term):
    value: int


@probability(lambda minus, context: 0.4 if isinstance(minus.right, Digit) else 0.1)
class Minus(Term):
    left: Term
    right: Annotated[Term, prefix("-")]


WORDS, TERMS = modelcc.generate(Words), modelcc.generate(Term)
