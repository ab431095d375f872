cimport cython
from modelcc.memory cimport Block, new_block

@cython.final
cdef class Characters:
    cdef readonly str text
    cdef readonly int length
    cdef unsigned char* columns
    cdef Block _columns

    @cython.locals(code=Py_UCS4, columns="unsigned char*")
    cpdef int extend(self, str text) except -1

cdef int column_of(Py_UCS4 character) noexcept
