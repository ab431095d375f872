cimport cython

# A source leads back to no element, so the garbage collector need not follow it.
@cython.no_gc
cdef class Located:
    cdef object _modelcc_source
    cdef int _modelcc_start, _modelcc_end

cpdef void place(Located element, object source, int start, int end) noexcept
cpdef object place_of(Located element)
cpdef object source_of(Located element)
