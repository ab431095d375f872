cimport cython
from modelcc.derive.deriver cimport Derivation

@cython.final
cdef class Token:
    cdef str text
    cdef int gap, depth, level
    cdef bint is_value, is_prefix, is_last, in_path, breaks, must_indent

@cython.final
cdef class _Frame:
    cdef list steps
    cdef object owner
    cdef dict lists
    cdef Py_ssize_t index, first, name_start
    cdef int level, open_list
    cdef bint leads, has_text, has_block, is_deeper

@cython.final
cdef class Writer:
    cdef readonly list tokens
    cdef readonly bint has_blocks
    cdef object _grammar, _delimiters, _qualify
    cdef list _widths, _frames
    cdef int _gap
    cdef Py_ssize_t _last_break
    cdef Token _next

    @cython.locals(frame=_Frame)
    cdef _write(self)
    @cython.locals(token=Token, is_first=bint)
    cdef _take(self, _Frame frame, object edge, object child)
    @cython.locals(inner=_Frame)
    cdef _open(self, _Frame frame, object edge, Derivation child)
    cdef bint _is_path(self, object last) except -1
    cdef bint _is_item(self, object edge) except -1
    @cython.locals(frame=_Frame)
    cdef object _owner(self)
    cdef _guard(self, _Frame frame, object guard)
    @cython.locals(token=Token)
    cdef Token _add(self, object text, bint is_value)
    cdef Token _token(self, Py_ssize_t index)
    @cython.locals(outer=_Frame)
    cdef _close(self, _Frame frame)
    cdef bint _needs_lines(self, list items) except -1
    @cython.locals(first=Token, after=Token)
    cdef _break(self, list items, bint is_preceded)
