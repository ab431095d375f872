"""The texts and models that `modelcc lm` reads and writes, and its progress bars."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import modelcc
from modelcc.cli.failures import BAD_INPUT, fail, report

if TYPE_CHECKING:
    from modelcc.lm import Corpus, LanguageModel

TEXT_HELP = "A sentence a line, an empty line between documents; plain, .xz, .gz or .bz2."
Model = Annotated[Path, typer.Argument(help="A saved model, or an .arpa file.")]
Output = Annotated[Path, typer.Option(help="The file to write; ARPA if it is named .arpa.")]
Tokenized = Annotated[
    bool, typer.Option("--tokenized", help="Split at white space only, and keep the case.")
]
Unknown = Annotated[
    str | None, typer.Option(metavar="WORD", help="An ARPA file's unknown word, if not <unk>.")
]


def splitter(tokenized: bool) -> Callable[[str], list[str]]:
    from modelcc.lm import tokenize

    return str.split if tokenized else tokenize


def choose_tokenized(asked: bool, models: Mapping[Path, "LanguageModel"]) -> bool:
    """As the models were trained. The option decides only where none of them records that."""
    recorded = {model.tokenized: path for path, model in models.items()}
    if True in recorded and False in recorded:
        fail(f"{recorded[True]} was trained with --tokenized, and {recorded[False]} without")
    if asked and False in recorded:
        fail(f"{recorded[False]} was trained without --tokenized, so leave that out")
    if not asked and recorded.keys() == {None}:
        _warn_of_other_words(recorded[None], models[recorded[None]])
    return asked or True in recorded


def _warn_of_other_words(path: Path, model: "LanguageModel") -> None:
    from modelcc.lm import tokenize
    from modelcc.lm.vocabulary import UNKNOWN_ID

    for word in model.vocabulary[UNKNOWN_ID + 1 :]:
        if tokenize(word) != [word]:
            report(f"modelcc: {path} has words such as {word!r}, which need --tokenized")
            return


def read_corpus(path: Path, tokenized: bool) -> "Corpus":
    from modelcc.lm import Corpus

    with _reading(path):
        corpus = Corpus.read(path, splitter(tokenized))
    return corpus or fail(f"{path} has no sentences", BAD_INPUT)


def read_model(path: Path, unknown: str | None = None) -> "LanguageModel":
    from modelcc.lm import LanguageModel, NGram

    if unknown is not None and not is_arpa(path):
        fail(f"--unknown is for ARPA files; {path} knows its own")
    with _reading(path):
        return NGram.read_arpa(path, unknown=unknown) if is_arpa(path) else LanguageModel.load(path)


def write_model(model: "LanguageModel", path: Path) -> None:
    from modelcc.lm import GoodTuringBigram, NGram

    plain = model.ngram if isinstance(model, GoodTuringBigram) else model
    try:
        if not is_arpa(path):
            model.save(path)
        elif isinstance(plain, NGram):
            plain.write_arpa(path)
        else:
            refuse_arpa()
    except OSError as error:
        fail(f"cannot write {path}: {error.strerror}")


def is_arpa(path: Path) -> bool:
    return path.name.lower().endswith((".arpa", ".arpa.gz", ".arpa.xz", ".arpa.bz2"))


def refuse_arpa() -> None:
    fail("an ARPA file can only hold a plain n-gram model; give the output another name")


@contextmanager
def working() -> Iterator[None]:
    """Draws progress bars on a terminal, and turns what the models refuse into a message."""
    try:
        with _progress_bars():
            yield
    except (ValueError, ImportError, modelcc.Error) as error:
        fail(error)
    except MemoryError as error:
        fail(f"there is not enough memory. {error}".strip())


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    from modelcc.lm import FormatError

    try:
        yield
    except OSError as error:
        fail(f"cannot read {path}: {error.strerror}")
    except FormatError as error:
        fail(error, BAD_INPUT)


@contextmanager
def _progress_bars() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress, TaskID

    from modelcc.lm import reporting

    bars = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    bars.add_task("Working", total=None)
    tasks: dict[str, TaskID] = {}

    def show(task: str, done: int, total: int) -> None:
        if task not in tasks:
            tasks[task] = bars.add_task(task, total=total)
        bars.update(tasks[task], completed=done, total=total)
        if done == total:
            bars.remove_task(tasks.pop(task))

    with bars, reporting(show):
        yield
