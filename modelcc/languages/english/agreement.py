"""A personal pronoun as subject agrees with its verb: "they have", and not "they has"."""

from collections.abc import Iterable

from modelcc import Syntax, constraint, summary, unread
from modelcc.languages import roles, xbar

_IS_THIRD_SINGULAR = {"he": True, "she": True, "i": False, "we": False, "they": False}
_NEEDS_THIRD_SINGULAR = {"is": True, "has": True, "does": True, "am": False, "are": False}

_READ = {
    (xbar.SimpleClause, "subject"),
    (xbar.SimpleClause, "predicate"),
    (xbar.NominalPhrase, "noun"),
    (xbar.VerbalPhrase, "modifiers"),
    (xbar.VerbalPhrase, "verb"),
    (xbar.CopularPhrase, "modifiers"),
    (xbar.CopularPhrase, "copula"),
    (xbar.Support, "complement"),
}


def person(subject: object) -> bool | None:
    """Whether it is the third person singular; `None` unless a pronoun settles that."""
    if isinstance(subject, xbar.NominalPhrase) and isinstance(subject.noun, xbar.Pronoun):
        return _IS_THIRD_SINGULAR.get(subject.noun.text.lower())
    return None


def wanted_person(element: object) -> bool | None:
    """What the first verb that settles it asks of its subject."""
    if isinstance(element, xbar.Support):
        return _wanted_by([element.complement])
    if isinstance(element, xbar.VerbalPhrase | xbar.CopularPhrase):
        return _wanted_by(element.verbs)
    return None


def _wanted_by(verbs: Iterable[xbar.Word]) -> bool | None:
    wishes = (_NEEDS_THIRD_SINGULAR.get(verb.text.lower()) for verb in verbs)
    return next((wish for wish in wishes if wish is not None), None)


def agrees(clause: xbar.SimpleClause) -> bool:
    given = person(clause.subject)
    return given is None or wanted_person(clause.predicate) in (None, given)


def syntax() -> Syntax:
    """The summaries keep the check polynomial. Their promises are for `agrees` alone."""
    summaries = {
        xbar.NominalComplement: person,
        xbar.Nominalization: person,
        xbar.VerbalComplement: wanted_person,
        xbar.BeforeHead: wanted_person,
        xbar.Delimiter: wanted_person,
    }
    found: Syntax = {cls: [summary(f, only_for=[agrees])] for cls, f in summaries.items()}
    found[xbar.SimpleClause] = [constraint(agrees)]
    found[xbar.Pronoun, "antecedent"] = [unread(only_for=[agrees])]
    for base in [xbar.SimpleClause, *summaries]:
        # A promise on the family's own member would pass to `Support`, whose member is read.
        for cls in (each for each in roles.subclasses(base) if each is not xbar.BeforeHead):
            places = [(cls, name) for name in roles.member_names(cls)]
            found |= {place: [unread(only_for=[agrees])] for place in places if place not in _READ}
    return found
