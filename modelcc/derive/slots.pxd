cimport cython

@cython.final
cdef class Slots:
    cdef list values
    cdef object owed

    cdef fill(self, object slot, object values, bint may_skip)

@cython.final
cdef class _Field:
    cdef object name, default, absent, single
    cdef dict lists
    cdef bint is_optional

    cdef put(self, object value, Slots slots)
    cdef bint _is_absent(self, object value) except -1

@cython.final
cdef class Form:
    cdef readonly object cls
    cdef readonly bint is_bracket
    cdef object _label
    cdef int _size
    cdef list _fields

    @cython.locals(field=_Field)
    cdef Slots slots(self, object value)
    @cython.locals(field=_Field)
    cdef Slots filled(self, list values)

cdef object kind_of(object value)
