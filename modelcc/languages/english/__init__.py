"""English, as a `syntax` over the X-bar model. CREDITS.md says what it was counted from."""

from functools import cache
from pathlib import Path

from modelcc import Lexicon, Parser, generate
from modelcc.languages.english import spelling
from modelcc.languages.parameters import Parameters, Syntax
from modelcc.languages.xbar import Sentence

__all__ = ["PARAMETERS", "parse", "parser", "syntax"]

PARAMETERS = Path(__file__).with_name("parameters.json.xz")


def syntax(path: Path = PARAMETERS) -> Syntax:
    """A new mapping for `generate(Sentence, syntax=...)`, from the bundled or a retrained file."""
    parameters = Parameters.load(path)
    lexicon = Lexicon(
        parameters.words,
        given="tag",
        smoothing=0.5,
        guess=True,
        threshold=0.005,
        case="prefer",
        word=spelling.WORD,
        normalize=spelling.normalize,
    )
    return parameters.syntax(lexicon)


@cache
def parser() -> Parser[Sentence]:
    """The parser for one sentence."""
    return generate(Sentence, syntax=syntax())


def parse(text: str) -> list[Sentence]:
    """The best reading of each sentence of a passage, with spans into the passage.

    Raises:
        ParseError: If a sentence has no reading.
    """
    bounds = spelling.sentence_bounds(text)
    return [parser().parse(text, start=start, end=end) for start, end in bounds]
