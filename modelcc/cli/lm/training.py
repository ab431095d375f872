"""`modelcc lm train` and `mix`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from modelcc.cli.failures import fail
from modelcc.cli.files import check_output
from modelcc.cli.lm import files
from modelcc.cli.lm.files import TEXT_HELP, Output, Tokenized, Unknown


class Kind(StrEnum):
    NGRAM = "ngram"
    SYNTAX = "syntax"
    GOOD_TURING = "good-turing"
    SVD = "svd"
    LSA = "lsa"
    MAXENT = "maxent"
    RNN = "rnn"
    PARSER = "parser"
    VALENCE = "valence"


class Layer(StrEnum):
    INPUT = "input"
    OUTPUT = "output"


# The class of each kind, and the options that its `train` takes.
_KINDS = {
    Kind.NGRAM: ("NGram", {"order", "prune"}),
    Kind.SYNTAX: ("SyntaxNGram", {"order", "prune", "dev", "method", "control"}),
    Kind.GOOD_TURING: ("GoodTuringBigram", set()),
    Kind.SVD: ("SVDBigram", {"dimensions", "dev"}),
    Kind.LSA: ("LSA", {"order", "dimensions", "dev", "base"}),
    Kind.MAXENT: ("MaxEnt", {"order", "epochs", "seed", "predictions"}),
    Kind.RNN: ("RNN", {"hidden", "epochs", "seed", "predictions", "layer"}),
    Kind.PARSER: ("ParserModel", set()),
    Kind.VALENCE: ("ValenceModel", {"dev", "base"}),
}


def _for(option: str, text: str) -> str:
    return f"{text} For {', '.join(kind for kind, (_, own) in _KINDS.items() if option in own)}."


def _number(option: str, text: str, least: int = 1) -> Any:
    return typer.Option(min=least, help=_for(option, text))


def _flag(option: str, text: str) -> Any:
    return typer.Option(f"--{option}", help=_for(option, text))


def train(
    text: Annotated[Path, typer.Argument(help=TEXT_HELP)],
    output: Output,
    kind: Annotated[Kind, typer.Option(help="The model to train.")] = Kind.NGRAM,
    vocabulary_size: Annotated[
        int | None, typer.Option(min=1, help="Keep only so many of the most frequent words.")
    ] = None,
    min_count: Annotated[int, typer.Option(min=1, help="Rarer words count as unknown.")] = 1,
    tokenized: Tokenized = False,
    dev: Annotated[Path | None, typer.Option(help=_for("dev", "Text to fit weights on."))] = None,
    base: Annotated[Path | None, typer.Option(help=_for("base", "The model to build on."))] = None,
    order: Annotated[int | None, _number("order", "The longest n-gram.")] = None,
    prune: Annotated[bool | None, _flag("prune", "Drop singletons from trigrams up.")] = None,
    method: Annotated[
        str | None, typer.Option(help=_for("method", "best, nodes, v, n, vn, 1a, 1b, 2a or 2b."))
    ] = None,
    control: Annotated[bool | None, _flag("control", "Use random predictions.")] = None,
    dimensions: Annotated[int | None, _number("dimensions", "Of the SVD.")] = None,
    predictions: Annotated[bool | None, _flag("predictions", "Use the parser's.")] = None,
    layer: Annotated[Layer | None, typer.Option(help=_for("layer", "Where they enter."))] = None,
    hidden: Annotated[int | None, _number("hidden", "The number of hidden units.")] = None,
    epochs: Annotated[int | None, _number("epochs", "Passes over the text.")] = None,
    seed: Annotated[int | None, _number("seed", "For all that is random.", 0)] = None,
) -> None:
    """Train a model on a text."""
    given = dict(locals())
    from modelcc import lm

    options = _options(kind, given)
    check_output(output, text, dev, base)
    if files.is_arpa(output) and kind not in (Kind.NGRAM, Kind.GOOD_TURING):
        files.refuse_arpa()
    with files.working():
        if base:
            options["base"] = files.read_model(base)
            tokenized = files.choose_tokenized(tokenized, {base: options["base"]})
        if dev:
            options["dev"] = files.read_corpus(dev, tokenized)
        corpus = files.read_corpus(text, tokenized)
        if base:
            words = options["base"].vocabulary
        else:
            words = lm.Vocabulary.count(corpus, size=vocabulary_size, min_count=min_count)
        model = getattr(lm, _KINDS[kind][0]).train(corpus, vocabulary=words, **options)
        model.tokenized = tokenized
        files.write_model(model, output)
    print(f"Wrote {output} ({corpus.token_count:,} tokens, a vocabulary of {len(words):,}).")


def _options(kind: Kind, given: dict[str, Any]) -> dict[str, Any]:
    """Only those that were given, so that each model keeps its own defaults."""
    names = set().union(*(own for _, own in _KINDS.values()))
    options = {name: given[name] for name in names if given[name] is not None}
    if strays := options.keys() - _KINDS[kind][1]:
        fail(f"--{min(strays)} does not apply to --kind {kind}")
    if given["base"] and (given["vocabulary_size"] or given["min_count"] > 1 or given["order"]):
        fail("--base brings its own vocabulary and order")
    if kind is Kind.RNN and options.keys() & {"predictions", "layer"}:
        options["predictions"] = options.pop("layer", Layer.OUTPUT).value
    return options


def mix(
    models: Annotated[list[Path], typer.Argument(help="Models with the same vocabulary.")],
    dev: Annotated[Path, typer.Option(help="Text to fit the weights on.")],
    output: Annotated[Path, typer.Option(help="The file to write.")],
    tokenized: Tokenized = False,
    unknown: Unknown = None,
) -> None:
    """Interpolate models, with the weights that suit a text best."""
    from modelcc.lm import Mixture

    check_output(output, dev, *models)
    if unknown is not None and not any(map(files.is_arpa, models)):
        fail("--unknown is for ARPA files; these models know their own")
    if files.is_arpa(output):
        files.refuse_arpa()
    with files.working():
        parts = {p: files.read_model(p, unknown if files.is_arpa(p) else None) for p in models}
        tokenized = files.choose_tokenized(tokenized, parts)
        mixture = Mixture.fit([parts[p] for p in models], files.read_corpus(dev, tokenized))
        mixture.tokenized = tokenized
        files.write_model(mixture, output)
    for weight, path in zip(mixture.weights, models, strict=True):
        print(f"{weight:.4f}\t{path}")
    print(f"Wrote {output}.")
