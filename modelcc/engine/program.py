"""All that the engine works out from a grammar before it sees a text. It never changes."""

import cython

from modelcc.forest.empties import find_empties
from modelcc.grammar.data import Grammar

if not cython.compiled:
    from modelcc.engine.characters import Characters
    from modelcc.engine.terminals import Terminals
    from modelcc.grammar.tables import Tables
    from modelcc.memory import new_block


class Program:
    def __init__(self, grammar: Grammar) -> None:
        self.tables = Tables(grammar)
        self.terminals = Terminals(grammar)
        self.outer_skipping = grammar.outer_skipping
        self.skips_blank_lines = self.terminals.has_lines and not self.tables.starts_with_line_break
        self.empties, anywhere, at_end = find_empties(self.tables)
        self.silent_nodes = anywhere
        self._silent = new_block(cython.sizeof("Silent"))
        self.silent = cython.cast("Silent*", self._silent.reserve(self.tables.state_count))
        for state in range(self.tables.state_count):
            self.silent[state].anywhere = anywhere.get(state, -1)
            self.silent[state].at_end = at_end.get(state, -1)

    def skip(self, text: Characters, position: int) -> int:
        """Past what is skipped outside the root."""
        return min(self.terminals.skippers[self.outer_skipping].skip(text, position), text.length)

    def start_of(self, text: Characters) -> int:
        """Where reading starts: after a byte order mark, and blank lines if lines matter."""
        start = 1 if text.length and text.text[0] == "\ufeff" else 0
        if self.skips_blank_lines:
            return self.terminals.skippers[self.outer_skipping].blank_lines(text, start)
        return start
