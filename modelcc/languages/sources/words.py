"""Puts a source's words, with universal tags, into a language's parser."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import attrs

from modelcc import Lexicon, Match, Matcher, ModelError, Syntax, pattern
from modelcc.languages import roles, xbar
from modelcc.languages.language import Language
from modelcc.lexicon import checked_entries

Words: TypeAlias = Mapping[str, Mapping[str, float]]

# Tags that the sources do not tell apart as a treebank does. Google's has no auxiliaries or names,
# and its subordinators are ADP, where Wiktionary's are conjunctions.
_GROUPS = [
    ("NOUN", "PROPN"),
    ("VERB", "AUX"),
    ("ADP", "SCONJ", "CCONJ", "PART"),
    ("DET", "PRON"),
    ("PUNCT", "SYM"),
    ("X", "INTJ"),
]
_GROUP_OF = {tag: tag for tag in xbar.TAGS.values()} | {t: g[0] for g in _GROUPS for t in g}
_TAG_OF = {cls.__name__: tag for cls, tag in xbar.TAGS.items()}


def with_words(syntax: Syntax, words: Words, *, floor: float = 0.05) -> Syntax:
    """A copy of a language's syntax, in which the source has a say on each of its words' tags.

    A token's probability is multiplied by the source's weight for its tag, over that for the
    word's commonest tag. The tokens and the tags on offer stay those of the syntax.

    Args:
        floor: The least factor, which a tag that the source lacks gets.
    """
    if not 0 < floor <= 1:
        raise ModelError("with_words", f"floor is {floor!r}", "give more than 0 and at most 1")
    _check_words(words)
    found = dict(syntax)
    for cls in filter(syntax.__contains__, xbar.WORD_CLASSES):
        group = _GROUP_OF[xbar.TAGS[cls]]
        found[cls] = [_weighted(each, words, group, floor) for each in syntax[cls]]
    return found


def _weighted(annotation: Any, words: Words, group: str, floor: float) -> Any:
    if isinstance(annotation, pattern) and callable(annotation.source):
        return pattern(_Weighted(annotation.source, words, group, floor))
    return annotation


@attrs.frozen(eq=False, repr=False)
class _Weighted:
    matcher: Matcher
    words: Words
    group: str
    floor: float

    def __call__(self, text: str, start: int) -> Iterator[Match]:
        for match in self.matcher(text, start):
            word = " ".join(text[start : match.end].split())
            weights = _by_group(self.words.get(word) or self.words.get(word.lower(), {}))
            best = max(weights.values(), default=0)
            factor = max(weights.get(self.group, 0) / best, self.floor) if best else 1
            yield match._replace(probability=match.probability * factor)


def _by_group(counts: Mapping[str, float]) -> dict[str, float]:
    found: dict[str, float] = {}
    for tag, count in counts.items():
        found[_GROUP_OF[tag]] = found.get(_GROUP_OF[tag], 0) + count
    return found


def lexicon(language: Language, words: Words, *, tokenized: bool = False) -> Lexicon:
    """The language's counted words and the source's, for `syntax(scorer=False, lexicon=...)`.

    A source with more occurrences than the treebank is scaled down to as many.
    """
    _check_words(words)
    counted = language.parameters().words
    scale = min(_total(counted) / max(_total(words), 1), 1)
    regex = language.word(tokenized)
    entries = {word: dict(counts) for word, counts in counted.items()}
    for word, counts in words.items():
        if word.strip() and not regex.sub("", word).strip():
            row = entries.setdefault(word, {})
            known = counted.get(word) or counted.get(word.lower(), {})
            for tag, count in counts.items():
                for name, share in _classes(word, tag, known, language).items():
                    row[name] = row.get(name, 0) + scale * count * share
    return language.lexicon(entries, tokenized, scale)


def _classes(
    word: str, tag: str, known: Mapping[str, float], language: Language
) -> dict[str, float]:
    """How a tag's count is shared among word classes: as in the treebank, if it has the word."""
    alike = {name: n for name, n in known.items() if _GROUP_OF[_TAG_OF[name]] == _GROUP_OF[tag]}
    if alike and not (word[0].isupper() and _GROUP_OF[tag] == "NOUN"):
        return {name: count / sum(alike.values()) for name, count in alike.items()}
    if tag == "PRON" and word.lower() not in language.anaphors:
        return {xbar.IndependentPronoun.__name__: 1}
    if tag == "NOUN" and word[0].isupper():  # German capitalises both kinds, so neither is sure.
        return {xbar.CommonNoun.__name__: 0.5, xbar.ProperNoun.__name__: 0.5}
    return {roles.WORD_CLASS_OF[tag].__name__: 1}


def _total(words: Words) -> float:
    return sum(sum(counts.values()) for counts in words.values())


def _check_words(words: Words) -> None:
    for word, counts in checked_entries(words):
        for tag in sorted(counts.keys() - _GROUP_OF.keys()):
            hint = f"use one of {', '.join(sorted(_GROUP_OF))}"
            raise ModelError("words", f"{word!r} has the unknown tag {tag!r}", hint)
