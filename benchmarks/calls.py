"""Times each public call on a text, and on one ten times as long.

python -m benchmarks.calls [CALL ...] [--size CHARACTERS]
"""

import argparse
import copy
import gc
import pickle
import time
from collections.abc import Callable
from functools import cached_property
from typing import Any

import modelcc
from benchmarks.workloads import json_documents, programs
from examples import json_model, proto3

RUNS, PATIENCE = 3, 2.0  # A call is repeated unless it takes more seconds than this.


def messages(size: int) -> str:
    """A proto3 file in which each message refers to the one before it."""
    lines = ['syntax = "proto3";', "message M0 { enum Kind { A = 0; } }"]
    for number in range(1, size // 120):
        fields = f"string name = 1; repeated M{number - 1} parts = 2; M{number - 1}.Kind kind = 3;"
        lines.append(f"message M{number} {{ enum Kind {{ A = 0; B = 1; }} {fields} }}")
    return "\n".join(lines)


class Case:
    """What the calls start from. None of it is timed."""

    def __init__(self, parser: modelcc.Parser, text: str) -> None:
        self.parser, self.text = parser, text
        self.root, self.twin = parser.parse(text), parser.parse(text)

    @cached_property
    def reading(self) -> modelcc.Reading:
        return self.parser.parse_all(self.text).best()


MODELS = {
    "JSON": (json_model.parser, json_documents.document),
    "A program": (modelcc.generate(programs.Program, skip=programs.SKIP), programs.program),
    "proto3": (proto3.parser, messages),
}
CALLS: dict[str, Callable[[Case], Any]] = {
    "parse": lambda case: case.parser.parse(case.text),
    "recover": lambda case: case.parser.recover(case.text),
    "best": lambda case: case.parser.parse_all(case.text).best().root,
    "count": lambda case: case.parser.parse_all(case.text).count(),
    "confidence": lambda case: case.parser.parse_all(case.text).best().confidence,
    "explain": lambda case: case.reading.explain(),
    "to_networkx": lambda case: case.reading.to_networkx(),
    "find": lambda case: next(case.parser.find(case.text)).root,
    "scan": lambda case: case.parser.scan(case.text),
    "prefix": lambda case: case.parser.prefix(case.text).expected(),
    "unparse": lambda case: case.parser.unparse(case.root),
    "fit": lambda case: case.parser.fit([case.root]),
    "walk": lambda case: list(modelcc.walk(case.root)),
    "repr": lambda case: repr(case.root),
    "==": lambda case: case.root == case.twin,
    "deepcopy": lambda case: copy.deepcopy(case.root),
    "pickle": lambda case: pickle.loads(pickle.dumps(case.root)),
    "format_tree": lambda case: modelcc.format_tree(case.root),
    "format_json": lambda case: modelcc.format_json(case.root),
}


def seconds(call: Callable[[Case], Any], case: Case) -> float:
    times: list[float] = []
    while len(times) < RUNS and sum(times) < PATIENCE:
        gc.collect()
        start = time.process_time()
        call(case)
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("calls", nargs="*", metavar="CALL", default=list(CALLS))
    command.add_argument("--size", type=int, default=1_000_000, help="of the longer text")
    options = command.parse_args()
    cells: dict[str, list[str]] = {name: [] for name in options.calls}
    for parser, text in MODELS.values():
        cases = [Case(parser, text(size)) for size in (options.size // 10, options.size)]
        for name, row in cells.items():
            short, long = (seconds(CALLS[name], case) for case in cases)
            row.append(f"{long:.2f} s ({long / short:.0f}×)")
    print(f"| Call | {' | '.join(MODELS)} |\n|---|{'---|' * len(MODELS)}")
    for name, row in cells.items():
        print(f"| `{name}` | {' | '.join(row)} |")


if __name__ == "__main__":
    main()
