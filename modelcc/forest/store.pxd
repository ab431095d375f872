cimport cython
from libc.stdint cimport int64_t
from modelcc.grammar.tables cimport Edge, Tables
from modelcc.memory cimport Block, new_block

cdef struct Node:
    double cost   # Of the best derivation: the negative logarithm of its probability.
    int64_t rank  # Breaks ties: -(words read as literals) in the high half, elements in the low.
    int state     # For a token, -2 - terminal.
    int origin    # -1 if it is empty.
    int end       # -1 if it is empty and has no place yet.
    int link      # The first and best link; for a token, the index of its value.

cdef struct Link:
    double extra  # Its cost beyond its edge's, from table estimators and hooks.
    int edge      # -1 for a Leo link that is still folded; its `pred` is then a `LeoStep`.
    int pred      # The item that was advanced; node 0 if there is none.
    int child     # What it was advanced over; node 0 if nothing.
    int next

cdef struct Origin:
    int after     # Where the previous token ends,
    int start     # and where the next one starts.

cdef struct LeoStep:
    double cost   # From this step up to the top of its chain.
    int64_t rank
    int edge
    int pred
    int origin    # Of the node that this step completes.
    int up        # The next step, or -1.
    int top

@cython.final
cdef class Store:
    cdef readonly Tables tables
    cdef readonly list values
    cdef readonly int node_count, link_count
    cdef readonly bint keeps_all, has_merges
    cdef int origin_count, step_count
    cdef Node* nodes
    cdef Link* links
    cdef Origin* origins
    cdef LeoStep* steps
    cdef Block _nodes, _links, _origins, _steps
    cdef dict _completed

    cdef int _copy_empties(self, Store empties) except -1
    cpdef int add_node(self, int state, int origin, int end, double cost, int64_t rank) except -1
    cdef int add_link(self, int edge, int pred, int child, double extra, int following) except -1
    cdef int add_item(
        self, int state, int origin, int end, double cost, int64_t rank,
        int edge, int pred, int child, double extra,
    ) except -1
    cpdef int add_token(
        self, int terminal, int origin, int end, double cost, int64_t rank, object value
    ) except -1
    cpdef int extended(self, int pred, int edge, int child) except -1
    cpdef int add_origin(self, int after, int start) except -1
    cdef int add_step(self, int edge, int pred, int origin, int up) except -1
    cpdef int derive(self, int like, int link, int pred, int child) except -1
    cpdef int attach(self, int node, int edge, int pred, int child, double extra) except -1
    @cython.locals(is_better=bint)
    cdef bint offer(
        self, int node, int edge, int pred, int child, double extra, double cost, int64_t rank
    ) except -1
    cdef int _twin(self, int node, int edge, int pred, int token) except -2
    cdef object _value(self, int edge, int token)
    cpdef int append(self, int node, int last, int link, int pred, int child, double more) except -1
    cpdef int join(self, int node, int link, int pred, int child, double more) except -1
    cdef double cost_through(self, int link, int pred, int child) noexcept
    cpdef double cost_of(self, int edge, int pred, int child) noexcept
    cpdef int64_t rank_of(self, int edge, int pred, int child) noexcept
    cdef void promote(self, int node, int link) noexcept
    @cython.locals(link=int)
    cdef int unfold(self, int top) except -1
    @cython.locals(node=int)
    cdef int _unfold_chain(self, int top, int step, int child, bint is_best, dict known) except -1
    @cython.locals(is_new=bint)
    cdef bint _merge(self, int node, int edge, int pred, int child, bint is_best) except -1
    cdef dict _completed_beside(self, int node)
    cpdef int tied_link(self, int node) except -2
    cpdef tuple node(self, int node)
    cpdef tuple link(self, int link)
    cpdef list ways(self, int node)
    cpdef tuple extent(self, int node, int at)
    cpdef list ambiguous_nodes(self, int root)

cdef bint ties(double cost, int64_t rank, double other_cost, int64_t other_rank) noexcept
cpdef int compare(double cost, int64_t rank, double other_cost, int64_t other_rank) noexcept
