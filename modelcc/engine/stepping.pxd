cimport cython
from modelcc.engine.characters cimport Characters
from modelcc.engine.chart cimport Chart
from modelcc.engine.patterns cimport Regex, Skipper
from modelcc.engine.program cimport Program
from modelcc.engine.scanner cimport Scanner
from modelcc.engine.terminals cimport Pattern, bucket_of
from modelcc.forest.store cimport Store

@cython.final
cdef class Stepper:
    cdef readonly Chart chart
    cdef Program program
    cdef int first_link  # Of the latest set.

    @cython.locals(skipper=Skipper, is_settled=bint)
    cpdef object margins(self, Characters text, int position)
    @cython.locals(token=int)
    cpdef object step(self, list tokens, int end, bint at_end, object margins)
    cpdef int keep_best_links(self, object layer) except -1
    @cython.locals(scanner=Scanner, scratch=Store, origin=int, skipping=int, skipper=Skipper, start=int)
    cpdef list scan(self, Characters text, int offset, int position, object layer)
    cdef int _scan_predicted(self, Scanner scanner, int origin, int skipping) except -1
    @cython.locals(pattern=Pattern)
    cdef tuple _unfinished(self, Characters text, int origin, int start)
    @cython.locals(skipper=Skipper)
    cdef bint _stops_between_words(self, int terminal, Characters text, int start) except -1

cdef list _tokens(Store store, int first, int origin, int offset)
@cython.locals(scanner=Scanner, scratch=Store)
cpdef list tokens_of(Program program, int terminal, str text)
