# cython: boundscheck=False, wraparound=False
"""A text as one byte per character, which the scanner reads several times faster than a `str`."""

import cython

if not cython.compiled:
    from modelcc.memory import new_block


def column_of(character: str) -> int:
    """The column of a regex table for a character, with `re`'s own idea of digit, word, space."""
    if ord(character) < 128:
        return ord(character)
    if character.isalnum():
        return 128 if character.isdecimal() else 129
    return 130 if character.isspace() else 131


class Characters:
    """`columns` has each character's column, and a 0 after the last."""

    def __init__(self, text: str) -> None:
        self._columns, self.length = new_block(1), 0
        self.extend(text)

    def extend(self, text: str) -> int:
        """Takes a text that starts with the one so far."""
        first, self.text, self.length = self.length, text, len(text)
        columns = cython.cast("unsigned char*", self._columns.reserve(self.length + 1))
        self.columns = columns
        for index in range(first, self.length):
            code = text[index]
            columns[index] = ord(code) if ord(code) < 128 else column_of(code)
        columns[self.length] = 0
        return 0
