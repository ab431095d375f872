cimport cython
from libc.math cimport INFINITY, exp, log, log1p
from modelcc.components cimport Components
from modelcc.memory cimport Block, new_block

cdef double log_add(double first, double second) noexcept

@cython.final
cdef class Closure:
    cdef int size, count
    cdef int* offsets
    cdef int* sources
    cdef double* logs      # Of the weights,
    cdef double* weights   # and within a cycle the weights themselves.
    cdef double* scratch
    cdef Components components
    cdef object budget
    cdef Block _offsets, _sources, _logs, _weights, _scratch

    cdef int clear(self) except -1
    cdef int add_arc(self, int source, double weight) except -1
    cdef int end_vertex(self) except -1
    cdef int prepare(self) except -1
    @cython.locals(total=double, has_cycle=bint)
    cdef int solve(self, double* values) except -1
    @cython.locals(most=double, rounds=int)
    cdef int _solve_cycle(self, double* values, int first, int last) except -1
    @cython.locals(total=double, gain=double, loop=double)
    cdef double _sweep(self, int first, int last) noexcept
