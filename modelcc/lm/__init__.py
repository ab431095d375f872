"""Language models: n-grams, models that use the parser, and mixtures of any of them."""

from modelcc.lm.corpus import Corpus, tokenize
from modelcc.lm.errors import FormatError
from modelcc.lm.mixture import Mixture
from modelcc.lm.model import LanguageModel
from modelcc.lm.ngram import NGram
from modelcc.lm.progress import reporting
from modelcc.lm.vocabulary import Vocabulary

__all__ = [
    "Corpus",
    "FormatError",
    "LanguageModel",
    "Mixture",
    "NGram",
    "Vocabulary",
    "reporting",
    "tokenize",
]
