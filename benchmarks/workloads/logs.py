"""A service log: one record a line, with fields, and lines of a stack trace after errors."""

import random
from typing import Annotated, Literal

from benchmarks.peers import beside_lark
from modelcc import NEWLINE, Element, generate, pattern, prefix, separator, suffix


class Value(Element): ...


@pattern(r"\d+")
class Count(Value):
    value: int


@pattern(r"\d+(?:\.\d+)?m?s")
class Duration(Value):
    text: str


@pattern(r"\d+\.\d+\.\d+\.\d+")
class Address(Value):
    text: str


@pattern(r"/\S*")
class Path(Value):
    text: str


class Word(Value):
    text: str


class Field(Element):
    name: str
    value: Annotated[Value, prefix("=")]


@prefix("at")
@suffix(NEWLINE)
class Frame(Element):
    function: Annotated[list[str], separator(".")]
    line: Annotated[int, prefix(":")]


class Record(Element):
    time: Annotated[str, pattern(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")]
    level: Literal["DEBUG", "INFO", "WARN", "ERROR"]
    service: Annotated[str, prefix("[")]
    process: Annotated[int, prefix(":"), suffix("]")]
    message: Annotated[str, pattern(r'"[^"\n]*"')]
    fields: Annotated[list[Field], suffix(NEWLINE)]
    trace: list[Frame]


class Log(Element):
    records: list[Record]


LARK = r"""
?start: log
log: record*
record: TIME LEVEL "[" NAME ":" INT "]" MESSAGE field* _NL frame*
field: NAME "=" value
?value: INT -> count | DURATION -> duration | ADDRESS -> address | PATH -> path | NAME -> word
frame: "at" NAME ("." NAME)* ":" INT _NL
TIME: /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z/
LEVEL: "DEBUG" | "INFO" | "WARN" | "ERROR"
MESSAGE: /"[^"\n]*"/
DURATION.2: /\d+(?:\.\d+)?m?s/
ADDRESS.2: /\d+\.\d+\.\d+\.\d+/
PATH: /\/\S*/
INT: /\d+/
NAME: /[^\W\d]\w*/
_NL: /\n\s*/
%ignore /[ \t]+/
"""

SERVICES = ["gateway", "auth", "billing", "search", "mailer", "scheduler"]
ACTIONS = ["handle", "dispatch", "query", "retry", "commit", "render"]
MESSAGES = [
    *("request served", "cache miss", "connection reset by peer", "token refreshed"),
    *("slow query, consider an index", "job finished", "upstream did not answer in time"),
]


def log(size: int) -> str:
    rng = random.Random(0)
    fields = {
        "status": lambda: rng.choice([200, 200, 200, 204, 302, 404, 500]),
        "bytes": lambda: rng.randrange(100_000),
        "took": lambda: f"{rng.uniform(0, 900):.1f}ms",
        "client": lambda: f"192.0.2.{rng.randrange(256)}",
        "path": lambda: f"/api/v2/{rng.choice(SERVICES)}/{rng.randrange(10_000)}",
        "method": lambda: rng.choice(["GET", "GET", "POST", "PUT"]),
        "user": lambda: f"user_{rng.randrange(500)}",
    }
    records, length, clock = [], 0, 0
    while length < size:
        clock += rng.randrange(2000)
        minutes, milliseconds = divmod(clock, 60_000)
        time = f"2024-03-09T{minutes // 60 % 24:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}Z"
        [level] = rng.choices(["DEBUG", "INFO", "WARN", "ERROR"], [3, 12, 2, 1])
        record = f"{time} {level:5} [{rng.choice(SERVICES)}:{rng.randrange(100, 32768)}]"
        record += f' "{rng.choice(MESSAGES)}"'
        for name in rng.sample(list(fields), rng.randint(0, 5)):
            record += f" {name}={fields[name]()}"
        if level == "ERROR":
            for _ in range(rng.randint(1, 5)):
                function = f"app.{rng.choice(SERVICES)}.{rng.choice(ACTIONS)}"
                record += f"\n    at {function}:{rng.randint(1, 900)}"
            record += "\n"
        records.append(record + "\n")
        length += len(records[-1])
    return "".join(records)


ROW = beside_lark("log", "A line-based log", log, lambda: generate(Log).parse, LARK)
