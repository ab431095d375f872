"""One text and one set of numbers, and each calculus puts another reading first."""

from typing import Any

import modelcc
from modelcc import Element, abstract, pattern, probability
from modelcc.uncertainty import Belief, Calculus, Possibility, Probability


@abstract
class Word(Element):
    text: str


@probability(0.5)
@pattern("nowhere")
class Whole(Word): ...


@probability(0.6)
@pattern("now|here")
class Half(Word): ...


@probability(0.55)
@pattern("no|wh|ere")
class Fragment(Word): ...


class Phrase(Element):
    words: list[Word]


CALCULI: list[type[Calculus[Any]]] = [Probability, Possibility, Belief]

if __name__ == "__main__":
    for calculus in CALCULI:
        print(calculus.__name__)
        for reading in modelcc.generate(Phrase, uncertainty=calculus).parse_all("nowhere"):
            print(f"  {reading.probability:.3f}", *(word.text for word in reading.root.words))
