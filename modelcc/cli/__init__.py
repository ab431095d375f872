"""The `modelcc` command. Exit status: 0 parsed, 1 bad input, 2 bad call or model."""

from typing import Annotated

import typer

import modelcc
from modelcc.cli.check import check
from modelcc.cli.draw import draw
from modelcc.cli.fit import fit
from modelcc.cli.lm import app as language_models
from modelcc.cli.parse import parse
from modelcc.cli.terminal import set_output_encoding
from modelcc.cli.training import evaluate, train

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(parse)
app.command()(check)
app.command()(draw)
app.command()(fit)
app.command()(train)
app.command()(evaluate)
app.add_typer(language_models, name="lm")


def _show_version(asked: bool) -> None:
    if asked:
        engine = "compiled engine" if modelcc.COMPILED else "interpreted engine, much slower"
        print(f"modelcc {modelcc.__version__} ({engine})")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A probabilistic parser generator in which typed classes are the grammar."""


def main() -> None:
    set_output_encoding(None)
    app(prog_name="modelcc")
