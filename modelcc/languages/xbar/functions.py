"""The functions that complements have in a phrase.

A class has one probability wherever it occurs, so each place in a phrase has its own family of
functions. That is how a language can say that objects follow their verb. Every family has room
for every kind of complement.
"""

from modelcc import Element, abstract
from modelcc.languages.xbar.kinds import (
    AdjectivalComplement,
    AdverbialComplement,
    Clausal,
    Complement,
    Minor,
    NominalComplement,
    PrepositionalComplement,
    WordGroup,
)
from modelcc.languages.xbar.words import (
    Auxiliary,
    Constituent,
    Determiner,
    FunctionWord,
    Punctuation,
    Word,
)


@abstract
class Dependent(Element, Constituent):
    """A complement in one function."""

    HEAD = "complement"
    complement: Complement | Word


class Delimiter(Dependent):
    """Punctuation, in any place."""

    complement: Punctuation


@abstract
class BeforeNoun(Dependent):
    """A dependent before a noun, and after its preposition."""


class Specifier(BeforeNoun):
    """As in: "the" picture."""

    complement: Determiner


class Possessor(BeforeNoun):
    """As in: "her" picture, "the dog's" tail."""

    complement: NominalComplement


class Compound(BeforeNoun):
    """Any other nominal there: the "picture" frame, "three" days."""

    complement: NominalComplement


class Attribute(BeforeNoun):
    """As in: an "old" picture."""

    complement: AdjectivalComplement


class Premodifier(BeforeNoun):
    """Anything else there: "only" a picture, a "painted" door."""

    complement: AdverbialComplement | PrepositionalComplement | Clausal | FunctionWord | WordGroup


@abstract
class AfterNoun(Dependent):
    """A dependent after a noun."""


class Qualifier(AfterNoun):
    """As in: a picture "of York"."""

    complement: PrepositionalComplement


class Relative(AfterNoun):
    """As in: the picture "that I saw", a picture "showing York"."""

    complement: Clausal


class Apposition(AfterNoun):
    """As in: Ann, "my sister"."""

    complement: NominalComplement


class Postmodifier(AfterNoun):
    """Anything else there: something "old", the people "here"."""

    complement: AdjectivalComplement | AdverbialComplement | Minor


@abstract
class BeforeHead(Dependent):
    """A dependent before a subject, a function word, or any head but a noun."""


class Support(BeforeHead):
    """As in: she "has" seen it."""

    complement: Auxiliary


class Topic(BeforeHead):
    """A nominal there: "what" he saw, "five years" old."""

    complement: NominalComplement


class Frame(BeforeHead):
    """As in: "in May" we left."""

    complement: PrepositionalComplement


class Premise(BeforeHead):
    """As in: "if it rains" we leave."""

    complement: Clausal


class Modifier(BeforeHead):
    """As in: "never" seen, "very" old."""

    complement: AdverbialComplement


class Depictive(BeforeHead):
    """As in: "tired", we left."""

    complement: AdjectivalComplement


class Operator(BeforeHead):
    """A function word there: "but" we did "not" leave."""

    complement: Minor


@abstract
class AfterHead(Dependent):
    """A dependent after any head but a noun."""


class Object(AfterHead):
    """As in: saw "a picture"."""

    complement: NominalComplement


class IndirectObject(AfterHead):
    """As in: gave "her" a picture."""

    complement: NominalComplement


class InvertedSubject(AfterHead):
    """As in: no, said "Ann"."""

    complement: NominalComplement


class Extent(AfterHead):
    """Any other nominal there: stayed "three days"."""

    complement: NominalComplement


class Oblique(AfterHead):
    """As in: went "to York"."""

    complement: PrepositionalComplement


class Predicative(AfterHead):
    """As in: made it "easy"."""

    complement: AdjectivalComplement


class Adjunct(AfterHead):
    """As in: left "early"."""

    complement: AdverbialComplement


class ClausalObject(AfterHead):
    """As in: said "that it rained"."""

    complement: Clausal


class OpenClause(AfterHead):
    """A clause whose subject lies outside it: wants "to leave"."""

    complement: Clausal


class Circumstance(AfterHead):
    """Any other clause there: left "because it rained"."""

    complement: Clausal


class FinalSupport(AfterHead):
    """An auxiliary there: gesehen "hat"."""

    complement: Auxiliary


class Satellite(AfterHead):
    """A function word there: gave it "up"."""

    complement: Minor
