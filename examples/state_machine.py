"""A state machine: names in the text become links between objects, so the result is a graph.

python examples/state_machine.py coin push push
"""

from __future__ import annotations

import sys
from typing import Annotated

import modelcc
from modelcc import Element, constraint, key, prefix, reference, suffix

TURNSTILE = """
start locked
state locked { coin -> open   push -> locked }
state open   { push -> locked coin -> open }
"""


class Transition(Element):
    event: str
    target: Annotated[State, reference, prefix("->")]


@prefix("state")
class State(Element):
    name: Annotated[str, key]
    transitions: Annotated[list[Transition], prefix("{"), suffix("}")]

    @constraint
    def is_deterministic(self) -> bool:
        return len({way.event for way in self.transitions}) == len(self.transitions)

    def after(self, event: str) -> State:
        return next((way.target for way in self.transitions if way.event == event), self)


class Machine(Element):
    start: Annotated[State, reference, prefix("start")]
    states: list[State]


parser = modelcc.generate(Machine)

if __name__ == "__main__":
    state = parser.parse(TURNSTILE).start
    for event in sys.argv[1:] or ["push", "coin", "push"]:
        print(f"{state.name} + {event} = {state.after(event).name}")
        state = state.after(event)

    for mistake in TURNSTILE.replace("-> open", "-> opne"), TURNSTILE.replace("push", "coin"):
        try:
            parser.parse(mistake)
        except modelcc.ParseError as error:
            print(f"\n{error}")
