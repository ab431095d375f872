cpdef object member_names(object value)
cpdef bint is_element(object value) except -1
cpdef object span_of(object value)
cpdef list items_of(object value)
cpdef bint is_reference(object element, object name, object item) except -1
cdef object _references(object element)
cpdef list neighbours(object element)
cpdef list children(object element)
