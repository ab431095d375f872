"""Recovery from 100 errors in a file of 10,000 lines, beside a parse of the clean file."""

import random
import re

from benchmarks.rows import Comparison, Contender, Row
from benchmarks.workloads import programs
from modelcc import Damaged, generate, span, walk

TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\d+(?:\.\d+)?|\w+|[<>=!]=|&&|\|\||\S')
STRAYS = ["x", "7", "(", ")", "[", "]", ",", ";", "=", "+", "let", "if"]
CHARACTERS_PER_LINE = 30


def clean(lines: int) -> str:
    text = programs.program(lines * CHARACTERS_PER_LINE)
    return text if text.count("\n") >= lines else programs.program(2 * lines * CHARACTERS_PER_LINE)


def damaged(text: str, errors: int, seed: int = 0) -> tuple[str, set[int]]:
    """With a token deleted or inserted in some statements, and the numbers of their lines."""
    rng, parser = random.Random(seed), generate(programs.Program, skip=programs.SKIP)
    lines, changed = text.split("\n"), set()
    statements = [n for n, line in enumerate(lines) if line.endswith(";")]
    for number in rng.sample(statements, errors):
        while number + 1 not in changed:
            line = lines[number]
            start, end = rng.choice(list(TOKEN.finditer(line))).span()
            start, stray = rng.choice([(start, rng.choice(STRAYS)), (end, rng.choice(STRAYS))])
            if rng.random() < 0.5:
                start, end = rng.choice(list(TOKEN.finditer(line))).span()
                line = f"{line[:start]} {line[end:]}"
            else:
                line = f"{line[:start]} {stray} {line[start:]}"
            if parser.recover(f"fn f() {{\n{line}\n}}").errors:  # Some changes are harmless.
                lines[number] = line
                changed.add(number + 1)
    return "\n".join(lines), changed


def score(text: str, errors: int, seed: int = 0) -> tuple[int, int, int]:
    """Errors reported on their lines, errors reported elsewhere, and untouched statements lost."""
    parser = generate(programs.Program, skip=programs.SKIP)
    broken, changed = damaged(text, errors, seed)
    recovery = parser.recover(broken)
    reported = {error.line for error in recovery.errors}
    lost = _statements(parser.parse(text), changed) - _statements(recovery.root, changed)
    return len(reported & changed), len(reported - changed), len(lost)


def _statements(root: object, but: set[int]) -> set[tuple[int, str]]:
    """Those of one line that are not marked as damaged."""
    marked = {id(e.partial) for e in walk(root) if isinstance(e, Damaged)}
    found = [e for e in walk(root) if isinstance(e, programs.Statement) and id(e) not in marked]
    return {
        (span(e).line, repr(e))
        for e in found
        if span(e).text[-1] == ";" and span(e).line not in but
    }


def _recovering():
    parser, cache = generate(programs.Program, skip=programs.SKIP), {}

    def recover(text: str) -> object:
        if text not in cache:  # Only on the first run, which is never the fastest.
            cache[text] = damaged(text, text.count("\n") // 100)[0]
        return parser.recover(cache[text]).root

    return recover


ROW = Row(
    "recovery",
    clean,
    10_000,
    1_000,
    {
        "modelcc": Contender(_recovering, lambda root: len(root.functions)),
        "a clean parse": Contender(
            lambda: generate(programs.Program, skip=programs.SKIP).parse,
            lambda root: len(root.functions),
        ),
    },
    [Comparison("Recovery from an error in every 100 of 10,000 lines", "a clean parse", at_most=5)],
    expected=lambda text: len(re.findall(r"^fn ", text, re.MULTILINE)),
)


def print_scores() -> None:
    for seed in range(100, 105):
        right, elsewhere, lost = score(clean(10_000), 100, seed)
        print(f"{right} of 100 on their lines, {elsewhere} elsewhere, {lost} statements lost")
