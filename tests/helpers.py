"""Small elements that many models need, and short ways to state what a parser found.

Never subclass these elements in a test: the subclass would join every later model.
"""

from typing import Annotated

import attrs
import pytest

from modelcc import Element, ParseError, generate, pattern, prefix

Word = Annotated[str, pattern(r"[a-z_]+")]


@pattern(r"[a-z_]+")
class Name(Element):
    text: str


@prefix("a")
class A(Element): ...


@prefix("b")
class B(Element): ...


@prefix("c")
class C(Element): ...


def holder(annotation, **options):
    """A parser whose root has one member, `value`, of the given type."""

    class Holder(Element):
        value: annotation

    return generate(Holder, **options)


def shape(value):
    """An element in brief: `Call(f, [Name(x), None])`."""
    if attrs.has(type(value)):
        members = ", ".join(map(shape, attrs.astuple(value, recurse=False)))
        return f"{type(value).__name__}({members})" if members else type(value).__name__
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(shape, value))}]"
    return str(value)


def shapes(parser, text):
    """The shape of each reading, best first; none if the text is rejected."""
    try:
        forest = parser.parse_all(text)
    except ParseError:
        return []
    found = [shape(reading.root) for reading in forest]
    assert forest.count() == len(found)
    return found


def count(parser, text):
    return len(shapes(parser, text))


def probabilities(parser, text):
    return pytest.approx([reading.probability for reading in parser.parse_all(text)])


def rejection(parser, text):
    """The error for a text that has no reading."""
    with pytest.raises(ParseError) as caught:
        parser.parse(text)
    assert type(caught.value) is ParseError
    return caught.value
