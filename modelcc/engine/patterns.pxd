cimport cython
from modelcc.engine.characters cimport Characters
from modelcc.memory cimport Block, new_block

cdef int _LINE_FEED, _CARRIAGE_RETURN

@cython.final
cdef class Regex:
    cdef object pattern
    cdef int exact_below  # The columns for which the table alone gives `re`'s match.
    cdef int* table  # A row for each state; entries are row offsets, negated where they accept.
    cdef Block _table

    cpdef bint can_start(self, int column) noexcept
    @cython.locals(row=int, end=int, following=int)
    cpdef int match(self, Characters text, int start, int limit) except -2
    cdef int _match_by_re(self, Characters text, int start, int limit) except -2
    @cython.locals(row=int)
    cpdef bint is_unfinished(self, Characters text, int start) except -1
    @cython.locals(is_exact=bint)
    cpdef list every_end(self, Characters text, int start)

@cython.final
cdef class Skipper:
    cdef list regexes
    cdef Regex first
    cdef bint keeps_lines
    cdef char* opens  # For each column, whether anything to skip can start with it.
    cdef Block _opens

    cpdef int skip(self, Characters text, int position) except -1
    @cython.locals(regex=Regex)
    cdef int _match_others(self, Characters text, int position, int limit) except -2
    @cython.locals(regex=Regex)
    cpdef bint is_unfinished(self, Characters text, int start) except -1
    cpdef int blank_lines(self, Characters text, int position) except -1

cdef bint is_word(int column) noexcept
cdef int _line_limit(Characters text, int position) noexcept
@cython.locals(is_return=bint)
cdef int past_line_end(Characters text, int position) noexcept
