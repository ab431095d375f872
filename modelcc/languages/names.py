"""Finds the names of several words in a dependency tree."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from modelcc.languages.treebank import ROOT, Token

_BEFORE = frozenset({"compound", "amod", "flat"})


class Name(NamedTuple):
    first: int
    head: int
    last: int

    def parts(self, tokens: Sequence[Token]) -> tuple[Token, ...]:
        """Its words, as a tree of their own."""
        return tuple(
            token._replace(head=ROOT if index == self.head else token.head - self.first)
            for index, token in enumerate(tokens[self.first : self.last + 1], self.first)
        )


def names_in(tokens: Sequence[Token]) -> Iterator[Name]:
    """From the last to the first. Only a name's head has dependents outside it."""
    stop = len(tokens)
    for head in reversed(range(stop)):
        if head < stop and tokens[head].tag == "PROPN":
            name = _around(tokens, head, stop)
            if name.first < name.last and _is_closed(tokens, name):
                stop = name.first
                yield name


def _around(tokens: Sequence[Token], head: int, stop: int) -> Name:
    first = last = head
    while first and first <= tokens[first - 1].head <= head and _opens(tokens[first - 1]):
        first -= 1
    while last + 1 < stop and tokens[last + 1].head == head and _goes_on(tokens[last + 1]):
        last += 1
    return Name(first, head, last)


def _opens(token: Token) -> bool:
    is_proper = token.tag == "PROPN" or (token.tag == "ADJ" and token.form[0].isupper())
    return is_proper and token.relation in _BEFORE


def _goes_on(token: Token) -> bool:
    return token.tag == "PROPN" and token.relation.startswith("flat")


def _is_closed(tokens: Sequence[Token], name: Name) -> bool:
    inside = range(name.first, name.last + 1)
    outside = [*tokens[: name.first], *tokens[name.last + 1 :], tokens[name.head]]
    return all(token.head == name.head or token.head not in inside for token in outside)
