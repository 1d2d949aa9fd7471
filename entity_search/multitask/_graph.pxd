from libcpp.vector cimport vector


cdef struct Variable:
    int task
    int site
    int start


# A feature of one value of one variable.
cdef struct Term:
    int feature
    float value


# It fires the feature in its table at [variable's value, other's value].
cdef struct Factor:
    int variable
    int other  # or -1, if the table has one column
    int table  # its first cell
    int gate  # or -1. It fires only while this variable has `gate_value`.
    int gate_value


cdef class Graph:
    cdef int n_features
    cdef readonly bint is_closed
    cdef vector[Variable] variables
    cdef vector[int] offsets  # the values of variable v are rows offsets[v] to offsets[v + 1]
    cdef vector[int] first_terms  # by row, in the same way
    cdef vector[Term] terms
    cdef vector[Factor] factors
    cdef vector[int] cells  # features, or -1
    cdef vector[int] firsts, incident  # the factors of each variable, once it is closed

    cdef void add_variable(self, int task, int site, int start) noexcept nogil
    cdef void add_value(self) noexcept nogil
    cdef void add_term(self, int feature, float value) noexcept nogil
    cdef int size(self, int variable) noexcept nogil
    cdef vector[double] unary_scores(self, const double* weights) noexcept nogil
    cdef void score_values(
        self, int variable, int* output, const double* weights, const double* unary, double* scores
    ) noexcept nogil
    cdef inline int _fired(self, const Factor* factor, const int* output) noexcept nogil
    cdef void _check_parts(self) except *
    cdef void _list_factors(self) noexcept nogil
