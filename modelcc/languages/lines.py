"""The lines of a data file, one at a time, whether it is plain or packed."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias, TypeVar

from modelcc import Error
from modelcc.packed import unpacked

File: TypeAlias = str | os.PathLike[str]
Record = TypeVar("Record")

_LONGEST_LINE = 1 << 26  # Bytes. A file without line ends must not be read whole.


class SourceError(Error):
    """A line of a data file cannot be read. Lines count from 1."""

    def __init__(self, path: File, line: int, problem: str) -> None:
        super().__init__(f"{os.fspath(path)}, line {line}: {problem}")
        self.path, self.line, self.problem = os.fspath(path), line, problem


def records(paths: Iterable[File], read: Callable[[str], Iterable[Record]]) -> Iterator[Record]:
    """What `read` finds in each line that is not blank. Its `ValueError` gets file and line."""
    for path in paths:
        number = 1
        try:
            with unpacked(path) as file:
                while data := file.readline(_LONGEST_LINE):
                    if line := _decoded(data):
                        yield from read(line)
                    number += 1
        except ValueError as error:
            raise SourceError(path, number, str(error)) from None


def _decoded(data: bytes) -> str:
    if len(data) == _LONGEST_LINE:
        raise ValueError(f"it is over {_LONGEST_LINE >> 20} MB long; give one record a line")
    try:
        # Files that were joined with `cat` have byte order marks further down too.
        return data.decode().removeprefix("\ufeff").rstrip(" \t\r\n")
    except UnicodeDecodeError as error:
        byte = data[error.start]
        raise ValueError(f"byte 0x{byte:02x} is not UTF-8; give UTF-8, plain, gzip or xz") from None
