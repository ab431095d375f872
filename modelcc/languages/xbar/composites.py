"""Coordinations. The first conjunct is the head, and each later one brings its conjunction."""

from typing import Annotated, Any

from attrs import field

from modelcc import Element, abstract, repeat
from modelcc.languages.xbar.functions import AfterHead, AfterNoun, Delimiter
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
)
from modelcc.languages.xbar.phrases import (
    AdjectivalPhrase,
    AdverbialPhrase,
    CopularPhrase,
    InfinitiveClause,
    NominalPhrase,
    PrepositionalPhrase,
    SimpleClause,
    SmallClause,
    SubordinateClause,
    VerbalPhrase,
)
from modelcc.languages.xbar.words import Conjunction, Constituent, Punctuation


@abstract
class Conjunct(Element, Constituent, kw_only=True):
    """A conjunct after the first, with the comma and the conjunction before it."""

    HEAD = "complement"
    links: list[Punctuation | Conjunction] = field(factory=list)
    complement: NominalComplement | Clausal | Descriptive | Minor


class UnlikeConjunct(Conjunct):
    """One of any kind: she is "rich and a doctor"."""


@abstract
class Composite(Element, Constituent):
    """Each subclass has a `first` conjunct, `others`, and the `complements` that follow them."""

    HEAD = "first"

    @property
    def conjuncts(self: Any) -> list[Any]:
        return [self.first, *(other.complement for other in self.others)]


class NominalConjunct(Conjunct, kw_only=True):
    complement: NominalComplement


class NominalComposite(NominalComplement, Composite, kw_only=True):
    first: NominalPhrase
    others: Annotated[list[NominalConjunct | UnlikeConjunct], repeat(min=1)]
    complements: list[AfterNoun | Delimiter] = field(factory=list)


class VerbalConjunct(Conjunct, kw_only=True):
    complement: VerbalComplement


class VerbalComposite(VerbalComplement, Composite, kw_only=True):
    first: VerbalPhrase | CopularPhrase
    others: Annotated[list[VerbalConjunct | UnlikeConjunct], repeat(min=1)]
    complements: list[AfterHead | Delimiter] = field(factory=list)


class AdjectivalConjunct(Conjunct, kw_only=True):
    complement: AdjectivalComplement


class AdjectivalComposite(AdjectivalComplement, Composite, kw_only=True):
    first: AdjectivalPhrase
    others: Annotated[list[AdjectivalConjunct | UnlikeConjunct], repeat(min=1)]
    complements: list[AfterHead | Delimiter] = field(factory=list)


class AdverbialConjunct(Conjunct, kw_only=True):
    complement: AdverbialComplement


class AdverbialComposite(AdverbialComplement, Composite, kw_only=True):
    first: AdverbialPhrase
    others: Annotated[list[AdverbialConjunct | UnlikeConjunct], repeat(min=1)]
    complements: list[AfterHead | Delimiter] = field(factory=list)


class PrepositionalConjunct(Conjunct, kw_only=True):
    complement: PrepositionalComplement


class PrepositionalComposite(PrepositionalComplement, Composite, kw_only=True):
    first: PrepositionalPhrase
    others: Annotated[list[PrepositionalConjunct | UnlikeConjunct], repeat(min=1)]
    complements: list[AfterHead | Delimiter] = field(factory=list)


class ClausalConjunct(Conjunct, kw_only=True):
    complement: Clause


class CoordinateClause(Clause, Composite, kw_only=True):
    first: SimpleClause | SmallClause | SubordinateClause | InfinitiveClause
    others: Annotated[list[ClausalConjunct | UnlikeConjunct], repeat(min=1)]
    complements: list[AfterHead | Delimiter] = field(factory=list)
