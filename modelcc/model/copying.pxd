cdef dict _state(object element)
cdef bint _is_simple(object value) except -1
