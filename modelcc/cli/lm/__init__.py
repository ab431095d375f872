"""`modelcc lm`. Its commands import the language models only when they run."""

import typer

from modelcc.cli.lm.training import mix, train
from modelcc.cli.lm.using import convert, next_words, score

app = typer.Typer(
    help="Train and use language models.", no_args_is_help=True, rich_markup_mode=None
)
app.command()(train)
app.command()(score)
app.command("next")(next_words)
app.command()(mix)
app.command()(convert)
