cimport cython
from libc.stdint cimport int64_t
from modelcc.forest.store cimport compare
from modelcc.memory cimport Block, new_block

cdef struct Entry:
    double cost
    int64_t rank
    int key
    int node

@cython.final
cdef class Agenda:
    cdef int size
    cdef Entry* entries  # A binary heap: the first is the one to take next.
    cdef Block _entries

    cdef int push(self, int key, double cost, int64_t rank, int node) except -1
    cdef int pop(self) noexcept
    cdef inline bint _precedes(self, int first, int second) noexcept
    cdef inline void _swap(self, int first, int second) noexcept

@cython.locals(agenda=Agenda)
cdef Agenda new_agenda()
