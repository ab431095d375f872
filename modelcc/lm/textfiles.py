"""Text files in UTF-8, plain or packed."""

import codecs
import io
import os
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

from modelcc.files import write_atomically
from modelcc.lm.errors import FormatError
from modelcc.packed import PACKINGS, unpacked

_FIRST_BYTES = 256


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """Unpacked, without a byte order mark, and with line feeds between the lines."""
    try:
        with unpacked(path) as file:
            data = file.read()
    except ValueError as error:
        raise FormatError(path, str(error)) from None
    # UTF-16 without a byte order mark is often valid UTF-8, and would be read letter by letter.
    if b"\0" in data[:_FIRST_BYTES]:
        raise FormatError(path, "this is UTF-16 or binary, not UTF-8 text; save it as UTF-8")
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    return data.removeprefix(codecs.BOM_UTF8)


def read_text(path: str | os.PathLike[str]) -> str:
    data = read_bytes(path)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        raise not_utf8(path, error, data.count(b"\n", 0, error.start) + 1) from None


def not_utf8(
    path: str | os.PathLike[str], error: UnicodeDecodeError, line: int | None
) -> FormatError:
    byte = error.object[error.start]
    return FormatError(path, f"this is not UTF-8 text (byte 0x{byte:02x}); save it as UTF-8", line)


def write_text(path: str | os.PathLike[str], pieces: Iterable[str]) -> None:
    """It is packed if its name ends in .xz, .gz or .bz2."""
    buffer, suffix = io.BytesIO(), Path(path).suffix.lower()
    packing = next((found for found in PACKINGS if found.suffix == suffix), None)
    with packing.module.open(buffer, "wb") if packing else nullcontext(buffer) as file:
        for piece in pieces:
            file.write(piece.encode())
    write_atomically(path, buffer.getvalue())
