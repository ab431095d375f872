cimport cython
from modelcc.derive.moves cimport Move
from modelcc.derive.slots cimport Slots

cdef int _START, _FINAL

@cython.final
cdef class Call:
    cdef Py_ssize_t progress, tokens
    cdef list callers, results

@cython.final
cdef class Place:
    cdef int rule, state
    cdef Py_ssize_t progress, tokens
    cdef bint has_text
    cdef tuple read
    cdef object owed, trail
    cdef Call call

    cdef bint is_final(self) noexcept
    @cython.locals(found=list, pending=list)
    cdef list steps(self)

@cython.locals(new=Place)
cdef Place _start(int rule, tuple read, Py_ssize_t progress, object owed, Call call)
cdef Place _after(Place place, Move move, object child, Py_ssize_t tokens, object inner)
cdef Py_ssize_t _all_tokens(Place place) noexcept

@cython.final
cdef class Frontier:
    cdef Slots slots
    cdef list _heap
    cdef set _seen
    cdef dict _calls
    cdef Py_ssize_t _pushed

    @cython.locals(place=Place)
    cdef Place pop(self)
    cdef int _push(self, Place place) except -1
    cdef bint is_open(self, Place place, Move move) except -1
    @cython.locals(bit=object)
    cdef object _owed_after(self, Place place, Move move)
    cdef object value(self, Place place, Move move)
    cdef int take(self, Place place, Move move, object child, Py_ssize_t tokens) except -1
    cdef int _arrive(self, Place place, Move move) except -1
    @cython.locals(call=Call)
    cdef int enter(self, Place place, Move move) except -1
    cdef int leave(self, Place result, Call call) except -1
    cdef int _return(self, Place result, Place caller, Move move) except -1
