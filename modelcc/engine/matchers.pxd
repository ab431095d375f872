cpdef list matches(object token, str text, Py_ssize_t start)
cdef object _checked(object token, object match, Py_ssize_t start, Py_ssize_t length)
