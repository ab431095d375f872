"""The files that training writes: compressed JSON with a version, checked as it is read."""

import json
import lzma
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from modelcc import ModelError
from modelcc.files import write_atomically

Check: TypeAlias = Callable[[Any], bool]

_LARGEST = 1e18  # No count or weight comes near it, and no sum of such numbers overflows.


class Format(NamedTuple):
    """`fields` has a check for each of a file's fields, and `remedy` says how to get a good one."""

    version: int
    fields: Mapping[str, Check]
    remedy: str

    def save(self, path: Path, content: Mapping[str, Any]) -> None:
        """Equal contents give equal files."""
        content = {"version": self.version, **content}
        text = json.dumps(content, sort_keys=True, separators=(",", ":"))
        write_atomically(path, lzma.compress(text.encode()))

    def load(self, path: Path) -> dict[str, Any]:
        """The fields. Raises `ModelError` if the file is missing, damaged or of another kind."""
        try:
            content = json.loads(lzma.decompress(Path(path).read_bytes()))
        except (OSError, ValueError, RecursionError, lzma.LZMAError) as error:
            raise self.error(path, f"it cannot be read ({error})") from None
        return self.checked(path, content)

    def checked(self, path: Path, content: object) -> dict[str, Any]:
        if not isinstance(content, dict) or "version" not in content:
            raise self.error(path, "it has no version of its format")
        if (version := content["version"]) != self.version:
            raise self.error(path, f"its format is version {version!r}, not {self.version}")
        for name, is_valid in self.fields.items():
            if not is_valid(content.get(name)):
                raise self.error(path, f"its field {name!r} is missing or malformed")
        return {name: content[name] for name in self.fields}

    def error(self, path: Path, problem: str) -> ModelError:
        return ModelError(str(path), problem, self.remedy)


def is_text(value: object) -> bool:
    return isinstance(value, str)


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < _LARGEST


def is_count(value: Any) -> bool:
    return is_number(value) and value > 0


def is_probability(value: Any) -> bool:
    return is_number(value) and 0 <= value <= 1


def list_of(items: Check) -> Check:
    return lambda value: isinstance(value, list) and all(map(items, value))


def row_of(*cells: Check) -> Check:
    """A list with one item for each check."""

    def is_row(value: object) -> bool:
        if not isinstance(value, list) or len(value) != len(cells):
            return False
        return all(is_valid(cell) for is_valid, cell in zip(cells, value, strict=True))

    return is_row


def table_of(values: Check, keys: Check = is_text) -> Check:
    def is_table(value: object) -> bool:
        return (
            isinstance(value, dict) and all(map(keys, value)) and all(map(values, value.values()))
        )

    return is_table
