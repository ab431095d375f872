"""Two models that know nothing of each other, used as one.

Both read numbers and the word "second". Times are ranked by probability and amounts by
possibility, and an amount's score is cast to a probability where the note holds it.
"""

from typing import Annotated, Literal

import modelcc
from modelcc import Element, calculus, pattern, probability, repeat
from modelcc.uncertainty import Possibility

# The first model: times.


class Time(Element): ...


@probability(0.3)
class Duration(Time):
    length: int
    unit: Literal["second", "minute"]


@probability(0.1)
@pattern(r"1?\d")
class Hour(Time):
    value: int


# The second model: amounts of goods.


@probability(0.4)
@pattern("second|third")
class Rank(Element):
    text: str


@probability(0.7)
@pattern("[a-z]+", keywords=False)
class Goods(Element):
    text: str


@calculus(Possibility)
class Amount(Element):
    number: Annotated[int | None, probability(0.8)]
    rank: Rank | None
    goods: Goods


# A language that holds both.


class Note(Element):
    parts: Annotated[list[Time | Amount], repeat(min=1)]


parser = modelcc.generate(Note)

if __name__ == "__main__":
    for reading in parser.parse_all("5 second helpings"):
        parts = [f"{type(part).__name__}({modelcc.span(part).text})" for part in reading.root.parts]
        print(f"{reading.score:.2f}", *parts)
