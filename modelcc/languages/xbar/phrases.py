"""Sentences, clauses and phrases.

A head word projects a phrase, which has all the complements that follow it. A preposition, a
copula, a subject or a subordinator before it each add a level, with the modifiers before them.
So a dependency tree has one shape here, and since every level has a word of its own, a text has
finitely many readings.
"""

from typing import Annotated

from attrs import field

from modelcc import Element, repeat
from modelcc.languages.xbar.functions import (
    AfterHead,
    AfterNoun,
    BeforeHead,
    BeforeNoun,
    Delimiter,
    Specifier,
    Support,
)
from modelcc.languages.xbar.kinds import (
    AdjectivalComplement,
    AdverbialComplement,
    Clausal,
    Clause,
    Descriptive,
    Minor,
    NominalComplement,
    PrepositionalComplement,
    VerbalComplement,
    WordGroup,
)
from modelcc.languages.xbar.words import (
    Adjective,
    Adverb,
    Auxiliary,
    Constituent,
    Determiner,
    FunctionWord,
    Interjection,
    Noun,
    Particle,
    Preposition,
    Punctuation,
    Subordinator,
    Verb,
)


class Fragment(Element, Constituent):
    """A complement without a verb, in the place of a clause: "Great food"."""

    HEAD = "complement"
    complement: NominalComplement | Descriptive | Minor | Punctuation


class Nominalization(Element, Constituent):
    """Anything else in the place of a nominal: from "here", "what she said" is true."""

    HEAD = "complement"
    complement: Clausal | Descriptive | Minor


class Stray(Element, Constituent):
    """A piece that found no place in its sentence. It is the last resort."""

    HEAD = "complement"
    complement: Clausal | Fragment


class Sentence(Element, Constituent, kw_only=True):
    """A clause, a bare predicate or a fragment, with the punctuation that ends it."""

    HEAD = "clause"
    clause: Clausal | Fragment
    strays: list[Stray] = field(factory=list)
    closing: list[Punctuation] = field(factory=list)


class SimpleClause(Clause, kw_only=True):
    HEAD = "predicate"
    modifiers: list[BeforeHead | Delimiter] = field(factory=list)
    subject: NominalComplement | Nominalization
    predicate: VerbalComplement


class SmallClause(Clause, kw_only=True):
    """A subject whose predicate does not start with a verb: is "it true", for "her to go"."""

    HEAD = "predicate"
    modifiers: list[BeforeHead | Delimiter] = field(factory=list)
    subject: NominalComplement | Nominalization
    predicate: Clause | Fragment


class SubordinateClause(Clause, kw_only=True):
    HEAD = "clause"
    modifiers: list[BeforeHead | Delimiter] = field(factory=list)
    subordinator: Subordinator | Preposition | WordGroup
    clause: Clausal | Fragment


class InfinitiveClause(Clause, kw_only=True):
    """A predicate with a marker: "how to see it"."""

    HEAD = "predicate"
    modifiers: list[BeforeHead | Delimiter] = field(factory=list)
    marker: Particle
    predicate: VerbalComplement | Fragment


class NominalPhrase(NominalComplement, kw_only=True):
    HEAD = "noun"
    modifiers: list[BeforeNoun | Delimiter] = field(factory=list)
    noun: Noun
    complements: list[AfterNoun | Delimiter] = field(factory=list)

    @property
    def determiner(self) -> Determiner | None:
        """The last one, if there are several: all "the" time."""
        found = [each.complement for each in self.modifiers if isinstance(each, Specifier)]
        return found[-1] if found else None


class VerbalPhrase(VerbalComplement, kw_only=True):
    """Auxiliaries stand anywhere among the modifiers: "has never really seen"."""

    HEAD = "verb"
    modifiers: list[BeforeHead | Delimiter] = field(factory=list)
    verb: Verb | Auxiliary
    complements: list[AfterHead | Delimiter] = field(factory=list)

    @property
    def verbs(self) -> list[Auxiliary | Verb]:
        """The auxiliaries before the verb, and the verb."""
        return [*_auxiliaries(self.modifiers), self.verb]


class CopularPhrase(VerbalComplement, kw_only=True):
    """Its head is what is said of the subject: has been "a doctor"."""

    HEAD = "predicative"
    modifiers: list[BeforeHead | Delimiter] = field(factory=list)
    copula: Auxiliary
    predicative: NominalComplement | Descriptive | Clausal | Minor

    @property
    def verbs(self) -> list[Auxiliary | Verb]:
        return [*_auxiliaries(self.modifiers), self.copula]


def _auxiliaries(modifiers: list[BeforeHead | Delimiter]) -> list[Auxiliary]:
    return [each.complement for each in modifiers if isinstance(each, Support)]


class AdjectivalPhrase(AdjectivalComplement, kw_only=True):
    HEAD = "adjective"
    modifiers: list[BeforeHead | Delimiter] = field(factory=list)
    adjective: Adjective
    complements: list[AfterHead | Delimiter] = field(factory=list)


class AdverbialPhrase(AdverbialComplement, kw_only=True):
    HEAD = "adverb"
    modifiers: list[BeforeHead | Delimiter] = field(factory=list)
    adverb: Adverb | Interjection
    complements: list[AfterHead | Delimiter] = field(factory=list)


class PrepositionalPhrase(PrepositionalComplement, kw_only=True):
    HEAD = "head"
    modifiers: list[BeforeHead | Delimiter] = field(factory=list)
    preposition: Preposition | WordGroup
    head: NominalComplement | Nominalization


class Locution(WordGroup, kw_only=True):
    """As in: "because of", "each other"."""

    HEAD = "word"
    modifiers: list[BeforeHead | Delimiter] = field(factory=list)
    word: FunctionWord | Determiner | Punctuation
    complements: Annotated[list[AfterHead | Delimiter], repeat(min=1)]


class ModifiedWord(WordGroup, kw_only=True):
    """As in: "almost all"."""

    HEAD = "word"
    modifiers: Annotated[list[BeforeHead | Delimiter], repeat(min=1)]
    word: FunctionWord | Determiner | Punctuation
