"""The search space: a state is the clustering so far; its actions are MERGEs and NEW."""

cimport cython
from libc.math cimport expf, logf
from libc.string cimport memcpy, memset

from ._features cimport (
    add_member,
    contradicts_user,
    describe_cluster,
    describe_hint,
    describe_links,
    describe_mention,
    describe_names,
    identities_clash,
    is_other_name,
    pool_pair,
)
from ._types cimport (
    INDEFINITE,
    N_GENDERS,
    N_NAME_WORDS,
    NAME,
    NOMINAL,
    PRONOUN,
    THIRD_PERSON,
)

import numpy as np

cdef enum:
    N_IDENTITIES = 3
    N_RECENT = 128  # up to twice as many clusters, every one is an action
    N_RECENT_WITH_ENCODER = 16  # whose proposals reach further back
    N_VISITED = 512  # recent clusters that are tried for those, most of which a name may forbid
    N_LARGE = 24
    N_SEARCHED = 8  # strings by which an old cluster is found, besides the words of a name
    N_LATER = 8  # mentions that are asked where else they point
    N_POOLED = 6  # recent members that a MERGE looks at, and as many that are no pronouns

cdef float FLOOR = 1e-4  # the probability of a cluster that the encoder did not propose
cdef float MIN_LOGIT = -10, MAX_LOGIT = 30


cdef inline float agreement(const float* ours, const float* sums, int n, int size) noexcept nogil:
    cdef float total = 0
    cdef int i
    for i in range(n):
        total += ours[i] * sums[i]
    return logf(total / size + 0.02)


cdef inline float sigmoid(float logit) noexcept nogil:
    return 1 / (1 + expf(-logit))


cdef inline float log_confidence(float confidence) noexcept nogil:
    """Capped, or trees would learn to tell a given mention, which has 1, from a sure one."""
    return logf(min(confidence, <float>0.999) + FLOOR)


cdef inline void identities(const Profile* mention, int* keys) noexcept nogil:
    """The strings that never change hands within a document, the firmest first, or -1."""
    keys[0], keys[1] = mention.known.entity, mention.voice
    keys[2] = mention.name if mention.is_personal_name else -1


@cython.auto_pickle(False)
cdef class State:
    """Starts before the first mention. `graph` is a `coref.search.MentionGraph`."""

    def __init__(self, graph):
        self.profiles, self.confidences = graph.profiles, graph.confidences
        self.types, self.genders, self.classes = graph.types, graph.genders, graph.classes
        self.antecedents, self.logits = graph.antecedents, graph.logits
        self.order = graph.order
        n = len(graph.profiles)
        self.mention = self.order[0] if n else -1
        self.cluster_of.assign(n, -1)
        self.previous.assign(n, -1)
        self.previous_phrase.assign(n, -1)
        self.by_string.assign(graph.n_strings, -1)
        self.by_name.assign(graph.n_strings, -1)
        self.newest = -1
        cdef int place, antecedent, k = <int>self.antecedents.shape[1]
        self.first_pointer.assign(n, -1)
        self.next_pointer.assign(n * k, -1)
        for place in reversed(range(<int>self.next_pointer.size())):
            antecedent = self.antecedents[place // k, place % k]
            if antecedent >= 0 and self.logits[place // k, place % k] > 0:
                self.next_pointer[place] = self.first_pointer[antecedent]
                self.first_pointer[antecedent] = place

    def __len__(self):
        return self.profiles.shape[0]

    def options(self):
        """The next mention's actions (clusters, then -1 for NEW) and a feature row for each."""
        self._require_mention()
        self.expand()
        rows = np.empty((self.rows.size(), sizeof(Features) // sizeof(float)), np.float32)
        cdef float[:, ::1] view = rows
        memcpy(&view[0, 0], self.rows.data(), self.rows.size() * sizeof(Features))
        return np.array(<int[:self.actions.size()]>self.actions.data()), rows

    def take(self, int action):
        """Apply an action, and return the mention's cluster: -1 if it takes no part."""
        self._require_mention()
        if not NEW <= action < <int>self.clusters.size():
            raise IndexError(f"there is no cluster {action}")
        mention = self.mention
        self.apply(action)
        return self.cluster_of[mention]

    def is_settled(self):
        """Does the next mention's name leave it no choice but the first action?"""
        self._require_mention()
        return self.required() != NEW

    def _require_mention(self):
        if self.mention < 0:
            raise IndexError("the state is terminal")

    cdef void expand(self) noexcept nogil:
        """Fill `actions` and `rows` for the next mention. NEW comes last."""
        cdef const Profile* mention = &self.profiles[self.mention]
        cdef Features shared
        cdef Features* row
        cdef size_t k
        cdef int n_agreeing = 0
        self.actions.clear()
        if not mention.is_skipped:
            self._offer_clusters()
        self._weigh_antecedents()
        self._weigh_later_mentions()
        describe_mention(mention, &shared)
        shared.head_seen = self.by_string[mention.head_string] >= 0
        shared.string_seen = self.by_string[mention.string] >= 0
        self.rows.assign(self.actions.size() + 1, shared)
        for k in range(self.actions.size()):
            row = &self.rows[k]
            self._describe_merge(self.actions[k], row)
            row.recency = logf(1 + k)
            row.agreeing_recency = logf(1 + n_agreeing)
            if row.category_match > 0 and row.number_match >= 0.5 and row.gender_clash < 0.5:
                n_agreeing += 1
        self.actions.push_back(NEW)
        self.rows.back().is_new = 1
        if self.antecedents.shape[1]:
            for k in range(self.actions.size()):
                self._add_evidence(self.actions[k], &self.rows[k])
        self.n_scored += self.actions.size()

    cdef int required(self) noexcept nogil:
        """The cluster that has this very identity already, if any."""
        cdef int twin = self._twin()
        return self.cluster_of[twin] if twin >= 0 else NEW

    cdef int _twin(self) noexcept nogil:
        """The latest mention with the same identity, unless a firmer one tells them apart."""
        cdef const Profile* mention = &self.profiles[self.mention]
        cdef int[N_IDENTITIES] keys
        cdef int i, twin
        identities(mention, keys)
        if mention.is_other:  # "another Orla Venn" is left to the scorer
            keys[2] = -1
        for i in range(N_IDENTITIES):
            twin = self.by_name[keys[i]] if keys[i] >= 0 else -1
            if twin >= 0 and (i == 0 or not self.forbids(self.cluster_of[twin])):
                return twin
        return -1

    cdef bint forbids(self, int cluster) noexcept nogil:
        cdef const Profile* mention = &self.profiles[self.mention]
        cdef const Cluster* summary = &self.clusters[cluster]
        return contradicts_user(mention, summary) or identities_clash(mention, summary)

    cdef bint is_stranger(self, int antecedent) noexcept nogil:
        """Would the next mention come to another person's name by way of a mere pronoun or noun?"""
        cdef const Cluster* cluster = &self.clusters[self.cluster_of[antecedent]]
        if self.profiles[antecedent].is_personal_name:
            return False
        return is_other_name(&self.profiles[self.mention], cluster)

    cdef bint _is_hinted(self, int cluster) noexcept nogil:
        return self._is_in(self.profiles[self.mention].hint, cluster)

    cdef bint _is_in(self, int mention, int cluster) noexcept nogil:
        return mention >= 0 and self.cluster_of[mention] == cluster

    cdef void _offer(self, int cluster) noexcept nogil:
        if cluster >= 0 and self.offered[cluster] != self.mention and not self.forbids(cluster):
            self.offered[cluster] = self.mention
            self.actions.push_back(cluster)

    cdef void _offer_clusters(self) noexcept nogil:
        """Most recent first. However many clusters there are, only so many are offered."""
        cdef const Profile* mention = &self.profiles[self.mention]
        cdef int cluster = self.required(), i, n_visited = 0
        cdef int[N_SEARCHED + N_NAME_WORDS] strings
        cdef size_t n_recent = N_RECENT_WITH_ENCODER if self.antecedents.shape[1] else N_RECENT
        cdef bint see_all = self.clusters.size() <= 2 * n_recent
        if cluster != NEW:
            self.actions.push_back(cluster)
            return
        cluster = self.newest
        while cluster >= 0 and n_visited < N_VISITED:
            if not see_all and self.actions.size() == n_recent:
                break
            self._offer(cluster)
            n_visited += 1
            cluster = self.older[cluster]
        if not see_all:
            for cluster in self.large:
                self._offer(cluster)
            strings[0], strings[1] = mention.head_string, mention.string
            strings[2], strings[3], strings[4] = mention.acronym, mention.link, mention.given_name
            strings[5], strings[6], strings[7] = mention.sure_link, mention.core, mention.initials
            memcpy(&strings[N_SEARCHED], mention.name_words, sizeof(mention.name_words))
            for i in range(N_SEARCHED + N_NAME_WORDS):
                if strings[i] >= 0 and self.by_string[strings[i]] >= 0:
                    self._offer(self.cluster_of[self.by_string[strings[i]]])
            for i in range(self.antecedents.shape[1]):
                if self.antecedents[self.mention, i] >= 0:
                    self._offer(self.cluster_of[self.antecedents[self.mention, i]])
            if mention.hint >= 0:
                self._offer(self.cluster_of[mention.hint])
        for cluster in self.actions:  # so that a state can be expanded twice
            self.offered[cluster] = -1

    cdef void _weigh_antecedents(self) noexcept nogil:
        """Share the encoder's probability among the clusters and NEW."""
        cdef int cluster, antecedent, whole
        cdef Py_ssize_t k
        cdef float odds, logit, total = 1
        cdef Opinion* opinion
        for cluster in self.actions:
            opinion = &self.opinions[cluster]
            memset(opinion, 0, sizeof(Opinion))
            opinion.favourite, opinion.least_logit = -1, MAX_LOGIT
            opinion.phrase_logit = opinion.later_best = MIN_LOGIT
        for k in range(self.antecedents.shape[1]):
            antecedent = self.antecedents[self.mention, k]
            if antecedent < 0 or self.cluster_of[antecedent] < 0:
                continue
            opinion = &self.opinions[self.cluster_of[antecedent]]
            logit = min(self.logits[self.mention, k], MAX_LOGIT)
            odds, logit = expf(logit), max(logit, MIN_LOGIT)
            total += odds
            opinion.odds += odds
            opinion.n_proposed += 1
            opinion.logit_sum += logit
            opinion.least_logit = min(opinion.least_logit, logit)
            if self.profiles[antecedent].kind != PRONOUN:
                opinion.phrase_logit = max(opinion.phrase_logit, logit)
            whole = self.profiles[antecedent].whole
            if whole >= 0 and self.cluster_of[whole] not in (-1, self.cluster_of[antecedent]):
                self.opinions[self.cluster_of[whole]].piece_odds += odds
            if odds > opinion.best_odds:
                opinion.best_odds, opinion.favourite = odds, antecedent
        self.new_mass, self.best_odds, self.second_odds = 1 / total, 0, 0
        for cluster in self.actions:
            odds = self.opinions[cluster].odds
            self.second_odds = max(self.second_odds, min(odds, self.best_odds))
            self.best_odds = max(odds, self.best_odds)

    cdef void _weigh_later_mentions(self) noexcept nogil:
        """One that points both at the next mention and at a cluster says that the two are one."""
        cdef int width = <int>self.antecedents.shape[1], later, other, k, n_asked = 0
        cdef int place = self.first_pointer[self.mention]
        cdef float ours, theirs
        cdef Opinion* opinion
        self.later_weight = 0
        while place >= 0 and n_asked < N_LATER:
            later = place // width
            ours = self.logits[later, place % width]
            self.later_weight += sigmoid(ours)
            for k in range(width):
                other, theirs = self.antecedents[later, k], self.logits[later, k]
                if other >= 0 and self.cluster_of[other] >= 0:
                    opinion = &self.opinions[self.cluster_of[other]]
                    opinion.later_best = max(opinion.later_best, min(ours, theirs))
                    opinion.later_sum += sigmoid(ours) * sigmoid(theirs)
            place, n_asked = self.next_pointer[place], n_asked + 1

    cdef void _describe_merge(self, int cluster, Features* out) noexcept nogil:
        cdef const Profile* profiles = &self.profiles[0]
        cdef const Profile* mention = profiles + self.mention
        cdef const Cluster* summary = &self.clusters[cluster]
        cdef int member = summary.last, reached = member, n = 0
        while member >= 0 and n < N_POOLED:
            pool_pair(mention, profiles + member, out)
            reached, member, n = member, self.previous[member], n + 1
        if member >= 0:
            member, n = self.previous_phrase[reached], 0
            while member >= 0 and n < N_POOLED:
                pool_pair(mention, profiles + member, out)
                member, n = self.previous_phrase[member], n + 1
            pool_pair(mention, profiles + summary.first, out)
        describe_cluster(mention, summary, profiles, out)
        describe_links(mention, summary, profiles, out)
        describe_names(mention, summary, profiles, out)
        if self._is_hinted(cluster):
            describe_hint(mention, out)
        out.opposed = self._is_in(mention.said_by, cluster)

    cdef void _add_evidence(self, int action, Features* out) noexcept nogil:
        cdef const Profile* mention = &self.profiles[self.mention]
        cdef int n_types = <int>self.types.shape[1], size
        cdef float score, gender, fit, rival = self.best_odds
        cdef const float* sums
        cdef const Opinion* opinion
        cdef const Profile* linked
        out.encoder_new, out.later_weight = logf(self.new_mass + FLOOR), self.later_weight
        if action == NEW:
            score = out.encoder_best = out.encoder_new
            out.new_name = mention.kind == NAME
            out.new_pronoun = mention.kind == PRONOUN
            out.new_indefinite = mention.determiner == INDEFINITE
        else:
            size, opinion = self.clusters[action].size, &self.opinions[action]
            score = logf(opinion.odds * self.new_mass + FLOOR)
            if opinion.odds == self.best_odds:
                rival = self.second_odds
            out.encoder_best = logf(opinion.best_odds * self.new_mass + FLOOR)
            out.encoder_pieces = opinion.piece_odds * self.new_mass
            out.encoder_mean = out.encoder_least = MIN_LOGIT
            out.encoder_count, out.encoder_phrase = opinion.n_proposed, opinion.phrase_logit
            if opinion.n_proposed:
                out.encoder_least = opinion.least_logit
                out.encoder_mean = opinion.logit_sum / opinion.n_proposed
            out.later_best = opinion.later_best
            out.later_share = opinion.later_sum / (self.later_weight + 1)
            linked = &self.profiles[self.clusters[action].best_linked]
            if linked.link_class >= 0:
                fit = self.classes[self.mention, linked.link_class]
                out.link_class_fit = (fit - 0.5) * linked.link_share
            out.type_agreement = agreement(
                &self.types[self.mention, 0], &self.type_sums[action * n_types], n_types, size
            )
            sums = &self.gender_sums[action * N_GENDERS]
            gender = agreement(&self.genders[self.mention, 0], sums, N_GENDERS, size)
            if mention.kind == PRONOUN and mention.person == THIRD_PERSON:
                out.pronoun_gender_agreement = gender
            else:
                out.gender_agreement = gender
            out.confidence = log_confidence(self.confidences[self.mention])
            out.cluster_confidence = log_confidence(self.clusters[action].confidence / size)
        out.encoder_rival = logf(rival * self.new_mass + FLOOR)
        if mention.kind == NAME:
            out.encoder_name, out.encoder_plain_name = score, score * mention.is_plain_name
        elif mention.kind == NOMINAL:
            out.encoder_nominal = score
        else:
            out.encoder_pronoun = score

    cdef int best_member(self, int cluster) noexcept nogil:
        """The antecedent that stands for a MERGE of the expanded state.

        A name hangs on a name, so that no later change to a pronoun can carry it away.
        """
        cdef const Profile* mention = &self.profiles[self.mention]
        cdef int same_head = self.by_string[mention.head_string]
        if self._twin() >= 0:
            return self._twin()
        if mention.is_personal_name and self.clusters[cluster].last_personal_name >= 0:
            return self.clusters[cluster].last_personal_name
        if self._is_hinted(cluster):
            return mention.hint
        if self.opinions[cluster].favourite >= 0:
            return self.opinions[cluster].favourite
        if same_head >= 0 and self.cluster_of[same_head] == cluster:
            return same_head
        return self.clusters[cluster].last

    cdef void apply(self, int action) noexcept nogil:
        """MERGE the next mention into cluster `action`, or open a NEW one."""
        cdef int index = self.mention, i, n_types = <int>self.types.shape[1]
        cdef const Profile* mention = &self.profiles[index]
        cdef Cluster empty
        cdef Cluster* cluster
        cdef size_t n
        cdef int[N_IDENTITIES] keys
        self.n_taken += 1
        self.mention = self.order[self.n_taken] if self.n_taken < self.order.shape[0] else -1
        if mention.is_skipped:
            return
        if action == NEW:
            memset(&empty, 0, sizeof(Cluster))
            action = <int>self.clusters.size()
            self.clusters.push_back(empty)
            n = self.clusters.size()
            self.older.push_back(-1)
            self.newer.push_back(-1)
            self.offered.push_back(-1)
            self.opinions.resize(n)
            self.type_sums.resize(n * n_types)
            self.gender_sums.resize(n * N_GENDERS)
        cluster = &self.clusters[action]
        if cluster.size:
            self.previous[index], self.previous_phrase[index] = cluster.last, cluster.last_phrase
        add_member(cluster, &self.profiles[0], index)
        cluster.confidence += self.confidences[index]
        for i in range(n_types):
            self.type_sums[action * n_types + i] += self.types[index, i]
        for i in range(N_GENDERS):
            self.gender_sums[action * N_GENDERS + i] += self.genders[index, i]
        self.cluster_of[index] = action
        self.by_string[mention.head_string] = self.by_string[mention.string] = index
        if mention.acronym >= 0:
            self.by_string[mention.acronym] = index
        if mention.core >= 0:
            self.by_string[mention.core] = index
        if mention.initials >= 0:
            self.by_string[mention.initials] = index
        if mention.link >= 0:
            self.by_string[mention.link] = index
        if mention.sure_link >= 0:
            self.by_string[mention.sure_link] = index
        for i in range(N_NAME_WORDS):
            if mention.name_words[i] >= 0:
                self.by_string[mention.name_words[i]] = index
        identities(mention, keys)
        if mention.is_other and keys[2] >= 0 and self.by_name[keys[2]] >= 0:
            keys[2] = -1  # a namesake in passing must not take a character's name for good
        for i in range(N_IDENTITIES):
            if keys[i] >= 0:
                self.by_name[keys[i]] = index
        self._touch(action)

    cdef void _touch(self, int cluster) noexcept nogil:
        """Move a cluster to the front of the recency list, and keep the large ones known."""
        cdef size_t i, smallest = 0
        if cluster != self.newest:
            if self.newer[cluster] >= 0:
                self.older[self.newer[cluster]] = self.older[cluster]
            if self.older[cluster] >= 0:
                self.newer[self.older[cluster]] = self.newer[cluster]
            if self.newest >= 0:
                self.newer[self.newest] = cluster
            self.older[cluster], self.newer[cluster], self.newest = self.newest, -1, cluster
        for i in range(self.large.size()):
            if self.large[i] == cluster:
                return
            if self.clusters[self.large[i]].size < self.clusters[self.large[smallest]].size:
                smallest = i
        if self.large.size() < N_LARGE:
            self.large.push_back(cluster)
        elif self.clusters[cluster].size >= self.clusters[self.large[smallest]].size:
            self.large[smallest] = cluster
