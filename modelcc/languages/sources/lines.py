"""The lines of a downloaded file, one at a time."""

import gzip
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias, TypeVar

from modelcc import Error

File: TypeAlias = str | os.PathLike[str]
Record = TypeVar("Record")

_GZIP_MAGIC = b"\x1f\x8b"
_LONGEST_LINE = 1 << 26  # Bytes. A file without line ends must not be read whole.


class SourceError(Error):
    """A line of a lexicon source cannot be read. Lines count from 1."""

    def __init__(self, path: File, line: int, problem: str) -> None:
        super().__init__(f"{os.fspath(path)}, line {line}: {problem}")
        self.path, self.line, self.problem = os.fspath(path), line, problem


def records(paths: Iterable[File], read: Callable[[str], Iterable[Record]]) -> Iterator[Record]:
    """What `read` finds in each line that is not blank. Its `ValueError` gets file and line."""
    for path in paths:
        number = 1
        try:
            for data in _lines(path):
                if line := _decoded(data):
                    yield from read(line)
                number += 1
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            problem = f"the gzip data is cut short or damaged ({error}); download it again"
            raise SourceError(path, number, problem) from None
        except ValueError as error:
            raise SourceError(path, number, str(error)) from None


def _lines(path: File) -> Iterator[bytes]:
    with open(path, "rb") as file:
        # Browsers unpack a download and keep its name, so the name does not tell.
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MAGIC) else file
        while data := stream.readline(_LONGEST_LINE):
            yield data


def _decoded(data: bytes) -> str:
    if len(data) == _LONGEST_LINE:
        raise ValueError(f"it is over {_LONGEST_LINE >> 20} MB long; give one record a line")
    try:
        # Files that were joined with `cat` have byte order marks further down too.
        line = data.decode().removeprefix("\ufeff").rstrip(" \t\r\n")
    except UnicodeDecodeError as error:
        byte = data[error.start]
        raise ValueError(f"byte 0x{byte:02x} is not UTF-8; give UTF-8, plain or gzip") from None
    return line
