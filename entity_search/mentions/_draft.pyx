"""One window's mentions, as they are detected and then fitted to its names.

Positions count the window's words. Spans nest, but never cross or repeat.
"""

cimport cython
from libc.math cimport INFINITY, exp, log1p
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair
from libcpp.vector cimport vector

import numpy as np

from .roles import may_be_a_role

MIN_CONFIDENCE = 0.15  # the doubtful ones above this stay only if they find an entity
cdef float NAME_CONFIDENCE = 0.55  # the least that a name's mention has: enough to stand alone
cdef float SURE = 0.9  # what a mention needs to stand inside a known name, at its end
cdef float WORST_BOUNDS = -6  # the log-probability of those that a span may be moved to


cdef struct Span:
    int start
    int end
    int anchor
    float confidence


cpdef bint clashes(int start, int end, int other_start, int other_end) noexcept nogil:
    """Do two spans cross, or are they the same?"""
    if start == other_start:
        return end == other_end
    return start < other_start < end < other_end or other_start < start < other_end < end


cdef inline bint holds(Span span, int start, int end) noexcept nogil:
    return span.start <= start and end <= span.end


@cython.auto_pickle(False)
cdef class Draft:
    """`words` are the encoder's scores. The `required` spans come first, and never change.

    Spans and names are given as rows (start, end).
    """

    cdef const float[:, ::1] first, last
    cdef const float[::1] logits
    cdef vector[Span] spans
    cdef size_t n_required

    def __init__(self, words, const int[:, :] required):
        self.first, self.last, self.logits = words.first, words.last, words.anchor
        self.n_required = required.shape[0]
        for i in range(required.shape[0]):
            self.spans.push_back(self.anchored(required[i, 0], required[i, 1], 1))

    def arrays(self):
        """Rows (start, end, anchor), and their confidences."""
        spans = np.empty((self.spans.size(), 3), np.int32)
        cdef int[:, ::1] rows = spans
        cdef size_t i
        for i in range(self.spans.size()):
            rows[i, 0], rows[i, 1] = self.spans[i].start, self.spans[i].end
            rows[i, 2] = self.spans[i].anchor
        return spans, np.array([span.confidence for span in self.spans], np.float32)

    cdef Span anchored(self, int start, int end, float confidence) noexcept nogil:
        """With the anchor that points at these bounds most surely."""
        cdef int best = start, i
        cdef double best_score = -INFINITY, score
        for i in range(start, end):
            score = self.first[i, start] + self.last[i, end - 1] - log1p(exp(-self.logits[i]))
            if score > best_score:
                best, best_score = i, score
        return Span(start, end, best, confidence)

    cdef bint is_free(self, int start, int end) noexcept nogil:
        cdef Span span
        for span in self.spans:
            if clashes(start, end, span.start, span.end):
                return False
        return True

    def detect(self, const int[:, :] labels, const int[:] segments):
        """Add the encoder's mentions, the surest first.

        None lies inside the `labels`, or leaves its segment; `segments` has each word's.
        """
        cdef vector[float] confidences
        cdef vector[pair[float, int]] anchors  # each after minus its confidence
        cdef int i, word
        cdef float least = MIN_CONFIDENCE
        cdef Span span
        with nogil:
            for word in range(self.logits.shape[0]):
                confidences.push_back(1 / (1 + exp(-self.logits[word])))
            for span in self.spans:
                confidences[span.anchor] = 0
            for i in range(labels.shape[0]):
                for word in range(labels[i, 0], labels[i, 1]):
                    confidences[word] = 0
            for word in range(self.logits.shape[0]):
                if confidences[word] >= least:
                    anchors.push_back(pair[float, int](-confidences[word], word))
            sort(anchors.begin(), anchors.end())
            for i in range(<int>anchors.size()):
                self.add_around(anchors[i].second, -anchors[i].first, segments)

    cdef void add_around(self, int anchor, float confidence, const int[:] segments) noexcept nogil:
        """With its best bounds, or else with the best that clash with nothing, if any will do."""
        cdef int low = anchor, high = anchor, start, last, best_start = anchor, best_last = anchor
        cdef const float* firsts = &self.first[anchor, 0]
        cdef const float* lasts = &self.last[anchor, 0]
        cdef float best_score = WORST_BOUNDS
        while low > 0 and segments[low - 1] == segments[anchor]:
            low -= 1
            best_start = low if firsts[low] >= firsts[best_start] else best_start
        while high + 1 < segments.shape[0] and segments[high + 1] == segments[anchor]:
            high += 1
            best_last = high if lasts[high] > lasts[best_last] else best_last
        if not self.is_free(best_start, best_last + 1):
            for start in range(low, anchor + 1):
                for last in range(anchor, high + 1):
                    if firsts[start] + lasts[last] > best_score and self.is_free(start, last + 1):
                        best_start, best_last, best_score = start, last, firsts[start] + lasts[last]
            if best_score == WORST_BOUNDS:
                return
        self.spans.push_back(Span(best_start, best_last + 1, anchor, confidence))

    def cover(self, list names, list tags, governors, anchor_tags=None):
        """Give each name a mention that holds it all and is likely enough to stand alone.

        Its anchor is in the name, or is a role before it: "editor Orla Venn". Nothing is done where
        that word lacks one of the `anchor_tags`, or a new span would cross another.
        """
        cdef int start, end, reach, i, surest
        cdef Span span
        for start, end in names:
            reach = start - 1 if start and may_be_a_role(tags, governors, start - 1, end) else start
            surest = -1
            for i in range(<int>self.spans.size()):
                span = self.spans[i]
                if holds(span, start, end) and reach <= span.anchor < end:
                    if surest < 0 or span.confidence > self.spans[surest].confidence:
                        surest = i
            span = self.anchored(start, end, NAME_CONFIDENCE) if surest < 0 else self.spans[surest]
            if anchor_tags is not None and tags[span.anchor] not in anchor_tags:
                continue
            if surest >= 0:
                self.spans[surest].confidence = max(span.confidence, NAME_CONFIDENCE)
            elif self.is_free(start, end):
                self.spans.push_back(span)

    def drop_wrong_cuts(self, list names):
        """The spans that cross a name, stand for its last words, or run two together."""
        cdef vector[pair[int, int]] bounds = names
        cdef vector[Span] kept
        cdef size_t i
        for i in range(self.spans.size()):
            if i < self.n_required or not is_wrong_cut(self.spans[i], bounds):
                kept.push_back(self.spans[i])
        self.spans = kept

    def pair_marks(self, list marks):
        """A lone mark at a span's edge is left out; one inside it brings the other, if
        that is next. All stay as they are if any would then clash.

        `marks` has the place of each pair's two, and the end of its words.
        """
        cdef vector[Span] mended = self.spans
        cdef int opening, closing, words_end
        cdef size_t i, j
        for opening, closing, words_end in marks:
            for i in range(self.n_required, mended.size()):
                mend_marks(&mended[i], opening, closing, words_end)
        for i in range(mended.size()):
            for j in range(i):
                if clashes(mended[i].start, mended[i].end, mended[j].start, mended[j].end):
                    return
        self.spans = mended


cdef bint is_wrong_cut(Span span, vector[pair[int, int]]& names) noexcept nogil:
    cdef int start, end, before
    cdef size_t i
    for i in range(names.size()):
        start, end = names[i].first, names[i].second
        if not holds(span, start, end):
            if clashes(span.start, span.end, start, end):
                return True
            if start <= span.anchor and span.end == end and span.confidence < SURE:
                return True
        elif i and names[i - 1].second == start:
            before = names[i - 1].first
            if span.start <= before <= span.anchor < end:
                return True
    return False


cdef void mend_marks(Span* span, int opening, int closing, int words_end) noexcept nogil:
    cdef bint has_opening = span.start <= opening < span.end
    cdef bint has_closing = span.start <= closing < span.end
    if has_opening and not has_closing:
        if span.start < opening and span.end >= words_end:
            span.end = closing + 1
        elif span.start == opening < span.anchor:
            span.start += 1
    elif has_closing and not has_opening:
        if span.start == opening + 1 and span.end > closing + 1:
            span.start = opening
        elif span.end == closing + 1 and span.anchor < words_end:
            span.end = words_end
