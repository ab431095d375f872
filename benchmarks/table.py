"""Measurements as lines of a Markdown table."""

from benchmarks.measuring import Measurement
from benchmarks.rows import Comparison

HEADER = "| Work | modelcc | Beside | Its figure | Ratio | Target | Met |\n" + "|---" * 7 + "|"


def line(comparison: Comparison, found: dict[str, Measurement]) -> str:
    ours, theirs = (
        getattr(found.get(name), comparison.measure, None)
        for name in (comparison.subject, comparison.peer)
    )
    show = _duration if comparison.measure == "time" else _megabytes
    ratio, target, met = _verdict(comparison, ours, theirs)
    cells = [
        comparison.work,
        "" if ours is None else show(ours),
        comparison.peer or "",
        "" if theirs is None else show(theirs),
        ratio,
        target,
        {True: "yes", False: "**no**", None: ""}[met],
    ]
    return f"| {' | '.join(cells)} |"


def _verdict(
    comparison: Comparison, ours: float | None, theirs: float | None
) -> tuple[str, str, bool | None]:
    ratio, target, met = "", "", None
    if comparison.at_most is not None:
        target = f"at most {comparison.at_most:g}×"
        if ours and theirs:
            ratio = f"{_rounded(ours / theirs)}× as much"
            met = ours <= comparison.at_most * theirs
        return ratio, target, met
    if ours and theirs:
        ratio = f"{_rounded(theirs / ours)}× as fast"
    if comparison.at_least is not None:
        target = f"at least {comparison.at_least:g}×"
        if ours and theirs:
            met = theirs >= comparison.at_least * ours
    elif comparison.seconds is not None:
        target = f"under {comparison.seconds:g} s"
        if ours:
            met = ours < comparison.seconds
    return ratio, target, met


def _duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{_rounded(seconds)} s"
    return f"{_rounded(seconds * 1e3)} ms" if seconds >= 1e-3 else f"{_rounded(seconds * 1e6)} µs"


def _megabytes(size: float) -> str:
    return f"{size / 1e6:.1f} MB"


def _rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"
