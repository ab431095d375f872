"""The word classes. A language makes them tokens by giving each a pattern."""

from typing import Annotated

from modelcc import Element, abstract, reference


@abstract
class Word(Element):
    """One token. It may be written as several words ("New York") or part of one ("n't")."""

    text: str


@abstract
class Noun(Word):
    """The head of a nominal phrase."""


class CommonNoun(Noun):
    """A name for a kind of thing: "picture"."""


class ProperNoun(Noun):
    """A name for one thing: "New York"."""


class Pronoun(Noun):
    """A word that stands for a noun: "she", "something", or "that" on its own."""

    antecedent: Annotated[CommonNoun | ProperNoun | None, reference(implicit=True)] = None


class PossessivePronoun(Pronoun):
    """A pronoun that can stand for a determiner: "their"."""


class Numeral(Noun):
    """A cardinal number: "three", "2.5"."""


class Determiner(Word):
    """An article or a word in its place: "the", "every"."""


class Predeterminer(Word):
    """The first word of "all the time"."""


class PossessiveMarker(Word):
    """What follows the owner in "the dog's tail"."""


class Verb(Word):
    """The head of a verbal phrase, which may be a copula."""


class Auxiliary(Word):
    """A verb that supports another: "has" in "has seen"."""


class InfinitiveMarker(Word):
    """The first word of "to see"."""


class Adjective(Word):
    """An adjective, or a participle used as one: "old", "broken"."""


class Adverb(Word):
    """An adverb or a negation: "really", "not"."""


class Interjection(Word):
    """A word outside the structure of its clause: "oh", "please"."""


@abstract
class Preposition(Word):
    """A preposition, classed by what it attaches to.

    Which way a phrase attaches depends above all on its preposition. With a class for each
    way, constant probabilities and a lexicon can express that.
    """


class AdnominalPreposition(Preposition):
    """Attaches its phrase to a noun: "a picture of York"."""


class ObliquePreposition(Preposition):
    """Attaches its phrase to anything but a noun: "went to York"."""


class Particle(Preposition):
    """Belongs to a verb and has no phrase: "give it up", "what she asked for"."""


class Conjunction(Word):
    """A coordinating conjunction: "and"."""


class Subordinator(Word):
    """A subordinating conjunction: "because"."""


class Punctuation(Word):
    """A punctuation mark, or a run of them."""


WORD_CLASSES: tuple[type[Word], ...] = (
    CommonNoun,
    ProperNoun,
    Pronoun,
    PossessivePronoun,
    Numeral,
    Determiner,
    Predeterminer,
    PossessiveMarker,
    Verb,
    Auxiliary,
    InfinitiveMarker,
    Adjective,
    Adverb,
    Interjection,
    AdnominalPreposition,
    ObliquePreposition,
    Particle,
    Conjunction,
    Subordinator,
    Punctuation,
)
"""Every class that needs a pattern, or `omit`, in a language's syntax."""
