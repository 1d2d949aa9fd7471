from libcpp.vector cimport vector

from ._types cimport Cluster, Features, Profile

cdef enum:
    NEW = -1


# What the encoder says of the next mention and one cluster.
cdef struct Opinion:
    float odds  # summed over the members that it proposes
    float piece_odds  # of the pieces of its names that are in other clusters
    float best_odds
    int favourite  # the member with those, or -1
    int n_proposed
    float logit_sum
    float least_logit
    float phrase_logit
    float later_best  # these two are by way of later mentions
    float later_sum


cdef class State:
    cdef const Profile[::1] profiles
    cdef const float[::1] confidences
    cdef const float[:, ::1] types
    cdef const float[:, ::1] genders
    cdef const float[:, ::1] classes
    cdef const int[:, ::1] antecedents
    cdef const float[:, ::1] logits
    cdef const int[::1] order
    cdef int n_taken
    cdef readonly int mention  # the next one; -1 at the end
    cdef readonly long long n_scored
    cdef vector[Cluster] clusters
    cdef vector[int] cluster_of, previous, previous_phrase, by_string, by_name
    cdef vector[int] older, newer, large, offered
    cdef vector[int] first_pointer, next_pointer  # places in `antecedents`, by what they hold
    cdef int newest
    cdef vector[float] type_sums, gender_sums
    cdef vector[Opinion] opinions
    cdef float new_mass, best_odds, second_odds, later_weight
    cdef vector[int] actions
    cdef vector[Features] rows

    cdef void expand(self) noexcept nogil
    cdef void apply(self, int action) noexcept nogil
    cdef int best_member(self, int cluster) noexcept nogil
    cdef bint forbids(self, int cluster) noexcept nogil
    cdef bint is_stranger(self, int antecedent) noexcept nogil
    cdef int required(self) noexcept nogil
    cdef int _twin(self) noexcept nogil
    cdef bint _is_hinted(self, int cluster) noexcept nogil
    cdef bint _is_in(self, int mention, int cluster) noexcept nogil
    cdef void _offer(self, int cluster) noexcept nogil
    cdef void _offer_clusters(self) noexcept nogil
    cdef void _weigh_antecedents(self) noexcept nogil
    cdef void _weigh_later_mentions(self) noexcept nogil
    cdef void _describe_merge(self, int cluster, Features* out) noexcept nogil
    cdef void _add_evidence(self, int action, Features* out) noexcept nogil
    cdef void _touch(self, int cluster) noexcept nogil
