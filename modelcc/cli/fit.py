"""`modelcc fit`."""

import json
import math
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

import modelcc
from modelcc.cli.failures import BAD_INPUT, fail, report
from modelcc.cli.language import HELP, find_parser
from modelcc.files import decode

_LINE_END = re.compile(r"\r\n?|\n")
_PLACE = re.compile(r"^line 1, (?=column)")

Example = str | tuple[str, Callable[[Any], bool]]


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
        typer.Option(min=1, help="Passes over texts without a root; by default up to 30."),
    ] = None,
    encoding: Annotated[str, typer.Option(help="The encoding of the examples.")] = "utf-8",
) -> None:
    """Learn probabilities from examples, for `parse --weights`."""
    if not 0 <= smoothing < math.inf:
        fail(f"--smoothing is {smoothing:g}, and has to be a number from 0 up")
    lines = _lines(examples, encoding)
    _check_output(output, examples, Path(language.rpartition(":")[0]), Path(language))
    parser = find_parser(language)
    found, misfits = _examples(lines, is_json=examples.suffix.lower() == ".jsonl")
    try:
        with _progress_bar() as progress:
            fitted = parser.fit(
                found.values(),
                smoothing=smoothing,
                iterations=1 if misfits else iterations,  # One pass finds the other misfits.
                progress=progress,
            )
    except modelcc.ExampleError as error:
        numbers = list(found)
        misfits |= {numbers[index]: _PLACE.sub("", why) for index, why in error.failures.items()}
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


def _check_output(output: Path, *inputs: Path) -> None:
    """Before the work, which may be long."""
    if output.is_dir():
        fail(f"cannot write {output}: it is a directory")
    if not output.parent.is_dir():
        fail(f"cannot write {output}: there is no directory {output.parent}")
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        fail(f"--output would overwrite {output}, which is an input")


def _lines(path: Path, encoding: str) -> dict[int, str]:
    """Those that are not blank, by their numbers."""
    try:
        text = decode(path.read_bytes(), encoding)
    except OSError as error:
        fail(f"cannot read {path}: {error.strerror}")
    except LookupError:
        fail(f"there is no encoding called {encoding!r}")
    except modelcc.ParseError as error:
        error.path = str(path)
        report(error)
        raise typer.Exit(BAD_INPUT) from None
    numbered = enumerate((line.removeprefix("\ufeff") for line in _LINE_END.split(text)), 1)
    if not (lines := {number: line for number, line in numbered if line.strip()}):
        fail(f"{path} has no examples", BAD_INPUT)
    return lines


def _examples(lines: dict[int, str], is_json: bool) -> tuple[dict[int, Example], dict[int, str]]:
    """By line number: the examples, and what is wrong with the lines that are none."""
    examples: dict[int, Example] = {}
    misfits = {}
    for number, line in lines.items():
        try:
            examples[number] = _from_record(json.loads(line)) if is_json else line
        except json.JSONDecodeError as error:
            misfits[number] = f"column {error.colno}: this is not JSON ({error.msg})"
        except RecursionError:
            misfits[number] = "this is nested too deeply"
        except ValueError as error:
            misfits[number] = str(error)
    return examples, misfits


def _from_record(record: object) -> Example:
    if not isinstance(record, dict) or not isinstance(text := record.get("text"), str):
        raise ValueError('expected an object with a string as its "text"')
    if "root" not in record and len(record) > 1:
        # Otherwise a misspelt "root" would make it a plain text without a word.
        other = json.dumps(next(key for key in record if key != "text"))
        raise ValueError(f'there is {other} but no "root"; for a plain text, add "root": null')
    if (root := record.get("root")) is None:
        return text
    if not isinstance(root, dict) or "$type" not in root:
        raise ValueError('"root" has to be an object with a "$type"')
    return text, partial(_is_described, root)


def _is_described(description: dict[str, Any], root: object) -> bool:
    """Spans count from the root's, since `parse --lines` gives offsets into the whole file."""
    written = json.loads(modelcc.format_json(root))
    match description.get("$span"), written.get("$span"):
        case [int(theirs), _], [int(ours), _]:
            shift = theirs - ours
        case _:
            shift = 0
    pairs: list[tuple[Any, Any]] = [(description, written)]
    while pairs:
        given, found = pairs.pop()
        if isinstance(given, dict) and isinstance(found, dict):
            span = [offset + shift for offset in found.pop("$span", ())]
            if given.get("$span", span) != span or given.keys() - found.keys() - {"$span"}:
                return False
            pairs += [
                (given.get(name), value)
                for name, value in found.items()
                if name in given or not (value is False or value == [])
            ]
        elif isinstance(given, list) and isinstance(found, list) and len(given) == len(found):
            pairs += zip(given, found, strict=True)
        elif given != found or isinstance(given, bool) != isinstance(found, bool):
            return False
    return True


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], object] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Learning", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
