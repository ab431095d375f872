cimport cython
from libc.stdint cimport int64_t
from modelcc.forest.ranking cimport Candidate as Ranked

@cython.final
cdef class Variant:
    cdef int node, last_link
    cdef object value, key, score, fault
    cdef tuple folds, summaries
    cdef double cost

@cython.final
cdef class Queue:
    cdef int node, pushed
    cdef bint is_observed, has_one_variant
    cdef readonly object calculus, fault
    cdef readonly list variants, heap, parts
    cdef dict by_key

    cdef Variant variant(self, int index)
    cdef Candidate first(self)
    cdef int push(self, Candidate candidate) except -1

@cython.final
cdef class Candidate(Ranked):
    cdef Queue pred, child
    cdef Variant result

@cython.locals(variant=Variant)
cdef Variant new_variant(int node)
@cython.locals(candidate=Candidate)
cdef Candidate new_candidate(int link, double cost, int64_t rank, int pred_index, int child_index)
