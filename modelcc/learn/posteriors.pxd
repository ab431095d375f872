cimport cython
from libc.math cimport exp
from modelcc.forest.graph cimport Graph
from modelcc.memory cimport Block, new_block

cpdef tuple expected_uses(Graph graph, list inside, object budget)
@cython.locals(parts=double)
cdef int _share_out(Graph graph, list inside, double* shares) except -1
@cython.locals(edges=dict, tokens=dict, uses=double)
cdef tuple _uses(Graph graph, double* shares, double* totals)
@cython.locals(flow=double, moved=double)
cdef double _pass_down(Graph graph, int component, double* shares, double* flows, double* totals) noexcept
