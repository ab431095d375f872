cimport cython
from cpython.object cimport PyObject_GenericSetAttr
from libc.math cimport INFINITY
from modelcc.forest.outline cimport Outline
from modelcc.forest.recipes cimport Name
from modelcc.semantics.context cimport Context, cost_of, new_context, run_hook
from modelcc.semantics.roles cimport Check, Role
from modelcc.semantics.scopes cimport Resolver, Scope, declared_key

@cython.final
cdef class Site:
    cdef readonly int owner, position, chosen
    cdef readonly object member, fault
    cdef readonly tuple checks
    cdef readonly Name name
    cdef readonly list candidates
    cdef list items

@cython.final
cdef class Tally:
    cdef readonly double cost
    cdef readonly object fault
    cdef readonly list factors

@cython.final
cdef class Draft:
    cdef readonly object root
    cdef readonly Outline outline
    cdef readonly Resolver resolver
    cdef readonly list sites, clashes, roles, scope_of
    cdef public dict reaches
    cdef public bint skips_local
    cdef object window, _source, _graph
    cdef int _offset
    cdef bint is_additive, _is_final
    cdef list _identities

    @cython.locals(role=Role, scope=Scope, inner=Scope, rivals=list)
    cdef int _declare(self) except -1
    @cython.locals(role=Role)
    cdef int _find_sites(self) except -1
    @cython.locals(site=Site, items=list)
    cdef int _add_sites(self, int owner, object member, tuple checks) except -1
    @cython.locals(site=Site)
    cdef Site _site(self, int owner, object member, tuple checks, Name name, list items, int position)
    cpdef int assign(self, Site site, int target) except -1
    cpdef int put(self, Site site, object value) except -1
    @cython.locals(site=Site)
    cpdef object first_fault(self)
    @cython.locals(site=Site)
    cpdef bint is_settled(self) except -1
    @cython.locals(site=Site, tally=Tally, index=int)
    cpdef Tally judge_all(self, bint explains)
    @cython.locals(check=Check)
    cpdef bint judge_site(self, Site site, Tally tally) except -1
    @cython.locals(role=Role, check=Check)
    cpdef bint judge(self, int index, Tally tally) except -1
    @cython.locals(role=Role)
    cpdef bint has_calls(self, int index) except -1
    cdef bint _is_due(self, Check check) except -1
    @cython.locals(context=Context, cost=double)
    cdef bint _call(self, Check check, int index, object reference, Tally tally) except -1
    cdef Context _context(self, Check check, int index, dict reaches, object reference)
    @cython.locals(role=Role, index=int)
    cpdef int set_up(self) except -1
