cdef class Evaluator:
    cdef const int[::1] roots
    cdef const int[::1] depths
    cdef const int[::1] columns
    cdef const int[::1] children
    cdef const float[::1] thresholds
    cdef const float[::1] values
    cdef const int[::1] linear_columns
    cdef const float[::1] weights
    cdef readonly int n_columns
    cdef tuple arguments

    cdef void score(self, const float* rows, int n_rows, float* scores) noexcept nogil
