"""The words that the pictures of a model use for its tokens and annotations."""

import re
from collections.abc import Iterator

from modelcc.model.records import Definition, Token


def token_text(token: Token) -> str:
    if token.description:  # The built-in patterns are long, and say less than their names.
        return token.description
    return f"/{token.source.pattern}/" if isinstance(token.source, re.Pattern) else "matcher"


def remarks(definition: Definition) -> Iterator[str]:
    """What narrows a class's readings or moves its members, and has no shape to draw."""
    if definition.priority is not None:
        yield f"priority {definition.priority:g}"
    if side := definition.associativity:
        yield "not associative" if side == "none" else f"{side}-associative"
    if definition.composition:
        yield f"{definition.composition} composition"
    if definition.prefer:
        yield f"preferred to {' and '.join(cls.__name__ for cls in definition.prefer)}"
    for member in definition.members:
        if place := member.position:
            yield f"{member.name} floats {' or '.join(place.places)} {place.member}"
