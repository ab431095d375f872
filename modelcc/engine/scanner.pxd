cimport cython
from libc.stdint cimport int64_t, uint64_t
from modelcc.engine.characters cimport Characters
from modelcc.engine.matchers cimport matches
from modelcc.engine.patterns cimport Skipper, past_line_end
from modelcc.engine.terminals cimport Pattern, Terminals, bucket_of
from modelcc.forest.store cimport Store
from modelcc.memory cimport Block, new_block

cdef struct Candidate:
    int terminal
    int skipping
    int end  # Known for a literal; -1 for a pattern, which is only run if it is expected.

cdef int64_t _SHADOWING
cdef object _TEXT

@cython.final
cdef class Scanner:
    cdef Terminals terminals
    cdef Store store
    cdef Characters text
    cdef readonly int count
    cdef readonly bint has_weights
    cdef readonly dict rejections
    cdef int skipping_count
    cdef uint64_t summary  # Of the candidates, in the form of a lookahead set's.
    cdef int* starts       # Where the next token starts, under each skipping.
    cdef Candidate* candidates
    cdef Block _starts, _candidates

    @cython.locals(skipper=Skipper, bucket=int, is_literal=bint)
    cpdef int look(self, int position) except -1
    @cython.locals(bit=uint64_t)
    cdef inline int _add_candidate(self, int terminal, int skipping, int end) except -1
    cpdef int start_of(self, int index)
    @cython.locals(pattern=Pattern, is_number=bint)
    cpdef int scan(self, int index, int origin) except -1
    cdef int _run_matcher(self, Pattern pattern, int terminal, int origin, int start) except -1
    @cython.locals(word=str)
    cdef int _add_token(
        self, Pattern pattern, int terminal, int origin, int start, int end, double cost, object value
    ) except -1
    @cython.locals(total=int64_t, points=int, first=int)
    cdef object _number(self, Pattern pattern, int start, int end)
    cdef int _reject(self, int start, str reason) except -1
