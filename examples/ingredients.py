"""Messy text: which words of an ingredient line are its unit, and which its name?

python examples/ingredients.py ["2 cups chopped kale, stems removed" ...]

The model lists units and little else, so a line has many readings. `fit` learns to rank them
from ingredients_train.txt; ingredients_test.txt is only used to measure. Both are model-labelled.
To adapt it, change the classes, `fields` and `read_labelled`.
"""

import re
import sys
from pathlib import Path
from typing import Annotated, NamedTuple

import modelcc
from modelcc import Element, optional, pattern, span, suffix

WORD = r"[^\W\d_½¼¾⅓⅔⅛][\w'’-]*\.?|&"
LINK = r"(?:as|at|for|if|in|or|plus|to|with)\b"
NOUN = rf"(?!{LINK})(?:{WORD})"
OPENING = rf"[,;:(*–-]|{LINK}|\w+(?:ed|en|ly)\b|(?:cut|torn)\b"
ANYTHING = rf"{WORD}|[\d/.]+|\S"
NUMBER = r"(?:\d+ )?\d+/\d+|\d* ?[½¼¾⅓⅔⅛]|\d+(?:\.\d+)?"
UNITS = """
    c cup t tsp teaspoon tbsp tablespoon ml l litre liter pint quart gallon g gram kg oz ounce lb
    pound bag bottle box can carton envelope glass jar package packet sachet tin tub bulb bunch
    clove cube dash drop ear fillet floret handful head knob leaf leaves loaf piece pinch pod rasher
    rib scoop sheet slice splash sprig stalk stick strip wedge
"""
SURE = 0.9
SHOWN = ["3 cloves garlic, crushed", "1 cup dried cherry tomatoes", "1 lb ground pork"]


@pattern(rf"(?:{NUMBER})(?: ?(?:-|–|to|or) ?(?:{NUMBER}))?|(?:an?|one|two|three|half)\b")
class Amount(Element):
    text: str


@pattern(rf"{NOUN}|\([^)]*\)|\d+-\w+", learn=True)
class Quality(Element):
    """'large', 'finely', '(14 oz)'."""

    text: str


@pattern(rf"(?:{'|'.join(UNITS.split())})(?:e?s)?\b\.?", learn=True)
class Unit(Element):
    text: str


class Measure(Element):
    sizes: list[Quality]
    unit: Annotated[Unit, suffix(optional("of"))]


class Name(Element):
    """A name's last word is learned apart from the others."""

    kinds: Annotated[list[str], pattern(NOUN, learn=True)]
    food: Annotated[str, pattern(NOUN, learn=True)]


@pattern(OPENING, learn=True)
class Opening(Element):
    """How a comment usually starts: ',', 'for', 'chopped'."""

    text: str


@pattern(rf"(?!{OPENING})(?:{ANYTHING})", learn=True)
class OddOpening(Element):
    """Any other start is allowed, and `fit` learns how rare that is."""

    text: str


class Comment(Element):
    opening: Opening | OddOpening
    rest: Annotated[list[str], pattern(ANYTHING, learn=True)]


class Ingredient(Element):
    amount: Amount | None
    measure: Measure | None
    qualities: list[Quality]
    name: Name
    late_unit: Unit | None  # As in "2 garlic cloves".
    comment: Comment | None


class Fields(NamedTuple):
    """What the labels say of a line, and what a reading is judged by."""

    amount: str
    units: list[str]
    name: str


def fields(line: Ingredient) -> Fields:
    units = [line.measure and line.measure.unit, line.late_unit]
    amount = line.amount.text if line.amount else ""
    return Fields(amount, [unit.text for unit in units if unit], span(line.name).text)


def read_labelled(name: str) -> list[tuple[str, Fields]]:
    """Lines such as `<2> {cups} chopped [red onion], divided`, each with its marks taken out."""
    examples = []
    for line in Path(__file__).with_name(name).read_text("utf-8").lower().splitlines():
        if line.strip() and not line.startswith("#"):
            amount, units, food = (re.findall(m, line) for m in ("<(.*)>", "{(.*?)}", r"\[(.*)]"))
            text = re.sub(r"[<>{}\[\]]", "", line)
            examples.append((text, Fields("".join(amount), units, food[0])))
    return examples


def learn(examples: list[tuple[str, Fields]]) -> modelcc.Parser[Ingredient]:
    """A label need not be a whole element: a function can say which reading is the right one."""
    return parser.fit(
        (text, lambda root, label=label: fields(root) == label) for text, label in examples
    )


def judged(
    parser: modelcc.Parser[Ingredient], examples: list[tuple[str, Fields]]
) -> list[tuple[float, bool]]:
    """For each line, the confidence of its best reading, and whether all its fields are right."""
    readings = [(parser.parse_all(text).best(), label) for text, label in examples]
    return [(best.confidence, fields(best.root) == label) for best, label in readings]


def score(results: list[tuple[float, bool]]) -> str:
    right = sum(is_right for _, is_right in results)
    return f"{right} of {len(results)} right ({right / max(len(results), 1):.0%})"


def show(parser: modelcc.Parser[Ingredient], text: str) -> None:
    readings = parser.parse_all(text.lower()).top(3)
    print(f"\n{text}{'' if readings[0].confidence >= SURE else '    <- ask a person'}")
    for reading in readings:
        amount, units, name = fields(reading.root)
        print(f"  {reading.confidence:5.3f}  {amount:6} | {' '.join(units):8} | {name}")


parser = modelcc.generate(Ingredient)

if __name__ == "__main__":
    train, test = read_labelled("ingredients_train.txt"), read_labelled("ingredients_test.txt")
    fitted = learn(train)
    results = judged(fitted, test)
    print(f"Unseen lines, before fit: {score(judged(parser, test))}")
    print(f"After fit on {len(train)} others:  {score(results)}")
    print(f"  confidence from {SURE}:    {score([r for r in results if r[0] >= SURE])}")
    print(f"  the rest:               {score([r for r in results if r[0] < SURE])}")
    for text in sys.argv[1:] or SHOWN:
        try:
            show(fitted, text)
        except modelcc.ParseError as error:
            print(f"\n{error}")
