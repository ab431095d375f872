cimport cython
from libc.math cimport log
from modelcc.semantics.roles cimport Check

@cython.final
cdef class Context:
    cdef readonly object reference
    cdef object _source, _tree
    cdef dict _reaches
    cdef Check _check
    cdef int _start, _end, _index
    cdef bint has_looked_out, _is_void

    cpdef object _look_out(self, int reach)

@cython.locals(result=object)
cpdef object run_hook(Context context, object element)

@cython.locals(context=Context)
cpdef Context new_context(
    Check check, object source, int start, int end, dict reaches, object tree, int index, object reference
)
@cython.locals(value=double)
cpdef double cost_of(Check check, object result) except -1
