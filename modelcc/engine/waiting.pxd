cimport cython
from libc.stdint cimport uint64_t
from modelcc.grammar.tables cimport Tables
from modelcc.memory cimport Block, new_block

cdef struct Waiter:
    int symbol
    int edge
    int node

cdef struct Shelf:
    int first    # An origin's waiters run from here to the next origin's first.
    int mask     # If not 0, they are sorted by `symbol & mask`,
    int buckets  # and the offsets of the groups start here.

@cython.final
cdef class Waiting:
    cdef Tables tables
    cdef int count, origin_count, bucket_count, words
    cdef Waiter* waiters
    cdef Shelf* shelves
    cdef int* buckets
    cdef uint64_t* predicted  # `words` words for each origin.
    cdef Block _waiters, _shelves, _buckets, _predicted

    cdef int add(self, int symbol, int edge, int node) except -1
    cdef int close(self) except -1
    cdef int _sort(self, int origin) except -1
    cpdef bint predicts(self, int origin, int symbol) noexcept
    cdef int first(self, int origin, int symbol) noexcept
    cdef int last(self, int origin, int symbol) noexcept
