cimport cython
from modelcc.engine.characters cimport Characters
from modelcc.engine.terminals cimport Terminals
from modelcc.forest.store cimport Store
from modelcc.grammar.tables cimport Tables
from modelcc.memory cimport Block, new_block

cdef struct Silent:
    int anywhere  # The node that reaches a state without text, or -1,
    int at_end    # and the one for the end of the input.

@cython.final
cdef class Program:
    cdef readonly Tables tables
    cdef readonly Terminals terminals
    cdef readonly Store empties
    cdef readonly dict silent_nodes
    cdef readonly int outer_skipping
    cdef readonly bint skips_blank_lines
    cdef Silent* silent
    cdef Block _silent

    cpdef int start_of(self, Characters text) except -1
