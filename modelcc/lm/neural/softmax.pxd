cimport cython
from libc.math cimport exp, log
from libc.math cimport sqrtf as sqrt
from libc.stdint cimport int64_t

@cython.final
cdef class Softmax:
    cdef float[::1] weights, squares
    cdef const int64_t[:, ::1] starts
    cdef const int64_t[::1] widths, outcomes
    cdef double[::1] shares

    @cython.locals(k=int64_t, top=double, score=double, total=double)
    cdef double _predict(self, Py_ssize_t example) noexcept
    @cython.locals(k=int64_t, gradient=float)
    cdef void _descend(self, int64_t start, int64_t width, float rate) noexcept
