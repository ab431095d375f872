"""The factors that make up a reading's score."""

from modelcc.semantics.factors import Factor
from modelcc.text import printable, shorten


class Explanation(list[Factor]):
    """A list of factors that prints as a table."""

    def __str__(self) -> str:
        width = max((len(factor.source) for factor in self), default=0)
        first = max([10, *(len(_shown(factor.probability)) for factor in self)])
        return "\n".join(
            f"{_shown(value):<{first}} {source:<{width}}  {printable(shorten(span.text))}".rstrip()
            for value, source, span in self
        )


def _shown(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, int | float) else printable(str(value))
