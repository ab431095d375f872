"""A personal pronoun as subject agrees with its verb: "they have", and not "they has"."""

from typing import Any

from modelcc import Syntax, constraint, summary, unread
from modelcc.languages import xbar
from modelcc.languages.english import spelling

_IS_THIRD_SINGULAR = {"he": True, "she": True, "i": False, "we": False, "they": False}
_NEEDS_THIRD_SINGULAR = {"is": True, "has": True, "does": True, "am": False, "are": False}

_READ = {
    (xbar.SimpleClause, "subject"),
    (xbar.SimpleClause, "auxiliary"),
    (xbar.SimpleClause, "predicate"),
    (xbar.NominalPhrase, "noun"),
    (xbar.VerbalPhrase, "auxiliaries"),
    (xbar.VerbalPhrase, "verb"),
}


def person(subject: xbar.NominalComplement) -> bool | None:
    """Whether it is the third person singular; `None` unless a pronoun settles that."""
    if isinstance(subject, xbar.NominalPhrase) and isinstance(subject.noun, xbar.Pronoun):
        return _IS_THIRD_SINGULAR.get(subject.noun.text.lower())
    return None


def wanted_person(predicate: xbar.VerbalComplement) -> bool | None:
    return _wanted_by(predicate.verbs[0]) if isinstance(predicate, xbar.VerbalPhrase) else None


def _wanted_by(verb: xbar.Word) -> bool | None:
    return _NEEDS_THIRD_SINGULAR.get(spelling.normalize(verb.text).lower())


def agrees(clause: xbar.SimpleClause) -> bool:
    wanted = _wanted_by(clause.auxiliary) if clause.auxiliary else wanted_person(clause.predicate)
    given = clause.subject and person(clause.subject)
    return wanted is None or given is None or wanted == given


def syntax() -> Syntax:
    """The summaries keep the check polynomial. Their promises are for `agrees` alone."""
    found: Syntax = {
        xbar.SimpleClause: [constraint(agrees)],
        xbar.NominalComplement: [summary(person, only_for=[agrees])],
        xbar.VerbalComplement: [summary(wanted_person, only_for=[agrees])],
        (xbar.Pronoun, "antecedent"): [unread(only_for=[agrees])],
    }
    classes: list[Any] = [xbar.SimpleClause, xbar.NominalComplement, xbar.VerbalComplement]
    for cls in classes:
        classes += cls.__subclasses__()
        places = [(cls, field.name) for field in cls.__attrs_attrs__]
        found |= {place: [unread(only_for=[agrees])] for place in places if place not in _READ}
    return found
