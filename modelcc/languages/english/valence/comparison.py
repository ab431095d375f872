"""Sets counted frames beside those of Jurafsky's report, which are from the Brown corpus."""

import math
from collections import Counter
from collections.abc import Mapping
from statistics import mean

from modelcc import Error
from modelcc.languages.valence import FRAMES, Valence

_COLUMNS = [frame for frame in FRAMES if frame != "other"]  # The report has no column 15.
_LEAST_USES = 20  # Fewer say little about a distribution over so many frames.


def comparison(valence: Valence, report: str) -> str:
    """A Markdown table with a row for each of the report's verbs, and a summary."""
    theirs = _table(report)
    ours = {verb: _comparable(valence.frames.get(verb, {})) for verb in theirs}
    seen = [verb for verb in theirs if ours[verb].total() >= _LEAST_USES]
    if not seen:
        raise Error(f"the report has no table row for a verb with {_LEAST_USES} uses here")
    everything = _comparable({frame: sum(row.values()) for frame, row in valence.shown.items()})
    lines = ["| Verb | Brown | Here | Commonest in Brown | Commonest here | Divergence |"]
    lines += ["|---" * 6 + "|", *(_row(verb, theirs[verb], ours[verb]) for verb in theirs)]
    same = sum(_commonest(theirs[verb]) == _commonest(ours[verb]) for verb in seen)
    own = mean(_divergence(theirs[verb], ours[verb]) for verb in seen)
    general = mean(_divergence(theirs[verb], everything) for verb in seen)
    summary = (
        f"{len(seen)} verbs have {_LEAST_USES} uses here, and {same} of them the same commonest "
        f"frame. Their mean divergence is {own:.2f}, against {general:.2f} for all verbs pooled."
    )
    return "\n".join([*lines, "", summary])


def _table(report: str) -> dict[str, Counter[str]]:
    found = {}
    for line in report.removeprefix("\ufeff").splitlines():
        verb, *cells = (cell.strip() for cell in line.strip().strip("|").split("|"))
        if len(cells) == len(_COLUMNS) and all(map(str.isdecimal, cells)):
            found[verb] = _comparable(dict(zip(_COLUMNS, map(int, cells), strict=True)))
    return found


def _comparable(counts: Mapping[str, int]) -> Counter[str]:
    """The report does not say what sets its two columns of infinitives apart, so they are one."""
    found = Counter({frame: counts.get(frame, 0) for frame in _COLUMNS})
    found["inf-S"] += found.pop("inf-S PP")
    return +found


def _row(verb: str, theirs: Counter[str], ours: Counter[str]) -> str:
    cells = [verb, f"{theirs.total():,}", f"{ours.total():,}"]
    cells += [
        f"{_commonest(c)} {max(c.values()) / c.total():.0%}" if c else "" for c in (theirs, ours)
    ]
    cells.append(f"{_divergence(theirs, ours):.2f}" if theirs and ours else "")
    return f"| {' | '.join(cells)} |"


def _commonest(counts: Counter[str]) -> str:
    return counts.most_common(1)[0][0]


def _divergence(first: Counter[str], second: Counter[str]) -> float:
    """Jensen and Shannon's, in bits: 0 for equal shares, and 1 for no frame in common."""
    total = 0.0
    for one, other in [(first, second), (second, first)]:
        for frame, count in one.items():
            p, q = count / one.total(), other[frame] / other.total()
            total += p * math.log2(2 * p / (p + q)) / 2
    return total
