"""Latent semantic analysis, as a language model and as an estimator for the parser."""

from modelcc.lm.lsa.estimator import coherence
from modelcc.lm.lsa.model import LSA
from modelcc.lm.lsa.space import SemanticSpace

__all__ = ["LSA", "SemanticSpace", "coherence"]
