cimport cython
from modelcc.derive.moves cimport Move, Moves, Options
from modelcc.derive.places cimport Frontier, Place
from modelcc.derive.slots cimport Form, Slots

cdef int _EMPTY, _BARE, _BRACKETED, _ANYHOW

@cython.final
cdef class Derivation:
    cdef readonly Py_ssize_t tokens
    cdef readonly list steps
    cdef readonly object value
    cdef readonly bint is_added

@cython.locals(new=Derivation)
cdef Derivation _derivation(Py_ssize_t tokens, list steps, object value)
cdef Derivation _shorter(Derivation best, Derivation other)
cdef Derivation _through(Move move, Derivation inner, object value)

cdef class Deriver:
    cdef readonly object grammar, misfit
    cdef readonly set bracket_classes
    cdef Moves _moves
    cdef set _keywords
    cdef object _root, _budget
    cdef Py_ssize_t _rounds
    cdef bint _brackets_all, _has_trees


    @cython.locals(slots=Slots)
    cpdef object derive(self, object root, object budget)
    cdef object _search(self, int rule, object value, int manner)
    cdef object _text(self, object edge, object value, object owner)
    cpdef object spelling(self, object terminal, object token, object value, object owner)

cpdef bint is_same(object read, object value) except -1
