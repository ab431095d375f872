"""What `modelcc parse` finds in each input, and how it is written."""

import json
from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import Any, NamedTuple

import modelcc
from modelcc.languages.treebank import Tree, format_conllu


class Format(StrEnum):
    TREE = "tree"
    JSON = "json"
    CONLLU = "conllu"
    DOT = "dot"
    SVG = "svg"
    HTML = "html"


PICTURES = (Format.DOT, Format.SVG, Format.HTML)


class Result(NamedTuple):
    """A reading's root, or several for a natural sentence that was too long for one.

    `tree` gives their dependencies, and `scores` are those of a ranked `reading` of a `forest`, of
    whose readings a page shows the `top`.
    """

    roots: list[Any]
    tree: Callable[[list[Any]], Tree] | None = None
    scores: dict[str, Any] | None = None
    reading: Any = None
    forest: Any = None
    top: int = 0


def ranked(
    forest: modelcc.Forest[Any], top: int, tree: Callable[[list[Any]], Tree] | None = None
) -> Iterator[Result]:
    has_sum = True
    for rank, reading in enumerate(forest.top(top), 1):
        try:
            confidence = reading.confidence if has_sum else None
        except (modelcc.DivergenceError, modelcc.LimitError):
            confidence, has_sum = None, False
        scores = {
            "rank": rank,
            "probability": reading.probability,
            "log_probability": reading.log_probability,
            "confidence": confidence,
        }
        yield Result([reading.root], tree, scores, reading, forest)


def numbered(text: str, format: Format, number: int) -> str:
    """Only the process that prints knows a result's number."""
    if format is not Format.CONLLU:
        return text
    return text.replace("sent_id = 0", f"sent_id = {number}", 1)


def written(result: Result, format: Format) -> str:
    roots, tree, scores, reading, forest, top = result
    match format:
        case Format.HTML:
            return str(forest.to_html(top))
        case Format.DOT:
            return str(reading.to_dot()) if reading else modelcc.format_dot(roots)
        case Format.SVG:
            return str(reading.to_svg()) if reading else modelcc.format_svg(roots)
        case Format.CONLLU:
            assert tree is not None
            return format_conllu(tree(roots), [("sent_id", 0), *(scores or {}).items()])
        case Format.JSON:
            text = "\n".join(map(modelcc.format_json, roots))
            return text if scores is None else f'{json.dumps(scores)[:-1]}, "root": {text}}}'
    text = modelcc.format_tree(roots)
    return text if scores is None else f"{_heading(scores)}\n{text}"


def _heading(scores: dict[str, Any]) -> str:
    share = "" if scores["confidence"] is None else f", confidence {scores['confidence']:.3g}"
    chance = f"probability {scores['probability']:.4g} (log {scores['log_probability']:.2f})"
    return f"# {scores['rank']}: {chance}{share}"
