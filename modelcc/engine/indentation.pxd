cimport cython
from modelcc.engine.characters cimport Characters

cdef int _OPENS, _NEXT_ITEM, _ENDS, _CLOSES, _STAYS_EMPTY

@cython.locals(column=int, own=int)
cdef int verdict(int guard, Characters text, int owner, int start) noexcept
@cython.locals(start=int)
cdef int _column_if_first(Characters text, int offset) noexcept
@cython.locals(width=int, start=int)
cdef int _indent(Characters text, int offset) noexcept
cdef bint _is_blank(Characters text, int offset) noexcept
