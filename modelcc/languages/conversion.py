"""Turns a dependency tree into an X-bar sentence. `dependencies` is the way back."""

from collections.abc import Container, Sequence
from functools import cache, partial
from itertools import takewhile
from typing import Any, get_type_hints

from modelcc.languages import roles, xbar
from modelcc.languages.names import names_in
from modelcc.languages.roles import has_role
from modelcc.languages.treebank import ROOT, Token, TreebankError, check_tree

_PHRASES: dict[Any, Any] = {
    xbar.Noun: xbar.NominalPhrase,
    xbar.Verb | xbar.Auxiliary: xbar.VerbalPhrase,
    xbar.Adjective: xbar.AdjectivalPhrase,
    xbar.Adverb | xbar.Interjection: xbar.AdverbialPhrase,
}
_COMPOSITES: dict[Any, tuple[Any, Any]] = {
    xbar.NominalComplement: (xbar.NominalComposite, xbar.NominalConjunct),
    xbar.VerbalComplement: (xbar.VerbalComposite, xbar.VerbalConjunct),
    xbar.AdjectivalComplement: (xbar.AdjectivalComposite, xbar.AdjectivalConjunct),
    xbar.AdverbialComplement: (xbar.AdverbialComposite, xbar.AdverbialConjunct),
    xbar.PrepositionalComplement: (xbar.PrepositionalComposite, xbar.PrepositionalConjunct),
    xbar.Clause: (xbar.CoordinateClause, xbar.ClausalConjunct),
}
_LEVELS: dict[tuple[str, str], Any] = {
    ("case", "ADP"): xbar.PrepositionalPhrase,
    ("mark", "ADP"): xbar.SubordinateClause,
    ("mark", "SCONJ"): xbar.SubordinateClause,
    ("mark", "PART"): xbar.InfinitiveClause,
    ("cop", "AUX"): xbar.CopularPhrase,
}


def to_sentence(tokens: Sequence[Token], anaphors: Container[str] = ()) -> xbar.Sentence:
    """Arcs that cross are lifted to a higher head first. `anaphors` are in lower case.

    Raises:
        TreebankError: The heads do not form a tree, or one that the model has no shape for.
    """
    check_tree(tokens)
    try:
        return _Converter(tokens, anaphors).sentence()
    except RecursionError:  # It takes over a hundred levels, which no natural sentence has.
        problem = f"the tree that starts with {tokens[0].form!r} is nested too deeply"
        raise TreebankError(problem) from None


def _lifted(heads: list[int]) -> list[int]:
    """Lifts the shortest arc that passes over a stranger, until none does."""

    def is_under(word: int, head: int) -> bool:
        while word not in (head, ROOT):
            word = heads[word]
        return word == head

    def crosses(word: int) -> bool:
        low, high = sorted((word, heads[word]))
        return not all(is_under(each, heads[word]) for each in range(low + 1, high))

    while crossing := [word for word in range(len(heads)) if crosses(word)]:
        word = min(crossing, key=lambda word: abs(heads[word] - word))
        heads[word] = heads[heads[word]]
    return heads


@cache
def _type_of(cls: type, member: str) -> Any:
    return get_type_hints(cls)[member]


def _fitted(cls: type, member: str, value: Any) -> Any:
    """The value, or the wrapper that lets it stand in a member; `None` if there is none."""
    wanted = _type_of(cls, member)
    if isinstance(value, wanted):
        return value
    for wrapper in (xbar.Fragment, xbar.Nominalization):
        if issubclass(wrapper, wanted) and isinstance(value, _type_of(wrapper, "complement")):
            return wrapper(value)
    return None


class _Converter:
    def __init__(self, tokens: Sequence[Token], anaphors: Container[str]) -> None:
        heads = _lifted([token.head for token in tokens])
        self.tokens = [token._replace(head=head) for token, head in zip(tokens, heads, strict=True)]
        self.words = {index: _word(token, anaphors) for index, token in enumerate(tokens)}
        for name in names_in(self.tokens):
            word, parts = self.words[name.head], name.parts(self.tokens)
            word.text, word.parts = " ".join(part.form for part in parts), parts
            for index in {*range(name.first, name.last + 1)} - {name.head}:
                del self.words[index]
        self.root = heads.index(ROOT)
        self.children: dict[int, list[int]] = {index: [] for index in [ROOT, *self.words]}
        for index in self.words:
            self.children[heads[index]].append(index)

    def sentence(self) -> xbar.Sentence:
        start = roles.closing_start([t.form for t in self.tokens], [t.tag for t in self.tokens])
        own, closing = self.children[self.root], list[Any]()
        last = len(self.tokens) - 1
        while last >= max(start, self.root + 1) and own[-1:] == [last] and not self.children[last]:
            closing.insert(0, self.words[own.pop()])
            last -= 1
        clause = _fitted(xbar.Sentence, "clause", self._complement(self.root))
        return xbar.Sentence(clause=clause, closing=closing)

    def _has_role(self, index: int, role: str) -> bool:
        return has_role(self.tokens[index].relation, role)

    def _complement(self, index: int) -> Any:
        """Builds a word's levels from the inside out."""
        word, children = self.words[index], self.children[index]
        before = [child for child in children if child < index]
        after, conjuncts, shared = children[len(before) :], list[Any](), list[int]()
        if any(isinstance(word, kind) for kind in _PHRASES):
            is_conjunct = partial(self._has_role, role="conjunct")
            own = [*takewhile(lambda child: not is_conjunct(child), after)]
            joined = [*takewhile(is_conjunct, after[len(own) :])]
            after, shared = own, after[len(own) + len(joined) :]
            conjuncts = [self._conjunct(child) for child in joined]
        found = self._phrase(word, self._modifiers(before), after)
        while before:
            if conjuncts and not self._is_alike_further_out(before, conjuncts[0][1], found):
                found, conjuncts = self._composite(found, conjuncts, shared), []
            key = before.pop()
            found = self._level(key, found, self._modifiers(before))
        return self._composite(found, conjuncts, shared) if conjuncts else found

    def _is_alike_further_out(self, before: list[int], conjunct: Any, first: Any) -> bool:
        """Whether the coordination is of a level further out, where the conjuncts are alike."""
        kind = next((kind for kind in _COMPOSITES if isinstance(conjunct, kind)), None)
        outer = [level for level in map(self._level_class, before) if level]
        is_further = kind is not None and any(issubclass(level, kind) for level in outer)
        return is_further and not isinstance(first, kind or ())

    def _level_class(self, index: int) -> Any:
        token = self.tokens[index]
        if self._has_role(index, "subject") and token.tag != "PUNCT":
            return xbar.SimpleClause
        level = _LEVELS.get((token.relation, token.tag))
        is_bare = level in (xbar.InfinitiveClause, xbar.CopularPhrase)
        return None if is_bare and self.children[index] else level

    def _modifiers(self, before: list[int]) -> list[int]:
        """Takes from the end of the list all that comes after the next level's own word."""
        count = len([*takewhile(lambda child: not self._level_class(child), reversed(before))])
        return [before.pop() for _ in range(count)][::-1]

    def _phrase(self, word: xbar.Word, before: list[int], after: list[int]) -> Any:
        is_noun = isinstance(word, xbar.Noun)
        members: dict[str, Any] = {
            "modifiers": self._dependents(before, xbar.BeforeNoun if is_noun else xbar.BeforeHead),
            "complements": self._dependents(after, xbar.AfterNoun if is_noun else xbar.AfterHead),
        }
        for kind, cls in _PHRASES.items():
            if isinstance(word, kind):
                return cls(**members, **{cls.HEAD: word})
        group: Any = word
        if after:
            return xbar.Locution(word=group, **members)
        return xbar.ModifiedWord(modifiers=members["modifiers"], word=group) if before else word

    def _level(self, key: int, inner: Any, before: list[int]) -> Any:
        cls = self._level_class(key)
        if _fitted(cls, cls.HEAD, inner) is None and cls is xbar.SimpleClause:
            cls = xbar.SmallClause
        member = roles.member_names(cls)[1]
        value = self.words[key] if cls is xbar.CopularPhrase else self._complement(key)
        members = {member: _fitted(cls, member, value), cls.HEAD: _fitted(cls, cls.HEAD, inner)}
        if any(each is None for each in members.values()):
            raise TreebankError(f"{self.tokens[key].form!r} cannot open a {cls.__name__} here")
        return cls(modifiers=self._dependents(before, xbar.BeforeHead), **members)

    def _conjunct(self, index: int) -> tuple[list[xbar.Word], Any]:
        children, links = self.children[index], []
        while children and children[0] < index and self._is_link(children[0]):
            links.append(self.words[children.pop(0)])
        return links, self._complement(index)

    def _is_link(self, index: int) -> bool:
        form, tag, _, relation, *_ = self.tokens[index]
        is_comma = tag == "PUNCT" and form in roles.COMMAS
        return (is_comma or (tag, relation) == ("CCONJ", "cc")) and not self.children[index]

    def _composite(self, first: Any, conjuncts: list[Any], shared: list[int]) -> Any:
        kind = next(kind for kind in _COMPOSITES if isinstance(first, kind))
        cls, alike = _COMPOSITES[kind]
        others = [
            (alike if isinstance(each, kind) else xbar.UnlikeConjunct)(links=links, complement=each)
            for links, each in conjuncts
        ]
        family = xbar.AfterNoun if kind is xbar.NominalComplement else xbar.AfterHead
        return cls(first=first, others=others, complements=self._dependents(shared, family))

    def _dependents(self, indices: list[int], family: type) -> list[Any]:
        return [self._dependent(index, family) for index in indices]

    def _dependent(self, index: int, family: type) -> Any:
        phrase = self._complement(index)
        options: list[Any] = [xbar.Delimiter, *family.__subclasses__()]
        for cls in sorted(options, key=lambda cls: cls not in roles.FUNCTIONS):
            wanted = _type_of(cls, "complement")
            is_bare = wanted is xbar.Auxiliary and not self.children[index]
            value = self.words[index] if is_bare else phrase
            has_its_role = cls not in roles.FUNCTIONS or self._has_role(index, roles.FUNCTIONS[cls])
            if has_its_role and isinstance(value, wanted):
                return cls(value)
        raise TreebankError(f"{self.tokens[index].form!r} has no function here")


def _word(token: Token, anaphors: Container[str]) -> xbar.Word:
    cls = roles.WORD_CLASS_OF.get(token.tag, xbar.Residual)
    if cls is xbar.Pronoun and token.form.lower() not in anaphors:
        cls = xbar.IndependentPronoun
    word = cls(token.form)
    word.label = token.relation
    return word
