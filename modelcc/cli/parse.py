"""`modelcc parse`."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

import modelcc
from modelcc.batches import mapped
from modelcc.cli.failures import BAD_INPUT, fail, report
from modelcc.cli.inputs import Input, Inputs, Kind
from modelcc.cli.jobs import Job, Output
from modelcc.cli.language import HELP, refuse_weights
from modelcc.cli.results import PICTURES, Format, numbered
from modelcc.cli.terminal import progress_bar, set_output_encoding
from modelcc.cli.workers import executor_for
from modelcc.languages import BUNDLED


def parse(
    language: Annotated[str, typer.Argument(help=HELP)],
    files: Annotated[
        list[Path] | None, typer.Argument(help="The inputs; standard input if left out.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="The input itself.")] = None,
    lines: Annotated[bool, typer.Option("--lines", help="Take each line as one input.")] = False,
    top: Annotated[
        int | None, typer.Option(min=1, metavar="K", help="Show the K best readings, with scores.")
    ] = None,
    format: Annotated[
        Format, typer.Option(help="json is a line for each result; svg and html show only one.")
    ] = Format.TREE,
    encoding: Annotated[str, typer.Option(help="The input's encoding.")] = "utf-8",
    weights: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Probabilities that `modelcc fit` wrote.")
    ] = None,
    input: Annotated[
        Kind | None,
        typer.Option(help="conllu takes a treebank's words as given; the default for .conllu."),
    ] = None,
    model: Annotated[Path | None, typer.Option(help="What `modelcc train` wrote.")] = None,
    jobs: Annotated[int, typer.Option(min=1, metavar="N", help="Parse inputs in N processes.")] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Parse inputs on this Dask cluster.")
    ] = None,
) -> None:
    """Print the best reading of each text, or all its errors.

    CoNLL-U and --model are for the bundled languages, and --weights for the others.
    Exit status: 0 parsed, 1 bad input, 2 bad call or model.
    """
    if files and text is not None:
        fail("give a file or --text, not both")
    if scheduler is not None and jobs > 1:
        fail("give --jobs or --scheduler, not both")
    if language in BUNDLED:
        refuse_weights(language, weights)
    elif model or input is Kind.CONLLU or format is Format.CONLLU:
        fail(f"CoNLL-U and --model are for the bundled languages: {', '.join(BUNDLED)}")
    kind = input if language in BUNDLED else Kind.TEXT
    inputs = Inputs(_paths(files or []), text, encoding, lines, kind)
    if format in (*PICTURES, Format.CONLLU):
        set_output_encoding("utf-8")  # These formats are, whatever the locale.
    try:
        has_failed = _run(
            Job(language, weights, model, lines, top, format), inputs, jobs, scheduler
        )
    except modelcc.Error as error:
        fail(error)
    raise typer.Exit(BAD_INPUT if has_failed or inputs.has_failed else 0)


def _paths(files: list[Path]) -> list[str | None]:
    """`None` is standard input. A missing file stops the command before any work is done."""
    paths = [None if str(file) == "-" else str(file) for file in files]
    for path in filter(None, paths):
        try:
            Path(path).stat()
        except OSError as error:
            fail(f"cannot read {path}: {error.strerror}")
    return paths or [None]


def _run(job: Job, inputs: Inputs, jobs: int, scheduler: str | None) -> bool:
    """Goes on after a bad input, and says whether there was one."""
    job.load()  # A bad language fails here, once, and not in each worker.
    total = None if inputs.lines else len(inputs.paths)
    wants_bar = total != 1 and not sys.stdout.isatty()  # There the results show the progress.
    with executor_for(jobs, scheduler) as executor, progress_bar("Parsing", wants_bar) as show:
        outputs = mapped(job, inputs, executor, Input.size)
        return _print(outputs, job.format, lambda done: show(done, total))


def _print(
    outputs: Iterator[Output | modelcc.Error], format: Format, show: Callable[[int], object]
) -> bool:
    has_failed, printed = False, 0
    for done, output in enumerate(outputs, 1):
        if isinstance(output, modelcc.Error):
            raise output
        for result in output.results:
            if printed and format in (Format.SVG, Format.HTML):
                fail(f"--format {format} shows one sentence or text, and there are more; use dot")
            printed += 1
            print(numbered(result, format, printed))
        for error in output.errors:
            has_failed = True
            report(error)
        show(done)
    return has_failed
