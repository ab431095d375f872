"""What reading a language model's files raises."""

import os

from modelcc import Error


class FormatError(Error, ValueError):
    """A file is not what it should be. `line` counts from 1, and is None for a binary file."""

    def __init__(self, path: str | os.PathLike[str], problem: str, line: int | None = None) -> None:
        self.path = os.fspath(path)
        self.problem = problem
        self.line = line
        super().__init__(f"{self.path}{f':{line}' if line else ''}: {problem}")


class OutdatedError(Exception):
    """From `restore`: the file is sound, but something that the model relies on has changed."""
