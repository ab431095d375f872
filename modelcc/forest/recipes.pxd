cimport cython
from modelcc.memory cimport Block, new_block

cdef struct Slot:
    int field
    bint is_many

@cython.final
cdef class Recipe:
    cdef readonly object cls
    cdef readonly tuple names, containers, defaults, factories
    cdef readonly bint is_direct, has_span, converts
    cdef readonly int size
    cdef Slot* slots
    cdef Block _slots
