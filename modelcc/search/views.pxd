cimport cython
from libc.math cimport INFINITY, log
from modelcc.forest.builder cimport Builder
from modelcc.forest.recipes cimport Recipe
from modelcc.forest.store cimport Store
from modelcc.search.variants cimport Queue, Variant, new_variant
from modelcc.semantics.context cimport cost_of, new_context, run_hook
from modelcc.semantics.roles cimport Check, Role

cdef int _PASS, _BUILD

@cython.final
cdef class Viewer:
    cdef Store store
    cdef Builder builder
    cdef list roles, recipes
    cdef object inquiry, window, summaries
    cdef dict reaches, _chains
    cdef bint is_additive

    cdef Role _role(self, int number)
    cdef bint reads(self, int edge, Queue queue) except -1
    cdef bint is_read(self, int edge) except -1
    cdef bint _is_read(self, int owner, int slot) except -1
    cdef bint is_quoted(self, int node) except -1
    cdef object calculus_of(self, int edge, Queue queue)
    @cython.locals(result=Variant)
    cdef Variant view(self, Queue queue, int edge, Variant pred, Variant child)
    @cython.locals(entry=tuple)
    cdef int _read(self, Variant result, int edge, Variant pred, Variant child) except -1
    cdef int _add(self, Variant result, int owner, int slot, object value, object key) except -1
    @cython.locals(recipe=Recipe, entry=tuple)
    cdef int _build(self, Variant result, Queue queue, int edge, object calculus) except -1
    @cython.locals(check=Check, cost=double)
    cdef bint _judge(self, Variant result, Role role, object calculus, int start, int end) except -1
    cdef object _call(self, Check check, object element, int start, int end)
    cdef int _combine(self, Variant result, object calculus, int edge, Variant pred, Variant child) except -1
    cdef int _cast(self, Variant result, object calculus, Queue queue) except -1
    cdef int remember(self, Variant variant) except -1

cdef tuple _summary_of(object element, Role role)
cdef object _token_key(object value, int token)
