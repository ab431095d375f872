"""What a model's EBNF and its pictures say alike about its members, tokens and annotations."""

import re
from collections.abc import Iterator

from modelcc.model.records import Collection, Definition, Member, Token, Union


def takes_text(member: Member) -> bool:
    """Not an implicit reference, nor a member that the syntax leaves out."""
    return member.shape != Union(())


def may_be_left_out(member: Member) -> bool:
    """Whether that needs saying: a list without delimiters that may be empty says so itself."""
    is_bare_list = isinstance(member.shape, Collection) and member.shape.minimum == 0
    return member.optional and not is_bare_list


def token_text(token: Token) -> str:
    if token.description:  # The built-in patterns are long, and say less than their names.
        return token.description
    return f"/{token.source.pattern}/" if isinstance(token.source, re.Pattern) else "matcher"


def remarks(definition: Definition) -> Iterator[str]:
    """What narrows a class's readings or moves its members, and has no shape to draw."""
    if definition.priority is not None:
        yield f"priority {definition.priority:g}"
    if definition.associativity:
        yield f"associativity {definition.associativity}"
    if definition.composition:
        yield f"composition {definition.composition}"
    if definition.prefer:
        yield f"preferred to {' and '.join(cls.__name__ for cls in definition.prefer)}"
    for member in definition.members:
        if place := member.position:
            yield f"{member.name} floats {' or '.join(place.places)} {place.member}"
        if member.reference and member.reference.implicit:
            targets = " or ".join(cls.__name__ for cls in member.reference.targets)
            yield f"{member.name} refers to a {targets}"
