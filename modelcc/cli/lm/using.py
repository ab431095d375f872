"""`modelcc lm score`, `next` and `convert`."""

from pathlib import Path
from typing import Annotated

import typer

from modelcc.cli.files import check_output
from modelcc.cli.lm import files
from modelcc.cli.lm.files import TEXT_HELP, Model, Tokenized, Unknown


def score(
    model: Model,
    text: Annotated[Path, typer.Argument(help=TEXT_HELP)],
    sentences: Annotated[
        bool, typer.Option("--sentences", help="Print each one's natural log probability instead.")
    ] = False,
    tokenized: Tokenized = False,
    unknown: Unknown = None,
) -> None:
    """Measure a text's perplexity."""
    import numpy as np

    from modelcc.lm.model import perplexity
    from modelcc.lm.vocabulary import UNKNOWN_ID

    with files.working():
        loaded = files.read_model(model, unknown)
        corpus = files.read_corpus(text, files.choose_tokenized(tokenized, {model: loaded}))
        probabilities = loaded.token_probabilities(corpus)
    if sentences:
        with np.errstate(divide="ignore"):
            sums = np.add.reduceat(np.log(probabilities), corpus.offsets[:-1])
        for total, words in zip(sums, corpus, strict=True):
            print(f"{total:.4f}\t{' '.join(words)}")
        return
    print(f"Sentences   {len(corpus):,}")
    print(f"Tokens      {corpus.token_count:,}")
    print(f"Unknown     {np.count_nonzero(corpus.ids(loaded.vocabulary) == UNKNOWN_ID):,}")
    print(f"Perplexity  {perplexity(probabilities):.2f}")


def next_words(
    model: Model,
    history: Annotated[list[str] | None, typer.Argument(help="The sentence so far.")] = None,
    top: Annotated[int, typer.Option(min=1, help="How many words to list.")] = 10,
    document: Annotated[Path | None, typer.Option(help="The sentences before this one.")] = None,
    tokenized: Tokenized = False,
    unknown: Unknown = None,
) -> None:
    """List the likeliest next words."""
    with files.working():
        loaded = files.read_model(model, unknown)
        tokenized = files.choose_tokenized(tokenized, {model: loaded})
        words = files.splitter(tokenized)(" ".join(history or ()))
        earlier = files.read_corpus(document, tokenized) if document else ()
        likely = loaded.likely(words, top, document=earlier)
    for word, probability in likely:
        print(f"{probability:.4f}\t{word}")


def convert(
    model: Model,
    output: Annotated[Path, typer.Argument(help="The file to write; ARPA if it is named .arpa.")],
    unknown: Unknown = None,
) -> None:
    """Convert an n-gram model to or from ARPA."""
    check_output(output, model)
    with files.working():
        files.write_model(files.read_model(model, unknown), output)
    print(f"Wrote {output}.")
