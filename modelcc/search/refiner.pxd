cimport cython
from libc.stdint cimport int64_t
from modelcc.forest.graph cimport Graph
from modelcc.forest.store cimport Store
from modelcc.search.variants cimport Candidate, Queue, Variant, new_candidate, new_variant
from modelcc.search.views cimport Viewer

@cython.final
cdef class Refiner:
    cdef Store store
    cdef Graph graph
    cdef Viewer viewer
    cdef object budget
    cdef bytes _varies
    cdef dict _queues
    cdef list _all
    cdef Queue _root
    cdef bint _recombines
    cdef int _tried

    @cython.locals(queue=Queue)
    cdef Queue _queue(self, int node, bint is_observed, object calculus)
    cdef Candidate _candidate(self, int link, double cost, int64_t rank, int pred, int child)
    @cython.locals(top=Queue, needed=Queue, stack=list, had=int)
    cdef bint _extend(self, Queue queue, bint to_the_end, int most) except -1
    @cython.locals(candidate=Candidate, missing=Queue, has_pred=bint)
    cdef Queue _step(self, Queue queue)
    cdef int _find_parts(self, Queue queue, Candidate candidate) except -1
    @cython.locals(pred=Variant, child=Variant)
    cdef int _weigh(self, Queue queue, Candidate candidate) except -1
    @cython.locals(variant=Variant, result=Variant)
    cdef int _attach(self, Queue queue, Candidate candidate) except -1

cdef bint _may_have(Queue queue, int index) except -1
cdef int _follow(Queue queue, Candidate candidate, Candidate following) except -1
