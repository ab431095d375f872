cdef list _compared(object element, object but=*)
cdef bint _is_nested(object value) except -1
cdef object _value_pieces(object value, set written)
cdef bint _inherits(object element, str method) except -1
cdef bint _assume(object left, object right, dict assumed) except -1
cdef bint _equal(object first, object second, dict assumed) except -1
