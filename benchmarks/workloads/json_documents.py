"""JSON: a large document, a short one, and one line in a fresh interpreter."""

import json
import os
import random
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.peers import lark_lalr, pe_machine
from benchmarks.rows import Comparison, Contender, Parse, Row
from examples import json_model
from examples.json_model import unquote

WORDS = [
    *("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa"),
    *("lambda", "mu", "north", "south", "east", "west", "red", "green", "blue", "open"),
    *("closed", "left", "right"),
]
LINE = '{"id": 17, "tags": ["a", 2.5]}'

LARK = r"""
?start: value
?value: object | array | string | NUMBER -> number
      | "true" -> true | "false" -> false | "null" -> null
array: "[" (value ("," value)*)? "]"
object: "{" (pair ("," pair)*)? "}"
pair: string ":" value
string: STRING
STRING: /"[^"\\]*(?:\\.[^"\\]*)*"/
NUMBER: /-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?/
%ignore /[ \t\r\n]+/
"""

PE = r"""
Start    <- WS Value WS !.
Value    <- String / Number / Object / Array / True / False / Null
Object   <- "{" WS (Member (Comma Member)*)? WS "}"
Member   <- String WS ":" WS Value
Array    <- "[" WS (Value (Comma Value)*)? WS "]"
String   <- ["] (!["\\] .)* ("\\" . (!["\\] .)*)* ["]
Number   <- "-"? ("0" / [1-9] [0-9]*) ("." [0-9]+)? ([eE] [-+]? [0-9]+)?
True     <- "true"
False    <- "false"
Null     <- "null"
Comma    <- WS "," WS
WS       <- [ \t\r\n]*
"""

MODELCC_SCRIPT = """
import sys
from examples.json_model import parser
print(*[pair.key.value for pair in parser.parse(sys.argv[1]).pairs])
"""

LARK_SCRIPT = f"""
import sys
from lark import Lark
tree = Lark({LARK!r}, parser="lalr", lexer="basic").parse(sys.argv[1])
print(*[pair.children[0].children[0][1:-1] for pair in tree.children])
"""


def document(size: int) -> str:
    """An indented array of nested records, just over `size` characters."""
    rng = random.Random(0)

    def string() -> str:
        text = " ".join(rng.choices(WORDS, k=rng.randint(1, 3)))
        return text + rng.choice(['"', "\n", "\\", "é"]) if rng.random() < 0.05 else text

    def record(depth: int) -> dict:
        return {key: value(depth + 1) for key in rng.sample(WORDS, rng.randint(1, 6))}

    def value(depth: int) -> object:
        roll = rng.random()
        if depth < 4 and roll < 0.12:
            return record(depth)
        if depth < 4 and roll < 0.24:
            return [value(depth + 1) for _ in range(rng.randint(0, 6))]
        if roll < 0.6:
            return string()
        if roll < 0.8:
            return rng.randint(-1000, 100_000)
        if roll < 0.9:
            return round(rng.uniform(-1000, 1000), 3)
        return rng.choice([True, False, None])

    records, length = [], 0
    while length < size:
        records.append(json.dumps(record(0), indent=1))
        length += len(records[-1]) + 2
    return "[" + ",\n".join(records) + "]"


def number(text: str) -> int | float:
    return int(text) if text.lstrip("-").isdigit() else float(text)


def build_pe() -> Parse:
    from pe.actions import Capture, Constant, Pack, Pair

    actions = {
        "Object": Pair(dict),
        "Array": Pack(list),
        "String": Capture(unquote),
        "Number": Capture(number),
        "True": Constant(True),
        "False": Constant(False),
        "Null": Constant(None),
    }
    return pe_machine(PE, actions)


def lark_transformer():
    from lark import Transformer

    class ToPython(Transformer):
        array, object, pair = list, dict, tuple
        string = staticmethod(lambda children: unquote(children[0].value))
        number = staticmethod(lambda children: number(children[0].value))
        true = staticmethod(lambda _: True)
        false = staticmethod(lambda _: False)
        null = staticmethod(lambda _: None)

    return ToPython()


def build_lark(cython: bool = False) -> Parse:
    return lark_lalr(LARK, cython=cython, transformer=lark_transformer())


def build_script(script: str) -> Parse:
    paths = [os.environ.get("PYTHONPATH"), str(Path(__file__).parents[2])]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def run(text: str) -> bytes:
        return subprocess.check_output([sys.executable, "-c", script, text], env=environment)

    run(LINE)  # Caches the bytecode.
    return run


def to_python(value: json_model.Value) -> object:
    match value:
        case json_model.Object():
            return {pair.key.value: to_python(pair.value) for pair in value.pairs}
        case json_model.Array():
            return [to_python(item) for item in value.items]
        case json_model.Null():
            return None
    return value.value


def canonical(text: str) -> str:
    return json.dumps(json.loads(text))


CONTENDERS = {
    "modelcc": Contender(lambda: json_model.parser.parse, lambda root: json.dumps(to_python(root))),
    "pe": Contender(build_pe, json.dumps),
    "lark-cython": Contender(partial(build_lark, cython=True), json.dumps),
    "Lark LALR": Contender(build_lark, json.dumps),
}

LARK_TREE = Contender(
    partial(lark_lalr, LARK), lambda tree: json.dumps(lark_transformer().transform(tree))
)

LARGE = Row(
    "json",
    document,
    size=1_000_000,
    quick_size=20_000,
    contenders=CONTENDERS | {"Lark's tree": LARK_TREE},
    comparisons=[
        Comparison("JSON, 1 MB", "pe", at_least=2),
        Comparison("", "lark-cython"),
        Comparison("", "Lark LALR"),
        Comparison("Peak memory on 1 MB of JSON", "Lark's tree", measure="memory", at_most=1),
    ],
    expected=canonical,
)

SHORT = Row(
    "short",
    lambda size: LINE,
    size=len(LINE),
    quick_size=len(LINE),
    contenders=CONTENDERS,
    comparisons=[
        Comparison("30 characters of JSON on a warm parser", "lark-cython", at_least=2),
        Comparison("", "pe"),
        Comparison("", "Lark LALR"),
    ],
    expected=canonical,
    calls=2000,
)

STARTUP = Row(
    "startup",
    lambda size: LINE,
    size=len(LINE),
    quick_size=len(LINE),
    contenders={
        "modelcc": Contender(partial(build_script, MODELCC_SCRIPT), bytes.split),
        "Lark LALR": Contender(partial(build_script, LARK_SCRIPT), bytes.split),
    },
    comparisons=[
        Comparison("Start Python, import, generate JSON, parse one line", "Lark LALR", at_least=1)
    ],
    expected=lambda text: [key.encode() for key in json.loads(text)],
)
