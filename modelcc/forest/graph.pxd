cimport cython
from libc.stdint cimport int64_t
from modelcc.components cimport Components
from modelcc.forest.store cimport Store, compare
from modelcc.memory cimport Block, new_block

@cython.final
cdef class Graph:
    cdef readonly Store store
    cdef readonly int size, link_count
    cdef readonly bint is_cyclic
    cdef int* nodes    # The store's node for each vertex.
    cdef int* offsets  # Where each vertex's arcs start.
    cdef int* arcs     # Two for each link: the vertices of its predecessor and of its child.
    cdef int* links    # The store's link for each pair of arcs.
    cdef int* _vertices  # For each node of the store, 1 + its vertex, or 0.
    cdef int _mapped
    cdef Components components
    cdef Block _nodes, _offsets, _arcs, _links, _map
    cdef dict _placed
    cdef list _positions
    cdef object _budget

    cpdef int vertex_of(self, int node) noexcept
    cdef int _vertex(self, int node) except -1
    cdef int _visit(self, int vertex) except -1
    @cython.locals(copy=int)
    cdef int _placed_at(self, int node, int offset) except -1
    cdef bint is_cycle(self, int component) noexcept
    cdef bint _improve(self, int vertex) noexcept
