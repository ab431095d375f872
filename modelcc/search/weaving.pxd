cimport cython
from libc.stdint cimport int64_t
from modelcc.forest.graph cimport Graph
from modelcc.forest.store cimport Store

@cython.final
cdef class Weaver:
    cdef Graph graph
    cdef Store store
    cdef object budget
    cdef dict _additions
    cdef list _spans, _variants
    cdef readonly dict bindings
    cdef int _work

    @cython.locals(variants=dict)
    cpdef int weave(self) except -2
    cdef bint _changes(self, int vertex) except -1
    @cython.locals(bit=int64_t, covered=int64_t)
    cdef int64_t _covered(self, int node) except -1
    @cython.locals(
        preds=dict, children=dict, first=int64_t, second=int64_t, added=int64_t, mask=int64_t,
        needed=int64_t, served=int64_t, pred=int, child=int, cost=double, node=int,
    )
    cdef int _follow(self, int vertex, int index, dict variants, int64_t covered) except -1
