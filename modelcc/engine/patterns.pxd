cimport cython
from modelcc.memory cimport Block, new_block

cdef int column_of(Py_UCS4 character) noexcept
cdef bint is_word(Py_UCS4 character) noexcept

@cython.final
cdef class Regex:
    cdef object pattern
    cdef bint exact
    cdef int* table  # A row for each state; entries are row offsets, negated where they accept.
    cdef Block _table

    cpdef bint can_start(self, int column) noexcept
    cpdef int match(self, str text, int start, int limit) except -2
    cpdef list every_end(self, str text, int start)

@cython.final
cdef class Skipper:
    cdef list regexes
    cdef bint keeps_lines
    cdef char* opens  # For each column, whether anything to skip can start with it.
    cdef Block _opens

    @cython.locals(regex=Regex)
    cpdef int skip(self, str text, int position) except -1
    cpdef int blank_lines(self, str text, int position) except -1

cdef int _line_limit(str text, int position) noexcept
@cython.locals(is_pair=bint)
cdef int past_line_end(str text, int position) noexcept
