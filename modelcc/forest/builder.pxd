cimport cython
from cpython.object cimport PyObject_GenericSetAttr
from modelcc.forest.outline cimport Outline
from modelcc.forest.recipes cimport Name, Recipe
from modelcc.forest.store cimport Store
from modelcc.memory cimport Block, new_block
from modelcc.model.located cimport Located, place

cdef struct Frame:
    int node    # The rule's final node.
    int element # -1 if its values are spliced into the frame below.
    int base    # Where its values start on the stack.
    int first   # How many elements the outline had when it was entered.
    int before  # Where the token before it ends.
    int slot    # Its slot in the frame below,
    int resume  # and the node with which that one goes on.

cdef object _MISSING
cdef int _PASS

@cython.final
cdef class Builder:
    cdef Store store
    cdef Outline outline
    cdef bint is_lenient
    cdef dict containers
    cdef list recipes, converters, values, fields
    cdef object source, budget
    cdef int offset, size, depth
    cdef int* slots
    cdef Frame* frames
    cdef Block _slots, _frames

    cpdef object build(self, int root, Outline outline=*)
    cpdef object value(self, int edge, int token)
    cdef inline int _first_link(self, int node) except -1
    cpdef dict sketch(self, Recipe recipe, object reads)
    cdef inline int push(self, object value, int slot) except -1
    cdef int _enter(self, int node, int slot, int resume, int at) except -1
    @cython.locals(recipe=Recipe)
    cdef int _leave(self) except -1
    cdef object make(self, Recipe recipe, int base, int start, int end)
    cdef inline object _field(self, Recipe recipe, int field)
    @cython.locals(name=Name)
    cdef object _name(self, Recipe recipe)
    @cython.locals(items=list)
    cdef int _gather(self, Recipe recipe, int base) except -1
    @cython.locals(cls=type)
    cdef object _construct(self, Recipe recipe)
