"""The features of a mention's confidence: how sure the steps are that lead from it to its namer,
which is the mention that names its entity; how well the two fit; and what else it might mean."""

cimport cython
from libc.math cimport exp, log, log1p
from libc.stdlib cimport abs
from libcpp.pair cimport pair
from libcpp.set cimport set as ordered_set
from libcpp.vector cimport vector

from ..coref._types cimport (
    DEFINITE,
    EXPLETIVE,
    FEMININE,
    MASCULINE,
    N_GENDERS,
    N_NAME_WORDS,
    NAME,
    NEUTER,
    NOMINAL,
    OBJECT,
    PLURAL,
    PRONOUN,
    SUBJECT,
    THIRD_PERSON,
    Profile,
)

import numpy as np

cdef enum:
    N_BEFORE = 16  # mentions among which rivals are counted
    N_AFTER = 8

cdef double UNSEEN = log(0.6)  # the share of a step that no antecedent shows


cdef struct Features:
    float bias
    # Along the path: by the search's shares, and by the encoder's mass on that entity's antecedents
    float least_share
    float path_shares
    float own_share
    float least_mass
    float path_masses
    float own_mass
    float n_steps
    float reach
    float outer_mass
    # The mention
    float is_he_or_she
    float is_it
    float is_they
    float is_i_or_you
    float is_name
    float is_nominal
    float is_expletive
    float is_quoted
    float is_possessive
    float is_definite
    float is_predicate
    float found
    # Its namer
    float has_name
    float namer_is_someone
    float namer_is_plural
    float namer_determiner
    float namer_modifiers
    float namer_found
    # The two
    float same_head
    float same_name
    float same_string
    float same_link
    float shares_a_name_word
    float type_fit
    float gender_fit
    float number_clash
    float distance
    # Its entity, and others
    float namer_share  # of its nouns, those that have the namer's head
    float gender_share
    float acts_on_itself
    float rival_pronouns
    float rival_nouns


# The log-probabilities of a path's steps.
cdef struct Steps:
    double least
    double total
    double last


cdef struct Path:
    Steps shares
    Steps masses
    int n_steps  # -1 until it is found


# Sums over an entity's mentions.
cdef struct Entity:
    int size
    int n_nouns
    int n_like_namer
    float genders[N_GENDERS]


cdef Features _row
FEATURES = tuple(np.asarray(<Features[:1]>&_row).dtype.names)


def path_rows(evidence, decisions, namer_of, const int[::1] mentions):
    """A row of FEATURES for each of the `mentions`. `namer_of` has every one's namer, or -1."""
    cdef Describer describer = Describer(evidence, decisions, namer_of)
    result = np.zeros((mentions.shape[0], len(FEATURES)), np.float32)
    cdef float[:, ::1] rows = result
    cdef Py_ssize_t row
    with nogil:
        describer.prepare(mentions)
        for row in range(mentions.shape[0]):
            describer.describe(mentions[row], <Features*>&rows[row, 0])
    return result


@cython.final
@cython.auto_pickle(False)
cdef class Describer:
    cdef const Profile[::1] profiles
    cdef const float[:, ::1] types, genders, logits
    cdef const float[::1] confidences, shares
    cdef const int[:, ::1] antecedents
    cdef const int[::1] namer_of, parents, clusters
    # Per mention. An entity's sums are in its namer's place.
    cdef vector[double] inner_mass, outer_mass, reach
    cdef vector[Path] paths
    cdef vector[Entity] entities
    cdef vector[int] sorts  # a number for its likeliest gender and type
    # With its namer: the verb of each noun that is an object, and the start of each noun.
    cdef ordered_set[pair[int, int]] objects, openings

    def __init__(self, evidence, decisions, namer_of):
        graph = evidence.graph
        self.profiles, self.confidences, self.namer_of = graph.profiles, graph.confidences, namer_of
        self.types, self.genders = np.exp(evidence.types), graph.genders
        self.antecedents, self.logits = graph.antecedents, graph.logits
        self.parents, self.clusters = decisions.antecedents, decisions.clusters
        self.shares = decisions.shares

    cdef void prepare(self, const int[::1] mentions) noexcept nogil:
        cdef int n = <int>self.profiles.shape[0], i
        self.entities.resize(n)
        self.reach.resize(n)
        for i in range(n):
            self.sorts.push_back(likeliest(self.genders[i]) + N_GENDERS * likeliest(self.types[i]))
            if self.namer_of[i] >= 0:
                self.reach[i] = self.has_namers_head(i)
                self.add_to_entity(i)
        for i in range(n):
            self.weigh_antecedents(i)
        self.find_paths(mentions)

    cdef bint has_namers_head(self, int i) noexcept nogil:
        return self.profiles[i].head_string == self.profiles[self.namer_of[i]].head_string

    cdef void add_to_entity(self, int i) noexcept nogil:
        cdef const Profile* mention = &self.profiles[i]
        cdef int namer = self.namer_of[i], k
        cdef Entity* entity = &self.entities[namer]
        entity.size += 1
        for k in range(N_GENDERS):
            entity.genders[k] += self.genders[i, k]
        if mention.kind != PRONOUN:
            entity.n_nouns += 1
            entity.n_like_namer += self.has_namers_head(i)
            self.openings.insert(pair[int, int](mention.start, namer))
            if mention.role == OBJECT:
                self.objects.insert(pair[int, int](mention.governor, namer))

    cdef void weigh_antecedents(self, int i) noexcept nogil:
        """Its reach is the chance that antecedents drawn from the encoder lead back to the namer's
        head word. Unlike the search's one path, that counts all of them."""
        cdef double inner = 0, outer = 0, reached = 0, odds
        cdef int k, antecedent
        for k in range(self.antecedents.shape[1]):
            antecedent = self.antecedents[i, k]
            if antecedent < 0:
                continue
            odds = exp(min(<double>self.logits[i, k], 30))
            if self.namer_of[antecedent] == self.namer_of[i]:
                inner, reached = inner + odds, reached + odds * self.reach[antecedent]
            else:
                outer += odds
        self.inner_mass.push_back(inner / (1 + inner + outer))
        self.outer_mass.push_back(outer / (1 + inner + outer))
        if self.reach[i] == 0:
            self.reach[i] = reached / (1 + inner + outer)

    cdef void find_paths(self, const int[::1] mentions) noexcept nogil:
        """A step joins a mention and its chosen antecedent, and may be taken either way."""
        cdef int n = <int>self.profiles.shape[0], i
        cdef vector[vector[int]] neighbours = vector[vector[int]](n)
        cdef Path empty = Path(Steps(0, 0, 0), Steps(0, 0, 0), 0)
        self.paths.assign(n, Path(empty.shares, empty.masses, -1))
        for i in range(n):
            if self.parents[i] != i and self.clusters[self.parents[i]] == self.clusters[i]:
                neighbours[i].push_back(self.parents[i])
                neighbours[self.parents[i]].push_back(i)
        for i in range(n):
            if self.namer_of[i] == i:
                self.spread(i, empty, neighbours)
        for i in range(mentions.shape[0]):
            if self.paths[mentions[i]].n_steps < 0:
                self.spread(mentions[i], extended(empty, UNSEEN, UNSEEN), neighbours)

    cdef void spread(self, int first, Path path, vector[vector[int]]& neighbours) noexcept nogil:
        cdef vector[int] waiting = vector[int](1, first)
        cdef int i, other, child
        cdef double share, mass
        self.paths[first] = path
        while not waiting.empty():
            i = waiting.back()
            waiting.pop_back()
            for other in neighbours[i]:
                if self.paths[other].n_steps < 0:
                    child = other if self.parents[other] == i else i
                    share = log(max(<double>self.shares[child], 1e-3))
                    mass = log(max(self.inner_mass[child], 1e-3)) if self.logits.shape[1] else 0
                    self.paths[other] = extended(self.paths[i], share, mass)
                    waiting.push_back(other)

    cdef void describe(self, int i, Features* out) noexcept nogil:
        cdef int namer = self.namer_of[i]
        cdef const Profile* mention = &self.profiles[i]
        cdef const Entity* entity = &self.entities[namer]
        describe_path(&self.paths[i], out)
        describe_pair(mention, &self.profiles[namer], out)
        out.bias, out.reach, out.outer_mass = 1, self.reach[i], self.outer_mass[i]
        out.found, out.namer_found = logit(self.confidences[i]), logit(self.confidences[namer])
        out.type_fit = log(dot(self.types[i], &self.types[namer, 0]) + 0.02)
        if mention.kind == PRONOUN and mention.gender >= 0:
            out.gender_fit = log(min(dot(self.genders[i], &self.genders[namer, 0]), 1) + 0.02)
        out.namer_share = entity.n_like_namer / <float>(entity.n_nouns or 1)
        out.gender_share = dot(self.genders[i], entity.genders) / entity.size
        out.acts_on_itself = mention.kind == PRONOUN and self.acts_on_itself(mention, namer)
        self.count_rivals(i, out)

    cdef bint acts_on_itself(self, const Profile* pronoun, int namer) noexcept nogil:
        """In "it must notify the supplier" the pronoun is hardly the supplier. But the search meets
        it first, and the noun has stronger reasons to join the same entity. Nor is "its rival"
        ever what "its" means."""
        if pronoun.role == SUBJECT and self.objects.count(pair[int, int](pronoun.governor, namer)):
            return True
        return self.openings.count(pair[int, int](pronoun.start, namer))

    cdef void count_rivals(self, int i, Features* out) noexcept nogil:
        """The mentions nearby that have its gender and its type, but another entity."""
        cdef int j
        for j in range(max(i - N_BEFORE, 0), min(i + N_AFTER + 1, <int>self.profiles.shape[0])):
            if self.sorts[j] != self.sorts[i] or self.namer_of[j] == self.namer_of[i]:
                continue
            if self.profiles[j].person == THIRD_PERSON:
                out.rival_pronouns += self.profiles[j].kind == PRONOUN
                out.rival_nouns += self.profiles[j].kind != PRONOUN and j < i


cdef Path extended(Path path, double share, double mass) noexcept nogil:
    return Path(
        Steps(min(path.shares.least, share), path.shares.total + share, share),
        Steps(min(path.masses.least, mass), path.masses.total + mass, mass),
        path.n_steps + 1,
    )


cdef void describe_path(const Path* path, Features* out) noexcept nogil:
    out.least_share, out.least_mass = logit(exp(path.shares.least)), logit(exp(path.masses.least))
    out.own_share, out.own_mass = logit(exp(path.shares.last)), logit(exp(path.masses.last))
    out.path_shares, out.path_masses = -log1p(-path.shares.total), -log1p(-path.masses.total)
    out.n_steps = log(min(max(<double>path.n_steps, 1), 30))


cdef void describe_pair(const Profile* mention, const Profile* namer, Features* out) noexcept nogil:
    cdef int gender = mention.gender if mention.kind == PRONOUN else -1, word, other
    out.is_he_or_she = gender == MASCULINE or gender == FEMININE
    out.is_it, out.is_they = gender == NEUTER, gender == PLURAL
    out.is_i_or_you = mention.person < THIRD_PERSON
    out.is_name, out.is_nominal = mention.kind == NAME, mention.kind == NOMINAL
    out.is_expletive, out.is_quoted = mention.role == EXPLETIVE, mention.quote >= 0
    out.is_possessive, out.is_definite = mention.possessive, mention.determiner == DEFINITE
    out.is_predicate = mention.subject >= 0 or mention.apposed >= 0

    out.has_name, out.namer_is_someone = namer.kind == NAME, namer.is_personal_name
    out.namer_is_plural, out.namer_determiner = namer.plural, namer.determiner
    out.namer_modifiers = min(namer.head - namer.start, 5)

    out.same_head = mention.head_string == namer.head_string
    out.same_name = mention.name == namer.name >= 0
    out.same_string = mention.string == namer.string
    out.same_link = mention.sure_link == namer.sure_link >= 0
    for word in range(N_NAME_WORDS):
        for other in range(N_NAME_WORDS):
            if mention.name_words[word] == namer.name_words[other] >= 0:
                out.shares_a_name_word = True
    out.number_clash = mention.plural != namer.plural
    out.distance = log1p(min(abs(mention.sentence - namer.sentence), 30))


cdef double logit(double probability) noexcept nogil:
    """Within ±5.3."""
    probability = min(max(probability, 0.005), 0.995)
    return log(probability / (1 - probability))


cdef float dot(const float[::1] ours, const float* theirs) noexcept nogil:
    cdef float total = 0
    cdef Py_ssize_t k
    for k in range(ours.shape[0]):
        total += ours[k] * theirs[k]
    return total


cdef int likeliest(const float[::1] shares) noexcept nogil:
    cdef int best = 0, k
    for k in range(shares.shape[0]):
        best = k if shares[k] > shares[best] else best
    return best
