"""The kinds of complement. Their subclasses are the phrases and the composites."""

from typing import TypeAlias

from modelcc import Element, abstract
from modelcc.languages.xbar.words import Constituent, Determiner, FunctionWord


@abstract
class Complement(Element, Constituent):
    """A phrase, a composite or a clause."""


class Clause(Complement):
    """A predicate with a subject or a marker."""


class NominalComplement(Complement):
    """What can be a subject or an object."""


class VerbalComplement(Complement):
    """What can be a predicate."""


class AdjectivalComplement(Complement):
    """What describes a noun."""


class AdverbialComplement(Complement):
    """What says how, when, where or why."""


class PrepositionalComplement(Complement):
    """A complement that a preposition introduces."""


class WordGroup(Complement):
    """A function word with dependents of its own."""


Clausal: TypeAlias = Clause | VerbalComplement
Minor: TypeAlias = FunctionWord | Determiner | WordGroup
Descriptive: TypeAlias = AdjectivalComplement | AdverbialComplement | PrepositionalComplement
