"""English, as a `syntax` over the X-bar model. CREDITS.md says what it was trained on."""

from collections.abc import Sequence
from pathlib import Path

from modelcc import Syntax, probability
from modelcc.languages.english import agreement, pronouns
from modelcc.languages.language import Language, combined
from modelcc.languages.spelling import WORD, Spelling
from modelcc.languages.treebank import Tree
from modelcc.languages.xbar import Pronoun

__all__ = ["LANGUAGE", "parse", "parser", "syntax"]

_NEGATED = "ai|are|ca|could|did|do|does|had|has|have|is|should|was|were|wo|would"
_PREFIXES = "e|anti|co|counter|de|ex|inter|mid|mis|multi|neo|non|post|pre|pro|re|semi|sub|un"
_TITLES = "mr|mrs|ms|messrs|drs?|prof|rev|hon|st|mt|gen|col|capt|lt|sgt|sen|rep|gov"
_MONTHS = "jan|feb|aug|sept?|oct|nov|dec"
_SAID = "asked|began|cried|demanded|exclaimed|inquired|replied|said|shouted|whispered"


def _hooks() -> Syntax:
    antecedents: Syntax = {(Pronoun, "antecedent"): [probability(pronouns.antecedent_probability)]}
    return combined(agreement.syntax(), antecedents)


def _count_frames(trees: Sequence[Tree], directory: Path) -> None:
    from modelcc.languages.english.valence import FRAMES, train

    path = directory / FRAMES.parent.name / FRAMES.name
    path.parent.mkdir(exist_ok=True)
    train.train(trees).save(path)


LANGUAGE = Language(
    directory=Path(__file__).parent,
    spelling=Spelling(
        titles=rf"{_TITLES}|vs?|cf|(?-i:No)(?=\. \d)",
        abbreviations=f"etc|inc|corp|co|ltd|jr|sr|dept|ave|blvd|ext|approx|{_MONTHS}",
        special=rf"""
              [^\W_]+?(?=n['’]t\b) | n['’]t\b | ['’](?:s|m|d|re|ve|ll|em)\b
            | (?:{_NEGATED})(?=nt\b) | can(?=not\b) | (?:gon|wan)(?=na\b) | got(?=ta\b)
            | (?:{_PREFIXES})-[^\W\d_]+ | o['’][^\W\d_]{{3,}} | ma['’]am | [bw]/[co]?(?!\w)
            | \d{{3}}-\d{{3}}-\d{{4}} | \d{{1,3}}-\d{{4}}\b | \d+(?=(?:[ap]m|k|mm|lbs?)\b)
            | [\w-]{{1,63}}\.(?:com|org|net|edu|gov|docx?|xls|pdf|htm|html|jpg)\b
        """,
        ordinary=WORD,
        speaker=rf"\w+ (?:{_SAID})(?=[,.;]| \w+ly\b)",
    ),
    anaphors=frozenset(pronouns.ANAPHORS),
    epochs=45,
    hooks=_hooks,
    train_more=_count_frames,
)
syntax, parser, parse = LANGUAGE.syntax, LANGUAGE.parser, LANGUAGE.parse
