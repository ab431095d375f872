"""NumPy's .npz archive of plain arrays, one of which is a JSON header. Nothing is unpickled."""

import io
import json
import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modelcc.files import write_atomically
from modelcc.lm.errors import FormatError

Arrays = Mapping[str, NDArray[Any]]

_HEADER = "header"


def write(
    path: str | os.PathLike[str], header: Mapping[str, Any], arrays: Arrays, *, packed: bool = False
) -> None:
    encoded = np.frombuffer(json.dumps(header).encode(), np.uint8)
    members: dict[str, Any] = {_HEADER: encoded, **arrays}
    save = np.savez_compressed if packed else np.savez
    save(buffer := io.BytesIO(), **members)
    write_atomically(path, buffer.getvalue())


def read(path: str | os.PathLike[str], what: str) -> tuple[dict[str, Any], Arrays]:
    """The header, and arrays of finite real numbers. `what` names the content in messages."""
    with open(path, "rb") as file:
        if file.read(2) != b"PK":
            raise FormatError(path, f"this is not a saved {what}")
        with _decoding(path, "the file is cut short or damaged"):
            archive = zipfile.ZipFile(file)
        if f"{_HEADER}.npy" not in archive.namelist():
            raise FormatError(path, f"this is not a saved {what}")
        arrays = {}
        for member in archive.namelist():
            name = member.removesuffix(".npy")
            with _decoding(path, f"the array {name!r} cannot be read"):
                arrays[name] = _array(archive, member)
    with _decoding(path, "the header cannot be read"):
        return {**json.loads(arrays.pop(_HEADER).tobytes())}, arrays


@contextmanager
def checking(path: str | os.PathLike[str], place: str) -> Iterator[None]:
    """Within it, whatever the content of a file fails with becomes a `FormatError`."""
    try:
        yield
    except FormatError:
        raise
    except KeyError as error:
        raise FormatError(path, f"{place} is damaged: it lacks {error}") from error
    except (ValueError, TypeError, IndexError, OverflowError) as error:
        raise FormatError(path, f"{place} is damaged: {error}") from error


@contextmanager
def _decoding(path: str | os.PathLike[str], problem: str) -> Iterator[None]:
    try:
        yield
    # One flipped bit can make zipfile, its decompressors or NumPy raise nearly anything.
    except Exception as error:
        raise FormatError(path, f"{problem} ({error})") from error


def _array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    with archive.open(name) as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
        # Only at the member's end is its checksum compared, and `np.load` may stop before that.
        if member.read(1):
            raise ValueError("it is longer than its shape")
    if array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        raise ValueError("it holds something other than finite numbers")
    return array
