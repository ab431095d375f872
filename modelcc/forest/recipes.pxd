cimport cython
from modelcc.memory cimport Block, new_block
from modelcc.model.located cimport Located

cdef struct Slot:
    int field
    bint is_many

@cython.final
cdef class Name(Located):
    cdef readonly list values
    cdef readonly object written

@cython.final
cdef class Recipe:
    cdef readonly object cls
    cdef readonly tuple names, containers, defaults, factories
    cdef readonly bint is_direct, is_name, has_span, converts, waits, yields_to_only_child
    cdef readonly list fields
    cdef list _arguments
    cdef readonly int size
    cdef Slot* slots
    cdef Block _slots

    cdef object call(self, dict arguments, bint is_lenient)
