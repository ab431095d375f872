cimport cython
from modelcc.memory cimport Block, new_block

@cython.final
cdef class Components:
    cdef readonly int count
    cdef int* order   # The vertices, component by component.
    cdef int* starts  # Where each component starts in `order`, and where the last one ends.
    cdef Block _order, _starts

    cdef int find(self, int size, int* offsets, int* targets) except -1

cdef struct Vertex:
    int number  # In order of discovery, from 1.
    int low  # FINISHED once its component is known.
    int next_arc
    int caller

@cython.locals(starts="int*", targets="int*", components=Components)
cpdef list unions_over_reachable(list values, list successors)

cdef int FINISHED
