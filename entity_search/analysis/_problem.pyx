"""Give a document's graph its variables and factors. `tasks.Tasks` names their features."""

cimport cython
from libc.math cimport INFINITY, exp, log
from libcpp.vector cimport vector

from ..coref._types cimport N_KINDS, PRONOUN, Profile
from ..multitask._graph cimport Factor, Graph

from ..linking.classes import class_of
from ..linking.keywords import are_related

cdef enum:  # the tasks. Each has a variable for each mention, in this order.
    COREF
    TYPE
    LINK

cdef enum:  # how a mention's link and its antecedent's compare
    SAME
    RELATED
    DIFFERENT
    ONLY_MENTION
    ONLY_ANTECEDENT

cdef enum:
    NONE = -1  # in place of a feature, or of a factor's second variable

cdef float FLOOR = -12  # of a log-probability


@cython.auto_pickle(False)
cdef class Builder:
    """For one document. `blocks` is a `tasks.Blocks`, and `words` has each mention's word."""

    cdef Graph graph
    cdef object blocks
    cdef const Profile[::1] profiles
    cdef vector[int] words
    cdef int n_mentions
    cdef const int[:, ::1] of_scores  # by task and kind

    def __init__(self, Graph graph, blocks, profiles, words):
        self.graph, self.blocks, self.profiles, self.words = graph, blocks, profiles, words
        self.n_mentions, self.of_scores = len(profiles), blocks.score

    cdef inline int variable(self, int task, int mention) noexcept nogil:
        return task * self.n_mentions + mention

    cdef void add_scored_value(self, int task, int mention, double score) noexcept nogil:
        self.graph.add_value()
        self.graph.add_term(self.of_scores[task, self.profiles[mention].kind], max(score, FLOOR))

    def add_antecedents(self, const float[:, ::1] scores, const int[::1] choices):
        """A survivor has the scorer's log-probability, and NEW a bias too."""
        cdef const int[::1] of_new = self.blocks.new
        cdef int i, column
        for i in range(self.n_mentions):
            self.graph.add_variable(COREF, i, choices[i])
            for column in range(scores.shape[1]):
                if scores[i, column] > -INFINITY:
                    self.add_scored_value(COREF, i, scores[i, column])
                if column == 0:
                    self.graph.add_term(of_new[self.profiles[i].kind], 1)

    def add_types(self, const float[:, ::1] scores):
        """A type has its classifier's score, a bias, and a bias for the mention's word."""
        cdef int of_type = self.graph.add_table(self.blocks.type)
        cdef int of_word = self.graph.add_table(self.blocks.own_word.ravel())
        cdef int n_types = len(self.blocks.type), i, type, best
        for i in range(self.n_mentions):
            best = 0
            for type in range(scores.shape[1]):
                best = type if scores[i, type] > scores[i, best] else best
            self.graph.add_variable(TYPE, i, best)
            for type in range(scores.shape[1]):
                self.add_scored_value(TYPE, i, scores[i, type])
            self.add_bias(self.variable(TYPE, i), of_type)
            self.add_bias(self.variable(TYPE, i), of_word + self.words[i] * n_types)

    def add_links(self, list options, list n_own):
        """A link has its linker's score. NIL and an inherited entry have a bias too."""
        cdef const int[::1] of_nil = self.blocks.nil
        cdef const int[:, ::1] of_inherited = self.blocks.inherited
        cdef int i, kind
        cdef double nil, share
        for i in range(self.n_mentions):
            own, kind = options[i][: n_own[i]], self.profiles[i].kind
            nil = 1 - sum([candidate.probability for candidate in own]) if own else 1
            self.graph.add_variable(LINK, i, bool(own) and own[0].probability > nil)
            self.add_scored_value(LINK, i, log(max(nil, exp(FLOOR))))
            self.graph.add_term(of_nil[kind], 1)
            for _, share in own:
                self.add_scored_value(LINK, i, log(share))
            for _, share in options[i][n_own[i] :]:
                self.graph.add_value()
                self.graph.add_term(of_inherited[kind, 0], max(log(share), FLOOR))
                self.graph.add_term(of_inherited[kind, 1], 1)

    def add_coref_type(self, const int[:, ::1] antecedents):
        """On the edge to the chosen antecedent: both types, and each with the other's word."""
        cdef Graph graph = self.graph
        cdef int same_type = graph.add_table(self.blocks.same_type.ravel())
        cdef int type_pair = graph.add_table(self.blocks.type_pair.ravel())
        cdef int type_word = graph.add_table(self.blocks.type_word.ravel())
        cdef int word_type = graph.add_table(self.blocks.word_type.ravel())
        cdef int n_types = len(self.blocks.type)
        cdef int i, j, column, ours, theirs, kinds
        for i in range(self.n_mentions):
            for column in range(1, antecedents.shape[1]):
                j = antecedents[i, column]
                if j != NONE:
                    ours, theirs = self.variable(TYPE, i), self.variable(TYPE, j)
                    kinds = self.profiles[i].kind * N_KINDS + self.profiles[j].kind
                    self.add_on_edge(i, column, ours, theirs, same_type + kinds * n_types * n_types)
                    self.add_on_edge(i, column, ours, theirs, type_pair)
                    self.add_on_edge(i, column, ours, NONE, type_word + self.words[j] * n_types)
                    self.add_on_edge(i, column, theirs, NONE, word_type + self.words[i] * n_types)

    def add_coref_link(self, const int[:, ::1] antecedents, list options, const int[::1] bearers):
        """On the same edge: the same entry, related entries, or which side is NIL."""
        cdef const int[:, ::1] of_pairs = self.blocks.link_pair
        cdef int i, j, column, kind
        tables = {}
        for i in range(self.n_mentions):
            is_pronoun = self.profiles[i].kind == PRONOUN
            for column in range(1, antecedents.shape[1]):
                if antecedents[i, column] == NONE:
                    break
                j = bearers[antecedents[i, column]]
                ours, theirs, kind = options[i], options[j], self.profiles[j].kind
                # A pronoun's NIL says nothing.
                if (ours and (theirs or kind != PRONOUN)) or (theirs and not is_pronoun):
                    key = id(ours), id(theirs), kind
                    if key not in tables:
                        tables[key] = self.link_table(ours, theirs, of_pairs[kind])
                    self.add_on_edge(
                        i, column, self.variable(LINK, i), self.variable(LINK, j), tables[key]
                    )

    def add_type_link(self, list options, list n_own):
        """For each mention with candidates of its own: its type with its entry's class."""
        cdef const int[:, :, ::1] by_class = self.blocks.by_class
        cdef int i, table
        tables = {}
        for i in range(self.n_mentions):
            if n_own[i]:
                if id(options[i]) not in tables:
                    tables[id(options[i])] = self.class_tables(options[i], by_class)
                for table in tables[id(options[i])]:
                    self.graph.factors.push_back(
                        Factor(self.variable(TYPE, i), self.variable(LINK, i), table, NONE, 0)
                    )

    cdef void add_bias(self, int variable, int table) noexcept:
        """One factor takes less memory than a term for each value."""
        self.graph.factors.push_back(Factor(variable, NONE, table, NONE, 0))

    cdef void add_on_edge(self, int mention, int column, int one, int other, int table) noexcept:
        """The factor fires while the mention has the antecedent in this column."""
        self.graph.factors.push_back(
            Factor(one, other, table, self.variable(COREF, mention), column)
        )

    cdef int link_table(self, ours, theirs, const int[::1] features):
        """The first value of each side is NIL."""
        cdef int first = <int>self.graph.cells.size(), pattern
        self.graph.cells.push_back(NONE)
        for _ in theirs:
            self.graph.cells.push_back(features[<int>ONLY_ANTECEDENT])
        for one, _ in ours:
            self.graph.cells.push_back(features[<int>ONLY_MENTION])
            for two, _ in theirs:
                pattern = (
                    SAME if one.id == two.id else RELATED if are_related(one, two) else DIFFERENT
                )
                self.graph.cells.push_back(features[pattern])
        return first

    cdef list class_tables(self, options, const int[:, :, ::1] by_class):
        """The last class is that of an entry whose class is unknown."""
        cdef int n_classes = <int>by_class.shape[2], block, type, each
        cdef vector[int] classes = [class_of(entry.type) % n_classes for entry, _ in options]
        firsts = []
        for block in range(by_class.shape[0]):
            firsts.append(self.graph.cells.size())
            for type in range(by_class.shape[1]):
                self.graph.cells.push_back(NONE)
                for each in classes:
                    self.graph.cells.push_back(by_class[block, type, each])
        return firsts
