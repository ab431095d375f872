cimport cython
from libc.math cimport INFINITY, exp, log
from modelcc.engine.chart cimport Chart
from modelcc.engine.waiting cimport Waiting
from modelcc.forest.store cimport Store
from modelcc.grammar.tables cimport Tables
from modelcc.memory cimport Block, new_block
from modelcc.predict.closures cimport Closure, log_add

cdef struct Sum:
    double inside
    int next   # The next node of its set with the same origin that others can build on,
    int local  # and its number among those.

@cython.final
cdef class Corners:
    cdef Tables tables
    cdef double* onward  # For each edge, the logarithm of its weight and of all that can follow.
    cdef int* owners     # The symbol of each state's rule.
    cdef list empties
    cdef double log_total
    cdef object closure_arcs
    cdef Block _onward, _owners

    cdef list _arcs(self, int symbol, dict silent)
    @cython.locals(closure=Closure)
    cdef Closure closure(self, object budget)

@cython.final
cdef class Forward:
    cdef Corners corners
    cdef Store store
    cdef Waiting waiting
    cdef Tables tables
    cdef Closure left_corners, units
    cdef Sum* sums
    cdef double* steps
    cdef double* expectations
    cdef double* values
    cdef int step_count, origin_count
    cdef Block _sums, _steps, _expectations, _values

    @cython.locals(heads=dict, origin=int, head=int)
    cpdef int add_set(self, int first, int last) except -1
    cdef int _add_leo_steps(self) except -1
    @cython.locals(count=int)
    cdef int _add_origin_group(self, int head, int first) except -1
    @cython.locals(most=double, total=double, term=double, unit=int, is_silent=bint)
    cdef double _inside(self, int node, int first, bint has_units) except? 1e300
    cdef inline bint _is_built_on(self, int node) noexcept
    @cython.locals(row="double*", most=double, weight=double)
    cdef int _expect(self, int origin) except -1
    cpdef double expectation(self, int origin, int symbol) noexcept
