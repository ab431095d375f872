"""Files that may be packed with gzip, xz or bzip2."""

import bz2
import gzip
import lzma
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from typing import Any, NamedTuple


class Packing(NamedTuple):
    name: str
    suffix: str
    magic: bytes  # A regex for its first bytes.
    module: Any


PACKINGS = (
    Packing("gzip", ".gz", rb"\x1f\x8b", gzip),
    Packing("xz", ".xz", rb"\xfd7zXZ", lzma),
    Packing("bzip2", ".bz2", rb"BZh\d(1AY&SY|\x17rE8P)", bz2),
)


@contextmanager
def unpacked(path: str | os.PathLike[str]) -> Iterator[BufferedIOBase]:
    """Opens a file for its plain bytes. Damaged compression is a `ValueError`."""
    with open(path, "rb") as file:
        # Browsers unpack a download and keep its name, so the name does not tell.
        packing = next((p for p in PACKINGS if re.match(p.magic, file.peek())), None)
        if packing is None:
            yield file
            return
        try:
            yield packing.module.open(file)
        except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
            problem = f"the {packing.name} data is cut short or damaged ({error})"
            raise ValueError(f"{problem}; download it again") from None
