"""Reads the dependency tree off an X-bar sentence."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from modelcc import span
from modelcc.languages import roles, xbar
from modelcc.languages.treebank import ROOT, Token, Tree, Written

_MEMBER_RELATIONS = {
    "subject": "nsubj",
    "preposition": "case",
    "subordinator": "mark",
    "marker": "mark",
    "copula": "cop",
    "others": "conj",
    "strays": "parataxis",
    "": "root",
}
_USUAL: dict[str, list[type]] = {
    "det": [xbar.Specifier],
    "compound": [xbar.Compound],
    "amod": [xbar.Attribute],
    "nmod": [xbar.Qualifier],
    "acl": [xbar.Relative],
    "appos": [xbar.Apposition],
    "obl": [xbar.Topic, xbar.Frame, xbar.Extent, xbar.Oblique],
    "advcl": [xbar.Premise, xbar.Depictive, xbar.Circumstance],
    "xcomp": [xbar.Predicative],
    "compound:prt": [xbar.Satellite],
}
_CLASS_RELATIONS = {cls: relation for relation, classes in _USUAL.items() for cls in classes}
_CLASS_RELATIONS |= {cls: roles.RELATIONS[role][0] for cls, role in roles.FUNCTIONS.items()}


class Arc(NamedTuple):
    """A word, its head's number, and the member and the class by which that head holds it."""

    word: xbar.Word
    head: int
    member: str
    holder: type


def arcs_of(sentence: xbar.Sentence) -> list[Arc]:
    """In the order of the text."""
    found: list[tuple[Any, list[int], str, type]] = []
    # A head may come after its dependents, so they share a box in which it leaves its number.
    stack: list[tuple[Any, list[int], list[int], str, type]] = [
        (sentence, [ROOT], [ROOT], "", xbar.Sentence)
    ]
    while stack:
        element, own, above, member, holder = stack.pop()
        if not (head := element.HEAD):
            own[0] = len(found)
            found.append((element, above, member, holder))
            continue
        for name in reversed(roles.member_names(element.__class__)):
            value = getattr(element, name)
            if name == head:
                stack.append((value, own, above, member, holder))
            elif value.__class__ is not list:
                stack.append((value, [ROOT], own, name, value.__class__))
            elif value:
                stack += [(item, [ROOT], own, name, item.__class__) for item in reversed(value)]
    return [Arc(word, above[0], member, holder) for word, above, member, holder in found]


def label_by_class(sentence: xbar.Sentence) -> None:
    """Gives each word the relation that is usual in its place, where no scorer says better."""
    for word, _, member, holder in arcs_of(sentence):
        usual = _MEMBER_RELATIONS.get(member) or _CLASS_RELATIONS.get(holder)
        if isinstance(word, xbar.Punctuation) and member:
            usual = "punct"
        word.label = usual or ("cc" if isinstance(word, xbar.Conjunction) else "advmod")


def to_tokens(sentence: xbar.Sentence) -> list[Token]:
    """The Universal Dependencies tree, in which a name has all its words."""
    return _tokens(arcs_of(sentence))


def _tokens(arcs: list[Arc]) -> list[Token]:
    parts, heads, size = [_parts(arc.word) for arc in arcs], [], 0
    for own in parts:
        heads.append(size + [part.head for part in own].index(ROOT))
        size += len(own)
    tokens: list[Token] = []
    for (word, head, _, _), own in zip(arcs, parts, strict=True):
        first, above = len(tokens), ROOT if head == ROOT else heads[head]
        tokens += [
            part._replace(head=above, relation=word.label)
            if part.head == ROOT
            else part._replace(head=first + part.head)
            for part in own
        ]
    return tokens


def _parts(word: xbar.Word) -> tuple[Token, ...]:
    tag = next(xbar.TAGS[cls] for cls in type(word).__mro__ if cls in xbar.TAGS)
    first, *rest = word.text.split()
    return word.parts or (Token(first, tag), *(Token(form, tag, 0, "flat") for form in rest))


def to_tree(sentence: xbar.Sentence) -> Tree:
    """The same for a sentence that was parsed, with its tokens as the text has them."""
    arcs = arcs_of(sentence)
    written, was_piece = list[Written](), False
    for index, (form, has_space, is_piece) in enumerate(_spellings(arcs)):
        token = Written(form, index, index + 1, has_space)
        if written and _are_one(written[-1], form, was_piece, is_piece):
            before = written.pop()
            token = token._replace(form=before.form + form, first=before.first)
        written.append(token)
        was_piece = is_piece
    return Tree(_tokens(arcs), written)


def _spellings(arcs: list[Arc]) -> Iterator[tuple[str, bool, bool]]:
    """Each word's letters in the text, whether a space follows, and whether they differ from it."""
    for word, *_ in arcs:
        place, parts = span(word), _parts(word)
        text, end = place.source.text, place.start
        for form in [part.form for part in parts] if len(parts) > 1 else [place.text]:
            end = max(text.find(form, end, place.end), end) + len(form)
            yield form, not text[end : end + 1].strip(), len(parts) == 1 and form != word.text


def _are_one(before: Written, form: str, was_piece: bool, is_piece: bool) -> bool:
    """Whether two words are a contraction, such as "del" or "don't"."""
    if before.has_space:
        return False
    if before.form[-1].isalpha() and form.lstrip("'’")[:1].isalpha():
        return True
    return is_piece and (was_piece or before.form[-1].isalpha())
