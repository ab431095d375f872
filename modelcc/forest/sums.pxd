cimport cython
from libc.math cimport exp, log1p
from modelcc.forest.graph cimport Graph
from modelcc.memory cimport Block, new_block

@cython.locals(counts=list)
cpdef object count(Graph graph)
@cython.locals(block=Block, total=double, term=double)
cpdef double log_total(Graph graph) except? -1
cdef int _solve_cycle(Graph graph, int component, double* inside) except -1
cdef double _log_weight(Graph graph, int index) noexcept
