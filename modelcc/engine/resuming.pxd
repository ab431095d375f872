cimport cython
from modelcc.engine.characters cimport Characters
from modelcc.engine.chart cimport Chart
from modelcc.engine.program cimport Program
from modelcc.engine.terminals cimport bucket_of
from modelcc.forest.store cimport Store

@cython.final
cdef class Resumer:
    cdef readonly Chart chart
    cdef Store store
    cdef readonly int first, sets

    @cython.locals(node=int)
    cpdef int reopen(self, object moves, int end, int position, bint is_lax, bint is_blind) except -1
    cpdef int go_on(self) except -2
    @cython.locals(node=int, end=int)
    cpdef list last_tokens(self, int first, int last, int count)
    @cython.locals(origin=int, symbol=int, stack=list, found=list, seen=set)
    cpdef list open_lists(self, int most)
    cdef list _last_item(self, int node)

@cython.locals(chart=Chart, start=int, found=list)
cpdef list sentence_ends(Program program, Characters text, int start, object budget)
cpdef int next_start(Program program, Characters text, int position) except -1
