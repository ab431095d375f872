"""How the members and classes of the X-bar model correspond to dependency relations."""

from collections.abc import Iterator
from functools import cache

import attrs

from modelcc.languages import xbar

RELATIONS = {
    "subject": ("nsubj", "csubj"),
    "preposition": ("case",),
    "subordinator": ("mark",),
    "copula": ("cop",),
    "conjunct": ("conj",),
    "conjunction": ("cc",),
    "punctuation": ("punct",),
    "possessor": ("nmod:poss", "det:poss"),
    "auxiliary": ("aux",),
    "object": ("obj",),
    "indirect object": ("iobj",),
    "clausal object": ("ccomp",),
    "open clause": ("xcomp",),
}
"""The roles that the grammar tells apart. A relation stands for its subtypes too."""

MEMBERS = {
    "modifiers": "dependent",
    "complements": "dependent",
    "subject": "subject",
    "preposition": "preposition",
    "subordinator": "subordinator",
    "marker": "subordinator",
    "copula": "copula",
    "others": "conjunct",
    "links": "link",
    "closing": "closing",
}
"""The table of arcs that scores each member."""

FUNCTIONS: dict[type, str] = {
    xbar.Possessor: "possessor",
    xbar.Support: "auxiliary",
    xbar.FinalSupport: "auxiliary",
    xbar.Object: "object",
    xbar.IndirectObject: "indirect object",
    xbar.InvertedSubject: "subject",
    xbar.ClausalObject: "clausal object",
    xbar.OpenClause: "open clause",
}
"""The functions that a complement's kind and place do not settle."""

RESIDUES: dict[type, tuple[str, ...]] = {
    xbar.Compound: ("possessor",),
    xbar.Premise: ("auxiliary",),
    xbar.Extent: ("object", "indirect object", "subject"),
    xbar.Circumstance: ("clausal object", "open clause", "auxiliary"),
}
"""Their rivals, each of which has any role but these."""

WORD_CLASS_OF = {tag: cls for cls, tag in reversed(xbar.TAGS.items())}
"""The most general class of each universal tag."""

COMMAS = frozenset(",;")
_STOPS = frozenset(".?!…")


def has_role(relation: str, role: str) -> bool:
    return relation in RELATIONS[role] or relation.partition(":")[0] in RELATIONS[role]


def closing_start(forms: list[str], tags: list[str]) -> int:
    """Where the punctuation that ends a sentence starts: at its first stop, if it has one."""
    found = len(forms)
    for index in range(len(forms) - 1, 0, -1):
        if tags[index] != "PUNCT":
            break
        found = index if forms[index][0] in _STOPS else found
    return found


@cache
def member_names(cls: type) -> tuple[str, ...]:
    """In the order of the text."""
    return tuple(field.name for field in attrs.fields(cls) if field.init)


def subclasses(cls: type) -> Iterator[type]:
    """It and those below it."""
    yield cls
    below: list[type] = cls.__subclasses__()
    for subclass in below:
        yield from subclasses(subclass)


def phrase_classes() -> list[type]:
    """The classes that have a head."""
    return [c for c in dict.fromkeys(subclasses(xbar.Constituent)) if getattr(c, "HEAD", "")]
