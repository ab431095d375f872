"""Turns a reshaped dependency tree into a `Sentence`. It reads universal tags and relations only.

Each function takes the outermost layer off a node (a coordination, a preposition, a subject)
and converts the rest, so the tree is used up. Punctuation goes to the lowest element that has
words on both sides of it.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from modelcc import Element
from modelcc.languages import xbar
from modelcc.languages.training.dependencies import Node

E = TypeVar("E", bound=Element)
W = TypeVar("W", bound=xbar.Word)

_NOUNS: dict[str, type[xbar.Noun]] = {
    "NOUN": xbar.CommonNoun,
    "SYM": xbar.CommonNoun,
    "PROPN": xbar.ProperNoun,
    "X": xbar.ProperNoun,
    "NUM": xbar.Numeral,
    "PRON": xbar.Pronoun,
    "DET": xbar.Pronoun,
}
_SUBJECTS = ("nsubj", "csubj", "expl")
_ARGUMENTS = (*_SUBJECTS, "obj", "iobj", "ccomp", "xcomp")
_LOOSE = ("parataxis", "list", "discourse", "vocative")


class ConversionError(ValueError):
    """The model has no place for some part of a tree."""


def to_sentence(root: Node) -> xbar.Sentence:
    """Raises `ConversionError` unless every word and punctuation mark finds its place."""
    gaps = [node.before for node in root.subtree()]
    opening, closing = _marks(root.first.before), _marks(root.last.after)
    conjunction = _conjunction(root)
    is_clause = root.is_verb and not any(map(_is_subordinator, root.left))
    clause = _clause(root) if is_clause else _fragment(root)
    if stray := [mark for gap in gaps for mark in gap]:
        raise ConversionError(f"no place for the punctuation {stray[0]!r}")
    return xbar.Sentence(opening=opening, conjunction=conjunction, clause=clause, closing=closing)


def _fragment(root: Node) -> xbar.Fragment:
    loose: list[Node] = []
    while root.right and root.right[-1].relation in _LOOSE:
        loose[:0] = root.detach(root.right[-1:])
    return xbar.Fragment([_after_head(part) for part in [root, *loose]])


def _marks(gap: list[str]) -> list[xbar.Punctuation]:
    """Takes the punctuation out of a gap."""
    marks = [xbar.Punctuation(mark) for mark in gap]
    gap.clear()
    return marks


def _conjunction(node: Node) -> xbar.Conjunction | None:
    if node.left and node.left[0].relation == "cc":
        return _leaf(xbar.Conjunction, node.detach(node.left[:1])[0])
    return None


def _leaf(cls: type[W], node: Node) -> W:
    if node.children:
        raise ConversionError(f"a {cls.__name__} cannot have dependents")
    return cls(node.form)


def _word(cls: type[W], node: Node | None) -> W | None:
    return _leaf(cls, node) if node else None


def _coordinate(node: Node, cls: Callable[..., Any], convert: Callable[[Node], E]) -> E:
    """A composite ends at its conjunction, so "a and b and c" nests to the left."""
    others = node.detach(_conjuncts(node))
    conjuncts, marks = [convert(node)], []
    for other in others:
        marks += _marks(other.first.before)
        conjunction = _conjunction(other)
        marks += _marks(other.first.before)
        conjuncts.append(convert(other))
        if conjunction or other is others[-1]:
            conjuncts = [cls(conjuncts=conjuncts, conjunction=conjunction, punctuation=marks)]
            marks = []
    return conjuncts[0]


def _conjuncts(node: Node) -> list[Node]:
    return [child for child in node.right if child.relation == "conj"]


def _is_infinitive_marker(node: Node) -> bool:
    return node.relation == "mark" and node.tag == "PART"


def _is_subordinator(node: Node) -> bool:
    return node.relation in ("mark", "case") and not _is_infinitive_marker(node)


def _subordinate(node: Node, cls: Callable[..., E]) -> E:
    is_marked = node.left and _is_subordinator(node.left[0])
    marker = node.detach(node.left[:1])[0] if is_marked else None
    subordinator, marks = _word(xbar.Subordinator, marker), _marks(node.first.before)
    return cls(subordinator=subordinator, punctuation=marks, clause=_clause(node))


def _clause(node: Node) -> xbar.Clause:
    if any(other.having("mark", *_SUBJECTS) for other in _conjuncts(node)):
        return _coordinate(node, xbar.CoordinateClause, _clause)
    left = node.left
    if markers := [child for child in left if _is_infinitive_marker(child)]:
        *front, marker = node.detach(left[: left.index(markers[-1]) + 1])
        return xbar.InfinitiveClause(
            modifiers=[_before_head(child) for child in front],
            marker=_leaf(xbar.InfinitiveMarker, marker),
            predicate=_verbal(node),
        )
    subjects = [child for child in left if child.relation in _SUBJECTS]
    if not subjects:
        return xbar.SimpleClause(predicate=_verbal(node))
    *front, subject = node.detach(left[: left.index(subjects[-1]) + 1])
    auxiliaries = [child for child in front if child.relation == "aux"]
    if auxiliaries and auxiliaries != front[-1:]:
        node.adopt([*front, subject])
        return xbar.SimpleClause(predicate=_verbal(node))
    return xbar.SimpleClause(
        auxiliary=_word(xbar.Auxiliary, front.pop() if auxiliaries else None),
        modifiers=[_before_head(child) for child in front],
        punctuation=_marks(subject.last.after),
        subject=_nominal(subject),
        predicate=_verbal(node),
    )


def _verbal(node: Node) -> xbar.VerbalComplement:
    if _conjuncts(node):
        return _coordinate(node, xbar.VerbalComposite, _verbal)
    if not node.is_verb:
        raise ConversionError("a predicate needs a verb")
    auxiliaries = node.detach([child for child in node.left if child.relation == "aux"])
    particles = [child for child in node.right if child.tag == "ADP" and not child.children]
    particle = node.detach(particles[:1])[0] if particles and not particles[0].before else None
    return xbar.VerbalPhrase(
        auxiliaries=[_leaf(xbar.Auxiliary, child) for child in auxiliaries],
        modifiers=[_before_head(child) for child in node.left],
        verb=xbar.Verb(node.form),
        preposition=_word(xbar.Particle, particle),
        complements=[_after_head(child) for child in node.right],
    )


def _preposition(node: Node) -> Node | None:
    found = [child for child in node.left if child.relation in ("case", "mark")]
    return found[0] if found and not node.is_verb else None


def _prepositional(node: Node, adnominal: bool) -> Any:
    if _conjuncts(node) and all(map(_preposition, _conjuncts(node))):
        return _coordinate(
            node, xbar.PrepositionalComposite, lambda part: _prepositional(part, adnominal)
        )
    *front, preposition = node.detach(node.left[: node.left.index(_preposition(node) or node) + 1])
    members: dict[str, Any] = {
        "modifiers": [_before_head(child) for child in front],
        "punctuation": _marks(preposition.after),
        "head": _nominal(node),
    }
    if adnominal:
        word = _leaf(xbar.AdnominalPreposition, preposition)
        return xbar.AdnominalPhrase(preposition=word, **members)
    return xbar.ObliquePhrase(preposition=_leaf(xbar.ObliquePreposition, preposition), **members)


def _nominal(node: Node) -> xbar.NominalComplement:
    if node.is_verb:
        return _subordinate(node, xbar.NominalClause)
    if others := _conjuncts(node):
        is_shared = not any(_is_determiner(c) for other in others for c in other.left)
        determiner = _determiner(node) if is_shared else None
        composite = _coordinate(node, xbar.NominalComposite, _nominal)
        assert isinstance(composite, xbar.NominalComposite)
        composite.determiner = determiner
        return composite
    if node.tag in _NOUNS:
        return _nominal_phrase(node)
    determiner = _determiner(node)
    head = _adjectival(node) if node.tag == "ADJ" else _adverbial_phrase(node)
    assert isinstance(head, xbar.AdjectivalPhrase | xbar.AdverbialPhrase)
    return xbar.Nominalization(determiner=determiner, head=head)


def _nominal_phrase(node: Node) -> xbar.NominalPhrase:
    limiters: list[xbar.Predeterminer | xbar.AdverbialPhrase] = []
    while node.left and _is_limiter(first := node.left[0], node):
        node.detach([first])
        is_word = first.relation == "det"
        limiters.append(_leaf(xbar.Predeterminer, first) if is_word else _adverbial_phrase(first))
    return xbar.NominalPhrase(
        limiters=limiters,
        determiner=_determiner(node),
        punctuation=_marks(node.first.before),
        modifiers=[_before_noun(child) for child in node.left],
        noun=_NOUNS[node.tag](node.form),
        complements=[_after_noun(child) for child in node.right],
    )


def _is_limiter(child: Node, noun: Node) -> bool:
    if child.relation == "det":
        return any(map(_is_determiner, noun.left[1:]))
    return child.relation in ("advmod", "discourse", "cc") and not child.is_verb


def _possessive_marker(node: Node) -> Node | None:
    return node.right[-1] if node.right and node.right[-1].relation == "case" else None


def _is_determiner(node: Node) -> bool:
    if _possessive_marker(node):
        return True
    return not node.children and (node.relation == "det" or node.features.get("Poss") == "Yes")


def _determiner(node: Node) -> xbar.Determiner | xbar.PossessivePronoun | xbar.Possessor | None:
    if not node.left or not _is_determiner(first := node.left[0]):
        return None
    node.detach([first])
    if marker := _possessive_marker(first):
        first.detach([marker])
        return xbar.Possessor(_nominal(first), _leaf(xbar.PossessiveMarker, marker))
    is_possessive = first.features.get("Poss") == "Yes"
    return xbar.PossessivePronoun(first.form) if is_possessive else xbar.Determiner(first.form)


def _adjectival(node: Node) -> Any:
    if _conjuncts(node):
        return _coordinate(node, xbar.AdjectivalComposite, _adjectival)
    if node.tag != "ADJ":
        if not node.is_verb:
            raise ConversionError("an adjective is coordinated with another class")
        if node.having("aux", "mark", *_ARGUMENTS):
            return _subordinate(node, xbar.AdjectivalClause)
    return xbar.AdjectivalPhrase(
        modifiers=[_before_head(child) for child in node.left],
        adjective=xbar.Adjective(node.form),
        complements=[_after_head(child) for child in node.right],
    )


def _adverbial(node: Node) -> xbar.AdverbialComplement:
    if node.is_verb:
        return _subordinate(node, xbar.AdverbialClause)
    if _conjuncts(node):
        return _coordinate(node, xbar.AdverbialComposite, _adverbial)
    return _adverbial_phrase(node)


def _adverbial_phrase(node: Node) -> xbar.AdverbialPhrase:
    is_interjection = node.tag in ("INTJ", "SYM")
    if node.relation == "conj" and node.tag in _NOUNS:
        raise ConversionError("an adverb is coordinated with a noun")
    return xbar.AdverbialPhrase(
        modifiers=[_before_head(child) for child in node.left],
        adverb=xbar.Interjection(node.form) if is_interjection else xbar.Adverb(node.form),
        complements=[_after_head(child) for child in node.right],
    )


def _is_nominal(node: Node) -> bool:
    if node.is_verb:
        return node.relation in _ARGUMENTS
    if node.tag in _NOUNS:
        return not (node.tag == "SYM" and node.relation == "discourse")
    return bool(node.left) and _is_determiner(node.left[0])


def _before_head(node: Node) -> xbar.BeforeHead:
    marks = _marks(node.last.after)
    if _preposition(node):
        return xbar.Frame(_prepositional(node, adnominal=False), punctuation=marks)
    if _is_nominal(node):
        return xbar.Topic(_nominal(node), punctuation=marks)
    if node.tag == "ADJ":
        return xbar.Depictive(_adjectival(node), punctuation=marks)
    return xbar.Modifier(_adverbial(node), punctuation=marks)


def _after_head(node: Node) -> xbar.AfterHead:
    marks = _marks(node.first.before)
    if _preposition(node):
        return xbar.Oblique(_prepositional(node, adnominal=False), punctuation=marks)
    if _is_nominal(node):
        return xbar.Argument(_nominal(node), punctuation=marks)
    if node.tag == "ADJ":
        return xbar.Predicative(_adjectival(node), punctuation=marks)
    return xbar.Adjunct(_adverbial(node), punctuation=marks)


def _before_noun(node: Node) -> xbar.BeforeNoun:
    marks = _marks(node.last.after)
    if node.tag == "ADJ" or (node.is_verb and not node.having("aux", "mark", *_ARGUMENTS)):
        return xbar.Attribute(_adjectival(node), punctuation=marks)
    noun = _NOUNS[node.tag](node.form) if node.tag in _NOUNS and not node.children else None
    if isinstance(noun, xbar.CommonNoun | xbar.ProperNoun | xbar.Numeral):
        return xbar.Compound(noun, punctuation=marks)
    return xbar.PhrasalCompound(_nominal(node), punctuation=marks)


def _after_noun(node: Node) -> xbar.AfterNoun:
    marks = _marks(node.first.before)
    if node.is_verb:
        return xbar.Relative(_subordinate(node, xbar.AdjectivalClause), punctuation=marks)
    if _preposition(node):
        return xbar.Qualifier(_prepositional(node, adnominal=True), punctuation=marks)
    if _is_nominal(node):
        return xbar.Apposition(_nominal(node), punctuation=marks)
    if node.tag == "ADJ":
        return xbar.Postmodifier(_adjectival(node), punctuation=marks)
    return xbar.Circumstance(_adverbial(node), punctuation=marks)
