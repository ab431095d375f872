"""Sentences, clauses, complements, and the functions that complements have in a phrase.

Every phrase has a word of its own and every composite at least two conjuncts, so no element
can read the same text as another of its class inside it, and readings are finite in number.
"""

from __future__ import annotations

from typing import Annotated

from attrs import field

from modelcc import Element, abstract, position, repeat
from modelcc.languages.xbar.words import (
    Adjective,
    AdnominalPreposition,
    Adverb,
    Auxiliary,
    CommonNoun,
    Conjunction,
    Determiner,
    InfinitiveMarker,
    Interjection,
    Noun,
    Numeral,
    ObliquePreposition,
    Particle,
    PossessiveMarker,
    PossessivePronoun,
    Predeterminer,
    Preposition,
    ProperNoun,
    Punctuation,
    Subordinator,
    Verb,
)


class Sentence(Element, kw_only=True):
    """A clause or a fragment, with the punctuation around it."""

    opening: list[Punctuation] = field(factory=list)
    conjunction: Conjunction | None = None
    clause: Clause | Fragment
    closing: list[Punctuation] = field(factory=list)


class Fragment(Element):
    """Complements with no verb to complete: "Great food, thanks"."""

    complements: Annotated[list[AfterHead], repeat(min=1)]


@abstract
class Composite(Element, kw_only=True):
    """A coordination. Each subclass has `conjuncts` of its own kind."""

    conjunction: Annotated[Conjunction | None, position("conjuncts", "before_last")] = None
    punctuation: Annotated[list[Punctuation], position("conjuncts", "within")] = field(factory=list)


class Clause(Element):
    """A complete proposition."""


class SimpleClause(Clause, kw_only=True):
    """A subject and a predicate. `auxiliary` is one that a question puts before the subject."""

    modifiers: list[BeforeHead] = field(factory=list)
    auxiliary: Auxiliary | None = None
    subject: NominalComplement | None = None
    punctuation: list[Punctuation] = field(factory=list)
    predicate: VerbalComplement


class InfinitiveClause(Clause, kw_only=True):
    """A predicate with a marker and no subject: "how to see it"."""

    modifiers: list[BeforeHead] = field(factory=list)
    marker: InfinitiveMarker
    predicate: VerbalComplement


class CoordinateClause(Clause, Composite):
    conjuncts: Annotated[list[Clause], repeat(min=2)]


class Complement(Element):
    """A phrase, a composite or a subordinate clause."""


@abstract
class SubordinateClause(Element, kw_only=True):
    """A clause that serves as a complement."""

    subordinator: Subordinator | None = None
    punctuation: list[Punctuation] = field(factory=list)
    clause: Clause


class NominalComplement(Complement):
    """What can be a subject or an object."""


class NominalPhrase(NominalComplement, kw_only=True):
    """A noun with its dependents. `limiters` come first: "only", "all"."""

    limiters: list[Predeterminer | AdverbialPhrase] = field(factory=list)
    determiner: Determiner | PossessivePronoun | Possessor | None = None
    punctuation: list[Punctuation] = field(factory=list)
    modifiers: list[BeforeNoun] = field(factory=list)
    noun: Noun
    complements: list[AfterNoun] = field(factory=list)


class Possessor(Element):
    """An owner in the place of a determiner: "the dog's"."""

    owner: NominalComplement
    marker: PossessiveMarker


class Nominalization(NominalComplement, kw_only=True):
    """An adjective or adverb in the place of a noun: "the poor", from "here"."""

    determiner: Determiner | PossessivePronoun | Possessor | None = None
    head: AdjectivalPhrase | AdverbialPhrase


class NominalComposite(NominalComplement, Composite, kw_only=True):
    determiner: Determiner | PossessivePronoun | Possessor | None = None
    conjuncts: Annotated[list[NominalComplement], repeat(min=2)]


class NominalClause(NominalComplement, SubordinateClause, kw_only=True):
    determiner: Annotated[Determiner | None, position("subordinator", "before")] = None


class VerbalComplement(Complement):
    """What can be a predicate."""


class VerbalPhrase(VerbalComplement, kw_only=True):
    """A verb group with its dependents.

    The auxiliaries float among what comes before the verb ("has never really seen"), and the
    preposition among what follows it ("gave it up", "gave up smoking").
    """

    auxiliaries: Annotated[list[Auxiliary], position("modifiers", "within")] = field(factory=list)
    modifiers: list[BeforeHead] = field(factory=list)
    verb: Verb
    preposition: Annotated[Particle | None, position("complements", "within")] = None
    complements: list[AfterHead] = field(factory=list)

    @property
    def verbs(self) -> list[Auxiliary | Verb]:
        """The whole group, with the main verb last."""
        return [*self.auxiliaries, self.verb]


class VerbalComposite(VerbalComplement, Composite):
    conjuncts: Annotated[list[VerbalComplement], repeat(min=2)]


class AdjectivalComplement(Complement):
    """What describes a noun."""


class AdjectivalPhrase(AdjectivalComplement, kw_only=True):
    modifiers: list[BeforeHead] = field(factory=list)
    adjective: Adjective
    complements: list[AfterHead] = field(factory=list)


class AdjectivalComposite(AdjectivalComplement, Composite):
    conjuncts: Annotated[list[AdjectivalComplement], repeat(min=2)]


class AdjectivalClause(AdjectivalComplement, SubordinateClause):
    pass


class AdverbialComplement(Complement):
    """What says how, when, where or why."""


class AdverbialPhrase(AdverbialComplement, kw_only=True):
    modifiers: list[BeforeHead] = field(factory=list)
    adverb: Adverb | Interjection
    complements: list[AfterHead] = field(factory=list)


class AdverbialComposite(AdverbialComplement, Composite):
    conjuncts: Annotated[list[AdverbialComplement], repeat(min=2)]


class AdverbialClause(AdverbialComplement, SubordinateClause):
    pass


class PrepositionalComplement(Complement):
    """A complement that a preposition introduces."""


@abstract
class PrepositionalPhrase(PrepositionalComplement, kw_only=True):
    """A preposition and a head. The preposition floats, so a syntax can put it last.

    Subclasses repeat `head`, since a member that is declared again moves to the end.
    """

    modifiers: list[BeforeHead] = field(factory=list)
    preposition: Annotated[Preposition, position("punctuation", "before")]
    punctuation: list[Punctuation] = field(factory=list)
    head: NominalComplement


class AdnominalPhrase(PrepositionalPhrase, kw_only=True):
    """A prepositional phrase that depends on a noun."""

    preposition: Annotated[AdnominalPreposition, position("punctuation", "before")]
    head: NominalComplement


class ObliquePhrase(PrepositionalPhrase, kw_only=True):
    """A prepositional phrase that depends on anything but a noun."""

    preposition: Annotated[ObliquePreposition, position("punctuation", "before")]
    head: NominalComplement


class PrepositionalComposite(PrepositionalComplement, Composite):
    conjuncts: Annotated[list[PrepositionalComplement], repeat(min=2)]


@abstract
class Dependent(Element):
    """A complement in one function, with the punctuation on the side of its head.

    A class has one probability wherever it occurs, so each place in a phrase has its own
    family of functions. That is how a language can say that objects follow their verb.
    """

    punctuation: list[Punctuation] = field(factory=list, kw_only=True)
    complement: Complement | Noun


@abstract
class _Leading(Dependent):
    punctuation: Annotated[list[Punctuation], position("complement", "after")] = field(
        factory=list, kw_only=True
    )


@abstract
class BeforeHead(_Leading):
    """A dependent before a subject, verb, adjective, adverb or preposition."""


class Topic(BeforeHead):
    """Any nominal there: "what" he saw, "five years" old."""

    complement: NominalComplement


class Frame(BeforeHead):
    """A prepositional complement there: "in May" we left."""

    complement: ObliquePhrase | PrepositionalComposite


class Modifier(BeforeHead):
    """An adverbial there: "never" seen, "very" old."""

    complement: AdverbialComplement


class Depictive(BeforeHead):
    """An adjectival there: "how old" is it."""

    complement: AdjectivalPhrase | AdjectivalComposite


@abstract
class AfterHead(Dependent):
    """A dependent after a verb, adjective or adverb."""


class Argument(AfterHead):
    """An object, or any other nominal there: saw "a picture", is "a doctor"."""

    complement: NominalComplement


class Oblique(AfterHead):
    """A prepositional complement there: went "to York"."""

    complement: ObliquePhrase | PrepositionalComposite


class Adjunct(AfterHead):
    """An adverbial there: left "early", left "because it rained"."""

    complement: AdverbialComplement


class Predicative(AfterHead):
    """An adjectival there: is "old", made it "easy"."""

    complement: AdjectivalPhrase | AdjectivalComposite


@abstract
class BeforeNoun(_Leading):
    """A dependent between a determiner and its noun."""


class Attribute(BeforeNoun):
    """An adjectival there: an "old" picture."""

    complement: AdjectivalPhrase | AdjectivalComposite


class Compound(BeforeNoun):
    """A bare noun or number there: the "picture" frame, "three" days."""

    complement: CommonNoun | ProperNoun | Numeral


class PhrasalCompound(BeforeNoun):
    """Any larger nominal there: an "oil and gas" company."""

    complement: NominalComplement


@abstract
class AfterNoun(Dependent):
    """A dependent after a noun."""


class Qualifier(AfterNoun):
    """A prepositional complement there: a picture "of York"."""

    complement: AdnominalPhrase | PrepositionalComposite


class Relative(AfterNoun):
    """A clause there: the picture "that I saw", a picture "showing York"."""

    complement: AdjectivalClause


class Postmodifier(AfterNoun):
    """Any other adjectival there: something "old"."""

    complement: AdjectivalPhrase | AdjectivalComposite


class Apposition(AfterNoun):
    """A nominal there: Ann, "my sister"."""

    complement: NominalComplement


class Circumstance(AfterNoun):
    """An adverbial there: the people "here"."""

    complement: AdverbialComplement
