"""Words and constructions from files that a user has downloaded: Wiktionary and Google Books."""

from modelcc.languages.lines import SourceError
from modelcc.languages.sources.members import constructions, with_constructions
from modelcc.languages.sources.ngrams import read_ngram_tags, read_ngram_words
from modelcc.languages.sources.wiktionary import read_wiktionary
from modelcc.languages.sources.words import lexicon, with_words

__all__ = [
    "SourceError",
    "constructions",
    "lexicon",
    "read_ngram_tags",
    "read_ngram_words",
    "read_wiktionary",
    "with_constructions",
    "with_words",
]
