"""English, as a `syntax` over the X-bar model. CREDITS.md says what it was counted from."""

from functools import cache
from pathlib import Path
from typing import Any

from modelcc import Lexicon, Parser, Syntax, generate, probability, walk
from modelcc.languages.english import agreement, pronouns, spelling
from modelcc.languages.parameters import Parameters
from modelcc.languages.xbar import CommonNoun, Pronoun, ProperNoun, Sentence

__all__ = ["PARAMETERS", "parse", "parser", "syntax"]

PARAMETERS = Path(__file__).with_name("parameters.json.xz")

_REMEMBERED_NOUNS = 20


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
    hooks: Syntax = {(Pronoun, "antecedent"): [probability(pronouns.antecedent_probability)]}
    found = parameters.syntax(lexicon)
    for place, annotations in [*agreement.syntax().items(), *hooks.items()]:
        found[place] = [*found.get(place, ()), *annotations]
    return found


@cache
def parser() -> Parser[Sentence]:
    """The parser for one sentence."""
    return generate(Sentence, syntax=syntax())


def parse(text: str) -> list[Sentence]:
    """The best reading of each sentence of a passage, with spans into the passage.

    A pronoun may refer to a noun of an earlier sentence.

    Raises:
        ParseError: If a sentence has no reading.
    """
    sentences, nouns = [], list[Any]()
    for start, end in spelling.sentence_bounds(text):
        sentences.append(parser().parse(text, nouns[-_REMEMBERED_NOUNS:], start=start, end=end))
        nouns += [word for word in walk(sentences[-1]) if isinstance(word, CommonNoun | ProperNoun)]
    return sentences
