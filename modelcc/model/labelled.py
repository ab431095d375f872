"""What a parser makes when its grammar came from a file, and so has no classes."""

from typing import Any, Self

from attrs import define

from modelcc.model.element import Element


class Tree(Element):
    """A node of a grammar file's parse. Its children are trees, words, and Lark's `None`s."""

    label: str
    children: list[Any]


class Token(str):
    """A word of a Lark grammar. `type` names its terminal.

    It equals its text, but as in Lark no token of another type, so those are two readings.
    """

    __slots__ = ("type",)
    type: str

    def __new__(cls, type: str, text: str) -> Self:
        token = str.__new__(cls, text)
        token.type = type
        return token

    def __eq__(self, other: object) -> bool:
        is_other_type = isinstance(other, Token) and other.type != self.type
        return False if is_other_type else str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return Token, (self.type, str(self))


@define
class Placeholder:
    """What a `[...]` that is absent builds: calling this class gives `None`."""

    def __new__(cls) -> Any:
        return None
