cimport cython
from libc.math cimport INFINITY
from modelcc.forest.store cimport Store
from modelcc.grammar.tables cimport Tables
from modelcc.memory cimport Block, new_block

cdef struct Use:
    # What an edge has to do with tables. The last four are numbers of tables, or -1.
    bint gives_head
    bint builds
    int by_arc
    int by_span
    int by_head
    int heads_allowed  # The owner's `by_head`, whose zeros rule a head out long before the end.

cdef struct Move:
    double cost
    int head

cdef int _NO_HEAD

@cython.final
cdef class TableUses:
    cdef readonly list tables
    cdef dict _numbers
    cdef Use* uses
    cdef Block _uses

@cython.final
cdef class Scoring:
    cdef TableUses plan
    cdef int size, count
    cdef int* first_word  # For each offset, the first word that ends after it,
    cdef int* last_word   # and the last one that starts before it.
    cdef Py_ssize_t* offsets  # Where each table starts in `costs`.
    cdef double* costs
    cdef int* heads       # For each node of the chart.
    cdef Move* moves
    cdef dict _token_heads
    cdef Block _first_word, _last_word, _offsets, _costs, _heads, _moves

    @cython.locals(values="double[::1]")
    cdef int _copy(self, object costs) except -1
    cdef int note(self, int node, int head) except -1
    cdef int extend(self, Store store, int edge, int pred, int child, int origin, int end) noexcept
    cdef int _move(self, int edge, int head, double cost, int start, int end) noexcept
    cpdef int word_at(self, int offset) noexcept
    cpdef int token_head(self, int start, int end) noexcept
    cpdef double cost(self, int table, int row, int column) noexcept
    cpdef double span_cost(self, int table, int start, int end) noexcept
