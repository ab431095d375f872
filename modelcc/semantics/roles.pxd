cimport cython

@cython.final
cdef class Check:
    cdef readonly object hook, function
    cdef readonly bint takes_context, is_constraint, is_local

@cython.final
cdef class Role:
    cdef readonly object definition, keys, calculus
    cdef readonly tuple checks, local_checks, references, setups, summaries, members, kinds
    cdef readonly bint is_scope, is_shared
