"""Language models: n-grams, models that use the parser, and mixtures of any of them."""

from modelcc.lm.bigrams import GoodTuringBigram, SVDBigram
from modelcc.lm.corpus import Corpus, tokenize
from modelcc.lm.errors import FormatError
from modelcc.lm.lsa import LSA, SemanticSpace, coherence
from modelcc.lm.mixture import Mixture
from modelcc.lm.model import LanguageModel
from modelcc.lm.neural import RNN, MaxEnt
from modelcc.lm.ngram import NGram
from modelcc.lm.parsing import ParserModel
from modelcc.lm.progress import reporting
from modelcc.lm.syntax import SyntaxNGram
from modelcc.lm.valence import ValenceModel
from modelcc.lm.vocabulary import Vocabulary

__all__ = [
    "LSA",
    "RNN",
    "Corpus",
    "FormatError",
    "GoodTuringBigram",
    "LanguageModel",
    "MaxEnt",
    "Mixture",
    "NGram",
    "ParserModel",
    "SVDBigram",
    "SemanticSpace",
    "SyntaxNGram",
    "ValenceModel",
    "Vocabulary",
    "coherence",
    "reporting",
    "tokenize",
]
