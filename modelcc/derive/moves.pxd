cimport cython
from modelcc.components cimport unions_over_reachable
from modelcc.derive.slots cimport Form, kind_of

@cython.final
cdef class Move:
    cdef object edge, ahead
    cdef int target, symbol, slot
    cdef bint consumes, reads_rule, reads_nothing, may_call, may_yield

@cython.final
cdef class Options:
    cdef list passes, builds

@cython.final
cdef class Moves:
    cdef readonly list forms
    cdef tuple _rules, _blueprints
    cdef dict _helpers
    cdef list _options, _automata

    @cython.locals(known=dict)
    cdef Options options(self, int rule, object value)
    @cython.locals(known=dict)
    cdef Options brackets(self, int rule)
    @cython.locals(known=dict)
    cdef dict automaton(self, int rule, int element, bint is_called)
