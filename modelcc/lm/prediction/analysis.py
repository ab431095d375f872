"""The virtual nodes of an X-bar sentence: of a whole one after each word, or of a prediction.

A node is due when an element has begun and one of its required members has not. Lists never count,
so neither do objects and further conjuncts: the prefix is connected without them.
"""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

from modelcc import Virtual
from modelcc.languages import xbar
from modelcc.languages.conversion import to_sentence
from modelcc.languages.roles import member_names
from modelcc.languages.treebank import Tree
from modelcc.lm.corpus import normalize, tokenize
from modelcc.lm.prediction.nodes import Node, packed

_WRAPPERS = xbar.Fragment, xbar.Nominalization


class Example(NamedTuple):
    """A sentence as a language model sees it. It has one stack more than words."""

    words: list[str]
    tags: list[str]
    stacks: list[int]


def example_of(tree: Tree) -> Example:
    """In lower case, and cut as a corpus is: "don't" is one word, and "e-mail" three."""
    sentence = to_sentence(tree.tokens)
    stacks = [packed([_node("clause", sentence)]), *_stacks(sentence, ())]
    starts, text = list[int](), ""
    for written in tree.written:
        starts += [len(text)] * (written.stop - written.first)
        text += normalize(written.form).replace("’", "'") + " " * written.has_space
    words, begun, end = tokenize(text), list[int](), 0
    for word in words:
        end = text.index(word, end) + len(word)
        begun.append(bisect_left(starts, end))
    return Example(
        words,
        [tree.tokens[count - 1].tag for count in begun],
        [stacks[count] for count in [0, *begun]],
    )


def virtual_nodes(element: Any) -> Iterator[Node]:
    """Those of the root of `Prefix.predict()`, the nearest first."""
    if isinstance(element, Virtual):  # Not even the sentence has begun.
        yield Node.CLAUSE
    for name in () if isinstance(element, xbar.Word | Virtual) else member_names(element.__class__):
        value = getattr(element, name)
        for child in value if isinstance(value, list) else [value]:
            if not isinstance(child, Virtual):
                yield from virtual_nodes(child)
            elif child is value:
                # A union names its usual kind first.
                yield _kind(name, element, (*get_args(child.type), child.type or object)[0])


def _stacks(element: Any, below: tuple[Node, ...]) -> Iterator[int]:
    """The stack after each of the element's words."""
    if isinstance(element, xbar.Word):
        yield from [packed(below)] * (len(element.parts) or 1)
        return
    names = member_names(element.__class__)
    for index, name in enumerate(names):
        later = [each for each in names[index + 1 :] if not _is_list(element, each)]
        stack = (*(_node(each, element) for each in later), *below)
        value = getattr(element, name)
        for child in value if isinstance(value, list) else [value]:
            yield from _stacks(child, stack)


def _is_list(element: Any, name: str) -> bool:
    return isinstance(getattr(element, name), list)


def _node(name: str, owner: Any) -> Node:
    filler = getattr(owner, name)
    return _kind(name, owner, type(filler.complement if isinstance(filler, _WRAPPERS) else filler))


def _kind(name: str, owner: Any, filler: type) -> Node:
    if name in ("preposition", "subordinator", "marker"):
        return Node.MARKER
    if issubclass(filler, xbar.Verb | xbar.Auxiliary):
        return Node.VERB_HEAD
    if issubclass(filler, xbar.Noun):
        return Node.NOUN_HEAD
    if issubclass(filler, xbar.VerbalComplement | xbar.Clause):
        if isinstance(owner, xbar.InfinitiveClause):
            return Node.INFINITIVE
        is_predicate = name == "predicate" or isinstance(owner, xbar.VerbalConjunct)
        return Node.PREDICATE if is_predicate else Node.CLAUSE
    if issubclass(filler, xbar.NominalComplement):
        return {"subject": Node.SUBJECT, "head": Node.PREPOSITIONAL_OBJECT}.get(name, Node.NOMINAL)
    is_adjectival = issubclass(filler, xbar.Adjective | xbar.AdjectivalComplement)
    return Node.ADJECTIVE if is_adjectival else Node.OTHER
