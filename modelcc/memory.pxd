cimport cython
from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.string cimport memcpy, memset

cdef bint _HAS_HUGE_PAGES
cdef Py_ssize_t _HUGE_PAGE

@cython.final
@cython.no_gc
cdef class Block:
    cdef void* data
    cdef object _mapping  # Owns the memory of a large block.
    cdef Py_ssize_t record_size
    cdef Py_ssize_t capacity

    cdef void* reserve(self, Py_ssize_t count) except NULL
    cdef Py_ssize_t _map(self, Py_ssize_t size) except -1
    cdef void* zeroed(self, Py_ssize_t count) except NULL

@cython.locals(block=Block)
cdef Block new_block(size_t record_size)
