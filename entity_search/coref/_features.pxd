from ._types cimport Cluster, Features, Profile


cdef void describe_mention(const Profile* mention, Features* out) noexcept nogil
cdef void pool_pair(const Profile* mention, const Profile* other, Features* out) noexcept nogil
cdef void describe_cluster(
    const Profile* mention, const Cluster* cluster, const Profile* profiles, Features* out
) noexcept nogil
cdef void describe_links(
    const Profile* mention, const Cluster* cluster, const Profile* profiles, Features* out
) noexcept nogil
cdef void describe_names(
    const Profile* mention, const Cluster* cluster, const Profile* profiles, Features* out
) noexcept nogil
cdef void describe_hint(const Profile* mention, Features* out) noexcept nogil
cdef bint identities_clash(const Profile* mention, const Cluster* cluster) noexcept nogil
cdef bint is_other_name(const Profile* mention, const Cluster* cluster) noexcept nogil
cdef bint contradicts_user(const Profile* mention, const Cluster* cluster) noexcept nogil
cdef void add_member(Cluster* cluster, const Profile* profiles, int index) noexcept nogil
