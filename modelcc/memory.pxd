cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.string cimport memset

@cython.final
cdef class Block:
    cdef void* data
    cdef size_t record_size
    cdef Py_ssize_t capacity

    cdef void* reserve(self, Py_ssize_t count) except NULL
    cdef void* zeroed(self, Py_ssize_t count) except NULL

@cython.locals(block=Block)
cdef Block new_block(size_t record_size)
