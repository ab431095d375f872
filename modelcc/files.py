"""Reading a user's file as text, and writing one safely."""

import os

from modelcc.errors import ParseError
from modelcc.limits import Budget, Limits
from modelcc.text import Source, Span

_MOST_BYTES_PER_CHARACTER = 4


def read_text(path: str | os.PathLike[str], encoding: str, limits: Limits) -> str:
    """Line ends stay as they are, so that offsets count the file's own characters."""
    with open(path, "rb") as file:
        Budget(limits).check_length(os.fstat(file.fileno()).st_size // _MOST_BYTES_PER_CHARACTER)
        return decode(file.read(), encoding)


def decode(data: bytes, encoding: str) -> str:
    """Raises a `ParseError` at the first byte that is not of the encoding."""
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        offset = len(data[: error.start].decode(encoding, errors="replace"))
        source = Source(data[: error.start + 256].decode(encoding, errors="replace"))
        problem = (
            f"this is not {encoding} text (byte 0x{data[error.start]:02x}); "
            f"save it as {encoding}, or give its encoding"
        )
        raise ParseError(Span(source, offset, offset), problem) from None


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Whatever interrupts it, the file has either its old content or all of the new."""
    target = os.path.realpath(path)
    draft = f"{target}.{os.urandom(4).hex()}.part"
    try:
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(target):
            os.chmod(draft, os.stat(target).st_mode)
        os.replace(draft, target)
    except OSError as error:  # The draft's name would mean nothing to the user.
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if os.path.exists(draft):
            os.remove(draft)
