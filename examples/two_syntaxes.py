"""One model, written in English and in Spanish. Both parsers give the same objects."""

from typing import Annotated

import modelcc
from modelcc import Element, Syntax, flag, pattern, position, prefix, separator


class Item(Element):
    amount: int
    large: Annotated[bool, flag("large")]
    dish: str


@prefix("bring")
class Order(Element):
    items: Annotated[list[Item], separator("and")]
    table: Annotated[int, prefix("to table")]


DISHES = {"cafés": "coffees", "zumos": "juices"}

SPANISH: Syntax = {
    (Item, "large"): [flag("grandes"), position("dish", "after")],
    (Item, "dish"): [pattern("|".join(DISHES), convert=DISHES.get)],
    Order: [prefix("trae")],
    (Order, "items"): [separator("y")],
    (Order, "table"): [prefix("a la mesa")],
}

english = modelcc.generate(Order)
spanish = modelcc.generate(Order, syntax=SPANISH)

if __name__ == "__main__":
    order = english.parse("bring 2 large coffees and 3 juices to table 7")
    pedido = spanish.parse("trae 2 cafés grandes y 3 zumos a la mesa 7")
    print(modelcc.format_tree(pedido))
    print("The same order:", order == pedido)
