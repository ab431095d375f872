cimport cython
from modelcc.memory cimport Block, new_block

cdef struct Entry:
    int element  # An index into `Grammar.elements`.
    int parent   # -1 for the root.
    int size     # How many elements it is, with those inside it.
    int start
    int end

@cython.final
cdef class Outline:
    cdef readonly list elements, waiting
    cdef readonly int count
    cdef Entry* entries
    cdef Block _entries

    cdef int add(self, object element, int number, int first, int start, int end) except -1
    cdef int forget(self, int first) except -1
    cpdef int close(self) except -1
    cpdef tuple entry(self, int index)
    cpdef bint contains(self, int outer, int inner) noexcept
    cpdef list children_first(self)
