cimport cython
from modelcc.derive.moves cimport Move
from modelcc.derive.slots cimport Slots

cdef int _START, _FINAL

@cython.final
cdef class Place:
    cdef int rule, state
    cdef Py_ssize_t tokens
    cdef bint has_text
    cdef tuple read, calls
    cdef object owed, trail

    cdef bint is_final(self) noexcept
    @cython.locals(found=list)
    cdef list steps(self)

@cython.locals(new=Place)
cdef Place _start(int rule, Slots slots)
@cython.locals(new=Place)
cdef Place _after(Place place, int state, object step)

@cython.final
cdef class Frontier:
    cdef Slots slots
    cdef list _heap
    cdef set _seen
    cdef Py_ssize_t _pushed

    @cython.locals(place=Place)
    cdef Place pop(self)
    cdef int _push(self, Place place) except -1
    @cython.locals(bit=object)
    cdef object owed_after(self, Place place, Move move)
    cdef bint is_open(self, Place place, Move move) except -1
    cdef object value(self, Place place, Move move)
    cdef int take(self, Place place, Move move, object child, Py_ssize_t tokens) except -1
    cdef int enter(self, Place place, Move move) except -1
    @cython.locals(move=Move)
    cdef int leave(self, Place place) except -1
