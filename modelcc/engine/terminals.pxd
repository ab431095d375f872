cimport cython
from libc.stdint cimport int64_t
from modelcc.engine.characters cimport Characters
from modelcc.engine.patterns cimport Regex, Skipper, is_word, past_line_end
from modelcc.memory cimport Block, new_block

cdef struct Terminal:
    int64_t rank
    int spelling     # Where a literal's characters start; -1 for any other terminal.
    int length
    int skipping     # For the spaces in a literal, and for the lines after a line end.
    bint whole_word
    bint needs_space
    bint is_line_break

cdef int _SPACE, _CUT_SHORT
cdef int bucket_of(Py_UCS4 character) noexcept
cdef int _folded(int code) except -1
cdef bint _is_inside_word(Characters text, int offset) noexcept

@cython.final
cdef class Pattern:
    cdef readonly object token
    cdef Regex regex
    cdef object convert, parse, weigh
    cdef frozenset keywords, shadows
    cdef bint every_length, ignore_case, tries_int, tries_float

@cython.final
cdef class Terminals:
    cdef readonly list skippers, patterns
    cdef readonly int count
    cdef bint ignore_case, has_lines
    cdef Terminal* terminals
    cdef int* characters
    cdef int* candidates  # The terminals that can start with a character, bucket by bucket.
    cdef int* buckets
    cdef Block _terminals, _characters, _candidates, _buckets

    cdef int _spell(self, int number, object literal, int at) except -1
    @cython.locals(pattern=Pattern)
    cdef object _buckets_of(self, int number, object terminal)
    @cython.locals(skipper=Skipper, code=int)
    cdef int match_fixed(self, int terminal, Characters text, int start) except -3
    @cython.locals(skipper=Skipper)
    cdef bint is_unfinished(self, int terminal, Characters text, int start) except -1
