"""The ARPA text format for backoff n-gram models."""

from modelcc.lm.arpa.reading import read
from modelcc.lm.arpa.writing import write

__all__ = ["read", "write"]
