cimport cython
from modelcc.forest.recipes cimport Name

@cython.final
cdef class Scope:
    cdef readonly Scope outer
    cdef readonly dict names, instances, shared
    cdef readonly bint is_reopened
    cdef readonly int owner

    @cython.locals(known=Scope, scope=Scope)
    cpdef Scope reopened(self, Scope outer, int owner)
    @cython.locals(known=Scope)
    cpdef Scope share(self, object keys, object key, int owner)
    @cython.locals(table=dict, found=list)
    cpdef list declare(self, object keys, object key, int target)

@cython.final
cdef class Resolver:
    cdef readonly Scope top
    cdef readonly dict scopes
    cdef readonly list elements, known
    cdef readonly tuple missing
    cdef public int failures

    cpdef object target(self, int target)
    @cython.locals(found=list)
    cpdef list find(self, Name name, Scope scope)
    @cython.locals(found=list, table=dict)
    cdef list _named(self, Name name, Scope scope)
    cpdef list inside(self, Name name, Scope scope)
    @cython.locals(found=list)
    cdef list _follow(self, list parts, Scope scope)

cpdef list parts_of(Name name)
cpdef object key_of(object keys, list values)
cpdef object declared_key(object keys, object element)
cpdef object comparable(object value)
