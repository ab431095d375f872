"""N-gram models conditioned on the parser's predictions, after Köhn and Baumann (2016)."""

from modelcc.lm.syntax.model import SyntaxNGram

__all__ = ["SyntaxNGram"]
