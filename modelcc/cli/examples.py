"""The lines of a file of examples, as `Parser.fit` takes them."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import modelcc

Example: TypeAlias = str | tuple[str, Callable[[Any], bool]]


def example_from_json(line: str) -> Example:
    """Raises a `ValueError` that says why the line is none."""
    record = _decoded(line)
    if not isinstance(record, dict) or not isinstance(text := record.get("text"), str):
        raise ValueError('expected an object with a string as its "text"')
    if "root" not in record and len(record) > 1:
        # Otherwise a misspelt "root" would make it a plain text without a word.
        other = json.dumps(next(key for key in record if key != "text"))
        raise ValueError(f'there is {other} but no "root"; for a plain text, add "root": null')
    if (root := record.get("root")) is None:
        return text
    if not isinstance(root, dict) or "$type" not in root:
        raise ValueError('"root" has to be an object with a "$type"')
    return text, partial(_is_described, root)


def _decoded(line: str) -> object:
    try:
        return json.loads(line)
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        raise ValueError(f"column {error.colno}: this is not JSON ({problem})") from None
    except RecursionError:
        raise ValueError("this is nested too deeply") from None


def _is_described(description: dict[str, Any], root: object) -> bool:
    try:
        written = json.loads(modelcc.format_json(root))
    except RecursionError:  # The description was read, so it is not as deep as this.
        return False
    shift = _shift(description, written)
    pairs: list[tuple[Any, Any]] = [(description, written)]
    for given, found in pairs:
        if isinstance(given, dict) and isinstance(found, dict):
            span = [offset + shift for offset in found.pop("$span", ())]
            if given.get("$span", span) != span or given.keys() - found.keys() - {"$span"}:
                return False
            names = [name for name in found if name in given or not _may_go_unsaid(found[name])]
            pairs += [(given.get(name), found[name]) for name in names]
        elif isinstance(given, list) and isinstance(found, list) and len(given) == len(found):
            pairs += zip(given, found, strict=True)
        elif given != found or isinstance(given, bool) != isinstance(found, bool):
            return False
    return True


def _shift(description: object, written: object) -> int:
    """Spans count from the root's, since a sentence may have been parsed inside a passage."""
    match description, written:
        case {"$span": [int(theirs), _]}, {"$span": [int(ours), _]}:
            return theirs - ours
    return 0


def _may_go_unsaid(value: object) -> bool:
    return value is None or value is False or value == []
