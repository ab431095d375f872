cimport cython
from libc.math cimport INFINITY
from modelcc.engine.agenda cimport Agenda, new_agenda
from modelcc.engine.chart cimport Chart
from modelcc.predict.forward cimport Corners

@cython.final
cdef class _Climb:
    cdef Chart chart
    cdef Corners corners
    cdef Agenda agenda
    cdef list completions, steps
    cdef dict best

    @cython.locals(known=double)
    cdef int offer(self, int state, int origin, double cost, int below, int node, int edge) except -1
    @cython.locals(origin=int, symbol=int)
    cdef int expand(self, int number, double cost) except -1

@cython.locals(climb=_Climb, first=int, last=int, cost=double, number=int)
cpdef tuple likeliest_stack(Chart chart, Corners corners, list completions, list layers)
