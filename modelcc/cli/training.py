"""`modelcc train` and `modelcc evaluate`. They import the languages only when they run."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import attrs
import typer

import modelcc
from modelcc.cli.failures import BAD_INPUT, fail, report
from modelcc.cli.language import bundled
from modelcc.languages import BUNDLED
from modelcc.languages.treebank import Tree, TreebankError, check_tree, read_treebank

_Name = Annotated[str, typer.Argument(help=", ".join(BUNDLED))]
_Files = Annotated[list[Path], typer.Argument(help="CoNLL-U files, plain, gzip or xz.")]


def train(
    language: _Name,
    treebanks: _Files,
    output: Annotated[
        Path | None, typer.Option(help="A directory; if left out, the bundled files are replaced.")
    ] = None,
    epochs: Annotated[
        int | None, typer.Option(min=0, help="As for the bundled network; 0 only counts.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="For all that is random.")] = 0,
) -> None:
    """Train a language's scorer, and count its constant probabilities."""
    from modelcc.languages import training

    found = bundled(language, output)
    found = found if epochs is None else attrs.evolve(found, epochs=epochs)
    if found.epochs and find_spec("torch") is None:
        fail("training needs PyTorch; run pip install 'modelcc[train]'")
    trees = _read(treebanks, training.check_example)
    try:
        training.train(found, trees, seed, report)
    except OSError as error:
        fail(f"cannot write to {found.directory}: {error.strerror}")


def evaluate(
    language: _Name,
    treebanks: _Files,
    raw: Annotated[bool, typer.Option("--raw", help="From the text, not from its words.")] = False,
    scorer: Annotated[bool, typer.Option(help="Without it, constant probabilities rank.")] = True,
    model: Annotated[Path | None, typer.Option(help="A directory that train wrote.")] = None,
) -> None:
    """Score a language's parser against treebanks."""
    from modelcc.languages import evaluation

    found = bundled(language, model)
    trees = _read(treebanks, lambda tree: check_tree(tree.tokens))
    try:
        parser = found.parser(scorer=scorer, tokenized=not raw)
        if raw:
            result = evaluation.evaluate_text(trees, partial(found.sentences, parser=parser))
        else:
            result = evaluation.evaluate(trees, parser)
    except modelcc.Error as error:
        fail(error)
    shares = zip(["Words", "UPOS", "UAS", "LAS", "Without strays"], result[:5], strict=True)
    print(*(f"{name:<16}{100 * share:.2f}" for name, share in shares), sep="\n")
    print(f"{'Words a second':<16}{result.words_a_second:,.0f}")


def _read(paths: list[Path], check: Callable[[Tree], None]) -> list[Tree]:
    try:
        trees = [tree for path in paths for tree in read_treebank(path, check)]
    except OSError as error:
        fail(f"cannot read {error.filename}: {error.strerror}")
    except TreebankError as error:
        fail(error, BAD_INPUT)
    return trees or fail("the files have no sentence", BAD_INPUT)
