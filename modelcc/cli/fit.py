"""`modelcc fit`."""

import math
import re
from pathlib import Path
from typing import Annotated

import typer

import modelcc
from modelcc.cli.examples import Example, example_from_json
from modelcc.cli.failures import BAD_INPUT, fail, report
from modelcc.cli.files import check_output, numbered_lines, read_input
from modelcc.cli.language import HELP, find_parser
from modelcc.cli.terminal import progress_bar

_FIRST_LINE = re.compile(r"^line 1, (?=column)")


def fit(
    language: Annotated[str, typer.Argument(help=HELP)],
    examples: Annotated[
        Path,
        typer.Argument(
            help='One a line: a text, or in a .jsonl file an object with "text" and, to say '
            'which reading is right, a "root" as `parse --format json` writes it.'
        ),
    ],
    output: Annotated[Path, typer.Option(metavar="WEIGHTS", help="The file to write.")],
    smoothing: Annotated[
        float, typer.Option(help="Added to each count; 0 rules out what was never seen.")
    ] = 0.1,
    iterations: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Passes over texts without a root; by default up to 30."
        ),
    ] = None,
    encoding: Annotated[str, typer.Option(help="The encoding of the examples.")] = "utf-8",
) -> None:
    """Learn probabilities from examples, for `parse --weights`."""
    if not 0 <= smoothing < math.inf:
        fail(f"--smoothing is {smoothing:g}, and has to be a number from 0 up")
    lines = _lines(examples, encoding)
    check_output(output, examples, Path(language.rpartition(":")[0]), Path(language))
    parser = find_parser(language)
    found, misfits = _examples(lines, is_json=examples.suffix.lower() == ".jsonl")
    try:
        with progress_bar("Learning") as progress:
            fitted = parser.fit(
                found.values(),
                smoothing=smoothing,
                iterations=1 if misfits else iterations,  # One pass finds the other misfits.
                progress=progress,
            )
    except modelcc.ExampleError as error:
        numbers = list(found)
        for index, why in error.failures.items():
            misfits[numbers[index]] = _FIRST_LINE.sub("", why)
    except modelcc.Error as error:
        fail(error)
    if misfits:
        for number, why in sorted(misfits.items()):
            report(f"{examples}:{number}: {why}")
        fail(f"{len(misfits)} of {len(lines)} examples do not fit; nothing was written", BAD_INPUT)
    try:
        fitted.save_weights(output)
    except OSError as error:
        fail(f"cannot write {output}: {error.strerror}")
    labelled = sum(not isinstance(example, str) for example in found.values())
    print(f"Wrote {output} (examples: {labelled} labelled, {len(found) - labelled} plain).")


def _lines(path: Path, encoding: str) -> dict[int, str]:
    try:
        lines = dict(numbered_lines(read_input(str(path), encoding, has_many=True)))
    except (modelcc.ParseError, modelcc.LimitError) as error:
        report(error)
        raise typer.Exit(BAD_INPUT) from None
    return lines or fail(f"{path} has no examples", BAD_INPUT)


def _examples(lines: dict[int, str], is_json: bool) -> tuple[dict[int, Example], dict[int, str]]:
    """By line number: the examples, and what is wrong with the lines that are none."""
    examples: dict[int, Example] = {}
    misfits = {}
    for number, line in lines.items():
        try:
            examples[number] = example_from_json(line) if is_json else line
        except ValueError as error:
            misfits[number] = str(error)
    return examples, misfits
