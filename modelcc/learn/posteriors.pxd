cimport cython
from libc.math cimport exp
from modelcc.forest.graph cimport Graph
from modelcc.memory cimport Block, new_block

@cython.locals(flow_block=Block, share_block=Block, edges=dict, tokens=dict, uses=double)
cpdef tuple expected_uses(Graph graph, list inside)
@cython.locals(flow=double, moved=double)
cdef double _pass_down(Graph graph, int component, double* shares, double* flows, double* totals) noexcept
