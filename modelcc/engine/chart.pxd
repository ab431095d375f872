cimport cython
from libc.stdint cimport int64_t, uint64_t
from modelcc.engine.agenda cimport Agenda, new_agenda
from modelcc.engine.characters cimport Characters
from modelcc.engine.indentation cimport verdict
from modelcc.engine.leo cimport Chains
from modelcc.engine.program cimport Program
from modelcc.engine.scores cimport Scoring
from modelcc.engine.scanner cimport Scanner
from modelcc.engine.waiting cimport Waiting
from modelcc.forest.store cimport Store
from modelcc.grammar.tables cimport Edge, State, Symbol, Tables
from modelcc.memory cimport Block, new_block

cdef int _AT_END

@cython.final
cdef class Chart:
    cdef readonly Store store
    cdef readonly Scanner scanner
    cdef readonly Waiting waiting
    cdef readonly int root, end, last_origins, misindented
    cdef public int blind_from, chain_threshold
    cdef Program program
    cdef Tables tables
    cdef Edge* edges
    cdef State* states
    cdef Symbol* symbols
    cdef Characters text
    cdef object budget
    cdef Agenda agenda, tokens
    cdef Chains chains
    cdef Scoring scoring
    cdef int head      # Of the item that is being added,
    cdef double extra  # and what the tables add to its cost.
    cdef int first_node, completions, mask
    cdef int64_t work, next_check, most_items
    cdef readonly bint has_met_guard
    cdef bint is_blind, is_lax, minds_ties
    cdef int* index  # The nodes of the current set, hashed by state and origin.
    cdef Block _index

    cpdef int run(self, int start=*) except -2
    cdef int finish(self) except -2
    cdef int begin_set(self, int end, int position) except -1
    cdef int add_root(self) except -1
    cdef int read(self, int token) except -1
    cdef int end_set(self) except -1
    cdef bint _passes(self, int edge, int origin) except -1
    @cython.locals(seeks_chains=bint)
    cdef int _complete(self) except -1
    cdef int _close(self) except -1
    cdef int _advance(self, int symbol, int origin, int child) except -1
    cdef inline bint _predicts(self, int origin, int symbol) noexcept
    cdef bint _jump(self, int symbol, int origin, int child) except -1
    @cython.locals(at_end=bint)
    cdef int _follow_silent_edges(self, int node) except -1
    cdef int extend(self, int edge, int pred, int child, int origin) except -1
    cdef int _add_scored(self, int edge, int pred, int child, int origin) except -1
    cdef int _add(
        self, int state, int origin, int edge, int pred, int child, double cost, int64_t rank
    ) except -1
    @cython.locals(is_no_better=bint)
    cdef inline bint _is_of_no_use(self, int node, double cost, int64_t rank) noexcept
    cdef inline int _slot(self, int state, int origin, int head) noexcept
    cdef inline int _head(self, int node) noexcept
    cdef int _grow_index(self) except -1
    cdef inline bint _is_viable(self, int state) noexcept
    cdef inline bint _may_start(self, int symbol) noexcept
    cdef inline bint _fits(self, uint64_t summary, int row) noexcept
    cdef inline int _check(self) except -1
