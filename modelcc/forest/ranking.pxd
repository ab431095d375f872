cimport cython
from libc.stdint cimport int64_t
from modelcc.forest.store cimport Store, compare

cdef class Candidate:
    cdef double cost
    cdef int64_t rank
    cdef int number, link, pred_index, child_index
    cdef bint is_exact

    @cython.final
    cdef bint precedes(self, Candidate other) noexcept

@cython.final
cdef class _Queue:
    cdef list found, heap
    cdef Candidate last
    cdef int pushed

@cython.final
cdef class Ranking:
    cdef Store store
    cdef readonly dict sources
    cdef dict _queues
    cdef int _floor

    @cython.locals(queue=_Queue, last=Candidate, wanted=int)
    cpdef int derivation(self, int node, int index, object budget) except -2
    @cython.locals(queue=_Queue)
    cdef int _known(self, int node, int index) except -3
    @cython.locals(queue=_Queue)
    cdef _Queue _queue(self, int node)
    @cython.locals(candidate=Candidate)
    cdef int _push(self, _Queue queue, int link, int pred_index, int child_index) except -1
    @cython.locals(last=Candidate)
    cdef int _advance(self, int node, _Queue queue) except -1
