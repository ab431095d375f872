cimport cython
from libc.stdint cimport int64_t
from modelcc.engine.program cimport Program
from modelcc.engine.waiting cimport Waiting
from modelcc.forest.store cimport Store

@cython.final
cdef class Chains:
    cdef Program program
    cdef Waiting waiting
    cdef Store store
    cdef dict _steps
    cdef int _edge, _pred, _origin

    @cython.locals(step=int, key=int64_t)
    cdef int step_from(self, int symbol, int origin) except -2
    cdef bint _find_only_move(self, int symbol, int origin) noexcept
