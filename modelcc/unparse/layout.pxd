cimport cython
from modelcc.unparse.tokens cimport Token

@cython.locals(token=Token, gaps=list, starts=list, index=Py_ssize_t)
cpdef str laid_out(list tokens, object skips, bint is_tight, bint wraps)
@cython.locals(token=Token, before=Token, depth=int, gaps=list)
cdef list _gaps(list tokens, object skips, bint is_tight)
cdef bint _is_word(Token token) except -1
cdef bint _clings(Token before, Token token) except -1
@cython.locals(token=Token, width=Py_ssize_t, outermost=int, index=Py_ssize_t)
cdef _wrap(list tokens, list gaps, object skips, Py_ssize_t first, Py_ssize_t end, str indent, int nth)
cdef bint _starts_clause(Token before, Token token) except -1
