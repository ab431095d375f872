cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from modelcc.forest.graph cimport Graph
from modelcc.forest.store cimport Store, compare
from modelcc.memory cimport Block, new_block

cdef struct Best:
    double cost
    int64_t rank
    int arc
    int node

@cython.locals(block=Block)
cpdef int without(Graph graph, object links) except -2
@cython.locals(block=Block, dropped=Block, slack=double)
cpdef int within(Graph graph, double most) except -2
@cython.locals(block=Block, is_whole=bint)
cdef int _copy(Graph graph, char* dropped) except -2
@cython.locals(block=Block)
cpdef bytes reaches(Graph graph, object elements)
@cython.locals(block=Block)
cpdef bytes ambiguous(Graph graph)
cpdef set elements_in(Graph graph)
cpdef list finishing(Graph graph, object elements)
cpdef dict token_spans(Graph graph)
@cython.locals(block=Block, cost=double, vertex=int, arc=int)
cpdef tuple cheapest(Graph graph, dict more)
