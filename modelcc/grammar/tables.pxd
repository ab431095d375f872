cimport cython
from libc.stdint cimport int64_t, uint64_t
from modelcc.components cimport unions_over_reachable
from modelcc.memory cimport Block, new_block

cdef struct Edge:
    double cost     # The negative logarithm of its parameters' product.
    int elements    # 1 if it finishes an element.
    int source
    int target
    int symbol      # Terminals come first, then rules; -1 if it reads neither.
    int gap
    int slot
    int element
    int owner
    int tail
    char step
    char guard
    char action
    char extends
    char has_constant

# A set of terminals is stored whole in a row of `Tables.lookaheads`, and summarised in one word,
# in which bit t % 64 is set for each terminal t.

cdef struct State:
    uint64_t viable   # The terminals that can come next.
    int viable_row
    int edges         # Its edges: those that consume text, from here,
    int silent_edges  # and the others from here up to the next state's.
    int completes     # For a final state its rule's symbol, else -1.

cdef struct Symbol:
    uint64_t first    # The terminals that it can start with.
    int first_row
    int corners       # Where its corners start; they end at the next symbol's.
    int final         # For a rule, its final state.

cdef struct Corner:
    # An edge that can be the first to consume text in the rule `owner`.
    int edge
    int owner

@cython.final
cdef class Tables:
    cdef readonly object grammar
    cdef readonly list records
    cdef readonly list constants
    cdef readonly list starts
    cdef readonly int terminal_count, symbol_count, state_count, words
    cdef readonly bint starts_with_line_break
    cdef Edge* edges
    cdef State* states
    cdef Symbol* symbols
    cdef Corner* corners
    cdef uint64_t* predictions  # For each symbol, `words` words: the symbols it can start with.
    cdef uint64_t* lookaheads
    cdef Block _edges, _states, _symbols, _corners, _predictions, _lookaheads
    cdef dict _rows

    cdef int _add_edge(self, int number, object record, int start, double cost) except -1
    cpdef int rule_of(self, int edge) except -1
    cpdef bint reads_item(self, int edge) except -1
    cpdef list silent_edges(self, int state)
    cdef int _row(self, object terminals) except -1
    cdef uint64_t _summary(self, int row) noexcept

cdef int _store_bits(uint64_t* words, Py_ssize_t at, object bits, int count) except -1
