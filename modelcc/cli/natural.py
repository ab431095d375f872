"""The results of `modelcc parse` for a bundled language."""

from collections.abc import Callable, Iterator
from functools import partial

from modelcc import Forest, LimitError, span
from modelcc.cli.failures import report
from modelcc.cli.results import Result, ranked
from modelcc.errors import quoted
from modelcc.languages.dependencies import to_tree
from modelcc.languages.evaluation import annotated, parse_words, spaced
from modelcc.languages.language import Language
from modelcc.languages.spelling import LONGEST_SENTENCE
from modelcc.languages.treebank import Tree, joined
from modelcc.languages.xbar import Sentence


def of_passage(language: Language, text: str, top: int | None) -> Iterator[Result]:
    if top is None:
        for sentence in language.sentences(text, language.parser()):
            yield Result([sentence], _tree)
    else:
        for start, end in language.spelling.sentence_bounds(text):
            yield from of_line(language, text, start, end, top)


def of_line(
    language: Language, text: str, start: int, end: int, top: int | None
) -> Iterator[Result]:
    parser, parts = language.parser(), language.spelling.parts(text, start, end)
    if top is None:
        yield Result([parser.parse(text, start=first, end=last) for first, last in parts], _tree)
    else:
        for first, last in parts:
            yield from _ranked(parser.parse_all(text, start=first, end=last), top, _tree)


def of_words(language: Language, tree: Tree, top: int | None) -> Iterator[Result]:
    parser, dependencies = language.parser(tokenized=True), partial(annotated, tree)
    if top is None or len(tree.tokens) > LONGEST_SENTENCE:
        yield Result(parse_words(tree, parser), dependencies)
    else:
        yield from _ranked(parser.parse_all(spaced(tree.tokens)), top, dependencies)


def _ranked(
    forest: Forest[Sentence], top: int, tree: Callable[[list[Sentence]], Tree]
) -> list[Result]:
    """One sentence with too many pronouns to rank must not cost the rest of its passage."""
    try:
        return list(ranked(forest, top, tree))
    except LimitError:
        [best] = ranked(forest, 1, tree)
        sentence = quoted(span(best.roots[0]).text)
        report(f"modelcc: {sentence} has too many readings to rank, so only its best is shown")
        return [best]


def _tree(sentences: list[Sentence]) -> Tree:
    return joined(map(to_tree, sentences))
