"""The word classes. A language makes them tokens by giving each a pattern."""

from typing import Annotated, Any

from attrs import field

from modelcc import Element, abstract, reference

_FUNCTIONS = {
    "predicate": "root",
    "subject": "nsubj csubj expl",
    "object": "obj ccomp",
    "indirect object": "iobj",
    "predicative": "xcomp",
    "modifier": "obl nmod advmod amod nummod advcl acl appos",
    "specifier": "det clf",
    "marker": "aux cop case mark cc",
    "compound": "compound flat fixed goeswith",
    "conjunct": "conj",
    "punctuation": "punct",
}
_FUNCTION_OF = {each: name for name, relations in _FUNCTIONS.items() for each in relations.split()}


class Constituent:
    """What words and phrases share. `HEAD` names the member that holds a phrase's head word."""

    __slots__ = ()
    HEAD = ""

    @property
    def head_word(self) -> "Word":
        found: Any = self
        while found.HEAD:
            found = getattr(found, found.HEAD)
        word: Word = found
        return word

    @property
    def relation(self) -> str:
        """The head word's Universal Dependencies relation, once the reading is handed out."""
        return self.head_word.label

    @property
    def function(self) -> str:
        """The relation in plain terms: "subject", "object", "modifier", ..."""
        return _FUNCTION_OF.get(self.relation.partition(":")[0], "aside")


@abstract
class Word(Element, Constituent):
    """One token. It may be written as several words ("New York") or part of one ("n't").

    Attributes:
        label: What `relation` gives.
        parts: For a name of several words, their own dependency tree.
    """

    text: str
    label: str = field(default="dep", init=False, eq=False, repr=False)
    parts: tuple[Any, ...] = field(default=(), init=False, eq=False, repr=False)


@abstract
class Noun(Word):
    """The head of a nominal phrase."""


class CommonNoun(Noun):
    """A name for a kind of thing: "picture"."""


class ProperNoun(Noun):
    """A name for one thing: "New York"."""


class Pronoun(Noun):
    """A word that stands for a noun: "she", "their"."""

    antecedent: Annotated[CommonNoun | ProperNoun | None, reference(implicit=True)] = None


class IndependentPronoun(Pronoun):
    """A pronoun for which no antecedent is looked for: "I", "something", "who"."""

    antecedent: None = field(default=None, init=False, repr=False)


class Numeral(Noun):
    """A cardinal number: "three", "2.5"."""


class Symbol(Noun):
    """A sign that is no punctuation: "$", ":)"."""


class Residual(Noun):
    """What fits no other class, such as a foreign word."""


class Verb(Word):
    """The head of a verbal phrase."""


class Auxiliary(Word):
    """A copula, or a verb that supports another: "has" in "has seen"."""


class Adjective(Word):
    """A word that describes a noun: "old"."""


class Adverb(Word):
    """A word that says how, when or where: "really"."""


class Interjection(Word):
    """A word outside the structure of its clause: "oh", "please"."""


class Determiner(Word):
    """An article or a word in its place: "the", "every"."""


@abstract
class FunctionWord(Word):
    """A word that relates others."""


class Preposition(FunctionWord):
    """Also one that belongs to a verb: "give it up"."""


class Conjunction(FunctionWord):
    """A coordinating conjunction: "and"."""


class Subordinator(FunctionWord):
    """A subordinating conjunction: "because"."""


class Particle(FunctionWord):
    """Any other function word: "not", "'s", "to" before a verb."""


class Punctuation(Word):
    """A punctuation mark, or a run of them."""


TAGS: dict[type[Word], str] = {
    CommonNoun: "NOUN",
    ProperNoun: "PROPN",
    Pronoun: "PRON",
    IndependentPronoun: "PRON",
    Numeral: "NUM",
    Symbol: "SYM",
    Residual: "X",
    Verb: "VERB",
    Auxiliary: "AUX",
    Adjective: "ADJ",
    Adverb: "ADV",
    Interjection: "INTJ",
    Determiner: "DET",
    Preposition: "ADP",
    Conjunction: "CCONJ",
    Subordinator: "SCONJ",
    Particle: "PART",
    Punctuation: "PUNCT",
}
"""The universal part-of-speech tag of each word class."""

WORD_CLASSES = tuple(TAGS)
"""Every class that needs a pattern, or `omit`, in a language's syntax."""
