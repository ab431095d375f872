"""Railroad diagrams: their pieces, and a sheet with one for each rule."""

import html
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import railroad

from modelcc.collector import collector_paused
from modelcc.render import dot
from modelcc.text import printable, shorten

Track: TypeAlias = Any
"""A `railroad.DiagramItem`. That package declares no types."""

_WIDEST_ROW, _HEADING, _MARGIN = 820, 24, 16

# Every selector names the sheet, since a style inside an SVG also applies to the page around it.
_STYLE = f"""
.modelcc-rails path {{ stroke: {dot.FAINT}; stroke-width: 1.5; fill: none }}
.modelcc-rails text {{ font: 14px monospace; fill: {dot.INK}; text-anchor: middle }}
.modelcc-rails text.comment {{ font: 11px monospace; fill: {dot.FAINT} }}
.modelcc-rails text.rule {{ font: bold 14px sans-serif; text-anchor: start }}
.modelcc-rails tspan {{ font: 12px sans-serif; fill: {dot.FAINT} }}
.modelcc-rails g rect {{ stroke: {dot.LINE}; fill: {dot.BLUE} }}
.modelcc-rails .terminal rect {{ fill: {dot.YELLOW} }}
.modelcc-rails .pattern rect {{ fill: #e4f5e6 }}
.modelcc-rails rect.group-box {{ stroke: #c3cbd4; stroke-dasharray: 3 3; fill: none }}
"""


class Rule(NamedTuple):
    name: str
    track: Track
    remark: str = ""


class Name(railroad.NonTerminal):  # type: ignore[misc]
    """A box that stands for a rule."""

    def __init__(self, rule: str) -> None:
        super().__init__(_label(rule))
        self.rule = rule
        _fitted(self)


def names_in(track: Track) -> list[str]:
    """The rules that it uses, each once."""
    items: list[Track] = []
    track.walk(items.append)
    return list(dict.fromkeys(item.rule for item in items if isinstance(item, Name)))


def literal(text: str) -> Track:
    return _fitted(railroad.Terminal(_label(text)))


def pattern(text: str) -> Track:
    return _fitted(railroad.Terminal(_label(text), cls="pattern"))


def comment(text: str) -> Track:
    return railroad.Comment(_label(text))


def _label(text: str) -> str:
    return printable(shorten(text))


def _fitted(box: Track) -> Track:
    """The library counts characters, but those of East Asian scripts take two places."""
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in box.text)
    box.width += wide * railroad.CHAR_WIDTH
    return box


def group(track: Track, label: str) -> Track:
    return railroad.Group(track, comment(label))


def optional(track: Track) -> Track:
    return railroad.Optional(track)


def loop(track: Track, back: Sequence[Track] = ()) -> Track:
    """The way back is travelled from right to left."""
    return railroad.OneOrMore(track, sequence(back[::-1]))


def choice(tracks: Sequence[Track]) -> Track:
    return railroad.Choice(0, *tracks) if len(tracks) > 1 else sequence(tracks)


def sequence(tracks: Sequence[Track]) -> Track:
    """A long one goes on in the next row."""
    if len(tracks) < 2:
        return tracks[0] if tracks else railroad.Skip()
    rows: list[list[Track]] = [[]]
    for track in tracks:
        if rows[-1] and sum(item.width + 20 for item in [*rows[-1], track]) > _WIDEST_ROW:
            rows.append([])
        rows[-1].append(track)
    joined = [railroad.Sequence(*row) for row in rows]
    return railroad.Stack(*joined) if len(joined) > 1 else joined[0]


@collector_paused()
def sheet(rules: Iterable[Rule]) -> str:
    """One SVG, with the rules one under the other."""
    pieces: list[str] = []
    width, top = 0.0, 0.0
    for rule in rules:
        diagram = railroad.Diagram(rule.track).format(10, _MARGIN)
        title, remark = printable(rule.name), printable(rule.remark)
        top += _HEADING
        pieces.append(f'<text class="rule" x="{_MARGIN}" y="{top:.0f}">{html.escape(title)}')
        pieces.append(f'<tspan dx="12">{html.escape(remark)}</tspan></text>')
        diagram.attrs["y"] = f"{top:.0f}"
        diagram.writeSvg(pieces.append)
        heading_width = 10 * len(title) + 7 * len(remark) + 3 * _MARGIN
        width = max(width, float(diagram.attrs["width"]), heading_width)
        top += float(diagram.attrs["height"])
    # The library leaves ">" as it is, which XML forbids after two brackets.
    body = "".join(pieces).replace("]]>", "]]&gt;")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="modelcc-rails" width="{width:.0f}" '
        f'height="{top:.0f}" viewBox="0 0 {width:.0f} {top:.0f}"><style>{_STYLE}</style>'
        f'<rect width="100%" height="100%" fill="white"/>{body}</svg>\n'
    )
