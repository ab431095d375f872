"""The files that a command line names: reading them, and checking where output is to go."""

import sys
from collections.abc import Iterator
from pathlib import Path

import modelcc
from modelcc.cli.failures import fail
from modelcc.files import decode, read_text
from modelcc.text import BYTE_ORDER_MARK, LINE_END


def read_input(path: str | None, encoding: str, has_many: bool) -> str:
    """A file, or with `None` standard input. One that `has_many` inputs may be of any length.

    Raises:
        ParseError: It is not text of this encoding.
        LimitError: It is too long for one input.
    """
    try:
        if path is None:
            return decode(sys.stdin.buffer.read(), encoding)
        limits = modelcc.Limits(length=None) if has_many else modelcc.Limits()
        return read_text(path, encoding, limits)
    except OSError as error:
        fail(f"cannot read {path or 'standard input'}: {error.strerror}")
    except (LookupError, UnicodeError):
        fail(f"there is no encoding called {encoding!r}")
    except modelcc.ParseError as error:
        error.path = path
        raise


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Those that are not blank. Where files were joined, any may start with a byte order mark."""
    lines = (line.removeprefix(BYTE_ORDER_MARK) for line in LINE_END.split(text))
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def check_output(output: Path, *inputs: Path | None) -> None:
    """Before the work, which may be long."""
    if output.is_dir():
        fail(f"cannot write {output}: it is a directory")
    if not output.parent.is_dir():
        fail(f"cannot write {output}: there is no directory {output.parent}")
    if output.exists() and any(path and path.exists() and output.samefile(path) for path in inputs):
        fail(f"--output would overwrite {output}, which is an input")
