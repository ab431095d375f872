"""A pronoun may refer backward, forward, or to the phrase that it is in. A hook weighs each."""

from __future__ import annotations

from typing import Annotated, Literal

import modelcc
from modelcc import Context, Element, pattern, prefix, probability, reference, separator

DIRECTIONS = {"anaphoric": 0.6, "recursive": 0.3, "cataphoric": 0.1}


def direction(pronoun: Pronoun, context: Context) -> float:
    assert context.reference is not None
    return DIRECTIONS[context.reference.kind]


def nearness(pronoun: Pronoun, context: Context) -> float:
    assert context.reference is not None
    return 20 / (20 + context.reference.distance)


@pattern(r"it(self)?\b")
class Pronoun(Element):
    antecedent: Annotated[
        Thing, reference(implicit=True), probability(direction), probability(nearness)
    ]


@prefix("a")
class Thing(Element):
    noun: str
    topic: Annotated[Thing | Pronoun | None, prefix("about")]


class Clause(Element):
    subject: Thing
    verb: Literal["wrote", "read"]
    object: Thing | Pronoun


class Story(Element):
    clauses: Annotated[list[Clause], separator("and")]


parser = modelcc.generate(Story)

if __name__ == "__main__":
    text = "a robot wrote a book about itself and a child read a poem"
    print(text)
    for reading in parser.parse_all(text):
        (pronoun,) = [e for e in modelcc.walk(reading.root) if isinstance(e, Pronoun)]
        print(f"\nitself = {pronoun.antecedent.noun}, with confidence {reading.confidence:.2f}")
        print(reading.explain())
