"""Scores a parser against a treebank, after the CoNLL 2018 shared task.

Words are matched by their place in the text, white space aside. Each score is the F1 of the
matched words that are right, which is the plain accuracy when the treebank's words are given.
Punctuation counts, and the subtypes of relations do not.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from modelcc import Parser
from modelcc.languages import xbar
from modelcc.languages.dependencies import to_tokens, to_tree
from modelcc.languages.spelling import LONGEST_SENTENCE
from modelcc.languages.treebank import ROOT, Token, Tree, joined

_Place = tuple[int, int, int]  # A written token's start and end, and which of its words this is.


class Evaluation(NamedTuple):
    """Shares from 0 to 1. `whole` is that of the parser's sentences that have no strays."""

    words: float
    upos: float
    uas: float
    las: float
    whole: float
    words_a_second: float


def spaced(tokens: Iterable[Token]) -> str:
    """The input for a parser with `tokenized=True`."""
    return " ".join("_".join(token.form.replace("\ufeff", "_").split()) for token in tokens)


def parse_words(tree: Tree, parser: Parser[xbar.Sentence]) -> list[xbar.Sentence]:
    """The reading of a tree's words by a `tokenized` parser; several if they are too many."""
    starts = range(0, len(tree.tokens), LONGEST_SENTENCE)
    return [parser.parse(spaced(tree.tokens[at : at + LONGEST_SENTENCE])) for at in starts]


def annotated(tree: Tree, sentences: Iterable[xbar.Sentence]) -> Tree:
    """A tree's own words, with the tags, heads and relations that `parse_words` found."""
    found = joined(Tree(to_tokens(sentence), []) for sentence in sentences).tokens
    tokens = [new._replace(form=old.form) for old, new in zip(tree.tokens, found, strict=True)]
    return tree._replace(tokens=tokens)


def evaluate(trees: Sequence[Tree], parser: Parser[xbar.Sentence]) -> Evaluation:
    """With the treebank's sentences and words. The parser must be `tokenized`."""
    found, whole, seconds = [], [], 0.0
    for tree in trees:
        start = time.process_time()
        sentences = parse_words(tree, parser)
        seconds += time.process_time() - start
        found.append(annotated(tree, sentences))
        whole += [not sentence.strays for sentence in sentences]
    return _compared(trees, found, whole, seconds)


def evaluate_text(
    trees: Sequence[Tree], parse: Callable[[str], Iterable[xbar.Sentence]]
) -> Evaluation:
    """From the running text of each paragraph. Where none is marked, each sentence is one."""
    found, whole, seconds = list[Tree](), [], 0.0
    for paragraph in _paragraphs(trees):
        start = time.process_time()
        sentences = list(parse(paragraph))
        seconds += time.process_time() - start
        found += map(to_tree, sentences)
        whole += [not sentence.strays for sentence in sentences]
    return _compared(trees, found, whole, seconds)


def _paragraphs(trees: Sequence[Tree]) -> Iterator[str]:
    is_marked, texts = sum(tree.opens_paragraph for tree in trees) > 1, list[str]()
    for tree in trees:
        if texts and (tree.opens_paragraph or not is_marked):
            yield " ".join(texts)
            texts = []
        texts.append(tree.text)
    yield " ".join(texts)


def _compared(
    gold: Sequence[Tree], found: Sequence[Tree], whole: list[bool], seconds: float
) -> Evaluation:
    wanted, given = _by_place(gold), _by_place(found)
    pairs = [(wanted[place], given[place]) for place in wanted.keys() & given.keys()]
    share = 2 / max(len(wanted) + len(given), 1)
    return Evaluation(
        words=share * len(pairs),
        upos=share * sum(a[0] == b[0] for a, b in pairs),
        uas=share * sum(a[1] == b[1] for a, b in pairs),
        las=share * sum(a[1:] == b[1:] for a, b in pairs),
        whole=sum(whole) / max(len(whole), 1),
        words_a_second=len(wanted) / max(seconds, 1e-9),
    )


def _by_place(trees: Iterable[Tree]) -> dict[_Place, tuple[str, _Place | None, str]]:
    """Each word's tag, head and relation."""
    found, offset = {}, 0
    for tree in trees:
        places: list[_Place] = []
        for form, first, stop, _ in tree.written:
            places += _places(form, [token.form for token in tree.tokens[first:stop]], offset)
            offset += _length(form)
        for place, token in zip(places, tree.tokens, strict=True):
            head = None if token.head == ROOT else places[token.head]
            found[place] = token.tag, head, token.relation.partition(":")[0]
    return found


def _places(form: str, words: list[str], start: int) -> Iterator[_Place]:
    is_literal = "".join(words) == form
    for index, word in enumerate(words):
        end = start + _length(word if is_literal else form)
        yield start, end, 0 if is_literal else index
        start = end if is_literal else start


def _length(form: str) -> int:
    return len("".join(form.split()))
