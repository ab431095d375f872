cimport cython
from modelcc.forest.graph cimport Graph
from modelcc.forest.store cimport Store
from modelcc.memory cimport Block, new_block

cdef struct Vertex:
    int links       # How many of its links are alive.
    int uses        # How many live arcs point at it.
    int first_user  # The arcs that point at it, chained through `Pruner.next_user`.

@cython.final
cdef class Pruner:
    cdef Graph graph
    cdef Store store
    cdef readonly bint has_dropped
    cdef list _winners
    cdef Vertex* vertices
    cdef int* owners     # The vertex of each link.
    cdef int* next_user
    cdef char* dead
    cdef Block _vertices, _owners, _next_user, _dead

    @cython.locals(link=int)
    cpdef bint drop(self, list links) except -1
    cdef int _kill(self, int link, list doomed) except -1
    cdef void _count(self, int link, int change) noexcept
    @cython.locals(link=int)
    cdef list _alive(self, list links)
    cdef int _element(self, int link) noexcept
    cdef tuple _place(self, int link, int offset)
    cdef bint _root_is_readable(self) except -1
