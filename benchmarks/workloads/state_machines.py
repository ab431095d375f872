"""Declarations that refer to each other by name, forwards and backwards."""

from __future__ import annotations

import random
import re
from typing import Annotated

from benchmarks.rows import Comparison, Contender, Parse, Row
from modelcc import Element, constraint, generate, key, prefix, reference, suffix


@prefix("event")
@suffix(";")
class Event(Element):
    name: Annotated[str, key]


@prefix("on")
@suffix(";")
class Transition(Element):
    event: Annotated[Event, reference]
    target: Annotated[State, reference, prefix("=>")]


@prefix("state")
class State(Element):
    name: Annotated[str, key]
    transitions: Annotated[list[Transition], prefix("{"), suffix("}")]


class Machine(Element):
    events: list[Event]
    states: list[State]


CONSTRAINTS = {
    Event: [constraint(lambda event, context: len(event.name) < 20)],
    Transition: [constraint(lambda way, context: way.event.name != way.target.name)],
    State: [constraint(lambda state, context: len(state.transitions) < 10)],
    Machine: [constraint(lambda machine, context: len(machine.states) > 0)],
}

TEXTX = """
Machine: events*=Event states*=State;
Event: 'event' name=ID ';';
State: 'state' name=ID '{' transitions*=Transition '}';
Transition: 'on' event=[Event] '=>' target=[State] ';';
"""


def machine(states: int) -> str:
    """One event for ten states, and one to three transitions in each state."""
    rng = random.Random(0)
    events = max(3, states // 10)
    lines = [f"event e{index};" for index in range(events)]
    for index in range(states):
        lines.append(f"state s{index} {{")
        for event in rng.sample(range(events), rng.randint(1, 3)):
            lines.append(f"  on e{event} => s{rng.randrange(states)};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def build_textx() -> Parse:
    """textX's own scope provider searches the model for each reference; this one has an index."""
    from textx import get_model, metamodel_from_str

    def look_up(owner, member, wanted):
        model = get_model(owner)
        if not hasattr(model, "_index"):
            model._index = {(type(item), item.name): item for item in model.events + model.states}
        return model._index.get((wanted.cls, wanted.obj_name))

    metamodel = metamodel_from_str(TEXTX)
    metamodel.register_scope_providers({"*.*": look_up})
    return metamodel.model_from_str


def links(root) -> list[list[tuple[int, int]]]:
    """Targets by their position, found by identity: a copy or a bare name would not do."""
    events = {id(event): index for index, event in enumerate(root.events)}
    states = {id(state): index for index, state in enumerate(root.states)}
    return [
        [(events[id(way.event)], states[id(way.target)]) for way in state.transitions]
        for state in root.states
    ]


def written_links(text: str) -> list[list[tuple[int, int]]]:
    return [
        [(int(event), int(state)) for event, state in re.findall(r"e(\d+) => s(\d+)", body)]
        for body in text.split("{")[1:]
    ]


ROW = Row(
    "machine",
    machine,
    size=20_000,
    quick_size=300,
    contenders={
        "modelcc": Contender(lambda: generate(Machine).parse, links),
        "modelcc with constraints": Contender(
            lambda: generate(Machine, syntax=CONSTRAINTS).parse, links
        ),
        "textX": Contender(build_textx, links),
    },
    comparisons=[
        Comparison("State machine with references, 20,000 states", "textX", at_least=10),
        Comparison("Its peak memory", "textX", measure="memory", at_most=0.5),
        Comparison(
            "The same with a constraint on every element",
            "modelcc",
            subject="modelcc with constraints",
            at_most=2,
        ),
    ],
    expected=written_links,
)
