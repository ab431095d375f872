cimport cython
from libc.math cimport exp, log1p
from modelcc.forest.graph cimport Graph
from modelcc.memory cimport Block, new_block

@cython.locals(found=list)
cpdef list counts(Graph graph)
@cython.locals(block=Block, total=double, term=double)
cpdef list log_totals(Graph graph)
cdef int _solve_cycle(Graph graph, int component, double* inside) except -1
cdef double _log_weight(Graph graph, int index) noexcept
